#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "explore/execution.hpp"
#include "prove/explain/explain.hpp"
#include "prove/prove.hpp"
#include "support/error.hpp"

namespace clprove::prove {

/// An input on which a fault may show. Only its replay makes it a finding.
struct Candidate {
  explore::FaultKey key;
  plan::Witness witness;
  bool isTolerated = false;
  std::optional<Inequality> inequality;
};

/// One symbolic run of one case, with its questions answered. With no gap, and no candidate that is
/// not tolerated, it is a proof of the case.
struct Attempt {
  std::vector<Candidate> candidates;
  std::vector<plan::Finding> gaps;
  std::vector<explore::FaultKey> waivedRaces;  ///< Those that may occur.
  bool isVacuous = false;                      ///< No input meets the assumptions.
  bool restsOnShortcut = false;  ///< It is no proof, but may be one without any explore::Shortcut.
  bool comparesFloats = false;
  std::vector<std::string> assumptions;
  std::map<std::string, std::uint64_t> neededElements;  ///< Of buffers with no size given.
  std::map<std::uint32_t, std::string> comparisons;     ///< For a partition; see Goals.
  plan::Coverage coverage;
  std::optional<plan::Evidence> evidence;

  [[nodiscard]] bool isProof() const;
};

Attempt attemptCase(const Task& task, explore::Session& session, const explore::Case& chosen,
                    explore::Precisions& precisions, bool wantsEvidence);

/// The finding that says why a check is `unknown`.
plan::Finding gapFrom(const GaveUp& reason);

}  // namespace clprove::prove
