#pragma once

#include "solver/core/question.hpp"
#include "support/budget.hpp"

namespace clprove::solver {

/// A witness of the question with more zeros and small numbers, that lists the cells that matter.
/// An assignment that is no witness is returned as it is.
term::Assignment shrinkWitness(const term::Store& store, const Budget& budget,
                               const Question& question, term::View view,
                               const term::Assignment& witness);

/// A witness in the IEEE view with more of its cells as in `wish`; it lists all that are read.
term::Assignment approach(const term::Store& store, const Budget& budget, const Question& question,
                          const term::Assignment& witness, const term::Assignment& wish);

}  // namespace clprove::solver
