#include "term/float_bits.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace clprove::term {
namespace {

/// The weight of the last bit of a denormal.
int leastExponent(Type type) {
  const int bias = static_cast<int>(infinityBits(type) >> (fractionBits(type) + 1));
  return 1 - bias - static_cast<int>(fractionBits(type));
}

/// Whether a magnitude moves away from zero when the non-zero bits `lost` are cut off.
bool roundsAway(Rounding rounding, bool negative, bool odd, __uint128_t lost, __uint128_t half) {
  switch (rounding) {
    case Rounding::NearestEven: return lost > half || (lost == half && odd);
    case Rounding::NearestAway: return lost >= half;
    case Rounding::Up: return !negative;
    case Rounding::Down: return negative;
    case Rounding::TowardZero: break;
  }
  return false;
}

}  // namespace

Dyadic toDyadic(Type type, std::uint64_t finiteBits) {
  const std::uint64_t hidden = smallestNormalBits(type);
  const int biased = static_cast<int>(magnitudeBits(type, finiteBits) >> fractionBits(type));
  return {(finiteBits & signBit(type)) != 0,
          (finiteBits & (hidden - 1)) | (biased != 0 ? hidden : 0),
          leastExponent(type) + std::max(biased - 1, 0)};
}

std::uint64_t fromDyadic(Type type, Dyadic number, Rounding rounding) {
  const std::uint64_t sign = number.negative ? signBit(type) : 0;
  if (number.significand == 0) return sign;

  const int precision = static_cast<int>(fractionBits(type)) + 1;
  const int width = static_cast<int>(std::bit_width(number.significand));
  const int unit = std::max(number.exponent + width - precision, leastExponent(type));
  const int shift = std::min(unit - number.exponent, 100);
  __uint128_t kept = number.significand;
  if (shift <= 0) {
    kept <<= -shift;
  } else {
    const __uint128_t half = __uint128_t{1} << (shift - 1);
    const __uint128_t lost = kept & (2 * half - 1);
    kept >>= shift;
    if (lost != 0 && roundsAway(rounding, number.negative, (kept & 1) != 0, lost, half)) ++kept;
  }

  // The hidden bit, and a carry out of the fraction, both add into the exponent field.
  const __uint128_t bits =
      (static_cast<__uint128_t>(unit - leastExponent(type)) << fractionBits(type)) + kept;
  if (bits < infinityBits(type)) return sign | static_cast<std::uint64_t>(bits);
  const bool toInfinity = roundsAway(rounding, number.negative, true, 1, 1);
  return sign | (infinityBits(type) - (toInfinity ? 0 : 1));
}

double toDouble(Type type, std::uint64_t bits) {
  if (type == kF64) return std::bit_cast<double>(bits);
  if (type == kF32) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  if (isNan(type, bits)) return std::numeric_limits<double>::quiet_NaN();
  const Dyadic number = toDyadic(type, bits);
  const double magnitude =
      isFinite(type, bits) ? std::ldexp(static_cast<double>(number.significand), number.exponent)
                           : std::numeric_limits<double>::infinity();
  return number.negative ? -magnitude : magnitude;
}

std::uint64_t fromDouble(Type type, double value, Rounding rounding) {
  if (std::isnan(value)) return infinityBits(type) | smallestNormalBits(type) >> 1;
  const auto bits = std::bit_cast<std::uint64_t>(value);
  if (type == kF64) return bits;
  if (type == kF32 && rounding == Rounding::NearestEven) {
    return std::bit_cast<std::uint32_t>(static_cast<float>(value));
  }
  if (std::isinf(value)) return infinityBits(type) | (value < 0 ? signBit(type) : 0);
  return fromDyadic(type, toDyadic(kF64, bits), rounding);
}

bool sumIsExact(double a, double b) {
  const double sum = a + b;
  return std::isfinite(sum) && sum - a == b && sum - b == a;
}

bool productIsExact(double a, double b) {
  // Below this the residue that fma computes could itself underflow.
  constexpr double kLeastSafe = 0x1p-960;
  const double product = a * b;
  if (!std::isfinite(product)) return false;
  return a == 0 || b == 0 || (std::abs(product) >= kLeastSafe && std::fma(a, b, -product) == 0);
}

}  // namespace clprove::term
