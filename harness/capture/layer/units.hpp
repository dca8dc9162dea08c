#pragma once

#include <map>
#include <string>

#include "capture/records.hpp"

namespace clprove::capture {

/// A source as it is compiled now, with the files that it may include: they need not outlive the
/// program. `headers` are those given to clCompileProgram, by name.
Unit makeUnit(std::string text, const std::string& options,
              const std::map<std::string, std::string>& headers);

}  // namespace clprove::capture
