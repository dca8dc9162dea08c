#include "term/intervals/conversions.hpp"

#include <cmath>

#include "term/evaluate.hpp"
#include "term/float_bits.hpp"
#include "term/intervals/integer_range.hpp"

namespace clprove::term::intervals {
namespace {

Interval truncated(const Node& node, const FloatRange& x) {
  const bool isSigned = node.op == Op::FToS || node.op == Op::FToSSat;
  const bool saturates = node.op == Op::FToSSat || node.op == Op::FToUSat;
  const double limit = std::ldexp(1.0, static_cast<int>(node.type.bits()) - (isSigned ? 1 : 0));
  const bool fits =
      !x.mayBeNan && std::trunc(x.low()) >= (isSigned ? -limit : 0) && x.high() < limit;
  if ((!fits && !saturates) || !x.isOrdered()) return anyInteger(node.type);
  const auto convert = [&](double value) -> __int128_t {
    const std::uint64_t bits =
        evaluateOp(node.op, node.type, kF64, 0, fromDouble(kF64, value), 0, 0);
    if (isSigned) return signExtend(bits, node.type.bits());
    return bits;
  };
  const Interval numbers = wrapped(node.type, convert(x.low()), convert(x.high()));
  return x.mayBeNan ? hull(numbers, exactly(node.type, 0)) : numbers;
}

}  // namespace

FloatRange asReals(const Interval& integer, bool isSigned) {
  const auto convert = [&](std::uint64_t bits, Rounding rounding) {
    return toDouble(kF64, evaluateOp(isSigned ? Op::SToF : Op::UToF, kF64, kI64,
                                     static_cast<std::uint8_t>(rounding), bits, 0, 0));
  };
  return FloatRange::of(
      {convert(isSigned ? integer.signedLow : integer.unsignedLow, Rounding::Down),
       convert(isSigned ? integer.signedHigh : integer.unsignedHigh, Rounding::Up)});
}

Interval integerResult(const Node& node, const FloatRange& a, const FloatRange& b) {
  if (node.op >= Op::FToS && node.op <= Op::FToUSat) return truncated(node, a);
  const bool isTest = node.op >= Op::FEq && node.op <= Op::FIsNan;
  const std::optional<bool> outcome = isTest ? testResult(node.op, a, b) : std::nullopt;
  return outcome ? exactly(kBool, *outcome ? 1 : 0) : anyInteger(node.type);
}

}  // namespace clprove::term::intervals
