#include "term/enclosure.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "term/float_bits.hpp"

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

bool holdsZero(const Enclosure& x) { return x.low() <= 0 && 0 <= x.high(); }

std::optional<long> smallInteger(const Enclosure& x, long limit) {
  if (!x.isPoint() || x.low().get_den() != 1 || abs(x.low()) > limit) return std::nullopt;
  return x.low().get_num().get_si();
}

std::optional<Enclosure> power(const Enclosure& x, long exponent) {
  Enclosure result(1);
  for (long i = 0; i < std::abs(exponent); ++i) result = result * x;
  return exponent < 0 ? quotient(Enclosure(1), result) : result;
}

std::optional<Enclosure> remainderOf(const Enclosure& x, const Enclosure& y, Rounding rounding) {
  const auto ratio = quotient(x, y);
  if (!ratio) return std::nullopt;
  const mpq_class whole = roundToInteger(ratio->low(), rounding);
  if (whole != roundToInteger(ratio->high(), rounding)) return std::nullopt;
  return x + -(Enclosure(whole) * y);
}

std::array<double, 2> outerDoubles(const Enclosure& x) {
  return {roundToDouble(x.low(), Rounding::Down), roundToDouble(x.high(), Rounding::Up)};
}

/// The hull of the host library's values at the corners, widened by `spread` and by far more than
/// the library errs.
std::optional<Enclosure> aroundCorners(Function function, const Enclosure& x, const Enclosure& y,
                                       const mpq_class& spread) {
  const bool takesInteger = function == Function::Pown || function == Function::Rootn;
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  for (const double first : outerDoubles(x)) {
    for (const double second : outerDoubles(y)) {
      const std::uint64_t b =
          takesInteger ? static_cast<std::int64_t>(second) & kI32.mask() : fromDouble(kF64, second);
      const double value =
          toDouble(kF64, evaluateFunction(function, kF64, kF64, fromDouble(kF64, first), b, 0));
      if (!std::isfinite(value) || !std::isfinite(first) || !std::isfinite(second))
        return std::nullopt;
      low = std::min(low, value);
      high = std::max(high, value);
    }
  }
  const mpq_class slack = spread + mpq_class(std::max(-low, high) * 0x1p-46 + 0x1p-1022);
  return Enclosure(low - slack, high + slack);
}

/// Between the corners of an enclosure, a function that is not monotone there may go anywhere.
std::optional<Enclosure> estimate(Function function, const Enclosure& x, const Enclosure& y) {
  const auto [first, last] = outerDoubles(x);
  if (!std::isfinite(first) || !std::isfinite(last)) return std::nullopt;
  const bool isDouble = first == last && outerDoubles(y)[0] == outerDoubles(y)[1];
  bool isMonotone = true;
  switch (function) {
    case Function::Sin:
    case Function::Cos:
    case Function::Sinpi:
    case Function::Cospi: return aroundCorners(function, x, y, 4 * (mpq_class(last) - first));
    case Function::Tan: isMonotone = -1.5 < first && last < 1.5; break;
    case Function::Tanpi: isMonotone = -0.5 < first && last < 0.5; break;
    case Function::Lgamma:
    case Function::Tgamma: isMonotone = first > 1.5; break;
    case Function::Cosh:
    case Function::Pown:
    case Function::Rootn: isMonotone = !holdsZero(x); break;
    case Function::Pow:
    case Function::Powr: isMonotone = first > 0; break;
    case Function::Atan2:
    case Function::Atan2pi:
      // A real 0 has no sign to say on which side of the cut it lies.
      if (holdsZero(x) && y.low() <= 0) return std::nullopt;
      break;
    default: break;
  }
  if (!isMonotone && !isDouble) return std::nullopt;
  return aroundCorners(function, x, y, 0);
}

/// The facts give such values as exp(0) exactly, and keep a tiny result on its side of 0.
Enclosure clampByFacts(Function function, const Enclosure& x, const Enclosure& y, Enclosure value) {
  const auto within = [](const Enclosure& z, const Bounds<double>& bounds) {
    const auto [low, high] = outerDoubles(z);
    return bounds.low <= low && high <= bounds.high;
  };
  for (const RangeFact<double>& fact : realFacts(function)) {
    if (!within(x, fact.first) || (fact.second && !within(y, *fact.second))) continue;
    if (std::isfinite(fact.result.low)) value = maximum(value, Enclosure(fact.result.low));
    if (std::isfinite(fact.result.high)) value = -maximum(-value, Enclosure(-fact.result.high));
  }
  return value;
}

}  // namespace

