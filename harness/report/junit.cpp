#include <fmt/core.h>

#include <algorithm>

#include "report/formats.hpp"
#include "report/plain.hpp"
#include "report/summary.hpp"
#include "report/text.hpp"

namespace clprove::report {
namespace {

std::string attribute(std::string_view text) {
  return escapeMarkup(printable(text.substr(0, text.find('\n'))));
}

/// Only a refutation is a failure. An `unknown` is an error, as a skip would pass unnoticed.
std::string_view elementFor(plan::Verdict verdict) {
  if (verdict == plan::Verdict::Proved) return "system-out";
  return verdict == plan::Verdict::Refuted ? "failure" : "error";
}

std::string causeAttributes(const plan::Result& result) {
  if (result.verdict == plan::Verdict::Proved) return "";
  const auto cause =
      std::find_if(result.findings.begin(), result.findings.end(), [&](const auto& finding) {
        if (isGivingUp(finding)) return result.verdict == plan::Verdict::Unknown;
        return finding.severity == plan::Severity::Error;
      });
  const bool found = cause != result.findings.end();
  return fmt::format(R"( type="{}" message="{}")", found ? name(cause->kind) : name(result.verdict),
                     attribute(found ? cause->message : result.error));
}

std::string testCase(const plan::Result& result) {
  const std::string_view sweep = sweepOf(result);
  return fmt::format(
      "    <testcase classname=\"clprove{}\" name=\"{}\" time=\"{:.3f}\">\n"
      "      <{element}{cause}>{text}</{element}>\n"
      "    </testcase>\n",
      sweep.empty() ? "" : "." + attribute(sweep), escapeMarkup(printable(result.name)),
      result.seconds, fmt::arg("element", elementFor(result.verdict)),
      fmt::arg("cause", causeAttributes(result)),
      fmt::arg("text", escapeMarkup(formatResult(result, false))));
}

}  // namespace

std::string toJunit(const Report& report) {
  std::string cases;
  std::size_t failures = 0;
  std::size_t errors = 0;
  double seconds = 0;
  for (const plan::Result& result : report.results) {
    cases += testCase(result);
    failures += elementFor(result.verdict) == "failure" ? 1 : 0;
    errors += elementFor(result.verdict) == "error" ? 1 : 0;
    seconds += result.seconds;
  }
  const std::string totals =
      fmt::format(R"(name="clprove" tests="{}" failures="{}" errors="{}" time="{:.3f}")",
                  report.results.size(), failures, errors, seconds);
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
      "<testsuites {0}>\n  <testsuite {0} skipped=\"0\">\n{1}  </testsuite>\n</testsuites>\n",
      totals, cases);
}

}  // namespace clprove::report
