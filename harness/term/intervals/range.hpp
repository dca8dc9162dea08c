#pragma once

#include <array>

#include "term/intervals/conversions.hpp"
#include "term/intervals/integer_range.hpp"

namespace clprove::term::intervals {

/// What is known of a term of either kind; the part for the other kind says nothing.
struct Range {
  Interval integer;
  FloatRange real;
};

Range anyValue(Type type);
bool isAny(Type type, const Range& x);
Range meet(Type type, const Range& x, const Range& y);

/// Whether the node's range is unbounded as soon as that of its first operand is, so that the
/// others need no visit.
bool followsUnboundedOperand(const Node& node);

/// The range of a term, from those of its operands.
Range rangeOf(const Store& store, Term term, const std::array<Range, 3>& operands);

bool isComparison(const Store& store, const Node& node);
/// Narrows one side of a comparison that has the given outcome.
Range constrain(const Store& store, const Node& comparison, bool outcome, bool xIsLeft,
                const Range& x, const Range& other);

}  // namespace clprove::term::intervals
