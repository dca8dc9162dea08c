#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <set>

#include "plan/names.hpp"
#include "report/excerpt.hpp"
#include "report/json.hpp"
#include "report/outputs.hpp"
#include "report/summary.hpp"
#include "report/text.hpp"
#include "support/text.hpp"
#include "support/version.hpp"

namespace clprove::report {
namespace {

constexpr plan::Names<plan::Kind::Limit> kRules{
    "Two work-items access the same memory in no fixed order, and one of them writes.",
    "Work-items write the same value to the same memory in no fixed order.",
    "The work-items of a group do not all reach the same barrier.",
    "A work-item waits for something that no schedule brings about.",
    "An access lies outside its buffer or array.",
    "An address is not a multiple of the alignment of its type.",
    "A value that was never written reaches global memory, an address or a branch.",
    "An integer is divided by zero.",
    "An overflowed signed value reaches a comparison, a divisor or an address.",
    "A rule of the language or the API is broken, which leaves the behaviour undefined.",
    "An assertion does not hold.",
    "The result differs from the reference, or a claim about it does not hold.",
    "Finite inputs of modest size give NaN or an infinity.",
    "A device computed something other than what was proved.",
    "The kernel does not compile.",
    "The kernel uses something that cannot be checked.",
    "The check ran out of time, memory or another budget."};
static_assert(!kRules.back().empty());

/// SARIF reads "{0}" as a placeholder and "[a](b)" as a link, even in plain text.
Json message(std::string_view text) {
  std::string escaped;
  for (const char c : printableLines(text)) {
    if (c == '{' || c == '}') escaped += c;
    if (c == '(' && escaped.ends_with(']')) escaped += ' ';
    escaped += c;
  }
  return {{"text", escaped}};
}

/// Relative to the working directory where possible, as code scanning needs.
std::string uriOf(const std::string& file) {
  std::error_code ignored;
  std::filesystem::path path = std::filesystem::path(file).lexically_normal();
  const auto relative = path.lexically_relative(std::filesystem::current_path(ignored));
  if (path.is_absolute() && !relative.empty() && *relative.begin() != "..") path = relative;
  std::string uri = path.is_absolute() ? "file://" : "";
  for (const char c : path.string()) {
    const auto byte = static_cast<unsigned char>(c);
    const bool plain =
        std::isalnum(byte) != 0 || std::string_view("/-._~").find(c) != std::string_view::npos;
    uri += plain ? std::string(1, c) : fmt::format("%{:02X}", byte);
  }
  return uri;
}

Json sarifLocation(const SourceLocation& location, const std::string& text,
                   const plan::Result& result) {
  Json physical{{"artifactLocation", {{"uri", uriOf(location.file)}}}};
  if (location.line > 0) physical["region"]["startLine"] = location.line;
  if (const auto excerpt = location.column > 0 ? excerptAt(result, location) : std::nullopt) {
    const std::size_t start = countCharacters(excerpt->before) + 1;
    physical["region"]["startColumn"] = start;
    physical["region"]["endColumn"] = start + countCharacters(excerpt->marked);
  }
  Json json{{"physicalLocation", physical}};
  if (!text.empty()) json["message"] = message(text);
  return json;
}

/// Code scanning can show only a place in a file. Its file is empty if there is none.
SourceLocation placeInFile(const SourceLocation& location, const plan::Result& result) {
  if (const auto other = result.standIns.find(location.file); other != result.standIns.end())
    return other->second;
  return location.file.starts_with("--") ? SourceLocation{} : location;
}

std::string fullText(const plan::Finding& finding, const plan::Result& result) {
  std::string text = finding.message;
  for (const plan::Label& label : finding.labels) {
    const SourceLocation& location = label.site.location;
    if (placeInFile(location, result) == location) continue;
    std::string quote = fmt::format("\nat {}", location.file);
    if (!location.file.starts_with("--")) quote += fmt::format(":{}", location.line);
    if (const auto excerpt = excerptAt(result, location))
      quote += fmt::format(": {}", trim(ShownExcerpt(*excerpt).line()));
    if (!text.ends_with(quote)) text += quote;
  }
  if (finding.inReference) text += "\nnote: the fault is in the reference, not in the kernel";
  for (const std::string& note : finding.notes) text += "\nnote: " + note;
  for (const plan::NamedValue& input : finding.explanation.inputs)
    text += fmt::format("\ninput: {} = {}", input.name, input.value);
  for (const plan::Mismatch& mismatch : finding.explanation.mismatches)
    text += fmt::format("\nresult: {} is {}, and should be {}", mismatch.name, mismatch.actual,
                        mismatch.expected);
  if (!finding.help.empty()) text += "\nhelp: " + finding.help;
  return text;
}

Json sarifResult(const plan::Finding& finding, const plan::Result& result) {
  Json json{{"ruleId", name(finding.kind)},
            {"ruleIndex", static_cast<unsigned>(finding.kind)},
            {"level", isGivingUp(finding) ? "warning" : name(finding.severity)},
            {"message", message(fullText(finding, result))},
            {"locations", Json::array()}};
  unsigned related = 0;
  const auto add = [&](const SourceLocation& named, const std::string& text) {
    const SourceLocation location = placeInFile(named, result);
    if (location.file.empty()) return;
    Json place = sarifLocation(location, text, result);
    if (json["locations"].empty()) return json["locations"].push_back(place);
    place["id"] = ++related;
    json["relatedLocations"].push_back(place);
  };
  for (const plan::Label& label : finding.labels) {
    add(label.site.location, label.text);
    for (const Call& call : label.site.calls) add(call.location, call.function + " is called here");
  }
  json["properties"] = {{"check", result.name}, {"assumptions", result.assumptions}};
  return json;
}

/// A finding that is placed in no file, or only in a flag such as --ensure, is its check's own.
std::string identifyIn(const plan::Result& result, const plan::Finding& finding) {
  const bool isInFile =
      std::any_of(finding.labels.begin(), finding.labels.end(),
                  [](const auto& label) { return !label.site.location.file.starts_with("--"); });
  return isInFile ? identify(finding) : identify(finding) + " " + result.name;
}

Json driverJson() {
  Json rules = Json::array();
  for (std::size_t i = 0; i < kRules.size(); ++i)
    rules.push_back({{"id", plan::kKindNames[i]},
                     {"shortDescription", message(plan::kKindNames[i])},
                     {"fullDescription", message(kRules[i])},
                     {"help", message(kRules[i])}});
  return {{"name", "clprove"}, {"semanticVersion", version()}, {"rules", rules}};
}

}  // namespace

std::string toSarif(const Report& report) {
  Json findings = Json::array();
  Json notifications = Json::array();
  std::set<std::string> seen;
  for (const plan::Result& result : report.results) {
    if (!result.error.empty())
      notifications.push_back(
          {{"level", "error"}, {"message", message(result.name + ": " + result.error)}});
    for (const plan::Finding& finding : result.findings) {
      if (!seen.insert(identifyIn(result, finding)).second) continue;
      Json json = sarifResult(finding, result);
      // Code scanning refuses a whole file in which one result has no location.
      if (json["locations"].empty())
        notifications.push_back(
            {{"level", json["level"]},
             {"message", message(result.name + ": " + fullText(finding, result))},
             {"associatedRule", {{"id", name(finding.kind)}}}});
      else
        findings.push_back(std::move(json));
    }
  }
  const plan::Verdict verdict = overallVerdict(report.results);
  const Json invocation{{"executionSuccessful", verdict != plan::Verdict::Error},
                        {"exitCode", plan::exitCode(verdict)},
                        {"toolExecutionNotifications", notifications}};
  const Json run{{"tool", {{"driver", driverJson()}}},
                 {"invocations", Json::array({invocation})},
                 {"columnKind", "unicodeCodePoints"},
                 {"results", findings}};
  const Json log{{"version", "2.1.0"},
                 {"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                 {"runs", Json::array({run})}};
  return dump(log, 2) + "\n";
}

}  // namespace clprove::report
