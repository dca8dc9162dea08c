#pragma once

#include <functional>

#include "arith/valuation.hpp"

namespace clprove::arith {

/// A true fact that the point breaks and that passes `isNew`: two atoms of one operation are equal
/// if their operands are, and two numbers if their quotients and remainders by one divisor are.
/// An exclusive or can also be undone.
std::optional<Formula> brokenCongruence(Algebra& algebra, std::span<const Monomial> columns,
                                        Valuation& point,
                                        const std::function<bool(Formula)>& isNew);

}  // namespace clprove::arith
