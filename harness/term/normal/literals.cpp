#include "term/normal/literals.hpp"

#include <bit>
#include <cmath>
#include <optional>

#include "term/float_bits.hpp"

namespace clprove::term::normal {
namespace {

bool roundsTo(const mpq_class& x, Type type, std::uint64_t bits) {
  return fromDouble(type, roundToDouble(x, Rounding::NearestEven)) == bits;
}

/// For a positive constant: the fraction with the least numerator, up to a limit.
std::optional<mpq_class> asFraction(Type type, std::uint64_t bits, unsigned maxNumerator) {
  const double value = toDouble(type, bits);
  const double tolerance = std::ldexp(value, 1 - static_cast<int>(fractionBits(type)));
  for (unsigned numerator = 1; numerator <= maxNumerator; ++numerator) {
    const double denominator = std::round(numerator / value);
    if (denominator < 1 || denominator > 0x1p22 ||
        std::abs(numerator / denominator - value) > tolerance)
      continue;
    const mpq_class fraction = numerator / mpq_class(denominator);
    if (roundsTo(fraction, type, bits)) return fraction;
  }
  return std::nullopt;
}

/// For a positive constant: the decimal of no more digits than its type always keeps.
std::optional<mpq_class> asDecimal(Type type, std::uint64_t bits) {
  const int digits = type == kF32 ? 6 : 15;
  const int exponent = static_cast<int>(std::floor(std::log10(toDouble(type, bits)))) + 1 - digits;
  mpz_class power;
  mpz_ui_pow_ui(power.get_mpz_t(), 10, std::abs(exponent));
  const mpq_class unit = exponent < 0 ? 1 / mpq_class(power) : mpq_class(power);
  const mpq_class decimal =
      roundToInteger(rationalOfFloat(type, bits) / unit, Rounding::NearestEven) * unit;
  if (!roundsTo(decimal, type, bits)) return std::nullopt;
  return decimal;
}

}  // namespace

mpq_class intendedValue(Type type, std::uint64_t finiteBits) {
  constexpr int kMaxExactBits = 12;
  const double value = toDouble(type, finiteBits);
  const std::uint64_t significand = toDyadic(type, finiteBits).significand;
  const int usedBits =
      static_cast<int>(std::bit_width(significand)) - std::countr_zero(significand);
  if (usedBits <= kMaxExactBits || (value == std::trunc(value) && std::abs(value) <= 0x1p53))
    return {value};

  // A single-precision constant may have been widened.
  if (toDouble(kF32, fromDouble(kF32, value)) == value) type = kF32;
  const std::uint64_t bits = fromDouble(type, std::abs(value));
  auto intended = asFraction(type, bits, 32);
  if (!intended) intended = asDecimal(type, bits);
  if (!intended) intended = asFraction(type, bits, 512);
  if (!intended) return {value};
  return value < 0 ? mpq_class(-*intended) : *intended;
}

}  // namespace clprove::term::normal
