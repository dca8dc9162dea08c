#pragma once

#include <string>
#include <vector>

#include "capture/recording.hpp"
#include "prove/prove.hpp"

namespace clprove::driver {

/// A launch, and the means to get at its contents.
struct Recorded {
  const capture::Journal& journal;
  const capture::DistinctLaunch& distinct;
  std::string device;
};

/// For each buffer, whether it holds what the program supplied rather than anything.
using Pins = std::vector<bool>;

/// Proves the plan of a recorded launch, for every contents that the program gave the pinned
/// buffers, and compares the proof with what the device wrote. Witnesses are complete for the
/// task's own plan. The result is that of the first contents that are not proved, if any are.
plan::Result proveRecorded(const prove::Task& task, const Recorded& recorded, const Pins& pins);

/// Whether the proof was finished and found no fault; the device may still have disagreed.
bool isSafe(const plan::Result& result);

}  // namespace clprove::driver
