#include <tuple>

#include "floats/restate/constants.hpp"
#include "floats/restate/magic_numbers.hpp"
#include "floats/stages.hpp"
#include "term/literal_reading.hpp"

namespace clprove::floats {

namespace {

Ruling decideAsStated(const Problem& problem) {
  std::vector<std::size_t> unlike;
  std::vector<std::size_t> exact;
  std::vector<std::size_t> close;
  for (std::size_t goal = 0; goal < problem.goals.size(); ++goal) {
    const bool hasTolerance = problem.toleranceOf(goal).has_value();
    (hasTolerance ? close : exact).push_back(goal);
    if (!hasTolerance && !problem.areEqual &&
        problem.goals[goal].actual != problem.goals[goal].expected)
      unlike.push_back(goal);
  }
  Knowledge knowledge(problem);
  Ruling accuracy = decideAccuracy(knowledge, close);
  if (accuracy.status == Status::Sat) return accuracy;
  // This is quick, and a formula that is hard to prove equal often is one that overflows.
  Ruling ruling = lookForOverflow(knowledge, exact);
  if (ruling.status == Status::Sat) return ruling;
  Ruling equality = decideEquality(knowledge, unlike);
  if (equality.status != Status::Unsat) return equality;
  if (accuracy.status != Status::Unsat) return accuracy;
  ruling.assumptions = std::move(equality.assumptions);
  ruling.bound = accuracy.bound;
  return ruling;
}

/// What holds over the reals stands. A difference may come from rounding that the kernel relies on.
Ruling decideWithIdioms(const Problem& problem) {
  Ruling ruling = decideAsStated(problem);
  if (ruling.status == Status::Unsat || ruling.isSpoiled || problem.budget.fuelLeft() == 0 ||
      problem.toleranceOf(ruling.goal))
    return ruling;
  Knowledge knowledge(problem);
  const auto plain = [&](Term term) {
    return withoutMagicNumbers(problem.store, knowledge.analysis, term);
  };
  if (const Term failing = problem.goals[ruling.goal].actual; plain(failing) == failing)
    return ruling;
  std::vector<solver::Equation> goals(problem.goals.begin(), problem.goals.end());
  for (std::size_t goal = 0; goal < goals.size(); ++goal) {
    if (!problem.toleranceOf(goal))
      goals[goal] = {plain(goals[goal].actual), plain(goals[goal].expected)};
  }
  Problem restated = problem;
  restated.goals = goals;
  return decideAsStated(restated);
}

}  // namespace

Ruling decide(const Problem& problem) {
  if (problem.areEqual) return decideAsStated(problem);
  Ruling ruling = decideWithIdioms(problem);
  if (ruling.status == Status::Unsat || problem.budget.fuelLeft() == 0) return ruling;
  if (ruling.status == Status::Sat && (ruling.isSpoiled || problem.toleranceOf(ruling.goal)))
    return ruling;

  Store& store = problem.store;
  auto [actual, expected] = problem.goals[ruling.goal];
  if (const Node& claim = store.node(actual); claim.op == Op::FEq)
    std::tie(actual, expected) = std::pair(claim.a, claim.b);
  const std::map<Term, Term> ofKernel = foldedConstants(store, actual, expected);
  const std::map<Term, Term> ofReference =
      ofKernel.empty() ? foldedConstants(store, expected, actual) : std::map<Term, Term>();
  if (ofKernel.empty() && (ofReference.empty() || problem.toleranceOf(ruling.goal))) return ruling;
  term::LiteralReading unfold(store, ofKernel.empty() ? ofReference : ofKernel);
  std::vector<solver::Equation> goals(problem.goals.begin(), problem.goals.end());
  for (std::size_t goal = 0; goal < goals.size(); ++goal) {
    if (goals[goal].actual == goals[goal].expected) continue;
    goals[goal].actual = unfold(goals[goal].actual);
    if (!problem.toleranceOf(goal)) goals[goal].expected = unfold(goals[goal].expected);
  }
  Problem restated = problem;
  restated.goals = goals;
  return decideAsStated(restated);
}

}  // namespace clprove::floats
