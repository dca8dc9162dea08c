#pragma once

#include <vector>

#include "support/budget.hpp"
#include "term/store.hpp"

namespace clprove::solver {

/// Removes conditions that deny a true equation between positions: constants that tests of the data
/// choose among, such as the first match by a loop that breaks and by a tree of minima.
///
/// Each test counts as a condition of its own. The first equation that stays open ends the search.
void dropEqualPositions(const term::Store& store, const Budget& budget,
                        std::vector<term::Term>& conditions);

}  // namespace clprove::solver
