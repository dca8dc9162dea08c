#pragma once

#include <optional>

#include "term/function.hpp"
#include "term/numeric/real_range.hpp"
#include "term/store.hpp"

namespace clprove::term {

/// A set of values of a float. By default, all.
struct FloatRange {
  RealRange numbers = RealRange::all();
  bool mayBeNan = true;
  bool mayBeMinus = true;  ///< The infinity of that sign.
  bool mayBePlus = true;

  static FloatRange of(RealRange numbers) { return {numbers, false, false, false}; }
  static FloatRange none() { return of(RealRange::none()); }
  /// From one value to another, either of which may be an infinity.
  static FloatRange between(double low, double high);
  static FloatRange only(double value);

  [[nodiscard]] bool mayBeInfinite() const { return mayBeMinus || mayBePlus; }
  [[nodiscard]] bool mayBeSpecial() const { return mayBeNan || mayBeInfinite(); }
  /// Whether it holds anything but NaN.
  [[nodiscard]] bool isOrdered() const { return !numbers.isEmpty() || mayBeInfinite(); }
  /// Bounds on those values.
  [[nodiscard]] double low() const { return mayBeMinus ? -kInfinite : numbers.low; }
  [[nodiscard]] double high() const { return mayBePlus ? kInfinite : numbers.high; }
  [[nodiscard]] bool contains(double value) const;
  friend bool operator==(const FloatRange&, const FloatRange&) = default;
};

FloatRange hull(const FloatRange& x, const FloatRange& y);
FloatRange meet(const FloatRange& x, const FloatRange& y);
inline FloatRange operator-(const FloatRange& x) {
  return {-x.numbers, x.mayBeNan, x.mayBePlus, x.mayBeMinus};
}
/// Also holds the zero that a device may read for a denormal of this type.
FloatRange flushed(Type type, FloatRange x);

/// The results of an operator from floats to a float when nothing is rounded, and infinities and
/// NaN follow IEEE. An integer operand of a Call is given as a float.
FloatRange exactResult(const Node& node, const FloatRange& a, const FloatRange& b,
                       const FloatRange& c);
/// Those, and all that a device may return. `operand` is the type of `a`.
FloatRange deviceResult(const Node& node, Type operand, const FloatRange& a, const FloatRange& b,
                        const FloatRange& c);
/// Those of a value that is rounded to a type, with so many units in the last place to spare.
FloatRange rounded(Type type, FloatRange exact, double ulps = 0);
/// How far a device's result may be from the exact one, as `allowedUlps` counts it.
double allowedUlps(const Node& node);

/// The outcome of FEq, FLt, FLe or FIsNan, if it has only one.
std::optional<bool> testResult(Op op, const FloatRange& a, const FloatRange& b);
/// Narrows `x` to the values for which the comparison with some value of `other` is `outcome`.
FloatRange constrain(Op comparison, bool outcome, bool xIsLeft, const FloatRange& x,
                     const FloatRange& other);
/// The same where denormals of this type may have been compared as zeros.
FloatRange constrain(Op comparison, bool outcome, bool xIsLeft, Type type, const FloatRange& x,
                     FloatRange other);

}  // namespace clprove::term
