#pragma once

#include <string>
#include <string_view>

/// Reads what Clang prints.
namespace clprove::frontend {

/// Throws a BuildError with the errors, located at the first or else in `path`.
[[noreturn]] void throwBuildError(std::string_view diagnostics, const std::string& path);

bool warnsOfZeroDivisor(std::string_view diagnostics);

}  // namespace clprove::frontend
