#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "plan/names.hpp"
#include "report/excerpt.hpp"
#include "report/json.hpp"
#include "report/outputs.hpp"
#include "report/page/assets.hpp"
#include "report/summary.hpp"
#include "report/terminal.hpp"
#include "report/text.hpp"
#include "support/text.hpp"
#include "support/version.hpp"

// The page is drawn by the scripts in page/ from the data made here, in which all text is
// printable. They put it into text nodes only.
namespace clprove::report {
namespace {

constexpr std::uint32_t kLinesBefore = 3;
constexpr std::uint32_t kLinesAfter = 2;

Json optionalIndex(const std::optional<std::uint32_t>& index) {
  return index ? Json(*index) : Json();
}

Json shownValue(const plan::NamedValue& value) {
  return {{"name", printable(value.name)}, {"value", printable(value.value)}};
}

/// Collects the source lines that a finding points at, with a few around each label.
class FindingData {
 public:
  explicit FindingData(const plan::Result& result) : result_(result) {}

  Json of(const plan::Finding& finding, const std::string& counterexample) {
    const plan::Explanation& explanation = finding.explanation;
    Json json{
        {"kind", name(finding.kind)},
        {"level", isGivingUp(finding) ? "unknown" : name(finding.severity)},
        {"message", printableLines(finding.message)},
        {"inReference", finding.inReference},
        {"labels", arrayOf(finding.labels, [&](const auto& label) { return labelJson(label); })},
        {"notes", arrayOf(finding.notes, [](const auto& note) { return printableLines(note); })},
        {"help", printableLines(finding.help)},
        {"inputs", arrayOf(explanation.inputs, shownValue)},
        {"mismatches", arrayOf(explanation.mismatches, mismatchJson)},
        {"outcomes", arrayOf(explanation.outcomes, outcomeJson)},
        {"timelines", arrayOf(explanation.timelines,
                              [&](const auto& timeline) { return timelineJson(timeline); })},
        {"sum", explanation.sum ? sumJson(*explanation.sum) : Json()}};
    if (!counterexample.empty())
      json["replay"] = "clprove replay " + printable(quoteWord(counterexample));
    json["context"] = arrayOf(context_, [&](const auto& line) { return placeJson(line); });
    return json;
  }

 private:
  [[nodiscard]] Json placeJson(const SourceLocation& location) const {
    Json json{{"file", printable(location.file)},
              {"line", location.line},
              {"where", formatLocation(location)}};
    if (const auto excerpt = excerptAt(result_, location)) {
      const ShownExcerpt shown(*excerpt);
      json["parts"] = {shown.before, shown.marked, shown.after};
    }
    return json;
  }

  Json labelJson(const plan::Label& label) {
    const SourceLocation& at = label.site.location;
    for (std::uint32_t i = 0; i <= kLinesBefore + kLinesAfter; ++i)
      if (at.line + i > kLinesBefore) context_.insert({at.file, at.line + i - kLinesBefore, 0});
    Json json = placeJson(at);
    json["text"] = printable(label.text);
    json["calls"] = arrayOf(label.site.calls, [](const Call& call) {
      return fmt::format("in {}, called at {}", printable(call.function),
                         formatLocation(call.location));
    });
    return json;
  }

  static Json mismatchJson(const plan::Mismatch& mismatch) {
    return Json::array(
        {printable(mismatch.name), printable(mismatch.expected), printable(mismatch.actual)});
  }

  static Json outcomeJson(const plan::Outcome& outcome) {
    return {{"schedule", printable(outcome.schedule)},
            {"cells", arrayOf(outcome.cells, shownValue)}};
  }

