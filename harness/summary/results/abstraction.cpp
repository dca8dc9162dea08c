// The part of Comparison that hands two values to the solver, with an unknown for each leaf.
#include <absl/cleanup/cleanup.h>

#include "solver/core/logic.hpp"
#include "summary/results/comparison.hpp"
#include "term/function.hpp"
#include "term/traverse.hpp"

namespace clprove::summary {

namespace {

constexpr std::uint64_t kWorkOfEquation = 1 << 22;

/// Whether it is a sum of floats, or an extremum of anything but plain cells.
bool isRounded(Values& values, Term term) {
  const Leaf& leaf = *values.leafOf(term);
  if (leaf.kind != Leaf::Kind::Fold || !values.store.type(term).isFloat()) return false;
  return leaf.op == Op::FAdd ||
         std::ranges::any_of(term::reachable(values.store, {&leaf.body, 1}), [&](Term part) {
           const Op op = values.store.node(part).op;
           return values.leafOf(part) != nullptr ? isRounded(values, part)
                                                 : solver::rounds(op) || op == Op::Call;
         });
}

}  // namespace

Term Comparison::anyValue(Type type) {
  const auto [entry, isNew] = standIns_.try_emplace(type.code());
  if (isNew) entry->second = store_.addSymbol({"any", {type}, term::Symbol::Role::Input, true});
  return store_.input(entry->second, standInCount_++);
}

bool Comparison::areAlike(Context context, Term leaf, Term other) {
  const Leaf& mine = *values_.leafOf(leaf);
  const Leaf& theirs = *values_.leafOf(other);
  if (mine.kind != theirs.kind || store_.type(leaf) != store_.type(other)) return false;
  switch (mine.kind) {
    case Leaf::Kind::Cell:
    case Leaf::Kind::Number:
      return mine.table == theirs.table && indices_.areEqual(context, mine.index, theirs.index);
    case Leaf::Kind::Condition:
      return indices_.prover.proves(
          context,
          algebra_.both(algebra_.implies(mine.condition, theirs.condition),
                        algebra_.implies(theirs.condition, mine.condition)),
          arith::Effort::Quick);
    case Leaf::Kind::Fold: {
      ++depth_;
      const absl::Cleanup onReturn = [this] { --depth_; };
      return mine.op == theirs.op && compare(context, leaf, other);
    }
    default: return false;
  }
}

/// A term that can take each value of the leaf. A quotient of two reals can be NaN or infinite too.
/// Only the cells that the reference uses are sure to be finite.
Term Comparison::standIn(Context context, Term leaf, bool isExpected) {
  const Leaf& meaning = *values_.leafOf(leaf);
  const Type type = store_.type(leaf);
  if (meaning.kind == Leaf::Kind::Number) {
    Term sum = values_.number(type, meaning.index.constant());
    for (const auto& [monomial, coefficient] : meaning.index.summands()) {
      Term product = values_.number(type, coefficient);
      for (const Atom atom : monomial.factors())
        product = store_.binary(Op::Mul, product, values_.number(type, Polynomial::of(atom)));
      sum = store_.binary(Op::Add, sum, product);
    }
    return sum;
  }
  if (meaning.kind == Leaf::Kind::Cell || meaning.kind == Leaf::Kind::Condition) return leaf;
  const Term any = anyValue(type);
  if (!type.isFloat()) return any;
  const bool isTame =
      meaning.kind == Leaf::Kind::Fold && (isExpected || takesAllFinite_ || ofReference_.empty());
  const term::FloatRange range = isTame ? ranges.of(context, leaf) : term::FloatRange();
  if (isTame && meaning.op != Op::FAdd)
    return !range.mayBeSpecial()
               ? any
               : store_.ite(anyValue(term::kBool), any, values_.identity(meaning.op, type));
  if (range.mayBeSpecial()) return store_.binary(Op::FDiv, any, anyValue(type));
  if (ranges.isPositive(context, leaf))
    return store_.make(Op::Call, type, any, kNone, kNone,
                       static_cast<std::uint8_t>(term::Function::Exp));
  return range.numbers.low >= 0 ? store_.make(Op::FAbs, type, any) : any;
}

floats::Problem Comparison::problemOf(const solver::Equation& goal,
                                      std::optional<term::Tolerance> tolerance) {
  floats::Problem problem{store_,
                          solver_,
                          values_.intervals,
                          session_.budget,
                          session_.settings.seed,
                          {&goal, 1},
                          [tolerance](std::size_t) { return tolerance; }};
  problem.isRelaxed = isRelaxed;
  problem.seeksSpoiled = false;
  if (!takesAllFinite_) problem.ofReference = ofReference_;
  return problem;
}

floats::Ruling Comparison::decide(const floats::Problem& problem) {
  session_.budget.burn(64);
  const auto [actual, expected] = problem.goals[0];
  const Fuel fuel(session_.budget, kWorkOfEquation);
  try {
    return store_.has(actual, term::kHasFloat) || store_.has(expected, term::kHasFloat)
               ? floats::decide(problem)
               : floats::decideDirectly(problem, term::View::Real);
  } catch (const GaveUp&) {
    if (!fuel.ranOut()) throw;
    return {};
  }
}

bool Comparison::askSolver(Term actual, Term expected) {
  const solver::Equation goal{actual, expected};
  const floats::Ruling ruling = decide(problemOf(goal, tolerance_));
  // What it lets pass at a pole must not be computed with.
  return (depth_ == 0 || ruling.assumptions.empty()) && accept(ruling);
}

/// A padded tile multiplies cells by zero that the reference uses for another result, and a running
/// maximum reads cells that it has not come to.
bool Comparison::byAlgebra(Context context, Term actual, Term expected) {
  if (byAbstraction(context, actual, expected)) return true;
  if (ofReference_.empty() || takesAllFinite_ || !store_.has(actual, term::kHasFloat) ||
      !(store_.isConstant(expected) || store_.has(actual, Values::kHasFold) || depth_ != 0))
    return false;
  takesAllFinite_ = true;
  const absl::Cleanup onReturn = [this] { takesAllFinite_ = false; };
  const bool areEqual = byAbstraction(context, actual, expected);
  skipsOpenCells |= areEqual;
  return areEqual;
}

bool Comparison::byAbstraction(Context context, Term actual, Term expected) {
  const std::vector<Term> mine = values_.leavesOf(actual);
  const std::vector<Term> theirs = values_.leavesOf(expected);
  if (values_.leafOf(actual) != nullptr && values_.leafOf(expected) != nullptr &&
      values_.leafOf(actual)->kind == Leaf::Kind::Fold)
    return false;
  // Folds that are equal over the reals may be rounded differently.
  for (const Term term : term::reachable(store_, std::array{actual, expected})) {
    if (!store_.has(term, Values::kHasFold) || !seesRounding(store_, store_.node(term))) continue;
    if (std::ranges::any_of(values_.leavesOf(term),
                            [&](Term leaf) { return isRounded(values_, leaf); }))
      return false;
  }
  const absl::flat_hash_set<Term> isMine(mine.begin(), mine.end());
  absl::flat_hash_map<Term, Term> images;
  std::vector<Term> firsts;
  std::vector<Term> loose;
  for (const bool isExpected : {true, false}) {
    for (const Term leaf : isExpected ? theirs : mine) {
      if (images.contains(leaf)) continue;
      const bool isShared = isExpected && isMine.contains(leaf);
      const auto like = isShared ? firsts.end() : std::ranges::find_if(firsts, [&](Term first) {
        return areAlike(context, leaf, first);
      });
      const Term image = like == firsts.end() ? standIn(context, leaf, isExpected) : images[*like];
      images[leaf] = image;
      if (like != firsts.end() && !isExpected) std::erase(loose, *like);
      if (like != firsts.end()) continue;
      firsts.push_back(leaf);
      if (!isShared) loose.push_back(leaf);
    }
  }
  const auto abstract = [&](Term term) {
    return values_.mapLeaves(term, [&](Term leaf, const Leaf&) { return images.at(leaf); });
  };
  const Term left = abstract(actual);
  const Term right = abstract(expected);
  if (left == right && !tolerance_) return true;
  const bool hasCases = std::ranges::any_of(
      firsts, [&](Term leaf) { return values_.leafOf(leaf)->kind == Leaf::Kind::Condition; });
  for (const Term first : loose) {
    const Leaf& one = *values_.leafOf(first);
    for (const Term second :
         one.kind == Leaf::Kind::Cell && isMine.contains(first) ? loose : std::vector<Term>()) {
      const Leaf& other = *values_.leafOf(second);
      if (other.kind != one.kind || other.table != one.table || isMine.contains(second)) continue;
      if (!hasCases) noteMismatch(context, algebra_.differ(one.index, other.index), expected);
      return false;
    }
  }
  if (askSolver(left, right)) return true;
  if (!hasCases) noteMismatch(context, kAlways, theirs.empty() ? actual : expected);
  return false;
}

}  // namespace clprove::summary
