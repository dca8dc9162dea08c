#include "device/bounds/range.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "term/float_bits.hpp"

namespace clprove::device {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kSignNotKnown = std::numeric_limits<double>::quiet_NaN();
/// Below this, the residual of a product or a quotient may itself underflow.
constexpr double kTiny = 0x1p-960;

/// The doubles around an exact value, which lies at `rounded + error`.
Range bracket(double rounded, double error) {
  if (std::isinf(rounded)) error = kSignNotKnown;
  return {error >= 0 ? rounded : std::nextafter(rounded, -kInfinity),
          error <= 0 ? rounded : std::nextafter(rounded, kInfinity)};
}

Range sum(double a, double b) {
  const double rounded = a + b;
  const double partOfB = rounded - a;
  return bracket(rounded, (a - (rounded - partOfB)) + (b - partOfB));
}

Range product(double a, double b) {
  if (a == 0 || b == 0) return {};
  const double rounded = a * b;
  return bracket(rounded, std::abs(rounded) < kTiny ? kSignNotKnown : std::fma(a, b, -rounded));
}

Range quotient(double a, double b) {
  if (a == 0) return {};
  const double rounded = a / b;
  if (std::min(std::abs(a), std::abs(rounded)) < kTiny) return bracket(rounded, kSignNotKnown);
  const double residual = std::fma(-rounded, b, a);
  return bracket(rounded, b < 0 ? -residual : residual);
}

Range root(double a) {
  if (a == 0) return {};
  const double rounded = std::sqrt(a);
  return bracket(rounded, a < kTiny ? kSignNotKnown : std::fma(-rounded, rounded, a));
}

Range overCorners(Range a, Range b, Range (*operation)(double, double)) {
  const Range first = operation(a.low, b.low);
  if (a.isPoint() && b.isPoint()) return first;
  return hull(hull(first, operation(a.low, b.high)),
              hull(operation(a.high, b.low), operation(a.high, b.high)));
}

double roundDown(const Format& format, double value) {
  if (std::isinf(value) || value == 0) return value;
  if (value < -format.largest()) return -kInfinity;
  const double step = format.ulp(value);
  return std::min(std::floor(value / step) * step, format.largest());
}

}  // namespace

bool Range::isFinite() const { return std::isfinite(low) && std::isfinite(high); }

double Range::magnitude() const { return std::max(std::abs(low), std::abs(high)); }

Range hull(Range a, Range b) { return {std::min(a.low, b.low), std::max(a.high, b.high)}; }

Range absolute(Range a) {
  return {a.contains(0) ? 0 : std::min(std::abs(a.low), std::abs(a.high)), a.magnitude()};
}

Range operator+(Range a, Range b) { return {sum(a.low, b.low).low, sum(a.high, b.high).high}; }

Range operator*(Range a, Range b) { return overCorners(a, b, product); }

Range operator/(Range a, Range b) { return overCorners(a, b, quotient); }

Range squareRoot(Range a) { return {root(a.low).low, root(a.high).high}; }

Format::Format(term::Type type)
    : precision(static_cast<int>(term::fractionBits(type)) + 1),
      maxExponent((1 << (static_cast<int>(type.bits()) - precision - 1)) - 1) {}

double Format::ulp(double value) const {
  const int exponent = std::clamp(std::ilogb(value), 1 - maxExponent, maxExponent);
  return std::ldexp(1.0, exponent - precision + 1);
}

double Format::largest() const {
  return std::ldexp(2 - std::ldexp(1.0, 1 - precision), maxExponent);
}

double Format::smallestNormal() const { return std::ldexp(1.0, 1 - maxExponent); }

Range Format::round(Range exact) const {
  if (precision == std::numeric_limits<double>::digits) return exact;
  return flush({roundDown(*this, exact.low), -roundDown(*this, -exact.high)});
}

Range Format::flush(Range range) const {
  const bool keepsDenormals = precision == std::numeric_limits<double>::digits;
  return keepsDenormals || absolute(range).low >= smallestNormal() ? range : hull(range, {});
}

Range Format::widen(Range range, double ulps) const {
  if (!range.isFinite()) return round(range);
  return round(range + Range{-ulps * ulp(range.low), ulps * ulp(range.high)});
}

}  // namespace clprove::device
