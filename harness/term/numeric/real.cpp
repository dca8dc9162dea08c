#include "term/numeric/real.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "term/numeric/image.hpp"

namespace clprove::term {
namespace {

constexpr std::size_t kMaxExactBits = 1 << 13;
constexpr long kKeptBits = 256;

mpq_class timesPowerOfTwo(const mpq_class& x, long exponent) {
  return exponent < 0 ? mpq_class(x >> -exponent) : mpq_class(x << exponent);
}

mpq_class shortened(const mpq_class& x, Rounding rounding) {
  const long shift = kKeptBits - binaryExponent(x);
  return timesPowerOfTwo(roundToInteger(timesPowerOfTwo(x, shift), rounding), -shift);
}

bool holdsZero(const Real& x) { return x.low() <= 0 && 0 <= x.high(); }

std::optional<long> smallInteger(const Real& x, long limit) {
  if (!x.isPoint() || x.low().get_den() != 1 || abs(x.low()) > limit) return std::nullopt;
  return x.low().get_num().get_si();
}

std::optional<Real> power(const Real& x, long exponent) {
  Real result(1);
  for (long i = 0; i < std::abs(exponent); ++i) result = result * x;
  return exponent < 0 ? quotient(Real(1), result) : result;
}

std::optional<Real> remainderOf(const Real& x, const Real& y, Rounding rounding) {
  const auto ratio = quotient(x, y);
  if (!ratio) return std::nullopt;
  const mpq_class whole = roundToInteger(ratio->low(), rounding);
  if (whole != roundToInteger(ratio->high(), rounding)) return std::nullopt;
  return x + -(Real(whole) * y);
}

}  // namespace

Real::Real(mpq_class low, mpq_class high) : low_(std::move(low)) {
  if (low_ != high) high_ = std::move(high);
  shorten();
}

void Real::shorten() {
  const std::size_t limit = isPoint() ? kMaxExactBits : 4 * kKeptBits;
  if (bitSize(low()) <= limit && bitSize(high()) <= limit) return;
  high_ = shortened(high(), Rounding::Up);
  low_ = shortened(low_, Rounding::Down);
  if (low_ == *high_) high_.reset();
}

bool Real::isTractable() const { return bitSize(low()) + bitSize(high()) <= 4 * kMaxExactBits; }

RealRange Real::outward() const {
  return {roundToDouble(low(), Rounding::Down), roundToDouble(high(), Rounding::Up)};
}

std::optional<long double> Real::nearest() const {
  if (!isPoint() && ((high() - low()) << 64) > abs(low()) + 0x1p-1074) return std::nullopt;
  const mpq_class middle = (low() + high()) / 2;
  const long exponent = middle == 0 ? 0 : binaryExponent(middle);
  const mpq_class scaled = timesPowerOfTwo(middle, -exponent);
  const double head = roundToDouble(scaled, Rounding::NearestEven);
  const long double tail = roundToDouble(scaled - head, Rounding::NearestEven);
  return std::ldexp(head + tail, static_cast<int>(exponent));
}

std::string Real::decimal(unsigned digits) const {
  const mpf_class value((low() + high()) / 2, 4 * digits + 64);
  std::string text(digits + 32, '\0');
  text.resize(
      gmp_snprintf(text.data(), text.size(), "%.*Fg", static_cast<int>(digits), value.get_mpf_t()));
  return text;
}

Real operator-(const Real& x) { return x.isPoint() ? Real(-x.low()) : Real(-x.high(), -x.low()); }

Real operator+(const Real& x, const Real& y) {
  if (x.isPoint() && y.isPoint()) return Real(x.low() + y.low());
  return {x.low() + y.low(), x.high() + y.high()};
}

Real operator*(const Real& x, const Real& y) {
  if (x.isPoint() && y.isPoint()) return Real(x.low() * y.low());
  const std::array<mpq_class, 4> corners{x.low() * y.low(), x.low() * y.high(), x.high() * y.low(),
                                         x.high() * y.high()};
  const auto [low, high] = std::minmax_element(corners.begin(), corners.end());
  return {*low, *high};
}

Real maximum(const Real& x, const Real& y) {
  return {std::max(x.low(), y.low()), std::max(x.high(), y.high())};
}

std::optional<bool> isLess(const Real& x, const Real& y) {
  if (x.high() < y.low()) return true;
  if (x.low() >= y.high()) return false;
  return std::nullopt;
}

std::optional<Real> quotient(const Real& x, const Real& y) {
  if (holdsZero(y)) return std::nullopt;
  return x * Real(1 / y.high(), 1 / y.low());
}

std::optional<Real> squareRoot(const Real& x) {
  if (x.low() < 0) return std::nullopt;
  const auto bound = [](const mpq_class& square, int roundUp) {
    if (const auto exact = exactSquareRoot(square)) return *exact;
    const long shift = kKeptBits / 2 - binaryExponent(square) / 2;
    const mpq_class scaled = roundToInteger(timesPowerOfTwo(square, 2 * shift), Rounding::Down);
    return timesPowerOfTwo(mpq_class(sqrt(scaled.get_num()) + roundUp), -shift);
  };
  return Real(bound(x.low(), 0), bound(x.high(), 1));
}

std::optional<Real> applyFunction(Function function, const Real& x, const Real& y) {
  constexpr long kMaxPower = 64;
  constexpr long kMaxScale = 4096;
  switch (function) {
    case Function::Imprecise: return x;
    case Function::Unspecified: return std::nullopt;
    case Function::Fmod: return remainderOf(x, y, Rounding::TowardZero);
    case Function::Remainder: return remainderOf(x, y, Rounding::NearestEven);
    case Function::Hypot: return squareRoot(maximum(x * x + y * y, Real(0)));
    case Function::Rsqrt: {
      const auto root = squareRoot(x);
      return root ? quotient(Real(1), *root) : std::nullopt;
    }
    case Function::Ldexp: {
      const auto scale = smallInteger(y, kMaxScale);
      if (!scale) return std::nullopt;
      return x * Real(timesPowerOfTwo(1, *scale));
    }
    case Function::Exp2:
      if (const auto scale = smallInteger(x, kMaxScale)) return Real(timesPowerOfTwo(1, *scale));
      break;
    case Function::Pow:
    case Function::Pown:
      if (const auto exponent = smallInteger(y, kMaxPower)) return power(x, *exponent);
      break;
    default: break;
  }
  return imageOf(function, x, y);
}

}  // namespace clprove::term
