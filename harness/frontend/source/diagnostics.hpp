#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/source_location.hpp"

/// Reads what Clang prints.
namespace clprove::frontend {

/// A line of the form `file:line:column: error: ...`.
struct Diagnostic {
  SourceLocation location;
  std::string_view text;  ///< From the severity on.
  bool isError = false;
};
std::optional<Diagnostic> parseDiagnostic(std::string_view line);

/// Throws a BuildError with the errors, located at the first or else in `path`.
[[noreturn]] void throwBuildError(std::string_view diagnostics, const std::string& path,
                                  std::string_view text);

bool warnsOfZeroDivisor(std::string_view diagnostics);

/// Whether Clang names a function of a vendor whose extensions the device has.
bool missesVendorBuiltin(std::string_view diagnostics,
                         const std::vector<std::string>& deviceMacros);

}  // namespace clprove::frontend
