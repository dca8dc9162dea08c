#pragma once

#include <span>
#include <vector>

#include "explore/machine/interpreter.hpp"

namespace clprove::explore {

using Members = std::span<WorkItem* const>;

/// Carries out the Collective at which those `present` of the `members` stand, and gives a result
/// for each of them. Only a non-uniform one may lack some.
std::vector<Value> collective(Launch& launch, const Interpreter& interpreter, Members members,
                              Members present);

}  // namespace clprove::explore
