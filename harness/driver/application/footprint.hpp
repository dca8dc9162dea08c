#pragma once

#include <map>
#include <string>
#include <vector>

#include "driver/application/byte_set.hpp"
#include "prove/task.hpp"

namespace clprove::driver {

/// The bytes that one place in the code touches.
struct Touch {
  Site site;
  bool writes = false;
  bool isAtomic = false;
  ByteSet bytes;
};

/// What one execution of a launch does with its buffers.
struct Footprint {
  std::map<std::string, std::vector<Touch>> byParameter;  ///< In bytes of its argument.
  bool isWhole = false;                                   ///< Every group ran, with no fault.
  /// Neither the contents, nor the schedule, nor the runtime can change an address or a branch.
  bool isInvariant = false;
};

/// Replays the task's one launch, whose buffers hold zeros unless they are fixed: all of its
/// groups, or the first and the last. Throws GaveUp.
Footprint traceFootprint(const prove::Task& task, bool allGroups);

}  // namespace clprove::driver
