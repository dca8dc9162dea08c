#pragma once

#include <cstdint>

#include "term/intervals.hpp"

namespace clprove::term::intervals {

/// The numbers from `low` to `high`, and no NaN.
FloatRange between(Type type, double low, double high);
FloatRange exactFloat(Type type, std::uint64_t bits);

bool isAny(const FloatRange& x);
FloatRange hull(const FloatRange& x, const FloatRange& y);
/// The values in both, or `x` if there are none.
FloatRange meet(const FloatRange& x, const FloatRange& y);

/// Bounds on an operator from floats to a float.
FloatRange floatResult(const Node& node, const FloatRange& a, const FloatRange& b,
                       const FloatRange& c);
/// Bounds on SToF or UToF.
FloatRange convertedResult(const Node& node, const Interval& a);
/// Bounds on an operator from floats to an integer or a condition.
Interval integerResult(const Node& node, const FloatRange& a, const FloatRange& b);

/// Narrows `x` to the values for which the comparison with some value of `other` is `outcome`.
FloatRange constrain(Op comparison, bool outcome, bool xIsLeft, Type type, const FloatRange& x,
                     const FloatRange& other);

}  // namespace clprove::term::intervals
