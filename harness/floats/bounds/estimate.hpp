#pragma once

#include <limits>

#include "floats/shapes.hpp"
#include "term/numeric/float_range.hpp"

namespace clprove::floats {

using term::FloatRange;
using term::RealRange;

/// Errors are worked out in this type, in which products of doubles do not underflow.
using Wide = long double;
inline constexpr Wide kNoBound = std::numeric_limits<Wide>::infinity();

/// `|device - exact| <= relative * |exact| + root * sqrt(|exact|) + absolute`
///
/// The middle part is what a square makes of an absolute error. With it, a sum of squares stays
/// accurate relative to itself and any small constant, as a variance is.
struct ErrorBound {
  Wide relative = 0;
  Wide root = 0;
  Wide absolute = 0;

  [[nodiscard]] bool exists() const { return relative + root + absolute < kNoBound; }
  [[nodiscard]] bool isZero() const { return relative + root + absolute == 0; }
  /// The error at exact values up to this size, and its ratio to values from this size.
  [[nodiscard]] Wide upTo(Wide size) const;
  [[nodiscard]] Wide ratioFrom(Wide size) const;
  /// With room for the rounding of a few operations on its parts.
  [[nodiscard]] ErrorBound raised() const;
};

/// A product in which zero wins against no bound.
inline Wide times(Wide a, Wide b) { return a == 0 || b == 0 ? 0 : a * b; }

/// A sum whose order is open.
struct Pool {
  term::Reordering kind = term::Reordering::None;
  double count = 0;
  RealRange masses;  ///< The negative summands and the positive ones, each added up on a device.
  /// These two are as if nothing were rounded in adding them.
  RealRange total;
  ErrorBound error;
};

/// What is known of a term over the reals and on any device. A condition is 0 or 1; of other
/// integers only the error is known, which is none or has no bound.
struct Estimate {
  FloatRange exact;
  FloatRange device;
  /// If it exists: where the exact value is infinite or NaN, so is the device's.
  ErrorBound error{.absolute = kNoBound};
  /// From this size of the exact value on, the device's may instead be the infinity of its sign.
  Wide overflow = kNoBound;
  double gap = 0;      ///< Neither value lies strictly between 0 and this size.
  double quantum = 0;  ///< Each value is a multiple of this power of two; 0 if that is not known.
  Pool pool;
  bool rounds = true;   ///< Whether any operation on the way may, other than by underflow.
  bool isCalm = false;  ///< None on the way overflows, divides by zero or gives NaN on a device.
  bool coversFlush = false;  ///< The error allows for a denormal's being read as zero.

  [[nodiscard]] bool isAccurate() const { return error.exists() && overflow == kNoBound; }
  [[nodiscard]] Wide absoluteError() const { return error.upTo(exact.numbers.magnitude()); }
  [[nodiscard]] Wide relativeError() const { return error.ratioFrom(exact.numbers.least()); }
};

/// Of a value that is the same on a device.
Estimate exactly(const FloatRange& range);
Estimate either(const Estimate& a, const Estimate& b);
Estimate operator-(Estimate x);
/// As an operand of arithmetic, which may flush it.
Estimate asOperand(Type type, Estimate x);

/// The error of a sum, a product and a reciprocal before they are rounded. Each fills in `error`,
/// `overflow`, `quantum` and `exact`.
Estimate unroundedSum(const Estimate& a, const Estimate& b);
Estimate unroundedProduct(const Estimate& a, const Estimate& b, bool isSquare = false);
Estimate unroundedReciprocal(const Estimate& x);
Estimate unroundedCall(const Node& node, const Estimate& x, const Estimate& y);

/// How an operation's result is rounded.
struct Rounder {
  /// Without it, only the errors of constants count, and no value is bounded on a device.
  bool isOn = true;

  /// Any operator from floats to a float. `operand` is the type of `a`.
  [[nodiscard]] Estimate apply(const Node& node, Type operand, Estimate a, Estimate b,
                               Estimate c) const;
  [[nodiscard]] Estimate fromInteger(const Node& node, const FloatRange& range,
                                     bool isStable) const;
  /// One more summand, when each may be added at any time and none goes through more than `depth`
  /// additions.
  [[nodiscard]] Estimate addInAnyOrder(Type type, term::Reordering kind, const Estimate& a,
                                       const Estimate& b, double depth = term::kInfinite) const;
  /// Adds the error of a result that is within so many units in the last place, and its overflow.
  [[nodiscard]] Estimate round(Type type, Estimate x, double ulps, bool mayFlush = true) const;
};

}  // namespace clprove::floats
