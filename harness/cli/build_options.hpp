#pragma once

#include <string>
#include <vector>

#include "cli/options.hpp"
#include "support/program.hpp"

namespace clprove::cli {

/// Throws Error, at once for a file that is past the limit on source size.
std::string readSource(const std::string& path);

/// The compiler's options. They add to `options`, in the form of Program::options; a later macro
/// or standard replaces an earlier one.
OptionGroup buildOptions(std::vector<std::string>& options);

/// In the language that the path tells.
Program programOf(const std::string& path, const std::string& text,
                  const std::vector<std::string>& options);

}  // namespace clprove::cli
