#include "prove/checks.hpp"

#include <cstdlib>

#include <algorithm>
#include "cli/check/jobs.hpp"
#include "cli/check/planning.hpp"
#include "support/text.hpp"

namespace clprove::testing {

Check::Check(driver::Compiler& compiler, const std::string& source, const std::string& flags,
             const std::string& path) {
  cli::Flags parsed;
  cli::parseWords(splitWords(flags), parsed.options());
  plan = cli::makePlan(parsed.request, path, source, compiler);
  settings = parsed.settings;
  code = compiler.code(plan, settings);
  settings.disabled.emplace_back("cross-check");
}

void keepOnly(Check& check, const std::vector<std::string_view>& kept) {
  for (const Technique& one : prove::techniques()) {
    if (one.level == Level::Method && std::ranges::count(kept, one.name) == 0)
      check.settings.disabled.emplace_back(one.name);
  }
}

std::string summaryOf(const plan::Result& result) {
  std::set<std::string_view> kinds;
  for (const plan::Finding& finding : result.findings) {
    if (finding.severity == plan::Severity::Error) kinds.insert(plan::name(finding.kind));
  }
  std::string text(plan::name(result.verdict));
  for (const std::string_view kind : kinds) text.append(" ").append(kind);
  return text;
}

bool restsOnWeakMeeting(const plan::Result& result) {
  return result.verdict == plan::Verdict::Unknown &&
         result.findings[0].message.starts_with("work-items meet between these atomics");
}

std::uint64_t numberFromEnvironment(const char* name, std::uint64_t otherwise) {
  const char* text = std::getenv(name);
  return text == nullptr ? otherwise : std::stoull(text);
}

}  // namespace clprove::testing
