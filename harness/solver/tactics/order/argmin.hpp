#pragma once

#include <span>
#include <vector>

#include "term/intervals.hpp"
#include "term/store.hpp"

namespace clprove::solver {

/// Equivalent conditions. In those that deny an equation, each search for the position of a best
/// key takes one form.
///
/// A match keeps the position with the better key, and on a tie the lower, or else always the
/// higher. That is a minimum in a total order, so the winner does not depend on who met whom.
std::vector<term::Term> normalizeArgmins(term::Store& store, term::Intervals& intervals,
                                         std::span<const term::Term> conditions, term::View view);

}  // namespace clprove::solver
