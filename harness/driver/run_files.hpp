#pragma once

#include <optional>
#include <string>
#include <vector>

#include "driver/compiler.hpp"
#include "plan/evidence.hpp"
#include "prove/prove.hpp"

namespace clprove::driver {

/// The text of the run file for one proved case, or for the given `inputs` alone.
std::string makeRunFile(const prove::Task& task, const plan::Evidence& evidence, Compiler& compiler,
                        const std::optional<term::Assignment>& inputs = std::nullopt);

/// Saves run files in `folder` under names that sort in their order and start with `stem`.
void saveRunFiles(const std::vector<std::string>& texts, const std::string& folder,
                  const std::string& stem);

/// The paths of the run files in `folder`, in order.
std::vector<std::string> findRunFiles(const std::string& folder);

/// Copies run files to `folder`, named after the job's number and its result.
void exportRunFiles(const std::vector<std::string>& paths, const std::string& folder,
                    std::size_t job, const std::string& resultName);

}  // namespace clprove::driver
