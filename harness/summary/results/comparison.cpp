// The part of Comparison that chooses among the ways to compare two values.
#include "summary/results/comparison.hpp"

#include <absl/cleanup/cleanup.h>

#include "summary/results/operators.hpp"
#include "term/evaluate.hpp"
#include "term/term_map.hpp"

namespace clprove::summary {

namespace {

constexpr unsigned kDeepestComparison = 12;
constexpr std::size_t kMostMismatches = 24;

}  // namespace

bool seesRounding(const term::Store& store, const term::Node& node) {
  return (node.op >= Op::FToS && node.op <= Op::FToUSat) || term::testsForSpecials(store, node) ||
         (node.op == Op::Bitcast && store.type(node.a).isFloat());
}

Comparison::Comparison(Values& values, explore::Session& session,
                       const std::vector<term::SymbolId>& ofReference)
    : ranges(values),
      values_(values),
      session_(session),
      solver_(store_, session.budget,
              {false, session.settings.dumpSmtDirectory, session.settings.seed,
               session.settings.disabled}) {
  for (const term::SymbolId input : ofReference) {
    const term::Symbol& symbol = session.terms.symbol(input);
    if (symbol.scalar.type.isFloat() || symbol.isArray)
      ofReference_.push_back(values.twinOf(input));
    if (symbol.scalar.type.isFloat() || !symbol.isArray) continue;
    // A struct or a raw buffer may hold floats of any width.
    for (const unsigned bits : {16, 32, 64})
      ofReference_.push_back(values.symbolOf(values.tableOf(input, Type::integer(bits))));
  }
}

void Comparison::noteMismatch(Context context, Formula formula, Term value) {
  if (mismatches.size() == kMostMismatches) return;
  Mismatch& mismatch = mismatches.emplace_back(Mismatch{indices_.prover.formulasOf(context)});
  mismatch.formulas.push_back(formula);
  for (const Term term : values_.leavesOf(value)) {
    const Leaf& leaf = *values_.leafOf(term);
    if (const auto input =
            leaf.kind == Leaf::Kind::Cell ? values_.inputOf(leaf.table) : std::nullopt)
      mismatch.cells.emplace_back(*input, leaf.index);
  }
}

bool Comparison::areEqual(Context context, Term actual, Term expected) {
  const std::size_t before = mismatches.size();
  if (!compare(context, actual, expected)) return false;
  mismatches.resize(before);
  return true;
}

bool Comparison::areEqualWithin(Context context, Term a, Term b) {
  ++depth_;
  const absl::Cleanup onReturn = [this, known = mismatches.size()] {
    --depth_;
    mismatches.resize(known);
  };
  return compare(context, a, b);
}

bool Comparison::isFinite(Context context, Term value) {
  const Type type = store_.type(value);
  return !type.isFloat() || !ranges.of(context, value).mayBeSpecial() ||
         areEqualWithin(context, store_.constant(type, 0), store_.binary(Op::FSub, value, value));
}

bool Comparison::compare(Context context, Term actual, Term expected, bool opensFolds) {
  if (actual == expected) return true;
  actual = values_.simplify(context, actual);
  expected = values_.simplify(context, expected);
  if (actual == expected) return true;
  if (store_.type(actual) != store_.type(expected) || depth_ == kDeepestComparison) return false;
  session_.budget.burn(16);
  // While it is open, it is not known to hold.
  const std::tuple key(context, actual, expected, opensFolds);
  if (const auto [known, isNew] = verdicts_.try_emplace(key, false); !isNew) return known->second;
  const std::size_t before = mismatches.size();
  const bool isEqual = compareAnew(context, actual, expected, opensFolds);
  skipsOpenCells |= isEqual && takesAllFinite_;
  if (isEqual) mismatches.resize(before);
  // A whole result is allowed more than a part is.
  depth_ == 0 ? void(verdicts_.erase(key)) : void(verdicts_[key] = isEqual);
  return isEqual;
}

bool Comparison::compareAnew(Context context, Term actual, Term expected, bool opensFolds) {
  std::vector<Op> ops;
  for (const Term side : {expected, actual}) {
    const std::optional<Op> op = opensFolds ? operatorOf(values_, side) : std::nullopt;
    if (op && std::ranges::count(ops, *op) == 0) ops.push_back(*op);
  }
  const auto byParts = [&](bool distributes) {
    return std::ranges::any_of(
        ops, [&](Op op) { return haveSameParts(context, op, actual, expected, distributes); });
  };
  const bool hasFolds =
      store_.has(actual, Values::kHasFold) || store_.has(expected, Values::kHasFold);
  return byParts(false) || byAlgebra(context, actual, expected) ||
         (hasFolds && (byParts(true) || byCongruence(context, actual, expected))) ||
         byCases(context, actual, expected,
                 [&](Context one) { return compare(one, actual, expected, opensFolds); });
}

bool Comparison::byCongruence(Context context, Term actual, Term expected) {
  const term::Node mine = store_.node(actual);
  const term::Node theirs = store_.node(expected);
  // Some functions of two operands tell one zero from the other.
  if (mine.op != theirs.op || mine.aux != theirs.aux || mine.op <= Op::InputAt ||
      seesRounding(store_, mine) || seesRounding(store_, theirs) ||
      (mine.op == Op::Call && mine.b != kNone))
    return false;
  ++depth_;
  const absl::Cleanup onReturn = [this] { --depth_; };
  const auto same = [&](Term a, Term b) {
    return a == b || (a != kNone && b != kNone && compare(context, a, b));
  };
  const bool commutes =
      term::info(mine.op).commutative || mine.op == Op::Fma || mine.op == Op::FMulAdd;
  return same(mine.c, theirs.c) && ((same(mine.a, theirs.a) && same(mine.b, theirs.b)) ||
                                    (commutes && same(mine.a, theirs.b) && same(mine.b, theirs.a)));
}

bool Comparison::byCases(Context context, Term actual, Term expected,
                         const std::function<bool(Context)>& inCase) {
  for (const Term side : {actual, expected}) {
    for (const Term term : values_.leavesOf(side)) {
      const Leaf& leaf = *values_.leafOf(term);
      if (leaf.kind != Leaf::Kind::Condition) continue;
      const auto holdsWhere = [&](Formula formula) {
        const Context one = indices_.prover.extend(context, formula);
        return indices_.prover.proves(one, kNever, arith::Effort::Medium) ||
               (values_.simplify(one, term) != term && inCase(one));
      };
      return holdsWhere(leaf.condition) && holdsWhere(algebra_.negate(leaf.condition));
    }
  }
  return false;
}

bool Comparison::holds(Context context, Term condition) {
  condition = values_.simplify(context, condition);
  if (condition == kTrue) return true;
  if (const std::optional<Formula> formula = values_.formulaOf(condition)) {
    if (indices_.prover.proves(context, *formula)) return true;
    noteMismatch(context, algebra_.negate(*formula));
    return false;
  }
  const term::Node node = store_.node(condition);
  if (node.op == Op::And) return holds(context, node.a) && holds(context, node.b);
  if (node.op == Op::Eq || node.op == Op::FEq) {
    ++depth_;
    const absl::Cleanup onReturn = [this] { --depth_; };
    const auto isNumber = [&](Term side) { return !values_.rangeOf(side).mayBeNan; };
    const bool isPlain =
        node.op == Op::FEq ? isNumber(node.a) || isNumber(node.b) : !store_.type(node.a).isFloat();
    if (isPlain && areEqual(context, node.a, node.b)) {
      skipsOpenCells |= store_.has(condition, term::kHasFloat) && !ofReference_.empty();
      return true;
    }
  }
  return areEqual(context, condition, kTrue) ||
         byCases(context, condition, kTrue, [&](Context one) { return holds(one, condition); });
}

}  // namespace clprove::summary
