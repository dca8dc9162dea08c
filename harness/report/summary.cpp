#include "report/summary.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <map>

#include "plan/names.hpp"
#include "report/excerpt.hpp"
#include "report/text.hpp"
#include "support/text.hpp"

namespace clprove::report {
namespace {

using Results = std::span<const plan::Result* const>;

/// Values by key, in the order in which the keys first came.
template <class Value>
class Tally {
 public:
  Value& operator[](const std::string& key) {
    const auto [place, isNew] = places_.emplace(key, entries.size());
    if (isNew) entries.emplace_back(key, Value{});
    return entries[place->second].second;
  }
  std::vector<std::pair<std::string, Value>> entries;

 private:
  std::map<std::string, std::size_t> places_;
};

/// "width = 1, 2, 4, ..., 256; n = 3", from names such as "sum[width=1,n=3]".
std::string describeSweep(Results results) {
  constexpr std::size_t kMostValues = 9;
  Tally<Tally<bool>> parameters;
  for (const plan::Result* result : results) {
    std::string_view inside = std::string_view(result->name).substr(sweepOf(*result).size() + 1);
    inside.remove_suffix(1);
    for (const std::string_view setting : split(inside, ',')) {
      const std::size_t equals = setting.find('=');
      const std::size_t value = equals == std::string_view::npos ? 0 : equals + 1;
      parameters[printable(trim(setting.substr(0, value)))][printable(setting.substr(value))];
    }
  }
  std::vector<std::string> parts;
  for (const auto& [name, values] : parameters.entries) {
    std::vector<std::string> shown;
    for (const auto& entry : values.entries) shown.push_back(entry.first);
    const std::size_t count = shown.size();
    if (count > kMostValues) {
      shown.erase(shown.begin() + 4, shown.end() - 2);
      shown[3] = "...";
      shown.back() += fmt::format(" ({} values)", count);
    }
    parts.push_back(name + join(shown, ", "));
  }
  return join(parts, "; ");
}

/// Three digits, rounded up.
std::string upperBound(double value) {
  std::string nearest = fmt::format("{:.3g}", value);
  if (std::strtod(nearest.c_str(), nullptr) >= value) return nearest;
  return fmt::format("{:.3g}", value + 0.5 * std::pow(10, std::floor(std::log10(value)) - 2));
}

std::vector<std::string> describeErrorBound(Results results) {
  std::optional<term::Tolerance> widest;
  for (const plan::Result* result : results) {
    if (!result->errorBound) continue;
    if (!widest) widest.emplace();
    widest->relative = std::max(widest->relative, result->errorBound->relative);
    widest->absolute = std::max(widest->absolute, result->errorBound->absolute);
  }
  if (!widest) return {};
  return {fmt::format("|device - exact| <= {} + {} * |exact|, on every conforming device",
                      upperBound(widest->absolute), upperBound(widest->relative))};
}

std::string describeCoverage(Results results) {
  plan::Coverage total;
  for (const plan::Result* result : results) {
    total.cases += result->coverage.cases;
    total.schedules += result->coverage.schedules;
    total.states += result->coverage.states;
    total.claims += result->coverage.claims;
    total.claimsByZ3 += result->coverage.claimsByZ3;
  }
  std::vector<std::string> parts;
  if (total.cases > results.size()) parts.push_back(counted(total.cases, "case"));
  if (total.schedules > 0) parts.push_back(counted(total.schedules, "schedule") + " run");
  if (total.states > 0) parts.push_back(counted(total.states, "state") + " explored");
  if (total.claims > 0) parts.push_back(counted(total.claims, "claim"));
  if (total.claimsByZ3 > 0)
    parts.back() +=
        total.claimsByZ3 == total.claims ? " by Z3" : fmt::format(" ({} by Z3)", total.claimsByZ3);
  return join(parts, ", ");
}

/// Each distinct text that `textsOf` gives, with how many results it holds for, unless all.
template <class TextsOf>
std::vector<std::string> gather(Results results, TextsOf textsOf) {
  Tally<std::vector<const plan::Result*>> holders;
  for (const plan::Result* result : results)
    for (const std::string& text : textsOf(*result))
      if (auto& list = holders[text]; list.empty() || list.back() != result) list.push_back(result);
  std::vector<std::string> lines;
  for (const auto& [text, list] : holders.entries) {
    lines.push_back(printable(text));
    if (list.size() == results.size()) continue;
    lines.back() += fmt::format(" (in {})", list.size() == 1 ? printable(list.front()->name)
                                                             : counted(list.size(), "check"));
  }
  return lines;
}

std::vector<std::string> describeDeviceChecks(Results results) {
  Tally<std::pair<std::uint64_t, std::uint64_t>> checksAndRuns;
  for (const plan::Result* result : results) {
    for (const plan::DeviceCheck& check : result->deviceChecks) {
      std::string text(plan::kDeviceStatusNames.at(static_cast<std::size_t>(check.status)));
      if (!check.device.empty()) text += " on " + check.device;
      if (!check.detail.empty()) text += ": " + check.detail;
      auto& [checks, runs] = checksAndRuns[text];
      ++checks;
      runs += check.runs;
    }
  }
  std::vector<std::string> lines;
  for (const auto& [text, counts] : checksAndRuns.entries) {
    lines.push_back(printableLines(text, "    "));
    if (counts.second > 0)
      lines.back() += " (" + counted(counts.second, "run") + ")";
    else if (counts.first > 1)
      lines.back() += " (" + counted(counts.first, "time") + ")";
  }
  return lines;
}

}  // namespace

std::string_view sweepOf(const plan::Result& result) {
  const std::size_t bracket = result.name.find('[');
  if (bracket == std::string::npos || !result.name.ends_with(']')) return {};
  return std::string_view(result.name).substr(0, bracket);
}

Summary::Summary(Results results) {
  const auto add = [&](const char* topic, const std::vector<std::string>& texts) {
    for (const std::string& text : texts)
      if (!text.empty()) facts.push_back({topic, text});
  };
  const plan::Result& first = *results.front();
  if (results.size() == 1) {
    title = printable(first.name);
  } else {
    title = printable(sweepOf(first)) + ", " + counted(results.size(), "check");
    add("sweep", {describeSweep(results)});
  }
  const auto cached = static_cast<std::size_t>(std::count_if(
      results.begin(), results.end(), [](const plan::Result* result) { return result->cached; }));
  if (cached > 0)
    title += cached == results.size() ? " (cached)" : fmt::format(" ({} cached)", cached);

  add("assumes", gather(results, [](const plan::Result& result) { return result.assumptions; }));
  add("bound", describeErrorBound(results));
  add("covers", {describeCoverage(results)});
  add("covers",
      gather(results, [](const plan::Result& result) { return result.coverage.arguments; }));
  add("device", describeDeviceChecks(results));
}

std::string formatTotals(const std::array<std::size_t, 4>& totals) {
  std::size_t all = 0;
  std::vector<std::string> parts;
  for (std::size_t verdict = 0; verdict < totals.size(); ++verdict) {
    all += totals[verdict];
    if (totals[verdict] == 0) continue;
    parts.push_back(static_cast<plan::Verdict>(verdict) == plan::Verdict::Error
                        ? counted(totals[verdict], "error")
                        : fmt::format("{} {}", totals[verdict], plan::kVerdictNames[verdict]));
  }
  return all == 0 ? "nothing was checked" : counted(all, "check") + ": " + join(parts, ", ");
}

bool isGivingUp(const plan::Finding& finding) {
  return finding.kind == plan::Kind::Unsupported || finding.kind == plan::Kind::Limit;
}

std::string identify(const plan::Finding& finding) {
  std::string identity = fmt::format("{} {}", name(finding.severity), name(finding.kind));
  for (const plan::Label& label : finding.labels)
    identity += " " + formatLocation(label.site.location);
  return finding.labels.empty() ? identity + " " + finding.message : identity;
}

}  // namespace clprove::report
