#pragma once

#include "cli/check/request.hpp"
#include "plan/settings.hpp"

namespace clprove::cli {

/// The flags of a request, each with its value and quoted for a shell.
std::vector<std::string> wordsOf(const Request& request);

/// The `// check:` line that states a check, with the settings that change what it means.
std::string formatCheckLine(Request request, const std::string& kernel,
                            const plan::Settings& settings);

}  // namespace clprove::cli
