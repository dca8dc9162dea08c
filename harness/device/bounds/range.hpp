#pragma once

#include "term/float_bits.hpp"

/// Interval arithmetic that rounds outward: a result holds the exact value of the operation on any
/// members of its operands, and is a single number if that value is one.
namespace clprove::device {

struct Range {
  double low = 0;
  double high = 0;

  [[nodiscard]] bool isPoint() const { return low == high; }
  [[nodiscard]] bool isFinite() const;
  [[nodiscard]] bool contains(double value) const { return low <= value && value <= high; }
  [[nodiscard]] double magnitude() const;
};

Range hull(Range a, Range b);
Range absolute(Range a);
inline Range operator-(Range a) { return {-a.high, -a.low}; }

// Operands are finite. A divisor does not contain 0, and a radicand is not negative.
Range operator+(Range a, Range b);
Range operator*(Range a, Range b);
Range operator/(Range a, Range b);
Range squareRoot(Range a);

/// An IEEE format.
struct Format {
  explicit Format(term::Type type);

  /// The spacing of the format's numbers at `value`.
  [[nodiscard]] double ulp(double value) const;
  [[nodiscard]] double largest() const;
  [[nodiscard]] double smallestNormal() const;
  /// Also holds whatever a member rounds to, in any mode, and then is flushed to.
  [[nodiscard]] Range round(Range exact) const;
  /// Also holds zero, if the range has a denormal that a device may take for it.
  [[nodiscard]] Range flush(Range range) const;
  [[nodiscard]] Range widen(Range range, double ulps) const;

  int precision;
  int maxExponent;
};

}  // namespace clprove::device
