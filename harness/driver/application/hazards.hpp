#pragma once

#include <map>
#include <optional>

#include "capture/recording.hpp"
#include "driver/job.hpp"

namespace clprove::driver {

/// The check of the recording's hazards, if it has any that concern a kernel that was asked for. It
/// has a result only if two commands race, or may. The job refers to its arguments.
std::optional<Job> hazardsJob(const capture::Recording& recording, const capture::Request& request,
                              const std::map<capture::BlobName, Program>& programs,
                              const plan::Settings& settings);

}  // namespace clprove::driver
