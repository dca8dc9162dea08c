#include "term/intervals/float_range.hpp"

#include <algorithm>
#include <cmath>

#include "term/evaluate.hpp"
#include "term/float_bits.hpp"
#include "term/function.hpp"
#include "term/intervals/integer_range.hpp"

namespace clprove::term::intervals {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

bool isFiniteRange(const FloatRange& x) { return std::isfinite(x.low) && std::isfinite(x.high); }
bool holdsZero(const FloatRange& x) { return x.low <= 0 && 0 <= x.high; }

/// Encloses the true value of a double operation.
FloatRange around(double value, bool isExact) {
  if (isExact) return {value, value, false};
  return {std::nextafter(value, -kInfinity), std::nextafter(value, kInfinity), false};
}

FloatRange finish(Type type, const FloatRange& x, bool mayBeNan) {
  FloatRange result = between(type, x.low, x.high);
  result.mayBeNan = mayBeNan;
  return result;
}

FloatRange negated(const FloatRange& x) { return {-x.high, -x.low, x.mayBeNan}; }

FloatRange magnitude(const FloatRange& x) {
  if (holdsZero(x)) return {0, std::max(-x.low, x.high), x.mayBeNan};
  return x.low > 0 ? x : negated(x);
}

FloatRange sumOfFloats(Type type, const FloatRange& x, const FloatRange& y) {
  const auto add = [](double p, double q) {
    return std::isnan(p + q) ? FloatRange{} : around(p + q, sumIsExact(p, q));
  };
  const bool cancels =
      (x.low == -kInfinity && y.high == kInfinity) || (x.high == kInfinity && y.low == -kInfinity);
  return finish(type, {add(x.low, y.low).low, add(x.high, y.high).high},
                x.mayBeNan || y.mayBeNan || cancels);
}

template <typename Operation>
FloatRange cornersOfFloats(const FloatRange& x, const FloatRange& y, Operation operation) {
  return hull(hull(operation(x.low, y.low), operation(x.low, y.high)),
              hull(operation(x.high, y.low), operation(x.high, y.high)));
}

FloatRange productOfFloats(Type type, const FloatRange& x, const FloatRange& y, bool isSquare) {
  const auto multiply = [](double p, double q) {
    return p == 0 || q == 0 ? around(0, true) : around(p * q, productIsExact(p, q));
  };
  FloatRange result = cornersOfFloats(x, y, multiply);
  if (isSquare) result.low = std::max(result.low, 0.0);
  const bool zeroTimesInfinity =
      (holdsZero(x) && !isFiniteRange(y)) || (holdsZero(y) && !isFiniteRange(x));
  return finish(type, result, x.mayBeNan || y.mayBeNan || (zeroTimesInfinity && !isSquare));
}

/// Allows for the few units in the last place by which a division or a root may be off.
FloatRange loosened(Type type, FloatRange x) {
  if (type == kF64) return x;
  const double error = std::ldexp(4.0, -static_cast<int>(fractionBits(type)));
  const double least = 4 * toDouble(type, 1);
  if (x.low != 0) x.low = x.low * (x.low < 0 ? 1 + error : 1 - error) - least;
  if (x.high != 0) x.high = x.high * (x.high > 0 ? 1 + error : 1 - error) + least;
  return x;
}

FloatRange quotient(Type type, const FloatRange& x, const FloatRange& y) {
  if (holdsZero(y) || !isFiniteRange(x) || !isFiniteRange(y)) return {};
  const FloatRange exact =
      cornersOfFloats(x, y, [](double p, double q) { return around(p / q, p == 0); });
  return finish(type, loosened(type, exact), x.mayBeNan || y.mayBeNan);
}

FloatRange root(Type type, const FloatRange& x) {
  if (x.low < 0) return {};
  const FloatRange exact{around(std::sqrt(x.low), x.low == 0).low,
                         around(std::sqrt(x.high), x.high == 0).high};
  return finish(type, loosened(type, exact), x.mayBeNan);
}

FloatRange maximum(const FloatRange& x, const FloatRange& y) {
  FloatRange result{std::max(x.low, y.low), std::max(x.high, y.high), x.mayBeNan && y.mayBeNan};
  if (x.mayBeNan) result.low = std::min(result.low, y.low);
  if (y.mayBeNan) result.low = std::min(result.low, x.low);
  return result;
}

FloatRange integral(const Node& node, const FloatRange& x) {
  const auto round = [&](double value) {
    return toDouble(kF64,
                    evaluateOp(Op::FRound, kF64, kF64, node.aux, fromDouble(kF64, value), 0, 0));
  };
  return {round(x.low), round(x.high), x.mayBeNan};
}

/// What the facts say of a function on these operands; `read` turns their numbers into doubles.
template <typename Number, typename Read>
FloatRange applyFacts(const std::vector<RangeFact<Number>>& facts, const FloatRange& a,
                      const FloatRange& b, Read read) {
  const auto within = [&](const FloatRange& x, const Bounds<Number>& bounds) {
    return !x.mayBeNan && read(bounds.low) <= x.low && x.high <= read(bounds.high);
  };
  FloatRange result;
  for (const RangeFact<Number>& fact : facts) {
    if (within(a, fact.first) && (!fact.second || within(b, *fact.second))) {
      result = meet(result, {read(fact.result.low), read(fact.result.high), false});
    }
  }
  return result;
}

FloatRange called(const Node& node, const FloatRange& a, const FloatRange& b) {
  const auto function = static_cast<Function>(node.aux);
  if (a.mayBeNan || function == Function::Imprecise || function == Function::Unspecified) return {};
  const FloatRange result =
      hull(applyFacts(realFacts(function), a, b, [](double value) { return value; }),
           applyFacts(ieeeFacts(function, node.type), a, b,
                      [&](std::uint64_t bits) { return toDouble(node.type, bits); }));
  return finish(node.type, result, result.mayBeNan);
}

Interval truncated(const Node& node, const FloatRange& x) {
  const bool isSigned = node.op == Op::FToS || node.op == Op::FToSSat;
  const bool saturates = node.op == Op::FToSSat || node.op == Op::FToUSat;
  const double limit = std::ldexp(1.0, static_cast<int>(node.type.bits()) - (isSigned ? 1 : 0));
  const bool fits = !x.mayBeNan && std::trunc(x.low) >= (isSigned ? -limit : 0) && x.high < limit;
  if (!fits && !saturates) return anyInteger(node.type);
  const auto convert = [&](double value) -> __int128_t {
    const std::uint64_t bits =
        evaluateOp(node.op, node.type, kF64, 0, fromDouble(kF64, value), 0, 0);
    if (isSigned) return signExtend(bits, node.type.bits());
    return bits;
  };
  const Interval numbers = wrapped(node.type, convert(x.low), convert(x.high));
  return x.mayBeNan ? hull(numbers, exactly(node.type, 0)) : numbers;
}

}  // namespace

