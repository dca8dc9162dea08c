#include "device/bounds/enclosure.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "term/evaluate.hpp"
#include "term/float_bits.hpp"
#include "term/numeric/float_range.hpp"

namespace clprove::device {
namespace {

using term::Node;
using term::Op;
using term::Type;

term::FloatRange rangeOf(const Enclosure& x) {
  return x.isNan() ? term::FloatRange::only(NAN)
                   : term::FloatRange::between(x.range.low, x.range.high);
}

Enclosure arithmetic(const Node& node, Type operand, const Enclosure& x, const Enclosure& y,
                     const Enclosure& z) {
  const bool hasInteger = node.op == Op::Call && takesInteger(term::Function{node.aux});
  const term::FloatRange result = deviceResult(
      node, operand, rangeOf(x),
      hasInteger ? term::FloatRange::only(static_cast<double>(term::signExtend(y.bits, 32)))
                 : rangeOf(y),
      rangeOf(z));
  if (!result.isOrdered()) return Enclosure::nan();
  if (result.mayBeNan) return {};
  // At a pole the sign of a zero decides the result, and only bits tell it.
  if (result.numbers.isEmpty() && result.mayBeMinus && result.mayBePlus) {
    if (!(node.op == Op::FDiv ? y : x).hasBits() || !x.range.isPoint() || !y.range.isPoint())
      return {};
    return Enclosure::of(node.type, term::evaluateOp(node.op, node.type, operand, node.aux,
                                                     fromDouble(operand, x.range.low), y.bits, 0));
  }
  return Enclosure::between({result.low(), result.high()});
}

Enclosure comparison(Op op, Type operand, const Enclosure& x, const Enclosure& y) {
  const auto outcome = testResult(op, flushed(operand, rangeOf(x)), flushed(operand, rangeOf(y)));
  return outcome ? Enclosure::truth(*outcome) : Enclosure{};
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
  const RealRange exact = RealRange{upper * 0x1p32, upper * 0x1p32} + RealRange{lower, lower};
  return Enclosure::between(Format(node.type).round(exact));
}

Enclosure floatToInteger(const Node& node, Type operand, const Enclosure& x) {
  const RealRange a = x.isNan() ? x.range : Format(operand).flush(x.range);
  if (node.op == Op::FToS || node.op == Op::FToU) {
    const int valueBits = static_cast<int>(node.type.bits()) - (node.op == Op::FToS ? 1 : 0);
    const double limit = std::ldexp(1.0, valueBits);
    if (!(std::trunc(a.low) >= (node.op == Op::FToS ? -limit : 0) && a.high < limit)) return {};
  }
  const auto at = [&](double end) {
    return term::evaluateOp(node.op, node.type, operand, node.aux, fromDouble(operand, end), 0, 0);
  };
  return at(a.low) == at(a.high) ? Enclosure::of(node.type, at(a.low)) : Enclosure{};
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
    case Op::FMulAdd:
    case Op::FMin:
    case Op::FMax:
    case Op::FNeg:
    case Op::FAbs:
    case Op::FToF:
    case Op::FRound: return arithmetic(node, operand, a, b, c);
    case Op::FEq:
    case Op::FLt:
    case Op::FLe: return comparison(node.op, operand, a, b);
    case Op::FIsNan: return Enclosure::truth(a.isNan());
    case Op::SToF:
    case Op::UToF: return integerToFloat(node, operand, a.bits);
    case Op::FToS:
    case Op::FToU:
    case Op::FToSSat:
    case Op::FToUSat: return floatToInteger(node, operand, a);
    case Op::Call: return node.type.isFloat() ? arithmetic(node, operand, a, b, c) : Enclosure{};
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
