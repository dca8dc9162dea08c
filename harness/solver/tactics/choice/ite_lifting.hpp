#pragma once

#include <span>
#include <vector>

#include "term/store.hpp"

namespace clprove::solver {

/// Equivalent conditions in which a compared value that is read at a chosen index is a choice among
/// values instead: `|x[c ? 1 : 2]| < y` becomes `(c ? |x[1]| : |x[2]|) < y`. A search that
/// remembers the best position then looks like one that remembers the best value.
std::vector<term::Term> liftChosenReads(term::Store& store, std::span<const term::Term> conditions);

/// A condition on one or two chosen integers, such as places in a partition, as one condition for
/// each way in which they can be chosen. Empty for conditions of another kind.
std::vector<term::Term> splitByChoices(term::Store& store, term::Term condition);

}  // namespace clprove::solver
