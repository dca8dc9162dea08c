#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "device/run_file.hpp"

namespace clprove::device {

/// What a device says of itself.
struct Features {
  std::string extensions;
  std::string version;  ///< "OpenCL C 1.2 ..."
};

/// Why a program that the proof compiled does not suit the device, if the build log shows that.
/// Any other failure to build is an error.
std::optional<std::string> explainBuildFailure(const Features& device,
                                               const RunFile::Source& source, std::string_view log);

/// Whether what the program computes may depend on the size of sub-groups.
bool usesSubGroups(std::string_view text);

}  // namespace clprove::device
