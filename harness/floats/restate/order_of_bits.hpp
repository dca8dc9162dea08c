#pragma once

#include "floats/bounds/analysis.hpp"

namespace clprove::floats {

/// For a minimum or a maximum that a kernel takes by integer operations on the bits of floats: a
/// condition on integers that holds wherever the goal fails. Each float that the kernel computed
/// before becomes any bits in its range, and must be a number. kNone for other goals.
Term failureInBits(const Problem& problem, Analysis& analysis, const solver::Equation& goal);

}  // namespace clprove::floats
