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
/// error in each branch of a conditional that `preprocess` does not take and before each #include
/// that a macro names.
RunFile::Source deviceSource(const Program& program,
                             const std::function<std::string(const Program&)>& preprocess);

/// The reason to skip the device, if its build log shows that it met such an error.
std::optional<std::string> plantedError(std::string_view buildLog);

}  // namespace clprove::device
