#pragma once

#include "explore/execution.hpp"
#include "plan/evidence.hpp"
#include "prove/task.hpp"

namespace clprove::prove {

/// What one schedule of a case leaves, for checking a device against it.
plan::Evidence gatherEvidence(const Task& task, explore::Context& context,
                              explore::Execution& execution, const explore::Case& chosen,
                              explore::World& world);

/// What all schedules of a proved case leave; nothing if no input is in it. `precisions` are those
/// of its proof. Throws GaveUp if the case cannot be run to its end.
std::optional<plan::Evidence> evidenceOf(const Task& task, explore::Session& session,
                                         const explore::Case& chosen,
                                         explore::Precisions& precisions);

}  // namespace clprove::prove
