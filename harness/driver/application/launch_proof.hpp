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
  bool isCompared = true;  ///< With what the device wrote.
};

/// For each buffer, whether it holds what the program supplied rather than anything.
using Pins = std::vector<bool>;

/// The plan, with these contents in the buffers for which there are any.
plan::Plan withContents(const plan::Plan& plan, const capture::Journal& journal,
                        const std::vector<std::optional<capture::BlobName>>& contents);

/// A part of the task's time, with its memory and its progress line.
Budget shareOf(const prove::Task& task, double seconds);

/// Proves the plan of a recorded launch, for every contents that the program gave the pinned
/// buffers. The result is that of the first contents that are not proved, if any are, with
/// witnesses that are complete for the task's own plan.
plan::Result proveRecorded(const prove::Task& task, const Recorded& recorded, const Pins& pins);

/// Adds to `result` whether the device wrote what the kernel's terms give for the captured input.
/// The launch must be safe for that input.
void compareWithDevice(const prove::Task& task, const Recorded& recorded, plan::Result& result);

}  // namespace clprove::driver
