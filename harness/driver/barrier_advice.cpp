#include "driver/barrier_advice.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ctime>
#include <map>
#include <optional>
#include <set>

#include "driver/compiler.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clprove::driver {
namespace {

constexpr std::size_t kMostChecks = 12;
constexpr std::size_t kMostPlaces = 6;
constexpr double kMostSeconds = 10;

/// No further barrier is tried once the check's process has computed this long. Processor time
/// keeps the advice the same on a busy machine.
bool hasSpentEnough() { return std::clock() > 3 * CLOCKS_PER_SEC; }

/// A barrier after a line.
struct Edit {
  SourceLocation after;
  std::string call;
  friend auto operator<=>(const Edit&, const Edit&) = default;  // NOLINT
};

using Fault = std::pair<plan::Kind, std::set<SourceLocation>>;

/// By lines, since a check may name any of the accesses of a statement.
Fault identify(const plan::Finding& finding) {
  Fault fault{finding.kind, {}};
  for (const plan::Label& label : finding.labels)
    fault.second.insert({label.site.location.file, label.site.location.line, 0});
  return fault;
}

/// Where two sites part ways: their places in the innermost function that has both.
std::pair<SourceLocation, SourceLocation> fork(Site a, Site b) {
  while (!a.calls.empty() && !b.calls.empty() && a.calls.back() == b.calls.back()) {
    a.calls.pop_back();
    b.calls.pop_back();
  }
  return std::minmax(a.calls.empty() ? a.location : a.calls.back().location,
                     b.calls.empty() ? b.location : b.calls.back().location);
}

/// The likeliest first: between the accesses, then at the end of a loop that holds them.
std::vector<std::uint32_t> linesToTry(std::uint32_t first, std::uint32_t last) {
  constexpr std::uint32_t kReach = 3;
  std::vector<std::uint32_t> lines;
  for (std::uint32_t line = first; line < last && line < first + kReach; ++line)
    lines.push_back(line);
  if (last > first + kReach) lines.push_back(last - 1);
  for (std::uint32_t line = last; line <= last + kReach; ++line) lines.push_back(line);
  lines.push_back(first - 1);
  return lines;
}

/// Nothing unless a statement can follow the line. `#line` keeps every location as it was.
std::optional<std::string> edited(const std::string& source, const Edit& edit) {
  const std::vector<std::string_view> lines = split(source, '\n');
  if (edit.after.line == 0 || edit.after.line >= lines.size()) return std::nullopt;
  const std::string_view line = lines[edit.after.line - 1];
  std::string_view code = trim(line.substr(0, line.find("//")));
  if (code.ends_with("*/")) code = trim(code.substr(0, code.rfind("/*")));
  if (!code.ends_with(';') && !code.ends_with('{') && !code.ends_with('}')) return std::nullopt;
  return std::string(source).insert(lines[edit.after.line].data() - source.data(),
                                    fmt::format("{};\n#line {}\n", edit.call, edit.after.line + 1));
}

/// The timeline has a lane for each of the two work-items.
bool isWithinGroup(const plan::Finding& race) {
  const std::vector<plan::Timeline>& timelines = race.explanation.timelines;
  if (timelines.empty() || timelines[0].lanes.size() < 2) return false;
  return timelines[0].lanes[0].group == timelines[0].lanes[1].group;
}

/// A kernel with the barrier gets this much work, and a few times what its refutation took.
constexpr std::uint64_t kWorkOfCheck = 1 << 22;
constexpr std::uint64_t kChecksPerCheck = 4;

class Adviser {
 public:
  Adviser(const plan::Result& result, const prove::Task& task)
      : task_(task),
        budget_(std::min(kMostSeconds, task.budget.secondsLeft() / 2), task.budget.memoryMib()) {
    for (const plan::Finding& finding : result.findings) known_.insert(identify(finding));
  }

