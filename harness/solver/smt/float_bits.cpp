#include "solver/smt/float_bits.hpp"

#include <algorithm>

#include "term/float_bits.hpp"

namespace clprove::solver::smt {

using term::Rounding;

FloatBits::FloatBits(Expr bits, term::Type type)
    : bits_(std::move(bits)),
      type_(type),
      width_(type.bits()),
      fraction_(term::fractionBits(type)) {}

Expr FloatBits::powerOfTwo(int exponent) const {
  return like(magnitude(), std::min(bias() + exponent, 2 * bias() + 1) << fraction_);
}

Expr FloatBits::isFinite() const { return !equal(exponent(), like(exponent(), 2 * bias() + 1)); }
Expr FloatBits::isNan() const { return !isFinite() && !smt::isZero(extract(bits_, 0, fraction_)); }

Expr FloatBits::withSign(const Expr& negative) const {
  const Expr sign = extract(bits_, 0, 1);
  return make(Z3_mk_concat, ite(negative, like(sign, 1), like(sign, 0)), magnitude());
}

Expr FloatBits::zero(const Expr& negative) const {
  return FloatBits(like(bits_, 0), type_).withSign(negative);
}

Expr FloatBits::quietNan() const { return like(bits_, (4 * bias() + 3) << (fraction_ - 1)); }

Expr FloatBits::equals(const FloatBits& other) const {
  return (equal(bits_, other.bits_) && !isNan()) || (isZero() && other.isZero());
}

Expr FloatBits::isLess(const FloatBits& other) const {
  return !isNan() && !other.isNan() && !(isZero() && other.isZero()) &&
         ite(isNegative(), !other.isNegative() || other.magnitude() < magnitude(),
             !other.isNegative() && magnitude() < other.magnitude());
}

Expr FloatBits::isAtMost(const FloatBits& other) const {
  return !isNan() && !other.isNan() && !other.isLess(*this);
}

Expr FloatBits::integral(Rounding rounding) const {
  const Expr size = magnitude();
  const Expr isSmall = size < powerOfTwo(0);
  // From 1 up, `unit` is the bit worth 1, and adding it carries into the exponent as it should.
  const Expr places = like(size, bias() + fraction_) - resize(exponent(), width_ - 1);
  const Expr unit = make(Z3_mk_bvshl, like(size, 1), places);
  const Expr rest = ite(isSmall, size, size & (unit - like(size, 1)));
  const Expr half = ite(isSmall, powerOfTwo(-1), make(Z3_mk_bvlshr, unit, like(size, 1)));
  const Expr down = size - rest;
  Expr away;
  switch (rounding) {
    case Rounding::NearestEven:
      away = half < rest || (equal(half, rest) && !isSmall && !smt::isZero(down & unit));
      break;
    case Rounding::NearestAway: away = half <= rest; break;
    case Rounding::TowardZero: away = smt::isZero(rest); break;
    case Rounding::Up: away = !isNegative(); break;
    case Rounding::Down: away = isNegative(); break;
  }
  const Expr rounded =
      ite(away && !smt::isZero(rest), ite(isSmall, powerOfTwo(0), down + unit), down);
  return ite(size < powerOfTwo(fraction_),
             make(Z3_mk_concat, extract(bits_, width_ - 1, 1), rounded), bits_);
}

Expr FloatBits::fits(term::Scalar to) const {
  const unsigned width = to.type.bits();
  if (!to.isSigned) return magnitude() < ite(isNegative(), powerOfTwo(0), powerOfTwo(width));
  const Expr limit = powerOfTwo(width - 1);
  const Expr whole = FloatBits(integral(Rounding::TowardZero), type_).magnitude();
  return magnitude() < limit || (isNegative() && isFinite() && equal(whole, limit));
}

Expr FloatBits::truncated(unsigned width) const {
  const unsigned room = std::max(width, width_);
  const Expr fraction = resize(extract(bits_, 0, fraction_), room);
  const Expr significand = fraction | like(fraction, std::uint64_t{1} << fraction_);
  const Expr scale = resize(exponent(), room);
  const Expr point = like(scale, bias() + fraction_);
  const Expr size = resize(ite(scale < point, make(Z3_mk_bvlshr, significand, point - scale),
                               make(Z3_mk_bvshl, significand, scale - point)),
                           width);
  return ite(isNegative(), -size, size);
}

}  // namespace clprove::solver::smt
