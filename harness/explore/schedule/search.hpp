#pragma once

#include <functional>

#include "explore/launch.hpp"
#include "plan/result.hpp"

namespace clprove::explore {

/// Is given the buffers that a schedule leaves, with the context's path and schedule set to it.
/// Returns false to end the search.
using OutcomeSink = std::function<bool(std::vector<Storage>& buffers)>;

/// Visits every state that the launch can reach, remembering each. With `everyAccess`, every
/// interleaving of accesses to shared memory is followed, and nothing is left out; otherwise only
/// atomics are interleaved, and of independent ones one order is enough. False if it was ended.
bool searchSchedules(Launch& launch, std::vector<Storage> buffers, bool everyAccess,
                     plan::Coverage& coverage, const OutcomeSink& sink);

/// Follows the schedule of the context's witness, and then lets the work-items take turns. False if
/// a fault kept the launch from ending.
bool followSchedule(Launch& launch, std::vector<Storage>& buffers);

}  // namespace clprove::explore
