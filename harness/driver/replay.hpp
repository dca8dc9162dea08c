#pragma once

#include <optional>
#include <string>

#include "device/runner.hpp"
#include "driver/job.hpp"
#include "plan/counterexample.hpp"

namespace clprove::driver {

/// Puts an edited file in place of the saved one of the same name, or else of the kernel's. What it
/// includes is read from the disk where it is there, and from the counterexample where it is not.
void replaceSource(plan::Counterexample& saved, const std::string& path, const std::string& text);

/// The job that runs the saved execution, and the real kernel too if there is a `device`. If the
/// saved fault shows, it is the result's first finding. Its verdict is about that one execution.
Job replayJob(const plan::Counterexample& saved,
              const std::optional<device::RunnerOptions>& device);

}  // namespace clprove::driver
