#include "report/plain.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "report/excerpt.hpp"
#include "report/summary.hpp"
#include "report/text.hpp"
#include "support/text.hpp"

namespace clprove::report {
namespace {

constexpr const char* kBold = "1";
constexpr const char* kRed = "1;31";
constexpr const char* kGreen = "1;32";
constexpr const char* kYellow = "1;33";
constexpr const char* kBlue = "1;34";
constexpr const char* kCyan = "1;36";
constexpr std::size_t kWrapAt = 100;

std::string paint(bool colour, const char* style, std::string_view text) {
  return colour ? fmt::format("\x1b[{}m{}\x1b[0m", style, text) : std::string(text);
}

/// "a = 1, b = 2", in lines of a readable length.
std::string formatValues(const std::vector<plan::NamedValue>& values) {
  std::string text;
  std::size_t lineStart = 0;
  for (const plan::NamedValue& value : values) {
    const std::string item = value.name + " = " + value.value;
    const bool full = text.size() - lineStart + item.size() > kWrapAt - 12;
    if (!text.empty()) text += full ? ",\n" : ", ";
    if (full) lineStart = text.size();
    text += item;
  }
  return text;
}

class FindingWriter {
 public:
  FindingWriter(const plan::Finding& finding, const plan::Result& result, bool colour)
      : finding_(finding), result_(result), colour_(colour) {}

  std::string write() {
    heading();
    // A message of several lines is a compiler's, which quotes the source itself.
    if (trim(finding_.message).find('\n') == std::string_view::npos) excerpts();
    for (const plan::Label& label : finding_.labels) calls(label);
    if (finding_.inReference) remark("note", "the fault is in the reference, not in the kernel");
    for (const std::string& note : finding_.notes) remark("note", note);
    values();
    remark("help", finding_.help);
    return text_;
  }

 private:
  [[nodiscard]] const char* accent() const {
    if (finding_.severity == plan::Severity::Note) return kCyan;
    return finding_.severity == plan::Severity::Warning || isGivingUp(finding_) ? kYellow : kRed;
  }

  void heading() {
    const std::string word(isGivingUp(finding_) ? "unknown" : name(finding_.severity));
    const std::string message = printableLines(finding_.message, "  ");
    const std::size_t firstLine = std::min(message.find('\n'), message.size());
    text_ += fmt::format("{} {} [{}]{}\n", paint(colour_, accent(), word + ":"),
                         paint(colour_, kBold, message.substr(0, firstLine)), name(finding_.kind),
                         message.substr(firstLine));
  }

  /// File by file, starting with that of the main label; within a file, in the order of its lines.
  void excerpts() {
    std::vector<const plan::Label*> labels;
    for (const plan::Label& label : finding_.labels) {
      labels.push_back(&label);
      gutter_ = std::max(gutter_, std::to_string(label.site.location.line).size() + 1);
    }
    while (!labels.empty()) {
      const SourceLocation& lead = labels.front()->site.location;
      const auto end = std::stable_partition(labels.begin(), labels.end(), [&](const auto* label) {
        return label->site.location.file == lead.file;
      });
      std::stable_sort(labels.begin(), end, [](const auto* a, const auto* b) {
        return a->site.location.line < b->site.location.line;
      });
      if (!lead.file.empty())
        text_ += fmt::format("{:{}}{} {}\n", "", gutter_, paint(colour_, kBlue, "-->"),
                             formatLocation(lead));
      std::for_each(labels.begin(), end, [&](const auto* label) { excerpt(*label); });
      labels.erase(labels.begin(), end);
    }
  }

  void excerpt(const plan::Label& label) {
    const SourceLocation& location = label.site.location;
    const auto found = excerptAt(result_, location);
    if (!found) {
      if (!label.text.empty())
        remark("note",
               location.file.empty() ? label.text : formatLocation(location) + ": " + label.text);
      return;
    }
    const ShownExcerpt shown(*found);
    const auto margin = [&](const std::string& number) {
      return paint(colour_, kBlue, fmt::format("{:>{}} |", number, gutter_));
    };
    const std::string line = margin(std::to_string(location.line)) + " " + shown.line() + "\n";
    if (line != lastLine_) text_ += line;
    lastLine_ = line;

    const bool main = &label == &finding_.labels.front();
    std::string underline(std::max<std::size_t>(1, displayWidth(shown.marked)), main ? '^' : '-');
    if (!label.text.empty()) underline += " " + printable(label.text);
    text_ += margin("") + std::string(1 + displayWidth(shown.before), ' ') +
             paint(colour_, main ? accent() : kBlue, underline) + "\n";
  }

