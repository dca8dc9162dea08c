#include "report/terminal.hpp"

#include <unistd.h>

#include <cstdlib>
#include <numeric>
#include <set>

#include "report/plain.hpp"
#include "report/summary.hpp"
#include "report/text.hpp"
#include "support/text.hpp"

namespace clprove::report {

bool wantsColour(int descriptor) {
  const char* noColour = std::getenv("NO_COLOR");
  const char* terminal = std::getenv("TERM");
  if (noColour != nullptr && *noColour != '\0') return false;
  if (terminal != nullptr && std::string_view(terminal) == "dumb") return false;
  return isatty(descriptor) == 1;
}

Terminal::Terminal(Sink sink, bool colour) : sink_(std::move(sink)), colour_(colour) {}

void Terminal::add(const plan::Result& result) {
  ++totals_.at(static_cast<std::size_t>(result.verdict));
  if (!sweep_.empty() && sweepOf(sweep_.front()) != sweepOf(result)) flush();
  sweep_.push_back(result);
  if (sweepOf(result).empty()) flush();
}

void Terminal::flush() {
  std::string text;
  std::set<std::string> shown;
  const auto addFindings = [&](const plan::Result& result) {
    std::set<std::string> own;
    for (const plan::Finding& finding : result.findings) {
      if (shown.contains(identify(finding))) continue;
      own.insert(identify(finding));
      text += formatFinding(finding, result, colour_) + "\n";
    }
    shown.merge(own);
  };

  std::vector<const plan::Result*> proved;
  for (const plan::Result& result : sweep_) {
    if (result.verdict == plan::Verdict::Proved) {
      proved.push_back(&result);
    } else {
      addFindings(result);
      text += formatVerdict(std::array{&result}, colour_);
    }
  }
  for (const plan::Result* result : proved) addFindings(*result);
  if (!proved.empty()) text += formatVerdict(proved, colour_);
  text += formatStats(sweep_);

  if (!text.empty()) sink_(printed_ ? "\n" + text : text);
  printed_ = true;
  sweep_.clear();
}

void Terminal::finish(std::span<const std::string> counterexamples) {
  constexpr std::size_t kMostCommands = 5;
  flush();
  std::string text;
  for (const std::string& path :
       counterexamples.first(std::min(kMostCommands, counterexamples.size())))
    text += "replay: clprove replay " + printable(quoteWord(path)) + "\n";
  if (counterexamples.size() > kMostCommands)
    text += "        and " + counted(counterexamples.size() - kMostCommands, "more file") + "\n";
  if (std::accumulate(totals_.begin(), totals_.end(), std::size_t{0}) != 1)
    text += formatTotals(totals_) + "\n";
  if (!text.empty()) sink_("\n" + text);
}

}  // namespace clprove::report
