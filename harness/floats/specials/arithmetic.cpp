// Products, quotients, extrema and comparisons of lifted terms.
#include <cmath>

#include "floats/specials/lifting.hpp"
#include "solver/core/logic.hpp"

namespace clprove::floats {

Lifted Lifting::special(Term value, Mask any, Mask nan, const std::function<Mask()>& isNegative) {
  const Mask infinite = masks.both(any, !nan);
  const Mask negative = infinite.isNever() ? Mask() : isNegative();
  return {value, masks.either(nan, masks.both(infinite, !negative)),
          masks.either(nan, masks.both(infinite, negative))};
}

Lifted Lifting::product(const Lifted& a, const Lifted& b, Term value) {
  if (a.isNumber() && b.isNumber()) return {value};
  Mask nan = masks.either(isNan(a), isNan(b));
  if (!isInfinite(a).isNever()) nan = masks.either(nan, masks.both(isInfinite(a), isZero(b)));
  if (!isInfinite(b).isNever()) nan = masks.either(nan, masks.both(isInfinite(b), isZero(a)));
  // No factor of an infinity is a zero.
  const auto isNegative = [&](const Lifted& x) {
    return masks.choose(isSpecial(x), x.minus, masks.isNegative(x.value));
  };
  return special(value, masks.either(isSpecial(a), isSpecial(b)), nan,
                 [&] { return masks.differ(isNegative(a), isNegative(b)); });
}

Lifted Lifting::quotient(const Lifted& a, const Lifted& b, Term value) {
  const Mask byZero = isZero(b);
  Mask nan =
      masks.either(masks.either(isNan(a), isNan(b)), masks.both(isInfinite(a), isInfinite(b)));
  if (!byZero.isNever()) nan = masks.either(nan, masks.both(byZero, isZero(a)));
  if (!isInfinite(b).isNever()) {
    // That keeps the sign which the zero has.
    const Type type = store_.type(value);
    const Term zero =
        store_.binary(Op::FMul, a.value,
                      masks.choose(b.minus, number(store_, type, -0.0), number(store_, type, 0)));
    value = masks.choose(isInfinite(b), zero, value);
  }
  Lifted result = special(value, masks.either(masks.either(isSpecial(a), byZero), nan), nan, [&] {
    return masks.differ(masks.choose(isSpecial(a), a.minus, masks.isNegative(a.value)),
                        signBitOfReal(b.value));
  });
  result.pole = byZero;
  return result;
}

Term Lifting::orderedOf(const Lifted& x, bool isNanLeast) {
  if (x.ordered != kNone) return x.ordered;
  const Type type = store_.type(x.value);
  const Term plus = number(store_, type, HUGE_VAL);
  const Term minus = number(store_, type, -HUGE_VAL);
  return isNanLeast ? masks.choose(x.minus, minus, masks.choose(x.plus, plus, x.value))
                    : masks.choose(x.plus, plus, masks.choose(x.minus, minus, x.value));
}

Lifted Lifting::fromOrdered(Term ordered, Lifted flags) {
  const Type type = store_.type(ordered);
  flags.value = ordered;
  for (const auto& [kind, limit] :
       {std::pair(term::Finiteness::kMinus, -HUGE_VAL), {term::Finiteness::kPlus, HUGE_VAL}}) {
    if ((finiteness_.of(flags.value) & kind) == 0) continue;
    const Term isLimit =
        store_.verbatim(Op::FEq, term::kBool, flags.value, number(store_, type, limit));
    flags.value = store_.verbatim(Op::Ite, type, isLimit, number(store_, type, 0), flags.value);
  }
  flags.ordered = !flags.isNumber() && isNan(flags).isNever() ? ordered : kNone;
  return flags;
}

/// It ignores a NaN, as it does the infinity that loses.
Lifted Lifting::extremum(Op op, const Lifted& a, const Lifted& b) {
  const bool isMax = op == Op::FMax;
  const auto loses = [&](const Lifted& x) { return isMax ? x.minus : x.plus; };
  if (loses(a).isAlways() && isNan(b).isNever() && (b.isNumber() || isNan(a).isNever())) return b;
  if (loses(b).isAlways() && isNan(a).isNever() && (a.isNumber() || isNan(b).isNever())) return a;
  const auto wins = [&](const Lifted& x) { return masks.both(isSpecial(x), !loses(x)); };
  const Mask winning = masks.either(masks.either(wins(a), wins(b)), masks.both(isNan(a), isNan(b)));
  const Mask losing = masks.both(loses(a), loses(b));
  return fromOrdered(store_.binary(op, orderedOf(a, isMax), orderedOf(b, isMax)),
                     {kNone, isMax ? winning : losing, isMax ? losing : winning});
}

Term Lifting::compare(Term term, const Lifted& a, const Lifted& b) {
  const Op op = store_.node(term).op;
  const auto ofValues = [&] {
    const Term plain = solver::withOperands(store_, term, {a.value, b.value});
    const bool isByMasks =
        op != Op::Eq && ((valueOf(store_, a.value) == 0 && masks.hasPlainSign(b.value)) ||
                         (valueOf(store_, b.value) == 0 && masks.hasPlainSign(a.value)));
    return isByMasks ? masks.termOf(masks.of(plain)) : plain;
  };
  if (a.isNumber() && b.isNumber()) return ofValues();

  const Mask numbers = !masks.either(isSpecial(a), isSpecial(b));
  const Mask nan = masks.either(isNan(a), isNan(b));
  Mask holds = !masks.either(masks.differ(a.plus, b.plus), masks.differ(a.minus, b.minus));
  if (op == Op::FLt)
    holds = masks.either(masks.both(a.minus, !b.minus), masks.both(b.plus, !a.plus));
  if (op == Op::FLe) holds = masks.either(a.minus, b.plus);
  holds = masks.both(holds, op == Op::Eq ? !numbers : masks.both(!numbers, !nan));
  if (numbers.isNever()) return masks.termOf(holds);
  if (!nan.isNever() || op == Op::Eq || op == Op::FEq)
    return store_.either(masks.termOf(holds), store_.both(masks.termOf(numbers), ofValues()));
  // In this form a search for the best value keeps its shape.
  const Term ordered = store_.compare(op, orderedOf(a), orderedOf(b));
  masks.define(ordered, masks.either(holds, masks.both(numbers, masks.atom(ordered))));
  return ordered;
}

}  // namespace clprove::floats
