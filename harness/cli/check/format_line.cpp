#include "cli/check/format_line.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/text.hpp"

namespace clprove::cli {
namespace {

std::string textOf(const std::optional<Sizes>& sizes) {
  std::vector<std::string> sides;
  for (unsigned axis = 0; sizes && axis < sizes->dimensions; ++axis)
    sides.push_back(std::to_string(sizes->extent[axis]));
  return join(sides, ",");
}

}  // namespace

std::vector<std::string> wordsOf(const Request& request) {
  std::vector<std::string> flags;
  const auto add = [&](const char* flag, const std::string& value) {
    if (!value.empty()) flags.push_back(fmt::format("{} {}", flag, quoteWord(value)));
  };
  add("--kernel", request.kernel);
  add("--global", request.global);
  add("--grid", request.grid);
  add(request.grid.empty() ? "--local" : "--block", textOf(request.local));
  add("--shared", request.shared);
  add("--offset", textOf(request.offset));
  for (const std::string& option : request.buildOptions) {
    const bool isOfCuda = option.starts_with("-std=") || option.starts_with("-arch=");
    flags.push_back(quoteWord((isOfCuda ? "-" : "") + option));
  }
  for (const Binding& value : request.values) add("--arg", value.name + "=" + value.value);
  for (const Binding& buffer : request.buffers) add("--buffer", buffer.name + "=" + buffer.value);
  for (const std::string& condition : request.assumptions) add("--assume", condition);
  for (const std::string& condition : request.claims) add("--ensure", condition);
  add("--against",
      (request.referenceFile.empty() ? "" : request.referenceFile + ":") + request.reference);
  add("--against-global", request.referenceGlobal);
  add("--against-grid", request.referenceGrid);
  add("--against-local", textOf(request.referenceLocal));
  return flags;
}

std::string formatCheckLine(Request request, const std::string& kernel,
                            const plan::Settings& settings) {
  request.kernel = kernel;
  std::vector<std::string> flags = wordsOf(request);
  if (settings.subGroupSize)
    flags.push_back(fmt::format("--sub-group-size {}", *settings.subGroupSize));
  if (settings.lockStep != 1) flags.push_back(fmt::format("--lock-step {}", settings.lockStep));
  if (settings.exactFloats) flags.emplace_back("--float exact");
  if (settings.tolerance)
    flags.push_back(fmt::format("--rtol {} --atol {}", settings.tolerance->relative,
                                settings.tolerance->absolute));
  if (settings.strict) flags.emplace_back("--strict");
  for (const plan::Waiver& waiver : settings.waivers) {
    if (!waiver.line) flags.push_back(fmt::format("--allow {}", name(waiver.kind)));
  }
  std::string line = "// check: " + join(flags, " ");
  std::ranges::replace_if(
      line, [](char character) { return character == '\n' || character == '\r'; }, ' ');
  return line;
}

}  // namespace clprove::cli
