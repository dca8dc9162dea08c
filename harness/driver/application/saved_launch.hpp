#pragma once

#include <string>

#include "driver/application/contents.hpp"

namespace clprove::driver {

/// How each saved launch starts.
inline constexpr std::string_view kSavedLaunchMark = "// A launch saved by clprove run.\n";

/// A self-contained .cl file whose `// check:` lines prove a recorded launch, or a family of them.
/// Trusted contents go into them, a line for each that the program supplied.
std::string savedLaunch(const plan::Plan& plan, const ir::Function& kernel,
                        const std::vector<Recorded>& launches, const Trust& trust);

}  // namespace clprove::driver
