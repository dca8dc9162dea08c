#pragma once

#include "explore/group_partition.hpp"
#include "explore/launch.hpp"

namespace clprove::explore {

/// Which groups run.
struct GroupChoice {
  bool reversed = false;       ///< Groups, and the work-items in each, run last to first.
  bool isSample = false;       ///< The schedule stands only for itself, so conflicts do not matter.
  bool delaysAtomics = false;  ///< See plan::Witness.
  std::vector<std::uint64_t> only;      ///< If not empty, just these.
  std::vector<std::uint64_t> leaders;   ///< See plan::Witness.
  bool symbolic = false;                ///< One group with an unknown id stands for all.
  GroupPartition* partition = nullptr;  ///< If set, just this partition.
};

/// Runs one schedule: the groups in turn, and in each the work-items in turn from one meeting to
/// the next. If no two accesses that no barrier orders conflict, every schedule gives this result.
/// False if it did not run all of the launch.
bool runBarrierIntervals(Launch& launch, const GroupChoice& choice);

}  // namespace clprove::explore
