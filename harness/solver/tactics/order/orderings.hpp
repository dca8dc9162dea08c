#pragma once

#include <cstdint>

#include "solver/core/question.hpp"
#include "support/budget.hpp"

namespace clprove::solver {

/// Whether the question fails however its few keys are ordered, ties included, found by trying
/// every ordering. False if it rests on more than their order, or would take more than `mostSteps`
/// operations. It serves where ranks are counted, which defeats a threshold and is slow in Z3.
bool failsInEveryOrdering(const term::Store& store, const Budget& budget, const Question& question,
                          term::View view, std::uint64_t mostSteps);

}  // namespace clprove::solver
