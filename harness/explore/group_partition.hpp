#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace clprove::explore {

/// A partition of a launch's groups that runs as if the others were not there. That is right if no
/// other partition conflicts with it, which `modes` lets the caller tell afterwards.
struct GroupPartition {
  unsigned number = 0;
  unsigned count = 1;

  /// By written buffer: for each cell the Shadow mode of the partition's accesses, or 0.
  std::map<std::uint32_t, std::string> modes;
};

}  // namespace clprove::explore
