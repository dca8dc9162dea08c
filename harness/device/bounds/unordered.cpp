#include "device/bounds/unordered.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace clprove::device {
namespace {

constexpr double kUnbounded = std::numeric_limits<double>::infinity();

/// The largest power of two that divides a finite number.
double lowestBit(double value) {
  if (value == 0) return kUnbounded;
  int exponent = 0;
  const auto digits = static_cast<std::uint64_t>(std::frexp(std::abs(value), &exponent) * 0x1p53);
  return std::ldexp(1.0, exponent - 53 + std::countr_zero(digits));
}

bool isFinite(const Enclosure& value) { return value.isKnown() && value.range.isFinite(); }

}  // namespace

Unordered Unordered::summand(const Enclosure& value) {
  Unordered one;
  one.count_ = 1;
  one.mass_ = isFinite(value) ? value.range.magnitude() : kUnbounded;
  one.quantum_ = isFinite(value) && value.range.isPoint() ? lowestBit(value.range.low) : 0;
  return one;
}

Unordered Unordered::factor(const Enclosure& value) {
  const RealRange size = absolute(value.range);
  Unordered one;
  one.count_ = 1;
  one.mass_ = isFinite(value)
                  ? std::max(std::abs(std::log2(size.low)), std::abs(std::log2(size.high)))
                  : kUnbounded;
  one.quantum_ = 0;
  return one;
}

Unordered operator+(const Unordered& a, const Unordered& b) {
  Unordered both;
  both.count_ = a.count_ + b.count_;
  both.mass_ = std::isinf(a.mass_ + b.mass_)
                   ? kUnbounded
                   : (RealRange{a.mass_, a.mass_} + RealRange{b.mass_, b.mass_}).high;
  both.quantum_ = std::min(a.quantum_, b.quantum_);
  return both;
}

Enclosure Unordered::anyOrder(const Enclosure& oneOrder, term::Type type, bool product) const {
  const Format format(type);
  if (!isFinite(oneOrder) || mass_ > (product ? format.maxExponent - 2 : format.largest / 4))
    return {};
  if (quantum_ >= format.smallestNormal && mass_ <= std::ldexp(quantum_, format.precision))
    return Enclosure::between(oneOrder.range);

  // Each of the operations is off by a factor within 1 ± epsilon, or flushes a denormal.
  const double epsilon = std::ldexp(1.0, 1 - format.precision);
  if (count_ * epsilon > 0.5) return {};
  const double relative = count_ * epsilon / (1 - count_ * epsilon);
  const double error = product ? relative * oneOrder.range.magnitude()
                               : relative * mass_ + 2 * count_ * format.smallestNormal;
  return Enclosure::between(format.round(oneOrder.range + RealRange{-error, error}));
}

}  // namespace clprove::device
