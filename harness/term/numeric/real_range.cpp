#include "term/numeric/real_range.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "term/float_bits.hpp"

namespace clprove::term {
namespace {

constexpr double kSignNotKnown = std::numeric_limits<double>::quiet_NaN();
/// Below this, the residual of a product or a quotient may itself underflow.
constexpr double kTiny = 0x1p-960;

/// The doubles around an exact value, which lies at `rounded + error`.
RealRange bracket(double rounded, double error) {
  if (std::isinf(rounded)) error = kSignNotKnown;
  // A result that underflows keeps its sign.
  const bool isZero = rounded == 0 && std::isnan(error);
  return {error >= 0 || (isZero && !std::signbit(rounded)) ? rounded
                                                           : std::nextafter(rounded, -kInfinite),
          error <= 0 || (isZero && std::signbit(rounded)) ? rounded
                                                          : std::nextafter(rounded, kInfinite)};
}

RealRange sumOfEnds(double a, double b) {
  const double rounded = a + b;
  const double partOfB = rounded - a;
  return bracket(rounded, (a - (rounded - partOfB)) + (b - partOfB));
}

RealRange productOfEnds(double a, double b) {
  if (a == 0 || b == 0) return {};
  const double rounded = a * b;
  return bracket(rounded, std::abs(rounded) < kTiny ? kSignNotKnown : std::fma(a, b, -rounded));
}

RealRange quotientOfEnds(double a, double b) {
  if (a == 0 || std::isinf(b)) return {};
  const double rounded = a / b;
  if (std::min(std::abs(a), std::abs(rounded)) < kTiny) return bracket(rounded, kSignNotKnown);
  const double residual = std::fma(-rounded, b, a);
  return bracket(rounded, b < 0 ? -residual : residual);
}

RealRange rootOfEnds(double a) {
  if (a == 0) return {};
  const double rounded = std::sqrt(a);
  return bracket(rounded, a < kTiny ? kSignNotKnown : std::fma(-rounded, rounded, a));
}

RealRange overCorners(RealRange a, RealRange b, RealRange (*operation)(double, double)) {
  if (a.isEmpty() || b.isEmpty()) return RealRange::none();
  const RealRange first = operation(a.low, b.low);
  if (a.isPoint() && b.isPoint()) return first;
  return hull(hull(first, operation(a.low, b.high)),
              hull(operation(a.high, b.low), operation(a.high, b.high)));
}

double roundDown(const Format& format, double value) {
  if (std::isinf(value) || value == 0) return value;
  if (value < -format.largest) return -kInfinite;
  const double step = format.ulp(value);
  if (std::abs(value) < step) return value < 0 ? -step : 0;
  return std::min(std::floor(value / step) * step, format.largest);
}

}  // namespace

RealRange operator+(RealRange a, RealRange b) {
  if (a.isEmpty() || b.isEmpty()) return RealRange::none();
  return {sumOfEnds(a.low, b.low).low, sumOfEnds(a.high, b.high).high};
}

RealRange operator*(RealRange a, RealRange b) { return overCorners(a, b, productOfEnds); }

RealRange operator/(RealRange a, RealRange b) {
  const auto byPositive = [](RealRange x, RealRange y) {
    if (y.high <= 0) return RealRange::none();
    return overCorners(x, {y.low > 0 ? y.low : 0.0, y.high}, quotientOfEnds);
  };
  return hull(byPositive(a, b), byPositive(-a, -b));
}

RealRange squareRoot(RealRange a) {
  if (a.high < 0) return RealRange::none();
  return {rootOfEnds(std::max(a.low, 0.0)).low, rootOfEnds(a.high).high};
}

Format::Format(Type type)
    : precision(static_cast<int>(fractionBits(type)) + 1),
      maxExponent((1 << (static_cast<int>(type.bits()) - precision - 1)) - 1),
      epsilon(1 / static_cast<double>(smallestNormalBits(type))),
      largest(toDouble(type, infinityBits(type) - 1)),
      smallestNormal(toDouble(type, smallestNormalBits(type))) {}

double Format::ulp(double value) const {
  return std::ldexp(epsilon, std::clamp(std::ilogb(value), 1 - maxExponent, maxExponent));
}

RealRange Format::round(RealRange exact) const {
  if (!mayFlush() || exact.isEmpty()) return exact;
  return flush({roundDown(*this, exact.low), -roundDown(*this, -exact.high)});
}

RealRange Format::flush(RealRange range) const {
  return !mayFlush() || range.least() >= smallestNormal ? range : hull(range, {});
}

RealRange Format::widen(RealRange range, double ulps) const {
  if (range.isEmpty()) return range;
  const RealRange wide = range + RealRange{-ulps * ulp(range.low), ulps * ulp(range.high)};
  return round(meet(wide, {range.low >= 0 ? 0 : -kInfinite, range.high <= 0 ? 0 : kInfinite}));
}

}  // namespace clprove::term
