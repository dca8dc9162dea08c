#pragma once

#include <span>

#include "explore/races/pair_search.hpp"

namespace clprove::explore {

/// Whether the laws of atomics keep each access of one list from overlapping any of the other that
/// has another owner. Each list is of one instruction; they may be the same list.
///
/// It asks about each pair of patterns, not of accesses, so the cost is linear in the launch.
bool areKeptApartByLaws(Context& context, std::span<const Access* const> first,
                        std::span<const Access* const> second, const PairRule& rule);

}  // namespace clprove::explore
