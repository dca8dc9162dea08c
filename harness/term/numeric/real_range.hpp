#pragma once

#include <algorithm>
#include <limits>

#include "term/type.hpp"

namespace clprove::term {

inline constexpr double kInfinite = std::numeric_limits<double>::infinity();

/// The real numbers from `low` to `high`. An infinite end is no bound, and no member either.
///
/// Operations round outward: a result holds the exact value for any members of the operands, and is
/// a single number if that value is a double.
struct RealRange {
  double low = 0;
  double high = 0;

  static constexpr RealRange all() { return {-kInfinite, kInfinite}; }
  static constexpr RealRange none() { return {kInfinite, -kInfinite}; }
  static constexpr RealRange around(double radius) { return {-radius, radius}; }

  [[nodiscard]] bool isEmpty() const { return low > high; }
  [[nodiscard]] bool isPoint() const { return low == high; }
  [[nodiscard]] bool isFinite() const { return -kInfinite < low && high < kInfinite; }
  [[nodiscard]] bool contains(double value) const { return low <= value && value <= high; }
  /// The greatest and the least magnitude of a member.
  [[nodiscard]] double magnitude() const { return std::max({-low, high, 0.0}); }
  [[nodiscard]] double least() const { return std::max({low, -high, 0.0}); }
  friend bool operator==(RealRange, RealRange) = default;
};

inline RealRange hull(RealRange a, RealRange b) {
  return {std::min(a.low, b.low), std::max(a.high, b.high)};
}
inline RealRange meet(RealRange a, RealRange b) {
  const RealRange both{std::max(a.low, b.low), std::min(a.high, b.high)};
  return both.isEmpty() ? RealRange::none() : both;
}
inline RealRange absolute(RealRange a) {
  return a.isEmpty() ? a : RealRange{a.least(), a.magnitude()};
}
inline RealRange operator-(RealRange a) { return {-a.high, -a.low}; }

RealRange operator+(RealRange a, RealRange b);
RealRange operator*(RealRange a, RealRange b);
/// For the divisors other than 0.
RealRange operator/(RealRange a, RealRange b);
/// Of the members that are not negative.
RealRange squareRoot(RealRange a);

/// An IEEE format, and what OpenCL lets a device do in it.
struct Format {
  explicit Format(Type type);

  /// The spacing of the format's numbers at `value`.
  [[nodiscard]] double ulp(double value) const;
  [[nodiscard]] bool mayFlush() const { return precision < std::numeric_limits<double>::digits; }
  /// Also holds whatever a member rounds to, in any mode, and then is flushed to. It has no bound
  /// where a member may overflow.
  [[nodiscard]] RealRange round(RealRange exact) const;
  /// Also holds zero, if the range has a denormal that a device may take for it.
  [[nodiscard]] RealRange flush(RealRange range) const;
  /// Likewise for a result that may be off by so many units in the last place, but keeps its sign.
  [[nodiscard]] RealRange widen(RealRange range, double ulps) const;

  int precision;
  int maxExponent;
  double epsilon;  ///< The spacing just above 1.
  double largest;
  double smallestNormal;
};

}  // namespace clprove::term
