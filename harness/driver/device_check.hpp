#pragma once

#include <functional>
#include <string>
#include <vector>

#include "device/runner.hpp"
#include "plan/result.hpp"

namespace clprove::driver {

/// A proved result and the paths of its run files.
struct DeviceTask {
  plan::Result* result = nullptr;
  std::vector<std::string> runFiles;
  bool isCudaOptional = false;  ///< See Options.
};

/// Records what a device did with the run files of a proved result. It stays proved only if some
/// matched and the rest were skipped: a mismatch refutes it, and a failed run is an error.
void applyOutcomes(plan::Result& result, const std::vector<device::Outcome>& outcomes);

/// Runs the tasks on up to `runners` runner processes at once, and applies the outcomes.
void checkOnDevice(const std::vector<DeviceTask>& tasks, const device::RunnerOptions& options,
                   unsigned runners, const std::function<void(const std::string&)>& onProgress);

}  // namespace clprove::driver
