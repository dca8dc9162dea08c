#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "driver/job.hpp"
#include "plan/result.hpp"

namespace clprove::driver {

/// Every `count`-th job, starting with job number `index`, which counts from 1.
struct Shard {
  unsigned index = 1;
  unsigned count = 1;
};

struct Options {
  unsigned jobs = 0;  ///< Checks at once; zero for one a core.
  Shard shard;
  std::string cacheDirectory;  ///< Empty for no cache.
  /// Where proved results are checked; an empty name stands for the default device.
  std::optional<std::string> device;
  /// If so, a CUDA check that has no device stays proved and says so, and is no error.
  bool isCudaOptional = false;
  std::string runner;           ///< The path of clprove-runner, if it is not beside this program.
  std::string exportDirectory;  ///< Gets the run files of proved results.
  bool keepCounterexamples = false;
  /// Given each result in the order of the jobs, as soon as it is final.
  std::function<void(const plan::Result&)> onResult;
  /// Given a line that says what is going on, several times a second.
  std::function<void(const std::string&)> onProgress;
};

/// Plans and compiles each job here, and proves it in a child process that is killed if it overruns
/// its budget. Whatever goes wrong with one job is that job's result. The results are in the order
/// of the jobs, and do not depend on `options.jobs`. The process must have no other threads.
std::vector<plan::Result> run(const std::vector<Job>& jobs, const Options& options);

}  // namespace clprove::driver
