#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "device/run_file.hpp"
#include "support/program.hpp"

namespace clprove::device {

/// The program's text with its -D options and its includes written into it. Throws Error if that
/// grows past a limit.
std::string selfContainedText(const Program& program);

/// The program as a device builds it: self-contained, with annotations defined away, and with an
/// error in each branch of a conditional that `preprocess` does not take.
RunFile::Source deviceSource(const Program& program,
                             const std::function<std::string(const Program&)>& preprocess);

/// The place of the conditional, if a build log shows that a device met such an error.
std::optional<std::string> divergentBranch(std::string_view buildLog);

}  // namespace clprove::device
