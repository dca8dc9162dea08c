#pragma once

#include <string_view>

/// The files of this folder, which the build embeds.
namespace clprove::report {

extern const std::string_view kPageStyle;
extern const std::string_view kPageScript;

}  // namespace clprove::report
