#pragma once

#include <functional>

#include "explore/launch.hpp"
#include "plan/result.hpp"

namespace clprove::explore {

/// Is given the buffers that a schedule leaves, with the context's path and trail set to it.
/// Returns false to end the search.
using OutcomeSink = std::function<bool(std::vector<Storage>& buffers)>;

struct SearchOptions {
  /// Every interleaving of accesses to shared memory is followed, with each choice of the memory
  /// model. Otherwise only atomics are interleaved, and of independent ones one order is enough.
  bool everyAccess = false;
  std::vector<std::uint64_t> groups;  ///< If not empty, no others run. They must be sorted.
};

/// Visits every state that the launch can reach. False if it was ended.
bool searchSchedules(Launch& launch, std::vector<Storage> buffers, const SearchOptions& options,
                     plan::Coverage& coverage, const OutcomeSink& sink);

/// Follows the schedule of the context's witness, and then lets the work-items take turns. With
/// `groups`, no others run. False if not all of the launch has run to its end.
bool followSchedule(Launch& launch, std::vector<Storage>& buffers,
                    std::vector<std::uint64_t> groups);

}  // namespace clprove::explore
