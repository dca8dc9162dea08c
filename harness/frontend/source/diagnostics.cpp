#include "frontend/source/diagnostics.hpp"

#include <fmt/core.h>

#include <charconv>
#include <optional>

#include "frontend/source/text.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clprove::frontend {

namespace {

std::optional<std::uint32_t> takeLastNumber(std::string_view& text) {
  const std::size_t colon = text.rfind(':');
  if (colon == std::string_view::npos) return std::nullopt;
  std::uint32_t number = 0;
  const char* end = text.data() + text.size();
  const auto parsed = std::from_chars(text.data() + colon + 1, end, number);
  if (parsed.ec != std::errc{} || parsed.ptr != end) return std::nullopt;
  text = text.substr(0, colon);
  return number;
}

/// The errors, with their excerpts and notes.
std::string withoutWarnings(std::string_view diagnostics) {
  std::string kept;
  bool isInError = true;
  for (const std::string_view line : split(diagnostics, '\n')) {
    const auto has = [&](std::string_view part) {
      return line.find(part) != std::string_view::npos;
    };
    if (has("warning: ") || has("error: ")) isInError = has("error: ");
    const bool isFiller =
        line.starts_with("In file included from ") || line.ends_with(" generated.");
    if (isInError && !isFiller) kept.append(line) += '\n';
  }
  return std::string(trim(kept));
}

}  // namespace

std::optional<Diagnostic> parseDiagnostic(std::string_view line) {
  for (const std::string_view marker :
       {": error: ", ": fatal error: ", ": warning: ", ": note: "}) {
    const std::size_t end = line.find(marker);
    if (end == std::string_view::npos) continue;
    std::string_view place = line.substr(0, end);
    const auto column = takeLastNumber(place);
    const auto number = takeLastNumber(place);
    if (!column || !number) continue;
    return Diagnostic{
        {tidyPath(place), *number, *column}, line.substr(end + 2), marker.ends_with("error: ")};
  }
  return std::nullopt;
}

void throwBuildError(std::string_view diagnostics, const std::string& path, std::string_view text) {
  std::string message = withoutWarnings(diagnostics);
  if (const std::optional<std::uint32_t> line = findRawString(text)) {
    message += fmt::format(
        "\nhelp: a C++ raw string starts at {}:{}. Check a file with only the OpenCL C inside it, "
        "or "
        "put 'clprove run --' before the program that builds it",
        path, *line);
  }
  for (const std::string_view line : split(diagnostics, '\n')) {
    const std::optional<Diagnostic> diagnostic = parseDiagnostic(line);
    if (diagnostic && diagnostic->isError) throw BuildError(message, diagnostic->location);
  }
  throw BuildError(message.empty() ? "Clang failed without a message" : message, {path});
}

bool warnsOfZeroDivisor(std::string_view diagnostics) {
  return diagnostics.find("[-Wdivision-by-zero]") != std::string_view::npos;
}

bool missesVendorBuiltin(std::string_view diagnostics,
                         const std::vector<std::string>& deviceMacros) {
  for (const std::string vendor : {"amd_", "arm_", "intel_"}) {
    if (diagnostics.find("'" + vendor) == std::string_view::npos) continue;
    for (const std::string& macro : deviceMacros) {
      if (macro.starts_with("cl_" + vendor)) return true;
    }
  }
  return false;
}

}  // namespace clprove::frontend
