#include "floats/floats.hpp"
#include "floats/shapes.hpp"
#include "term/evaluate.hpp"

namespace clprove::floats {

using Status = solver::Answer::Status;

Ruling decideDirectly(const Problem& problem, term::View view) {
  Store& store = problem.store;
  solver::Answer answer = problem.solver.anyDiffer(problem.goals, view);
  if (answer.status != Status::Unsat && problem.path != kTrue) {
    std::vector<solver::Equation> onPath(problem.goals.begin(), problem.goals.end());
    for (solver::Equation& goal : onPath)
      goal.actual = store.ite(problem.path, goal.actual, goal.expected);
    answer = problem.solver.anyDiffer(onPath, view);
  }
  Ruling ruling{.status = answer.status,
                .goal = std::min(answer.firstOpen, problem.goals.size() - 1),
                .reason = std::move(answer.reason)};
  if (answer.status != Status::Sat) return ruling;

  term::Evaluator rounded(store, answer.witness);
  term::ExactEvaluator exact(store, answer.witness);
  for (std::size_t at = answer.firstOpen; at < problem.goals.size(); ++at) {
    const Term same = store.eq(problem.goals[at].actual, problem.goals[at].expected);
    if (view == term::View::Ieee ? rounded(same) != 0 : exact.integer(same) != 0) continue;
    ruling.goal = at;
    break;
  }
  const auto& [actual, expected] = problem.goals[ruling.goal];
  ruling.witness = problem.solver.shrink(
      store.both(problem.path, store.compare(Op::Ne, actual, expected)), view, answer.witness);
  return ruling;
}

}  // namespace clprove::floats
