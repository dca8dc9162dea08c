#pragma once

#include <string>
#include <string_view>
#include <vector>

/// Reads what Clang prints.
namespace clprove::frontend {

/// Throws a BuildError with the errors, located at the first or else in `path`.
[[noreturn]] void throwBuildError(std::string_view diagnostics, const std::string& path);

bool warnsOfZeroDivisor(std::string_view diagnostics);
/// Whether Clang saw a constant subscript outside its array.
bool warnsOfSubscript(std::string_view diagnostics);
/// Whether a source file may have a pragma that turns warnings off.
bool maySilenceWarnings(std::string_view source);

/// Whether Clang names a function of a vendor whose extensions the device has.
bool missesVendorBuiltin(std::string_view diagnostics,
                         const std::vector<std::string>& deviceMacros);

}  // namespace clprove::frontend
