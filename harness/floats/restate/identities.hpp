#pragma once

#include "floats/floats.hpp"

namespace clprove::floats {

/// Whether two reals are equal by algebra once `tanh`, `log1p` and their like are written with
/// `exp` and `log`, for each sign of the few reals whose sign they ask for. That relates the stable
/// form of a function to the plain one.
bool areEqualByDefinitions(const Problem& problem, const solver::Equation& reals);

}  // namespace clprove::floats
