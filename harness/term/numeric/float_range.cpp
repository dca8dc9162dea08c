#include "term/numeric/float_range.hpp"

#include <cmath>

#include "term/division.hpp"
#include "term/evaluate.hpp"
#include "term/float_bits.hpp"
#include "term/numeric/image.hpp"

namespace clprove::term {
namespace {

FloatRange rangeOfSum(const FloatRange& x, const FloatRange& y) {
  const auto keeps = [](bool infinity, bool alike, const FloatRange& other) {
    return infinity && (alike || !other.numbers.isEmpty());
  };
  return {
      x.numbers + y.numbers,
      x.mayBeNan || y.mayBeNan || (x.mayBePlus && y.mayBeMinus) || (x.mayBeMinus && y.mayBePlus),
      keeps(x.mayBeMinus, y.mayBeMinus, y) || keeps(y.mayBeMinus, false, x),
      keeps(x.mayBePlus, y.mayBePlus, y) || keeps(y.mayBePlus, false, x)};
}

/// Adds what the infinities of `x` become with a factor that may have these signs.
void scaleInfinities(FloatRange& result, const FloatRange& x, bool byNegative, bool byPositive) {
  result.mayBePlus |= (x.mayBePlus && byPositive) || (x.mayBeMinus && byNegative);
  result.mayBeMinus |= (x.mayBePlus && byNegative) || (x.mayBeMinus && byPositive);
}

FloatRange rangeOfMagnitude(const FloatRange& x) {
  return {absolute(x.numbers), x.mayBeNan, false, x.mayBeInfinite()};
}

FloatRange rangeOfProduct(const FloatRange& x, const FloatRange& y, bool isSquare) {
  if (isSquare)
    return {absolute(x.numbers) * absolute(x.numbers), x.mayBeNan, false, x.mayBeInfinite()};
  FloatRange result = FloatRange::of(x.numbers * y.numbers);
  result.mayBeNan = x.mayBeNan || y.mayBeNan || (x.mayBeInfinite() && y.numbers.contains(0)) ||
                    (y.mayBeInfinite() && x.numbers.contains(0));
  scaleInfinities(result, x, y.low() < 0, y.high() > 0);
  scaleInfinities(result, y, x.low() < 0, x.high() > 0);
  return result;
}

/// A zero may have either sign.
FloatRange rangeOfQuotient(const FloatRange& x, const FloatRange& y) {
  const bool byZero = y.numbers.contains(0);
  FloatRange result = FloatRange::of(x.numbers / y.numbers);
  if (y.mayBeInfinite() && !x.numbers.isEmpty()) result.numbers = hull(result.numbers, {});
  result.mayBeNan = x.mayBeNan || y.mayBeNan || (byZero && x.numbers.contains(0)) ||
                    (x.mayBeInfinite() && y.mayBeInfinite());
  result.mayBeMinus = result.mayBePlus = byZero && (x.low() < 0 || x.high() > 0);
  scaleInfinities(result, x, y.numbers.low<0, y.numbers.high> 0);
  return result;
}

FloatRange rangeOfMaximum(const FloatRange& x, const FloatRange& y) {
  const auto whereTaken = [](const FloatRange& own, const FloatRange& other) {
    const bool isAlone = other.mayBeNan || other.mayBeMinus;
    return FloatRange{isAlone ? own.numbers : meet(own.numbers, {other.numbers.low, kInfinite}),
                      false, own.mayBeMinus && isAlone, own.mayBePlus};
  };
  FloatRange result = hull(whereTaken(x, y), whereTaken(y, x));
  if (result.numbers.low == kInfinite) result.numbers = RealRange::none();
  result.mayBeNan = x.mayBeNan && y.mayBeNan;
  return result;
}

FloatRange rangeOfIntegral(const Node& node, FloatRange x) {
  for (double* end : {&x.numbers.low, &x.numbers.high})
    *end =
        toDouble(kF64, evaluateOp(Op::FRound, kF64, kF64, node.aux, fromDouble(kF64, *end), 0, 0));
  return x;
}

}  // namespace

FloatRange FloatRange::between(double low, double high) {
  const bool hasNumbers = low != kInfinite && high != -kInfinite;
  return {hasNumbers ? RealRange{low, high} : RealRange::none(), false, low == -kInfinite,
          high == kInfinite};
}

FloatRange FloatRange::only(double value) {
  return std::isnan(value) ? FloatRange{RealRange::none(), true, false, false}
                           : between(value, value);
}

bool FloatRange::contains(double value) const {
  if (std::isfinite(value)) return numbers.contains(value);
  return std::isnan(value) ? mayBeNan : (value < 0 ? mayBeMinus : mayBePlus);
}

FloatRange hull(const FloatRange& x, const FloatRange& y) {
  return {hull(x.numbers, y.numbers), x.mayBeNan || y.mayBeNan, x.mayBeMinus || y.mayBeMinus,
          x.mayBePlus || y.mayBePlus};
}

FloatRange meet(const FloatRange& x, const FloatRange& y) {
  return {meet(x.numbers, y.numbers), x.mayBeNan && y.mayBeNan, x.mayBeMinus && y.mayBeMinus,
          x.mayBePlus && y.mayBePlus};
}

FloatRange flushed(Type type, FloatRange x) {
  if (type.isFloat()) x.numbers = Format(type).flush(x.numbers);
  return x;
}

FloatRange exactResult(const Node& node, const FloatRange& a, const FloatRange& b,
                       const FloatRange& c) {
  switch (node.op) {
    case Op::FAdd: return rangeOfSum(a, b);
    case Op::FSub: return rangeOfSum(a, -b);
    case Op::FMul: return rangeOfProduct(a, b, node.a == node.b);
    case Op::Fma:
    case Op::FMulAdd: return rangeOfSum(rangeOfProduct(a, b, node.a == node.b), c);
    case Op::FDiv: return rangeOfQuotient(a, b);
    case Op::FSqrt: return {squareRoot(a.numbers), a.mayBeNan || a.low() < 0, false, a.mayBePlus};
    case Op::FNeg: return -a;
    case Op::FAbs: return rangeOfMagnitude(a);
    case Op::FMin: return -rangeOfMaximum(-a, -b);
    case Op::FMax: return rangeOfMaximum(a, b);
    case Op::FRound: return rangeOfIntegral(node, a);
    case Op::FToF: return a;
    case Op::Call:
      return Function{node.aux} == Function::Imprecise ? a : imageOf(Function{node.aux}, a, b);
    default: return {};
  }
}

double allowedUlps(const Node& node) {
  if (node.op == Op::Call) return allowedUlps(Function{node.aux});
  if (dividesCorrectly(node.type, node.aux)) return 0;
  return node.op == Op::FDiv ? 2.5 : (node.op == Op::FSqrt ? 3 : 0);
}

FloatRange rounded(Type type, FloatRange exact, double ulps) {
  const Format format(type);
  exact.numbers = ulps == 0 ? format.round(exact.numbers) : format.widen(exact.numbers, ulps);
  exact.mayBeMinus |= exact.numbers.low == -kInfinite;
  exact.mayBePlus |= exact.numbers.high == kInfinite;
  return exact;
}

FloatRange deviceResult(const Node& node, Type operand, const FloatRange& a, const FloatRange& b,
                        const FloatRange& c) {
  const double ulps = allowedUlps(node);
  if (std::isinf(ulps)) return {};
  const FloatRange x = flushed(operand, a);
  const bool isInteger = node.op == Op::Call && takesInteger(Function{node.aux});
  const FloatRange y = isInteger ? b : flushed(operand, b);
  const FloatRange z = flushed(operand, c);
  switch (node.op) {
    case Op::FNeg:
    case Op::FAbs:
    case Op::FMin:
    case Op::FMax:
    case Op::FRound: return exactResult(node, x, y, z);
    case Op::FMulAdd:
      // The rounded product's range holds the exact product, so this covers the fused form too.
      return rounded(node.type,
                     rangeOfSum(rounded(node.type, rangeOfProduct(x, y, node.a == node.b)), z));
    default: return rounded(node.type, exactResult(node, x, y, z), ulps);
  }
}

std::optional<bool> testResult(Op op, const FloatRange& a, const FloatRange& b) {
  if (op == Op::FIsNan) {
    if (a.mayBeNan && a.isOrdered()) return std::nullopt;
    return a.mayBeNan;
  }
  if (!a.isOrdered() || !b.isOrdered()) return false;
  const bool less = a.low() < b.high();
  const bool greater = b.low() < a.high();
  const bool equal = meet(a, b).isOrdered();
  const bool holds = (op != Op::FEq && less) || (op != Op::FLt && equal);
  const bool fails =
      a.mayBeNan || b.mayBeNan || greater || (op == Op::FEq && less) || (op == Op::FLt && equal);
  return holds && fails ? std::nullopt : std::optional(holds);
}

FloatRange constrain(Op comparison, bool outcome, bool xIsLeft, const FloatRange& x,
                     const FloatRange& other) {
  if (comparison == Op::FIsNan) {
    return outcome ? meet(x, FloatRange::only(NAN)) : meet(x, {.mayBeNan = false});
  }
  if (!outcome && other.mayBeNan) return x;
  if (comparison == Op::FEq) {
    if (outcome) return meet(x, {other.numbers, false, other.mayBeMinus, other.mayBePlus});
    FloatRange rest = x;
    rest.mayBeMinus &= other != FloatRange::only(-kInfinite);
    rest.mayBePlus &= other != FloatRange::only(kInfinite);
    return rest;
  }
  if (xIsLeft != outcome) return -constrain(comparison, outcome, outcome, -x, -other);
  // Here x is at most `other`, or NaN if the comparison failed.
  const bool isStrict = (comparison == Op::FLt) == outcome;
  const bool hasRoom = other.mayBePlus || !other.numbers.isEmpty();
  return meet(x, {hasRoom ? RealRange{-kInfinite, other.high()} : RealRange::none(), !outcome,
                  hasRoom || !isStrict, other.mayBePlus && !isStrict});
}

FloatRange constrain(Op comparison, bool outcome, bool xIsLeft, Type type, const FloatRange& x,
                     FloatRange other) {
  const Format format(type);
  if (format.mayFlush() && other.numbers.least() < format.smallestNormal)
    other.numbers = hull(other.numbers, RealRange::around(format.smallestNormal));
  return constrain(comparison, outcome, xIsLeft, x, other);
}

}  // namespace clprove::term
