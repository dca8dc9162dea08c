#pragma once

#include <map>
#include <string>
#include <vector>

#include "capture/recording.hpp"
#include "support/program.hpp"

namespace clprove::driver {

/// The program of each build whose source is known. A source has the name of a file with the same
/// text, if one lies near the application, or else a made-up one.
std::map<capture::BlobName, Program> recordedPrograms(const capture::Recording& recording,
                                                      const std::vector<std::string>& command);

}  // namespace clprove::driver
