#pragma once

#include <set>
#include <tuple>
#include <vector>

#include "explore/session.hpp"
#include "prove/methods/method.hpp"
#include "prove/refute/causes.hpp"

namespace clprove::prove {

/// The faults of one check that have been replayed, each cause once.
class Findings {
 public:
  Findings(const Task& task, explore::Session& session);
  Findings(const Findings&) = delete;
  Findings& operator=(const Findings&) = delete;

  /// Replays a candidate, unless its fault is known, and keeps all that shows.
  void confirm(Candidate candidate);
  /// The same for an input that nobody chose for its fault, after dropping most of it.
  void confirmSeeded(plan::Witness witness, const std::string& note = {});
  void add(std::vector<explore::ReplayedFault> faults,
           const std::optional<Inequality>& inequality = {});

  [[nodiscard]] bool hasError() const { return session_.isRefuted; }
  [[nodiscard]] bool knows(const explore::FaultKey& key) const;
  /// Errors first.
  std::vector<plan::Finding> take();

 private:
  using Identity = std::tuple<plan::Kind, bool, SourceLocation, SourceLocation>;
  [[nodiscard]] Identity identityOf(const explore::FaultKey& key) const;
  void announce(const std::vector<explore::ReplayedFault>& faults);

  const Task& task_;
  explore::Session& session_;
  bool hasAnnounced_ = false;
  std::set<Identity> known_;
  std::vector<plan::Finding> findings_;
  std::vector<Cause> causes_;  ///< One for each.
};

}  // namespace clprove::prove