  void calls(const plan::Label& label) {
    std::vector<std::string> frames;
    for (const Call& call : label.site.calls)
      frames.push_back(
          fmt::format("in {}, called at {}", call.function, formatLocation(call.location)));
    if (frames.empty()) return;
    const std::string stack =
        fmt::format("line {} is {}", label.site.location.line, join(frames, ",\n"));
    if (stack != lastStack_) remark("stack", stack);
    lastStack_ = stack;
  }

  void values() {
    const plan::Explanation& explanation = finding_.explanation;
    remark("input", formatValues(explanation.inputs));
    for (const plan::Mismatch& mismatch : explanation.mismatches)
      remark("result", fmt::format("{} is {}, and should be {}", mismatch.name, mismatch.actual,
                                   mismatch.expected));
    for (const plan::Outcome& outcome : explanation.outcomes)
      remark("order", outcome.schedule + " gives " + formatValues(outcome.cells));
  }

  void remark(const std::string& topic, const std::string& text) {
    if (text.empty()) return;
    text_ += fmt::format("  {} {}\n", paint(colour_, topic == "help" ? kGreen : kBold, topic + ":"),
                         printableLines(text, std::string(topic.size() + 4, ' ')));
  }

  const plan::Finding& finding_;
  const plan::Result& result_;
  bool colour_;
  std::size_t gutter_ = 2;
  std::string lastLine_;
  std::string lastStack_;
  std::string text_;
};

std::string describeStep(const plan::Timeline& timeline, const plan::Timeline::Step& step) {
  using Action = plan::Timeline::Step::Action;
  const plan::Timeline::Lane& lane = timeline.lanes[step.lane];
  const std::string cell = step.cell ? timeline.cells[*step.cell].name : "";
  switch (step.action) {
    case Action::Read: return fmt::format("{} reads {} = {}", lane.name, cell, step.value);
    case Action::Write: return fmt::format("{} writes {} = {}", lane.name, cell, step.value);
    case Action::Atomic:
      if (!step.staleness.empty()) return lane.name + " " + step.staleness;
      return fmt::format("{} atomically leaves {} = {}", lane.name, cell, step.value);
    case Action::Wait: return lane.name + " waits at a barrier";
    case Action::Barrier: return lane.group + " passes the barrier";
    case Action::Finish: return lane.name + " ends";
    case Action::Fault: return lane.name + ": " + step.value;
    case Action::Gap: break;
  }
  return "(" + step.value + ")";
}

}  // namespace

std::string formatFinding(const plan::Finding& finding, const plan::Result& result, bool colour) {
  return FindingWriter(finding, result, colour).write();
}

std::string formatVerdict(std::span<const plan::Result* const> results, bool colour) {
  const plan::Result& first = *results.front();
  const char* style = first.verdict == plan::Verdict::Proved    ? kGreen
                      : first.verdict == plan::Verdict::Unknown ? kYellow
                                                                : kRed;
  const Summary summary(results);
  std::string text = paint(colour, style, std::string(name(first.verdict)) + ":");
  if (!summary.title.empty()) text += " " + paint(colour, kBold, summary.title);
  if (!first.error.empty())
    text += (summary.title.empty() ? " " : ": ") + printableLines(first.error, "  ");
  text += "\n";
  for (const Summary::Fact& fact : summary.facts)
    text += fmt::format("  {}: {}\n", fact.topic, fact.text);
  if (!first.checkLine.empty()) text += printable(first.checkLine) + "\n";
  return text;
}

std::string formatResult(const plan::Result& result, bool colour) {
  std::string text;
  for (const plan::Finding& finding : result.findings)
    text += formatFinding(finding, result, colour) + "\n";
  return text + formatVerdict(std::array{&result}, colour);
}

std::string formatStats(std::span<const plan::Result> results) {
  std::vector<Usage> rows;
  for (const plan::Result& result : results) {
    for (const Usage& usage : result.stats) addUp(rows, usage);
  }
  if (rows.empty()) return {};
  std::stable_sort(rows.begin(), rows.end(),
                   [](const Usage& a, const Usage& b) { return a.level < b.level; });
  std::string text = fmt::format("  {:<30}{:>9}{:>11}{:>14}{:>10}\n", "stats:", "calls",
                                 "successes", "work", "seconds");
  for (const Usage& row : rows) {
    text += fmt::format("    {:<7}{:<21}{:>9}{:>11}{:>14}{:>10.3f}\n", name(row.level), row.name,
                        row.calls, row.successes, row.work, row.seconds);
  }
  return text;
}

std::string formatTimeline(const plan::Timeline& timeline) {
  std::string text;
  for (std::size_t i = 0; i < timeline.steps.size(); ++i) {
    const plan::Timeline::Step& step = timeline.steps[i];
    const std::string line =
        fmt::format("{} {:>3}  {:<46} {}", step.faulty ? '!' : ' ', i + 1,
                    printable(describeStep(timeline, step)), formatLocation(step.location));
    text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  }
  return text;
}

}  // namespace clprove::report
