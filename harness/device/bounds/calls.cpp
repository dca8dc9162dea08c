#include <bit>
#include <cmath>

#include "device/bounds/enclosure.hpp"
#include "term/function.hpp"

namespace clprove::device {
namespace {

using term::Function;

/// What the host's library may be off by, in double precision.
constexpr double kHostUlps = 8;

bool takesInteger(Function function) {
  return function == Function::Ldexp || function == Function::Pown || function == Function::Rootn;
}

/// For the waves, a bound on the slope; otherwise 0.
double steepestSlope(Function function) {
  if (function == Function::Sin || function == Function::Cos) return 1;
  return function == Function::Sinpi || function == Function::Cospi ? 4 : 0;
}

/// Whether the function's extremes over a box that no axis cuts lie at its corners.
bool isMonotone(Function function) {
  switch (function) {
    case Function::Fmod:
    case Function::Lgamma:
    case Function::Remainder:
    case Function::Tan:
    case Function::Tanpi:
    case Function::Tgamma: return false;
    default: return steepestSlope(function) == 0;
  }
}

/// Whether it also is across 0 in its first operand.
bool isMonotoneThroughZero(Function function) {
  switch (function) {
    case Function::Atan2:
    case Function::Atan2pi:
    case Function::Cosh:
    case Function::Hypot:
    case Function::Pow:
    case Function::Pown:
    case Function::Powr:
    case Function::Rootn:
    case Function::Rsqrt: return false;
    default: return isMonotone(function);
  }
}

}  // namespace

Enclosure encloseCall(const term::Node& node, const Enclosure& x, const Enclosure& y) {
  const auto function = static_cast<Function>(node.aux);
  const double ulps = term::allowedUlps(function);
  if (std::isinf(ulps) || !node.type.isFloat() || x.isNan() || y.isNan()) return {};
  const Format format(node.type);
  const Range a = format.flush(x.range);
  const Range b = format.flush(y.range);
  const bool binary = node.b != term::kNone && !takesInteger(function);
  // At a zero the sign may decide the result, and only bits tell it.
  const bool firstIsExact = a.isPoint() && (a.low != 0 || x.hasBits());
  const bool secondIsExact = !binary || (b.isPoint() && (b.low != 0 || y.hasBits()));
  const bool firstIsTame = a.contains(0) ? isMonotoneThroughZero(function) : isMonotone(function);
  const bool secondIsTame = isMonotone(function) && !b.contains(0) && a.low > 0;
  const double slope = steepestSlope(function);
  if (!(firstIsExact || firstIsTame || (slope > 0 && a.isFinite())) ||
      !(secondIsExact || secondIsTame))
    return {};

  std::optional<Range> values;
  for (const double first : {a.low, a.high})
    for (const double second : {b.low, b.high}) {
      const double value = std::bit_cast<double>(term::evaluateFunction(
          function, term::kF64, term::kF64, std::bit_cast<std::uint64_t>(first),
          binary ? std::bit_cast<std::uint64_t>(second) : y.bits, 0));
      if (std::isnan(value)) return {};
      values = hull(values.value_or(Range{value, value}), {value, value});
    }
  if (slope > 0) {
    const double drift = ((a + -a) * Range{slope, slope}).high;
    if (std::isinf(drift)) return {};
    values = *values + Range{-drift, drift};
  }
  if (ulps == 0 && node.type != term::kF64) return Enclosure::between(format.round(*values));
  return Enclosure::between(format.widen(Format(term::kF64).widen(*values, kHostUlps), ulps));
}

}  // namespace clprove::device
