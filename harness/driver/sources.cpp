#include "driver/sources.hpp"

#include <algorithm>
#include <optional>

#include "frontend/limits.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace clprove::driver {
namespace {

std::optional<std::string> textOf(const std::string& path, std::span<const Program> programs) {
  for (const Program& program : programs) {
    if (program.path == path) return program.text;
    for (const LinkedUnit& unit : program.linked) {
      if (unit.path == path) return unit.text;
    }
    if (program.includes.contains(path)) return program.includes.at(path);
  }
  try {
    return readFile(path, frontend::kMaxSourceBytes);
  } catch (const Error&) {
    return std::nullopt;  // The finding is shown without an excerpt.
  }
}

template <typename Visit>
void forEachLocation(const plan::Result& result, Visit visit) {
  for (const plan::Finding& finding : result.findings) {
    for (const plan::Label& label : finding.labels) {
      visit(label.site.location);
      for (const Call& call : label.site.calls) visit(call.location);
    }
  }
}

}  // namespace

void attachSources(plan::Result& result, std::span<const Program> programs) {
  const auto attach = [&](const SourceLocation& location) {
    if (location.file.empty() || result.sources.contains(location.file)) return;
    if (auto text = textOf(location.file, programs)) {
      result.sources[location.file] = std::move(*text);
    }
  };
  forEachLocation(result, attach);
}

void attachStandIns(plan::Result& result, std::initializer_list<SourceLocation> origins) {
  const auto* origin =
      std::ranges::find_if(origins, [](const SourceLocation& one) { return pathExists(one.file); });
  forEachLocation(result, [&](const SourceLocation& location) {
    if (!location.file.empty() && !pathExists(location.file))
      result.standIns[location.file] = origin != origins.end() ? *origin : SourceLocation{};
  });
}

}  // namespace clprove::driver
