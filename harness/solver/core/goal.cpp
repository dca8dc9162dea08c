#include "solver/core/goal.hpp"

#include <algorithm>

namespace clprove::solver {

Step Goal::apply(const Tactic& tactic, const QueryBudget& budget) {
  if (isClosed()) return {};
  Step step = tactic(query(), budget);
  if (step.kind == Step::Kind::Unsat) conditions_.clear();
  if (step.kind == Step::Kind::Equivalent) conditions_ = std::move(step.conditions);
  return step;
}

Step Goal::applyToPart(const Tactic& tactic, const QueryBudget& budget, std::size_t first,
                       std::size_t count) {
  const std::span part = std::span(conditions_).subspan(first, count);
  Step step = tactic({part, given_}, budget);
  if (step.kind == Step::Kind::Unsat) std::ranges::fill(part, term::kFalse);
  return step;
}

}  // namespace clprove::solver
