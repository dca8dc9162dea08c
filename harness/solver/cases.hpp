#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "term/intervals.hpp"
#include "term/store.hpp"

namespace clprove::solver {

/// Conditions that become simpler once a cell is fixed, and values of it that cover every case.
struct Split {
  term::Term cell = term::kNone;  ///< None for the conditions that no cell steers.
  std::vector<std::uint64_t> values;
  std::vector<term::Term> conditions;
};

/// Sorts the conditions by the integer cell that steers most of their branches and indices, among
/// those with at most `mostCases` cases. A cell has a case for each value that its range and
/// `given` allow or, if it is only compared with constants, for each gap between those.
std::vector<Split> chooseSplits(const term::Store& store, term::Intervals& intervals,
                                std::span<const term::Term> conditions, term::Term given,
                                std::uint64_t mostCases);

}  // namespace clprove::solver
