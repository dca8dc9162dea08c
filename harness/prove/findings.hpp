#pragma once

#include <set>
#include <tuple>
#include <vector>

#include "explore/session.hpp"
#include "prove/attempt.hpp"

namespace clprove::prove {

/// The faults of one check that have been replayed, each once by kind and source location.
class Findings {
 public:
  Findings(const Task& task, explore::Session& session);
  Findings(const Findings&) = delete;
  Findings& operator=(const Findings&) = delete;

  /// Replays a candidate, unless its fault is known, and keeps all that shows. If its run left the
  /// order of atomics open, its input need not show the difference that it was chosen for.
  void confirm(const Candidate& candidate, bool leavesOrderOpen = false);
  void add(std::vector<explore::ReplayedFault> faults,
           const std::optional<Inequality>& inequality = {});

  [[nodiscard]] bool hasError() const { return session_.isRefuted; }
  [[nodiscard]] bool knows(const explore::FaultKey& key) const;
  /// Errors first.
  std::vector<plan::Finding> take();

 private:
  using Identity = std::tuple<plan::Kind, bool, SourceLocation, SourceLocation>;
  [[nodiscard]] Identity identityOf(const explore::FaultKey& key) const;

  const Task& task_;
  explore::Session& session_;
  std::set<Identity> known_;
  std::vector<plan::Finding> findings_;
};

}  // namespace clprove::prove