  std::optional<Edit> cure(const plan::Finding& race) {
    const auto [first, last] = fork(race.labels[0].site, race.labels[1].site);
    if (first.file != last.file) return std::nullopt;
    // A wrong guess costs only the advice, since the check decides.
    const bool isLocal = race.message.find("local memory") != std::string::npos;
    std::size_t places = 0;
    for (const std::uint32_t line : linesToTry(first.line, last.line)) {
      const Edit edit{{first.file, line, 0},
                      task_.code[0]->isCuda
                          ? "__syncthreads()"
                          : fmt::format("barrier(CLK_{}_MEM_FENCE)", isLocal ? "LOCAL" : "GLOBAL")};
      const std::optional<plan::Plan> plan = planWith(edit);
      if (!plan) continue;
      if (!checked_.contains(edit)) {
        if (checked_.size() == kMostChecks || ++places > kMostPlaces || hasSpentEnough()) break;
        checked_[edit] = faultsOf(*plan, race);
      }
      if (checked_[edit] && !checked_[edit]->contains(identify(race))) return edit;
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] std::optional<plan::Plan> planWith(const Edit& edit) const {
    plan::Plan plan = task_.plan;
    for (Program& program : plan.programs) {
      const auto included = program.includes.find(edit.after.file);
      if (program.path != edit.after.file && included == program.includes.end()) continue;
      std::string& source = program.path == edit.after.file ? program.text : included->second;
      std::optional<std::string> text = edited(source, edit);
      if (!text) return std::nullopt;
      source = std::move(*text);
    }
    return plan;
  }

  /// Nothing if the race stays, the check is incomplete or the barrier does harm.
  std::optional<std::set<Fault>> faultsOf(const plan::Plan& plan, const plan::Finding& race) {
    using plan::Kind;
    plan::Settings settings = task_.settings;
    settings.dumpSmtDirectory.clear();
    try {
      budget_.check();
      const prove::Task task{plan, compiler_.code(plan), settings, budget_};
      // Most places fail on the race's own witness, which is far cheaper to run than a proof.
      for (const plan::Finding& finding : prove::replay(task, race.witness.value()).findings)
        if (finding.kind == Kind::BarrierDivergence || identify(finding) == identify(race))
          return std::nullopt;
      const Fuel fuel(budget_, kWorkOfCheck + kChecksPerCheck * task_.budget.workSpent());
      const plan::Result result = prove::prove(task);
      if (result.verdict != plan::Verdict::Proved && result.verdict != plan::Verdict::Refuted)
        return std::nullopt;
      std::set<Fault> faults;
      for (const plan::Finding& finding : result.findings) {
        const Kind kind = finding.kind;
        const bool isNewRace = kind == Kind::DataRace && !known_.contains(identify(finding));
        if (isNewRace || kind == Kind::BarrierDivergence || kind == Kind::Deadlock ||
            kind == Kind::Unsupported || kind == Kind::Limit)
          return std::nullopt;
        faults.insert(identify(finding));
      }
      return faults;
    } catch (const Error&) {
      return std::nullopt;
    } catch (const GaveUp&) {
      return std::nullopt;
    }
  }

  const prove::Task& task_;
  Budget budget_;
  Compiler compiler_{{&budget_}};
  std::set<Fault> known_;
  std::map<Edit, std::optional<std::set<Fault>>> checked_;
};

}  // namespace

bool suggestBarriers(plan::Result& result, const prove::Task& task) {
  if (task.budget.secondsLeft() < 1) return false;
  Adviser adviser(result, task);
  bool changed = false;
  for (plan::Finding& race : result.findings) {
    if (race.kind != plan::Kind::DataRace || race.severity != plan::Severity::Error) continue;
    if (race.labels.size() < 2 || !race.witness || !race.help.empty() || !isWithinGroup(race))
      continue;
    const std::optional<Edit> edit = adviser.cure(race);
    if (!edit) continue;
    const bool elsewhere = edit->after.file != race.labels[0].site.location.file;
    race.help = fmt::format("{} after line {}{} would order them", edit->call, edit->after.line,
                            elsewhere ? " of " + edit->after.file : "");
    changed = true;
  }
  return changed;
}

}  // namespace clprove::driver