FloatRange between(Type type, double low, double high) {
  const std::uint64_t first = fromDouble(type, low, Rounding::Down);
  const std::uint64_t last = fromDouble(type, high, Rounding::Up);
  return {low > 0 && isDenormal(type, first) ? 0 : toDouble(type, first),
          high < 0 && isDenormal(type, last) ? 0 : toDouble(type, last), false};
}

FloatRange exactFloat(Type type, std::uint64_t bits) {
  if (isNan(type, bits)) return {};
  return between(type, toDouble(type, bits), toDouble(type, bits));
}

bool isAny(const FloatRange& x) { return x.mayBeNan && x.low == -kInfinity && x.high == kInfinity; }

FloatRange hull(const FloatRange& x, const FloatRange& y) {
  return {std::min(x.low, y.low), std::max(x.high, y.high), x.mayBeNan || y.mayBeNan};
}

FloatRange meet(const FloatRange& x, const FloatRange& y) {
  const FloatRange both{std::max(x.low, y.low), std::min(x.high, y.high), x.mayBeNan && y.mayBeNan};
  return both.low <= both.high ? both : x;
}

FloatRange floatResult(const Node& node, const FloatRange& a, const FloatRange& b,
                       const FloatRange& c) {
  const Type type = node.type;
  switch (node.op) {
    case Op::FAdd: return sumOfFloats(type, a, b);
    case Op::FSub: return sumOfFloats(type, a, negated(b));
    case Op::FMul: return productOfFloats(type, a, b, node.a == node.b);
    case Op::Fma:
    case Op::FMulAdd: return sumOfFloats(type, productOfFloats(type, a, b, node.a == node.b), c);
    case Op::FDiv: return quotient(type, a, b);
    case Op::FSqrt: return root(type, a);
    case Op::FNeg: return negated(a);
    case Op::FAbs: return magnitude(a);
    case Op::FMin: return negated(maximum(negated(a), negated(b)));
    case Op::FMax: return maximum(a, b);
    case Op::FRound: return integral(node, a);
    case Op::FToF: return finish(type, a, a.mayBeNan);
    case Op::Call: return called(node, a, b);
    default: return {};
  }
}

FloatRange convertedResult(const Node& node, const Interval& a) {
  const auto convert = [&](std::uint64_t bits, Rounding rounding) {
    return toDouble(node.type, evaluateOp(node.op, node.type, kI64,
                                          static_cast<std::uint8_t>(rounding), bits, 0, 0));
  };
  const bool isSigned = node.op == Op::SToF;
  return {convert(isSigned ? a.signedLow : a.unsignedLow, Rounding::Down),
          convert(isSigned ? a.signedHigh : a.unsignedHigh, Rounding::Up), false};
}

Interval integerResult(const Node& node, const FloatRange& a, const FloatRange& b) {
  const bool numbers = !a.mayBeNan && !b.mayBeNan;
  bool always = false;
  bool never = false;
  switch (node.op) {
    case Op::FIsNan: never = !a.mayBeNan; break;
    case Op::FEq:
      always = numbers && a.low == b.high && a.high == b.low;
      never = a.high < b.low || b.high < a.low;
      break;
    case Op::FLt:
      always = numbers && a.high < b.low;
      never = a.low >= b.high;
      break;
    case Op::FLe:
      always = numbers && a.high <= b.low;
      never = a.low > b.high;
      break;
    case Op::FToS:
    case Op::FToU:
    case Op::FToSSat:
    case Op::FToUSat: return truncated(node, a);
    default: break;
  }
  return always || never ? exactly(kBool, always ? 1 : 0) : anyInteger(node.type);
}

FloatRange constrain(Op comparison, bool outcome, bool xIsLeft, Type type, const FloatRange& x,
                     const FloatRange& other) {
  if (!outcome && (comparison == Op::FEq || other.mayBeNan)) return x;
  // A denormal may have been compared as zero, and may still be read as itself.
  const double least = toDouble(type, smallestNormalBits(type));
  FloatRange allowed;
  allowed.mayBeNan = !outcome;
  if (comparison == Op::FEq || xIsLeft == outcome) {
    allowed.high = std::abs(other.high) < least ? least : other.high;
  }
  if (comparison == Op::FEq || xIsLeft != outcome) {
    allowed.low = std::abs(other.low) < least ? -least : other.low;
  }
  return meet(x, allowed);
}

}  // namespace clprove::term::intervals
