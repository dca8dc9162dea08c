#pragma once

#include <cstdint>
#include <optional>

#include "term/intervals.hpp"

namespace clprove::term::intervals {

Interval anyInteger(Type type);
Interval exactly(Type type, std::uint64_t bits);
/// What the mathematical integers from `low` to `high` become when wrapped to the type.
Interval wrapped(Type type, __int128_t low, __int128_t high);

bool isAny(Type type, const Interval& x);
std::optional<std::uint64_t> onlyValue(const Interval& x);

Interval hull(const Interval& x, const Interval& y);
/// The values in both, or `x` if there are none.
Interval meet(Type type, const Interval& x, const Interval& y);

/// Bounds on an operator from Add to Concat, other than Ite. `operand` is the type of `a`.
Interval integerResult(const Node& node, Type operand, const Interval& a, const Interval& b);

/// Narrows `x` to the values for which the comparison with some value of `other` is `outcome`.
Interval constrain(Op comparison, bool outcome, bool xIsLeft, Type type, const Interval& x,
                   const Interval& other);

}  // namespace clprove::term::intervals
