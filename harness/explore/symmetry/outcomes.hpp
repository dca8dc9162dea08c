#pragma once

#include "explore/search/search.hpp"
#include "explore/symmetry/symmetry.hpp"

namespace clprove::explore {

/// Gives `sink` buffers that stand for what a schedule of roles leaves, whichever group plays
/// which.
///
/// A value that is the same for all permutations of the roles, such as the fold of a lock's
/// sections that commute, is taken with the groups in order. So are writes that each role makes
/// alike to cells of its own. All else keeps its parameters, as unknowns. If there is any such, a
/// few real orders come first, in which a wrong result can be replayed. False if the sink ends the
/// search.
bool forEachOutcome(const std::vector<Symmetry>& symmetries, const std::vector<Storage>& buffers,
                    const OutcomeSink& sink);

}  // namespace clprove::explore
