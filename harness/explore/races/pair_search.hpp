#pragma once

#include <functional>
#include <span>

#include "explore/races/conflict.hpp"

namespace clprove::explore {

/// Which pairs of a log are of interest.
struct PairRule {
  /// Accesses with one owner are ordered.
  std::function<std::uint64_t(const Access&)> owner;
  /// For accesses of different owners, the earlier first: when nothing orders them.
  std::function<term::Term(const Access&, const Access&)> unordered;
};

/// Gives `conflicts` the pairs in a log of one region that may overlap. It finds them by sorting,
/// so the cost follows the number of such pairs, not the square of the log.
void searchPairs(Launch& launch, Conflicts& conflicts, std::span<const Access> log,
                 const PairRule& rule);

}  // namespace clprove::explore
