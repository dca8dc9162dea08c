#include "device/bounds/enclosure.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "term/evaluate.hpp"

namespace clprove::device {
namespace {

using term::Node;
using term::Op;
using term::Type;

/// OpenCL allows 2.5 for a quotient and 3 for a square root, below double precision.
constexpr double kDivisionUlps = 3;

Enclosure arithmetic(const Node& node, const Enclosure& x, const Enclosure& y, const Enclosure& z) {
  if (x.isNan() || y.isNan() || z.isNan()) return Enclosure::nan();
  const Format format(node.type);
  const Range a = format.flush(x.range);
  const Range b = format.flush(y.range);
  const Range c = format.flush(z.range);
  if (!a.isFinite() || !b.isFinite() || !c.isFinite() || (node.op == Op::FDiv && b.contains(0)) ||
      (node.op == Op::FSqrt && a.low < 0)) {
    // Nothing is rounded in these cases, but a quotient takes its sign from a zero divisor.
    if (!a.isPoint() || !b.isPoint() || !c.isPoint()) return {};
    if (node.op == Op::FDiv && b.low == 0 && !y.hasBits()) return {};
    const Type type = node.type;
    const double value =
        toDouble(type, term::evaluateOp(node.op, type, type, node.aux, fromDouble(type, a.low),
                                        fromDouble(type, b.low), fromDouble(type, c.low)));
    if (!std::isnan(value)) return Enclosure::between({value, value});
    // Unfused, a finite product may overflow and meet the opposite infinity.
    return node.op == Op::FMulAdd ? Enclosure{} : Enclosure::nan();
  }
  const auto inexact = [&](Range exact) {
    return Enclosure::between(node.type == term::kF64 ? exact : format.widen(exact, kDivisionUlps));
  };
  switch (node.op) {
    case Op::FAdd: return Enclosure::between(format.round(a + b));
    case Op::FSub: return Enclosure::between(format.round(a + -b));
    case Op::FMul: return Enclosure::between(format.round(a * b));
    case Op::FDiv: return inexact(a / b);
    case Op::FSqrt: return inexact(squareRoot(a));
    default: {
      // The rounded product's range holds the exact product, so this covers the fused form too.
      const Range product = format.round(a * b);
      return product.isFinite() ? Enclosure::between(format.round(product + c)) : Enclosure{};
    }
  }
}

Enclosure extremum(const Node& node, const Enclosure& x, const Enclosure& y) {
  if (x.isNan() && y.isNan()) return Enclosure::nan();
  const Format format(node.type);
  const Range a = format.flush(x.isNan() ? y.range : x.range);
  const Range b = format.flush(y.isNan() ? x.range : y.range);
  if (node.op == Op::FMin)
    return Enclosure::between({std::min(a.low, b.low), std::min(a.high, b.high)});
  return Enclosure::between({std::max(a.low, b.low), std::max(a.high, b.high)});
}

Enclosure comparison(Op op, Type operand, const Enclosure& x, const Enclosure& y) {
  if (x.isNan() || y.isNan()) return Enclosure::truth(false);
  const Format format(operand);
  const Range a = format.flush(x.range);
  const Range b = format.flush(y.range);
  if (op == Op::FEq) {
    if (a.high < b.low || b.high < a.low) return Enclosure::truth(false);
    return a.isPoint() && b.isPoint() ? Enclosure::truth(true) : Enclosure{};
  }
  if (op == Op::FLt ? a.high < b.low : a.high <= b.low) return Enclosure::truth(true);
  if (op == Op::FLt ? a.low >= b.high : a.low > b.high) return Enclosure::truth(false);
  return {};
}

Enclosure sameFloat(term::View view, const Enclosure& a, const Enclosure& b) {
  const bool bothBits = a.hasBits() && b.hasBits();
  if (bothBits && (a.bits == b.bits || view == term::View::Ieee))
    return Enclosure::truth(a.bits == b.bits);
  if (a.isNan() && b.isNan()) return {};
  if (a.isNan() || b.isNan() || a.range.high < b.range.low || b.range.high < a.range.low)
    return Enclosure::truth(false);
  const bool signIsOpen = view == term::View::Ieee && a.range.low == 0;
  return a.range.isPoint() && b.range.isPoint() && !signIsOpen ? Enclosure::truth(true)
                                                               : Enclosure{};
}

Enclosure integerToFloat(const Node& node, Type operand, std::uint64_t bits) {
  // Each half is exact in a double.
  const double upper = node.op == Op::SToF
                           ? static_cast<double>(term::signExtend(bits, operand.bits()) >> 32)
                           : static_cast<double>(bits >> 32);
  const auto lower = static_cast<double>(static_cast<std::uint32_t>(
      node.op == Op::SToF ? term::signExtend(bits, operand.bits()) : bits));
  const Range exact = Range{upper * 0x1p32, upper * 0x1p32} + Range{lower, lower};
  return Enclosure::between(Format(node.type).round(exact));
}

/// For the operators of one float that never decrease.
Enclosure atBothEnds(const Node& node, Type operand, const Enclosure& x) {
  const Range a = x.isNan() ? x.range : Format(operand).flush(x.range);
  if (node.op == Op::FToS || node.op == Op::FToU) {
    const int valueBits = static_cast<int>(node.type.bits()) - (node.op == Op::FToS ? 1 : 0);
    const double limit = std::ldexp(1.0, valueBits);
    if (!(std::trunc(a.low) >= (node.op == Op::FToS ? -limit : 0) && a.high < limit)) return {};
  }
  const auto at = [&](double end) {
    return term::evaluateOp(node.op, node.type, operand, node.aux, fromDouble(operand, end), 0, 0);
  };
  if (!node.type.isFloat())
    return at(a.low) == at(a.high) ? Enclosure::of(node.type, at(a.low)) : Enclosure{};
  if (x.isNan()) return Enclosure::nan();
  return Enclosure::between({toDouble(node.type, at(a.low)), toDouble(node.type, at(a.high))});
}

/// Whether `operand` alone decides an And or an Or.
bool absorbs(const Node& node, const Enclosure& operand) {
  return operand.hasBits() && ((node.op == Op::And && operand.bits == 0) ||
                               (node.op == Op::Or && operand.bits == node.type.mask()));
}

}  // namespace

Enclosure Enclosure::of(Type type, std::uint64_t bits) {
  const double value = type.isFloat() ? toDouble(type, bits) : 0;
  return {.kind = Kind::Bits, .bits = bits, .range = {value, value}};
}

Enclosure Enclosure::nan() {
  const double nan = std::numeric_limits<double>::quiet_NaN();
  return {.kind = Kind::Nan, .range = {nan, nan}};
}

Enclosure either(Type type, const Enclosure& a, const Enclosure& b) {
  if (a.hasBits() && b.hasBits() && a.bits == b.bits) return Enclosure::of(type, a.bits);
  if (!type.isFloat() || !a.isKnown() || !b.isKnown() || a.isNan() != b.isNan()) return {};
  return a.isNan() ? Enclosure::nan() : Enclosure::between(hull(a.range, b.range));
}

Enclosure enclose(const Node& node, Type operand, term::View view, const Enclosure& a,
                  const Enclosure& b, const Enclosure& c) {
  if (absorbs(node, a)) return Enclosure::of(node.type, a.bits);
  if (absorbs(node, b)) return Enclosure::of(node.type, b.bits);
  if (!a.isKnown() || !b.isKnown() || !c.isKnown()) return {};
  switch (node.op) {
    case Op::FAdd:
    case Op::FSub:
    case Op::FMul:
    case Op::FDiv:
    case Op::FSqrt:
    case Op::Fma:
    case Op::FMulAdd: return arithmetic(node, a, b, c);
    case Op::FMin:
    case Op::FMax: return extremum(node, a, b);
    case Op::FEq:
    case Op::FLt:
    case Op::FLe: return comparison(node.op, operand, a, b);
    case Op::FIsNan: return Enclosure::truth(a.isNan());
    case Op::FNeg:
    case Op::FAbs:
      // Some devices negate by arithmetic, which may flush.
      if (a.isNan()) return Enclosure::nan();
      return Enclosure::between(
          Format(node.type).flush(node.op == Op::FNeg ? -a.range : absolute(a.range)));
    case Op::FToF:
      if (a.isNan()) return Enclosure::nan();
      return Enclosure::between(Format(node.type).round(Format(operand).flush(a.range)));
    case Op::SToF:
    case Op::UToF: return integerToFloat(node, operand, a.bits);
    case Op::FRound:
    case Op::FToS:
    case Op::FToU:
    case Op::FToSSat:
    case Op::FToUSat: return atBothEnds(node, operand, a);
    case Op::Call: return encloseCall(node, a, b);
    case Op::Eq:
      if (operand.isFloat()) return sameFloat(view, a, b);
      break;
    case Op::Bitcast:
      if (a.hasBits()) return Enclosure::of(node.type, a.bits);
      if (!a.range.isPoint() || a.range.low == 0) return {};
      return Enclosure::of(node.type, fromDouble(operand, a.range.low));
    default: break;
  }
  return Enclosure::of(
      node.type, term::evaluateOp(node.op, node.type, operand, node.aux, a.bits, b.bits, c.bits));
}

}  // namespace clprove::device
