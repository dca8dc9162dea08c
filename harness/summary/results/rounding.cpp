// The part of Comparison that bounds what a device makes of a value. A sum is bounded at its
// greatest count, in any order that the code leaves possible.
#include <absl/cleanup/cleanup.h>

#include "summary/results/comparison.hpp"
#include "summary/results/operators.hpp"
#include "term/term_map.hpp"
#include "term/traverse.hpp"

namespace clprove::summary {

namespace {

bool isSum(Values& values, Term term) {
  const Leaf* leaf = values.leafOf(term);
  const std::optional<Combination> top = asCombination(values, term);
  const term::Node& node = values.store.node(term);
  return (leaf != nullptr && leaf->op == Op::FAdd) || (top && top->op == Op::FAdd) ||
         (node.op == Op::Ite && (isSum(values, node.b) || isSum(values, node.c)));
}

/// Whether a fold is among the summands, so that the term no longer has their order.
bool isReordered(Values& values, Term term) {
  if (!values.store.has(term, Values::kHasFold)) return false;
  if (const Leaf* leaf = values.leafOf(term)) return leaf->op == Op::FAdd;
  if (const auto top = asCombination(values, term); top && top->op == Op::FAdd)
    return isReordered(values, top->a) || isReordered(values, top->b);
  const term::Node& node = values.store.node(term);
  return node.op == Op::Ite && (isReordered(values, node.b) || isReordered(values, node.c));
}

double instancesOf(const arith::Algebra& algebra, const Leaf& fold) {
  double count = 1;
  for (const Atom variable : fold.variables)
    count *= static_cast<double>(algebra.atom(variable).range.high -
                                 algebra.atom(variable).range.low + 1);
  return count;
}

}  // namespace

double Comparison::addSummands(Context context, Term sum, double count, floats::Fold& fold,
                               std::map<Term, floats::Fold>& folds) {
  session_.budget.burn(4);
  const auto add = [&](Term part) { return addSummands(context, part, count, fold, folds); };
  const term::Node node = store_.node(sum);
  if (const Leaf* leaf = values_.leafOf(sum); leaf != nullptr && leaf->op == Op::FAdd) {
    const double instances = instancesOf(algebra_, *leaf);
    const Context inside = indices_.prover.extend(context, leaf->condition);
    const double depth =
        addSummands(inside, values_.simplify(inside, leaf->body), count * instances, fold, folds);
    return leaf->isOfWholes ? depth + instances : (depth + 1) * instances;
  }
  if (const auto top = asCombination(values_, sum); top && top->op == Op::FAdd)
    return add(top->a) + add(top->b) + 1;
  if (node.op == Op::Ite && isSum(values_, sum)) {
    if (store_.has(node.a, term::kHasFloat))
      refuseResult("floats decide what a sum with an error bound takes");
    return std::max(add(node.b), add(node.c));
  }
  fold.operands.emplace_back(withFoldsDescribed(context, sum, folds), count);
  return 0;
}

Term Comparison::withFoldsDescribed(Context context, Term term,
                                    std::map<Term, floats::Fold>& folds) {
  return term::rebuild(store_, term, [&](Term part) {
    const Leaf* leaf = values_.leafOf(part);
    const Type type = store_.type(part);
    floats::Fold fold;
    if (isReordered(values_, part)) {
      fold.depth = addSummands(context, part, 1, fold, folds);
    } else if (leaf != nullptr && leaf->kind == Leaf::Kind::Fold && type.isFloat()) {
      const Context inside = indices_.prover.extend(context, leaf->condition);
      fold = {leaf->op,
              {{withFoldsDescribed(inside, leaf->body, folds), instancesOf(algebra_, *leaf)}},
              0,
              ranges.of(context, part).mayBeSpecial()};
    } else if (leaf == nullptr || !store_.has(part, Values::kHasFold)) {
      return leaf == nullptr ? kNone : part;
    } else if (leaf->kind != Leaf::Kind::Fold || store_.has(leaf->body, term::kHasFloat)) {
      refuseResult("it rests on a value whose error has no bound");
    } else {
      return anyValue(type);
    }
    const Term standIn = values_.unknown(type);
    folds[standIn] = std::move(fold);
    return standIn;
  });
}

bool Comparison::accept(const floats::Ruling& ruling) {
  if (ruling.status != solver::Answer::Status::Unsat) return false;
  assumptions.insert(ruling.assumptions.begin(), ruling.assumptions.end());
  if (!ruling.bound) return true;
  const term::Tolerance old = bound.value_or(*ruling.bound);
  bound = {std::max(old.relative, ruling.bound->relative),
           std::max(old.absolute, ruling.bound->absolute)};
  return true;
}

bool Comparison::areClose(Context context, Term actual, Term expected, term::Tolerance tolerance) {
  actual = values_.simplify(context, actual);
  expected = values_.simplify(context, expected);
  const auto inEachCase = [&] {
    return byCases(context, actual, expected,
                   [&](Context one) { return areClose(one, actual, expected, tolerance); });
  };
  if (!store_.has(actual, Values::kHasFold) && !store_.has(expected, Values::kHasFold)) {
    tolerance_ = tolerance;
    const bool isClose = [&] {
      const absl::Cleanup onReturn = [this] { tolerance_.reset(); };
      return byAbstraction(context, actual, expected);
    }();
    return isClose || inEachCase();
  }
  ++depth_;
  const bool isEqual = [&] {
    const absl::Cleanup onReturn = [this] { --depth_; };
    return areEqual(context, actual, expected);
  }();
  if (!isEqual) return false;
  std::map<Term, floats::Fold> folds;
  const solver::Equation goal{withFoldsDescribed(context, actual, folds),
                              withFoldsDescribed(context, expected, folds)};
  floats::Problem problem = problemOf(goal, tolerance);
  problem.areEqual = true;
  problem.ofReference.clear();
  problem.folds = std::move(folds);
  const floats::Ruling ruling = decide(problem);
  if (accept(ruling) || inEachCase()) return true;
  shortfall = ruling.reason.substr(0, ruling.reason.find(';'));
  return false;
}

bool Comparison::staysInRange(Context context, Term actual, double mostOperands) try {
  std::map<Term, floats::Fold> folds;
  actual = withFoldsDescribed(context, values_.simplify(context, actual), folds);
  for (auto& entry : folds) {
    for (auto& [operand, count] : entry.second.operands) count = std::min(count, mostOperands);
  }
  const solver::Equation goal{actual, actual};
  floats::Problem problem = problemOf(goal, std::nullopt);
  problem.areEqual = true;
  problem.ofReference.clear();
  problem.folds = std::move(folds);
  const floats::Ruling ruling = decide(problem);
  return ruling.status == solver::Answer::Status::Unsat &&
         (ruling.caveats & floats::kNoOverflow) == 0;
} catch (const GaveUp&) {
  if (session_.budget.fuelLeft() == 0) throw;
  return false;
}

}  // namespace clprove::summary
