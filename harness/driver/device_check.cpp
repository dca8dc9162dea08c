#include "driver/device_check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <future>
#include <span>
#include <utility>

#include "driver/sources.hpp"
#include "support/error.hpp"

namespace clprove::driver {
namespace {

using Status = plan::DeviceCheck::Status;

/// Neighbouring tasks share programs, which a runner builds once; several batches for each runner
/// even out their loads.
constexpr std::size_t kBatchesPerRunner = 4;
constexpr std::chrono::milliseconds kProgressInterval{200};

void addCheck(std::vector<plan::DeviceCheck>& checks, const plan::DeviceCheck& check) {
  for (plan::DeviceCheck& known : checks) {
    if (known.status == check.status && known.detail == check.detail) {
      known.runs += check.runs;
      return;
    }
  }
  checks.push_back(check);
}

void runBatch(std::span<const DeviceTask> batch, const device::RunnerOptions& options) {
  std::vector<std::string> files;
  for (const DeviceTask& task : batch) {
    files.insert(files.end(), task.runFiles.begin(), task.runFiles.end());
  }
  std::vector<device::Outcome> outcomes;
  try {
    if (!files.empty()) outcomes = device::checkOnDevice(files, options);
  } catch (const Error& error) {
    outcomes.assign(files.size(), {.check = {Status::Failed, options.device, 0, error.what()}});
  }
  auto next = outcomes.begin();
  for (const DeviceTask& task : batch) {
    const auto first = std::exchange(next, next + std::ssize(task.runFiles));
    const auto lack = std::find_if(first, next, std::mem_fn(&device::Outcome::lacksCuda));
    if (task.isCudaOptional && lack != next) {
      task.result->deviceChecks.push_back({Status::Skipped, "", 0, lack->check.detail});
    } else {
      applyOutcomes(*task.result, {first, next});
    }
  }
}

}  // namespace

void applyOutcomes(plan::Result& result, const std::vector<device::Outcome>& outcomes) {
  bool explained = false;  // The other cases would only repeat the first mismatch.
  for (const device::Outcome& outcome : outcomes) {
    if (outcome.check.status == Status::Mismatched && std::exchange(explained, true)) continue;
    addCheck(result.deviceChecks, outcome.check);
    result.findings.insert(result.findings.end(), outcome.findings.begin(), outcome.findings.end());
  }
  const auto first = [&](Status status) -> const plan::DeviceCheck* {
    const auto found = std::find_if(result.deviceChecks.begin(), result.deviceChecks.end(),
                                    [&](const auto& check) { return check.status == status; });
    return found == result.deviceChecks.end() ? nullptr : &*found;
  };
  if (first(Status::Mismatched) != nullptr) {
    result.verdict = plan::Verdict::Refuted;
  } else if (const plan::DeviceCheck* failed = first(Status::Failed)) {
    result.verdict = plan::Verdict::Error;
    result.error = "the proof holds, but the device check failed: " + failed->detail;
  } else if (first(Status::Matched) == nullptr) {
    const plan::DeviceCheck* skipped = first(Status::Skipped);
    const std::string reason = skipped != nullptr ? skipped->detail : "it has no case to run";
    result.verdict = plan::Verdict::Unknown;
    result.findings.push_back({.kind = plan::Kind::Unsupported,
                               .message = "the proof holds, but the device was skipped: " + reason,
                               .help = "choose another device, or pass --device none"});
  }
  attachSources(result, {});
}

void checkOnDevice(const std::vector<DeviceTask>& tasks, const device::RunnerOptions& options,
                   unsigned runners, const std::function<void(const std::string&)>& onProgress) {
  const std::size_t batchSize = tasks.size() / (runners * kBatchesPerRunner) + 1;
  std::atomic<std::size_t> next = 0;
  std::atomic<std::size_t> done = 0;
  const auto serve = [&] {
    for (std::size_t start = 0; (start = next.fetch_add(batchSize)) < tasks.size();) {
      const std::size_t size = std::min(batchSize, tasks.size() - start);
      runBatch({&tasks[start], size}, options);
      done += size;
    }
  };
  std::vector<std::future<void>> threads(std::min<std::size_t>(runners, tasks.size()));
  for (std::future<void>& thread : threads) thread = std::async(std::launch::async, serve);
  for (std::future<void>& thread : threads) {
    while (thread.wait_for(kProgressInterval) != std::future_status::ready) {
      if (onProgress) onProgress(fmt::format("[{}/{}] on the device", done.load(), tasks.size()));
    }
    thread.get();
  }
}

}  // namespace clprove::driver
