#pragma once

#include <set>
#include <string>
#include <vector>

#include "driver/job.hpp"
#include "model/catalog.hpp"
#include "model/kernel_folders.hpp"

namespace clprove::model {

/// One job for each point of the model's sweeps, named "NAME[n=3,width=16]", smallest first. A
/// mistake in the model at some point is thrown when that point's job makes its plan.
std::vector<driver::Job> jobsOf(const Definition& model, const KernelLoader& load,
                                const plan::Settings& settings);

/// The file and the name of each kernel that the models launch. The name is empty where a model
/// takes a file's only kernel.
std::set<std::pair<std::string, std::string>> launchedKernels(
    const std::vector<Definition>& models);

/// The jobs that `selector` asks for: "NAME" for a whole model, or "NAME[n=3]" for its points with
/// those settings. Throws an Error if there are none.
std::vector<driver::Job> selectJobs(const std::vector<Definition>& models,
                                    const std::string& selector, const KernelLoader& load,
                                    const plan::Settings& settings);

}  // namespace clprove::model
