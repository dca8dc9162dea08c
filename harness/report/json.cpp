#include "report/json.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

#include "plan/names.hpp"
#include "report/outputs.hpp"
#include "support/version.hpp"

// docs/formats/report.schema.json is the published form of this file.
namespace clprove::report {
namespace {

constexpr int kSchema = 1;

Json locationJson(const SourceLocation& location) {
  return {{"file", location.file}, {"line", location.line}, {"column", location.column}};
}

Json labelJson(const plan::Label& label) {
  Json json = locationJson(label.site.location);
  json["label"] = label.text;
  json["calls"] = arrayOf(label.site.calls, [](const Call& call) {
    Json frame = locationJson(call.location);
    frame["function"] = call.function;
    return frame;
  });
  return json;
}

Json valueJson(const plan::NamedValue& value) {
  return {{"name", value.name}, {"value", value.value}};
}

Json mismatchJson(const plan::Mismatch& mismatch) {
  return {{"name", mismatch.name}, {"expected", mismatch.expected}, {"actual", mismatch.actual}};
}

Json outcomeJson(const plan::Outcome& outcome) {
  return {{"schedule", outcome.schedule}, {"cells", arrayOf(outcome.cells, valueJson)}};
}

Json turnJson(const plan::Turn& turn) {
  Json json{{"launch", turn.launch}, {"workItem", turn.workItem}};
  if (turn.age != 0) json["age"] = turn.age;
  if (turn.fails) json["fails"] = true;
  return json;
}

Json findingJson(const plan::Finding& finding, const Report& report) {
  Json json{{"kind", name(finding.kind)}, {"severity", name(finding.severity)},
            {"message", finding.message}, {"locations", arrayOf(finding.labels, labelJson)},
            {"notes", finding.notes},     {"inReference", finding.inReference}};
  if (!finding.help.empty()) json["help"] = finding.help;
  json["inputs"] = arrayOf(finding.explanation.inputs, valueJson);
  json["mismatches"] = arrayOf(finding.explanation.mismatches, mismatchJson);
  json["outcomes"] = arrayOf(finding.explanation.outcomes, outcomeJson);
  if (finding.witness && finding.witness->grain != plan::Witness::Grain::None)
    json["schedule"] = arrayOf(finding.witness->schedule, turnJson);
  if (const auto saved = report.counterexamples.find(&finding);
      saved != report.counterexamples.end())
    json["counterexample"] = saved->second;
  return json;
}

Json coverageJson(const plan::Coverage& coverage) {
  return {{"cases", coverage.cases},   {"schedules", coverage.schedules},
          {"states", coverage.states}, {"arguments", coverage.arguments},
          {"claims", coverage.claims}, {"claimsByZ3", coverage.claimsByZ3}};
}

Json deviceCheckJson(const plan::DeviceCheck& check) {
  return {{"status", plan::kDeviceStatusNames.at(static_cast<std::size_t>(check.status))},
          {"device", check.device},
          {"runs", check.runs},
          {"detail", check.detail}};
}

Json usageJson(const Usage& usage) {
  return {{"level", name(usage.level)}, {"name", usage.name},
          {"calls", usage.calls},       {"successes", usage.successes},
          {"work", usage.work},         {"seconds", std::round(usage.seconds * 1e6) / 1e6}};
}

Json resultJson(const plan::Result& result, const Report& report) {
  Json json{{"name", result.name}, {"verdict", name(result.verdict)}};
  if (!result.error.empty()) json["error"] = result.error;
  json["assumptions"] = result.assumptions;
  if (!result.checkLine.empty()) json["checkLine"] = result.checkLine;
  json["findings"] = arrayOf(
      result.findings, [&](const plan::Finding& finding) { return findingJson(finding, report); });
  json["coverage"] = coverageJson(result.coverage);
  if (const auto& bound = result.errorBound)
    json["errorBound"] = {{"relative", bound->relative}, {"absolute", bound->absolute}};
  json["deviceChecks"] = arrayOf(result.deviceChecks, deviceCheckJson);
  json["seconds"] = std::round(result.seconds * 1000) / 1000;
  json["cached"] = result.cached;
  if (!result.stats.empty()) json["stats"] = arrayOf(result.stats, usageJson);
  return json;
}

}  // namespace

std::string dump(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

std::string toJson(const Report& report) {
  const Json json{{"schema", kSchema},
                  {"version", version()},
                  {"verdict", name(overallVerdict(report.results))},
                  {"results", arrayOf(report.results, [&](const plan::Result& result) {
                     return resultJson(result, report);
                   })}};
  return dump(json, 2) + "\n";
}

}  // namespace clprove::report
