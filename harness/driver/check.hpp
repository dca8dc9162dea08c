#pragma once

#include <string>
#include <vector>

#include "driver/job.hpp"
#include "driver/worker.hpp"

namespace clprove::driver {

/// What a check leaves behind besides its result.
struct Products {
  std::string folder;       ///< Its own, and empty at first.
  std::string memoFolder;   ///< See frontend::Toolchain.
  std::string cacheFolder;  ///< Empty for no cache.
  std::string build;        ///< From identifyBuild, if there is a cache.
  bool runFiles = false;    ///< They go into `folder`.
  bool counterexamples = false;
  unsigned cores = 1;                           ///< That it may use to make them.
  const Compiler::Modules* compiled = nullptr;  ///< See SharedModules.
};

/// Plans, compiles and decides a job, as the work of a Worker.
void runCheck(const Job& job, const Products& products, const Budget& budget,
              const Worker::Channel& channel);

/// The results of a check that has ended: its own, if it has one, and those of Job::findUnchecked.
std::vector<plan::Result> resultsOfCheck(plan::Result delivered, const std::string& folder);

}  // namespace clprove::driver
