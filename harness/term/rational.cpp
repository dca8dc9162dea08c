#include "term/rational.hpp"

#include <algorithm>

#include "term/float_bits.hpp"

namespace clprove::term {
namespace {

long bitLength(const mpz_class& x) { return static_cast<long>(mpz_sizeinbase(x.get_mpz_t(), 2)); }

mpz_class floorOf(const mpq_class& x) {
  mpz_class floor;
  mpz_fdiv_q(floor.get_mpz_t(), x.get_num_mpz_t(), x.get_den_mpz_t());
  return floor;
}

}  // namespace

mpq_class rationalOfFloat(Type type, std::uint64_t finiteBits) {
  return {toDouble(type, finiteBits)};
}

mpq_class rationalOfInteger(Scalar scalar, std::uint64_t bits) {
  if (scalar.isSigned) return {signExtend(bits, scalar.type.bits())};
  return {bits};
}

std::optional<std::uint64_t> integerBits(const mpq_class& x, Scalar scalar) {
  const mpz_class& whole = x.get_num();
  const std::uint64_t bits =
      (scalar.isSigned ? static_cast<std::uint64_t>(whole.get_si()) : whole.get_ui()) &
      scalar.type.mask();
  if (rationalOfInteger(scalar, bits) != x) return std::nullopt;
  return bits;
}

mpq_class roundToInteger(const mpq_class& x, Rounding rounding) {
  const mpz_class floor = floorOf(x);
  const mpq_class fraction = x - floor;
  if (fraction == 0) return x;
  const int pastHalf = cmp(fraction, mpq_class(1, 2));
  bool up = false;
  switch (rounding) {
    case Rounding::Down: break;
    case Rounding::Up: up = true; break;
    case Rounding::TowardZero: up = x < 0; break;
    case Rounding::NearestAway: up = pastHalf > 0 || (pastHalf == 0 && x > 0); break;
    case Rounding::NearestEven: up = pastHalf > 0 || (pastHalf == 0 && floor % 2 != 0); break;
  }
  return {floor + (up ? 1 : 0)};
}

std::optional<mpq_class> exactSquareRoot(const mpq_class& x) {
  if (x < 0) return std::nullopt;
  mpq_class root(sqrt(x.get_num()), sqrt(x.get_den()));
  root.canonicalize();
  if (root * root != x) return std::nullopt;
  return root;
}

std::size_t bitSize(const mpq_class& x) { return bitLength(x.get_num()) + bitLength(x.get_den()); }

long binaryExponent(const mpq_class& x) { return bitLength(x.get_num()) - bitLength(x.get_den()); }

double roundToDouble(const mpq_class& x, Rounding rounding) {
  // About 62 bits, the last of them set if anything was cut off, round as the number itself does.
  const long exponent = binaryExponent(x) - 62;
  mpq_class scaled = abs(x);
  if (exponent < 0) {
    scaled <<= -exponent;
  } else {
    scaled >>= exponent;
  }
  const std::uint64_t significand = floorOf(scaled).get_ui() | (scaled.get_den() != 1 ? 1 : 0);
  const auto bounded = static_cast<int>(std::clamp(exponent, -4000L, 4000L));
  return toDouble(kF64, fromDyadic(kF64, {x < 0, significand, bounded}, rounding));
}

}  // namespace clprove::term