  [[nodiscard]] Json timelineJson(const plan::Timeline& timeline) const {
    const auto laneJson = [](const plan::Timeline::Lane& lane) {
      return Json{{"name", printable(lane.name)}, {"group", printable(lane.group)}};
    };
    const auto stepJson = [&](const plan::Timeline::Step& step) {
      return Json{{"action", plan::kActionNames.at(static_cast<std::size_t>(step.action))},
                  {"lane", step.lane},
                  {"cell", optionalIndex(step.cell)},
                  {"value", printable(step.value)},
                  {"faulty", step.faulty},
                  {"staleness", printable(step.staleness)},
                  {"place", placeJson(step.location)}};
    };
    const bool hasThreads = !timeline.lanes.empty() && timeline.lanes[0].name.starts_with("thread");
    return {{"title", printable(timeline.title)},
            {"workItems", counted(timeline.workItems, hasThreads ? "thread" : "work-item")},
            {"lanes", arrayOf(timeline.lanes, laneJson)},
            {"cells", arrayOf(timeline.cells, shownValue)},
            {"steps", arrayOf(timeline.steps, stepJson)}};
  }

  static Json sumJson(const plan::SumTree& tree) {
    const auto nodeJson = [](const plan::SumTree::Node& node) {
      return Json{{"label", printable(node.label)},
                  {"value", printable(node.value)},
                  {"mark", plan::kMarkNames.at(static_cast<std::size_t>(node.mark))},
                  {"parent", optionalIndex(node.parent)}};
    };
    return {{"name", printable(tree.name)}, {"nodes", arrayOf(tree.nodes, nodeJson)}};
  }

  const plan::Result& result_;
  std::set<SourceLocation> context_;
};

/// One row of the page: a result, or the proved results of a sweep.
Json entryJson(const std::vector<const plan::Result*>& results, const Report& report) {
  const Summary summary(results);
  Json findings = Json::array();
  std::map<std::string, const plan::Result*> firstIn;
  for (const plan::Result* result : results) {
    for (const plan::Finding& finding : result->findings) {
      if (firstIn.emplace(identify(finding), result).first->second != result) continue;
      const auto saved = report.counterexamples.find(&finding);
      findings.push_back(FindingData(*result).of(
          finding, saved == report.counterexamples.end() ? "" : saved->second));
    }
  }
  const auto factJson = [](const Summary::Fact& fact) {
    return Json::array({fact.topic, fact.text});
  };
  return {{"title", summary.title},
          {"verdict", name(results.front()->verdict)},
          {"error", printableLines(results.front()->error)},
          {"facts", arrayOf(summary.facts, factJson)},
          {"findings", findings}};
}

Json pageJson(const Report& report) {
  std::vector<std::vector<const plan::Result*>> entries;
  std::map<std::string_view, std::size_t> entryOfSweep;
  std::array<std::size_t, 4> totals{};
  for (const plan::Result& result : report.results) {
    ++totals.at(static_cast<std::size_t>(result.verdict));
    std::size_t entry = entries.size();
    if (result.verdict == plan::Verdict::Proved && !sweepOf(result).empty())
      entry = entryOfSweep.emplace(sweepOf(result), entry).first->second;
    entries.resize(std::max(entries.size(), entry + 1));
    entries[entry].push_back(&result);
  }
  std::stable_sort(entries.begin(), entries.end(), [](const auto& a, const auto& b) {
    return a.front()->verdict > b.front()->verdict;
  });
  return {
      {"version", version()},
      {"verdict", name(overallVerdict(report.results))},
      {"totals", formatTotals(totals)},
      {"entries", arrayOf(entries, [&](const auto& entry) { return entryJson(entry, report); })}};
}

/// With no '<' left, nothing in the data can end its element or open a comment.
std::string embedded(const Json& json) {
  std::string text;
  for (const char c : dump(json, -1)) {
    if (c == '<')
      text += "\\u003c";
    else
      text += c;
  }
  return text;
}

std::string plainText(const Report& report) {
  std::string text;
  Terminal terminal([&](const std::string& lines) { text += lines; }, false);
  for (const plan::Result& result : report.results) terminal.add(result);
  terminal.finish();
  return text;
}

}  // namespace

std::string toHtml(const Report& report) {
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>clprove: {}</title>
<style>
{}</style>
</head>
<body>
<pre id="plain">{}</pre>
<script type="application/json" id="data">{}</script>
<script>
{}</script>
</body>
</html>
)",
                     name(overallVerdict(report.results)), kPageStyle,
                     escapeMarkup(plainText(report)), embedded(pageJson(report)), kPageScript);
}

}  // namespace clprove::report