Enclosure::Enclosure(mpq_class low, mpq_class high) : low_(std::move(low)) {
  if (low_ != high) high_ = std::move(high);
  shorten();
}

void Enclosure::shorten() {
  const std::size_t limit = isPoint() ? kMaxExactBits : 4 * kKeptBits;
  if (bitSize(low()) <= limit && bitSize(high()) <= limit) return;
  high_ = shortened(high(), Rounding::Up);
  low_ = shortened(low_, Rounding::Down);
  if (low_ == *high_) high_.reset();
}

bool Enclosure::isTractable() const {
  return bitSize(low()) + bitSize(high()) <= 4 * kMaxExactBits;
}

std::optional<double> Enclosure::nearestDouble() const {
  if (!isPoint() && ((high() - low()) << 24) > abs(low()) + 0x1p-1000) return std::nullopt;
  return roundToDouble((low() + high()) / 2, Rounding::NearestEven);
}

Enclosure operator-(const Enclosure& x) {
  return x.isPoint() ? Enclosure(-x.low()) : Enclosure(-x.high(), -x.low());
}

Enclosure operator+(const Enclosure& x, const Enclosure& y) {
  if (x.isPoint() && y.isPoint()) return Enclosure(x.low() + y.low());
  return {x.low() + y.low(), x.high() + y.high()};
}

Enclosure operator*(const Enclosure& x, const Enclosure& y) {
  if (x.isPoint() && y.isPoint()) return Enclosure(x.low() * y.low());
  const std::array<mpq_class, 4> corners{x.low() * y.low(), x.low() * y.high(), x.high() * y.low(),
                                         x.high() * y.high()};
  const auto [low, high] = std::minmax_element(corners.begin(), corners.end());
  return {*low, *high};
}

Enclosure maximum(const Enclosure& x, const Enclosure& y) {
  return {std::max(x.low(), y.low()), std::max(x.high(), y.high())};
}

std::optional<bool> isLess(const Enclosure& x, const Enclosure& y) {
  if (x.high() < y.low()) return true;
  if (x.low() >= y.high()) return false;
  return std::nullopt;
}

std::optional<Enclosure> quotient(const Enclosure& x, const Enclosure& y) {
  if (holdsZero(y)) return std::nullopt;
  return x * Enclosure(1 / y.high(), 1 / y.low());
}

std::optional<Enclosure> squareRoot(const Enclosure& x) {
  if (x.low() < 0) return std::nullopt;
  const auto bound = [](const mpq_class& square, int roundUp) {
    if (const auto exact = exactSquareRoot(square)) return *exact;
    const long shift = kKeptBits / 2 - binaryExponent(square) / 2;
    const mpq_class scaled = roundToInteger(timesPowerOfTwo(square, 2 * shift), Rounding::Down);
    return timesPowerOfTwo(mpq_class(sqrt(scaled.get_num()) + roundUp), -shift);
  };
  return Enclosure(bound(x.low(), 0), bound(x.high(), 1));
}

std::optional<Enclosure> applyFunction(Function function, const Enclosure& x, const Enclosure& y) {
  constexpr long kMaxPower = 64;
  constexpr long kMaxScale = 4096;
  switch (function) {
    case Function::Imprecise: return x;
    case Function::Unspecified: return std::nullopt;
    case Function::Fmod: return remainderOf(x, y, Rounding::TowardZero);
    case Function::Remainder: return remainderOf(x, y, Rounding::NearestEven);
    case Function::Hypot: return squareRoot(maximum(x * x + y * y, Enclosure(0)));
    case Function::Rsqrt: {
      const auto root = squareRoot(x);
      return root ? quotient(Enclosure(1), *root) : std::nullopt;
    }
    case Function::Ldexp: {
      const auto scale = smallInteger(y, kMaxScale);
      if (!scale) return std::nullopt;
      return x * Enclosure(timesPowerOfTwo(1, *scale));
    }
    case Function::Exp2:
      if (const auto scale = smallInteger(x, kMaxScale))
        return Enclosure(timesPowerOfTwo(1, *scale));
      break;
    case Function::Pow:
    case Function::Pown:
      if (const auto exponent = smallInteger(y, kMaxPower)) return power(x, *exponent);
      break;
    default: break;
  }
  const auto value = estimate(function, x, y);
  if (!value) return std::nullopt;
  return clampByFacts(function, x, y, *value);
}

}  // namespace clprove::term
