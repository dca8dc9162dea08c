#pragma once

#include <memory>
#include <span>
#include <vector>

#include "term/intervals.hpp"
#include "term/store.hpp"

namespace clprove::solver {

/// Conditions on keys that are only compared and copied, restated for keys of which nothing is
/// known but whether they lie below, at or above one threshold. This is the 0/1 principle of
/// sorting networks, widened so that it also covers ties and the positions that travel with keys.
struct ZeroOneAbstraction {
  std::unique_ptr<term::Store> store;
  /// One for each way to choose the threshold. If any is impossible, so are all the conditions; a
  /// witness of one means nothing. Empty if the conditions are not of this kind.
  std::vector<term::Term> variants;
};

ZeroOneAbstraction abstractToZeroOne(const term::Store& store, term::Intervals& intervals,
                                     std::span<const term::Term> conditions, term::Term given,
                                     term::View view);

}  // namespace clprove::solver
