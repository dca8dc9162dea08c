#pragma once

#include "term/intervals.hpp"

namespace clprove::term::intervals {

/// The numbers that an integer stands for.
FloatRange asReals(const Interval& integer, bool isSigned);
/// Bounds on an operator from floats to an integer or a condition.
Interval integerResult(const Node& node, const FloatRange& a, const FloatRange& b);

}  // namespace clprove::term::intervals
