#pragma once

#include "explore/execution.hpp"
#include "plan/evidence.hpp"
#include "prove/prove.hpp"

namespace clprove::prove {

/// What one schedule of a case leaves, for checking a device against it.
plan::Evidence gatherEvidence(const Task& task, explore::Context& context,
                              explore::Execution& execution, const explore::Case& chosen,
                              explore::World& world);

/// Keeps of `evidence` what also holds for another schedule of the same case.
void mergeEvidence(plan::Evidence& evidence, const plan::Evidence& other);

}  // namespace clprove::prove
