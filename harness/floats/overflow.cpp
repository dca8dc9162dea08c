#include <algorithm>
#include <cmath>

#include "floats/bounds/boxes.hpp"
#include "floats/stages.hpp"
#include "floats/witness/search.hpp"
#include "solver/core/logic.hpp"
#include "term/traverse.hpp"

namespace clprove::floats {

namespace {

/// An error below this share of a result's usual size spoils nothing.
constexpr long double kNegligible = 0x1p-10;

struct Ranges {
  bool areGiven = false;
  bool areMissing = false;
};

Ranges rangesOfInputs(const Problem& problem) {
  const Store& store = problem.store;
  Ranges ranges;
  for (term::SymbolId id = 0; id < store.symbolCount(); ++id) {
    const term::Symbol& symbol = store.symbol(id);
    if (symbol.role == term::Symbol::Role::Input && symbol.scalar.type.isFloat())
      (symbol.range ? ranges.areGiven : ranges.areMissing) = true;
  }
  ranges.areGiven |= std::ranges::any_of(problem.solver.assumptions(), [&](Term one) {
    return store.has(one, term::kHasFloat) && !store.has(one, term::kHasChoice);
  });
  return ranges;
}

bool isUnboundedInput(Knowledge& knowledge, Term term) {
  const Store& store = knowledge.problem.store;
  const Node& node = store.node(term);
  return isFloatCell(store, node) &&
         store.symbol(symbolOf(store, node)).role == term::Symbol::Role::Input &&
         !knowledge.isBounded(term);
}

bool restsOnRanges(Knowledge& knowledge, std::span<const Term> roots) {
  return std::ranges::none_of(term::reachable(knowledge.problem.store, roots),
                              [&](Term term) { return isUnboundedInput(knowledge, term); });
}

bool isClear(const Estimate& estimate) {
  return estimate.isCalm || (estimate.isAccurate() && !estimate.device.mayBeSpecial());
}

/// A condition or an integer has no error to show that an underflow has tipped it.
bool mayBeTippedByUnderflow(Knowledge& knowledge, Term result) {
  const Store& store = knowledge.problem.store;
  if (store.type(result).isFloat() || knowledge.analysis.of(result).error.isZero()) return false;
  return std::ranges::any_of(term::reachable(store, {&result, 1}), [&](Term term) {
    const Node& node = store.node(term);
    if (!node.type.isFloat() || !solver::rounds(node.op)) return false;
    const Estimate& estimate = knowledge.analysis.of(term);
    return std::max({estimate.device.numbers.least(), estimate.quantum, estimate.gap}) <
           term::Format(node.type).smallestNormal;
  });
}

/// Whether an operation whose inputs all have ranges may overflow or underflow.
bool hasTroubleInRanges(Knowledge& knowledge, GoalNumbers goals) {
  const Store& store = knowledge.problem.store;
  std::vector<Term> roots;
  for (const std::size_t goal : goals) roots.push_back(knowledge.problem.goals[goal].actual);
  term::TermMap<bool> isUnbounded;
  return std::ranges::any_of(term::reachable(store, roots), [&](Term term) {
    const Node& node = store.node(term);
    isUnbounded[term] = isUnboundedInput(knowledge, term) ||
                        std::ranges::any_of(term::operands(node),
                                            [&](Term operand) { return isUnbounded.get(operand); });
    return !isUnbounded.get(term) && node.type.isFloat() && solver::rounds(node.op) &&
           (!knowledge.analysis.of(term).isCalm || knowledge.analysis.of(term).error.absolute != 0);
  });
}

std::optional<Witness> findSpoiled(Knowledge& knowledge, GoalNumbers goals,
                                   std::span<const term::Assignment> hints) {
  const Problem& problem = knowledge.problem;
  std::map<std::size_t, long double> sizes;
  std::map<Term, bool> isInRanges;
  Search search{problem};
  search.fails = [&](const Trace& trace, std::size_t goal) {
    const auto& [actual, expected] = problem.goals[goal];
    const long double exact = trace.wide(expected);
    long double& size = sizes[goal];
    if (std::isfinite(exact)) size = std::max(size, std::abs(exact));
    if (std::abs(trace.onDevice(actual) - exact) <= kNegligible * size ||
        !isSpoiled(problem.store, trace, actual, exact))
      return false;
    const Term origin = trace.blame(actual).term;
    if (origin == kNone) return false;
    const auto [entry, isNew] = isInRanges.try_emplace(origin);
    if (isNew) entry->second = restsOnRanges(knowledge, {&origin, 1});
    return entry->second;
  };
  return search.run(goals, hints);
}

}  // namespace

Ruling lookForOverflow(Knowledge& knowledge, GoalNumbers goals) {
  constexpr unsigned kMostBoxes = 1 << 8;
  const Problem& problem = knowledge.problem;
  Store& store = problem.store;
  const Ranges ranges = rangesOfInputs(problem);
  Ruling ruling{Status::Unsat};
  Boxes boxes(
      problem, knowledge.analysis, knowledge.options(),
      [](Analysis& part, const solver::Equation& goal) { return isClear(part.of(goal.actual)); },
      kMostBoxes);
  std::vector<Term> roots;
  std::vector<std::size_t> troubled;
  std::vector<std::size_t> inexact;
  for (const std::size_t goal : goals) {
    const auto& [actual, expected] = problem.goals[goal];
    if (!store.has(actual, term::kHasFloat) && !store.has(expected, term::kHasFloat)) continue;
    roots.insert(roots.end(), {actual, expected});
    // Such a condition has been decided for a device.
    if (expected == kTrue && asSpecialTests(store, actual)) continue;
    ruling.caveats |= kNoRounding;
    if (ranges.areMissing && !ranges.areGiven)
      return {.status = Status::Unsat, .caveats = kNoRounding | kFiniteInputs | kNoOverflow};
    const Estimate& estimate = knowledge.analysis.of(actual);
    if ((!isClear(estimate) && (!troubled.empty() || !boxes.holds({actual, actual}))) ||
        (!store.type(actual).isFloat() && !troubled.empty()) ||
        mayBeTippedByUnderflow(knowledge, actual)) {
      troubled.push_back(goal);
    } else if (!(estimate.absoluteError() <= kNegligible * estimate.exact.numbers.magnitude()) &&
               store.type(actual).isFloat()) {
      inexact.push_back(goal);
    }
  }
  if (!troubled.empty()) ruling.caveats |= kNoOverflow;
  if (!roots.empty() && (ranges.areMissing || !ranges.areGiven) && !restsOnRanges(knowledge, roots))
    ruling.caveats |= kFiniteInputs;
  const GoalNumbers suspects = troubled.empty() ? inexact : troubled;
  if (!problem.seeksSpoiled || suspects.empty() ||
      (ranges.areMissing && !hasTroubleInRanges(knowledge, suspects)))
    return ruling;
  if (auto found = findSpoiled(knowledge, suspects, boxes.hints))
    return {.status = Status::Sat,
            .goal = found->goal,
            .witness = std::move(found->inputs),
            .isSpoiled = true};
  return ruling;
}

}  // namespace clprove::floats
