#include "driver/application/contents.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <tuple>

#include "driver/failure.hpp"
#include "support/text.hpp"

namespace clprove::driver {
namespace {

using plan::Finding;
using plan::Result;
using plan::Verdict;

bool isFault(const Finding& finding) {
  return finding.severity == plan::Severity::Error && finding.kind != plan::Kind::Limit &&
         finding.kind != plan::Kind::Unsupported;
}

bool isSameFault(const Finding& a, const Finding& b) {
  return a.kind == b.kind && !a.labels.empty() && !b.labels.empty() &&
         a.labels[0].site.location == b.labels[0].site.location;
}

bool isSafe(const Result& result) { return result.verdict == Verdict::Proved; }

class Inquiry {
 public:
  Inquiry(const prove::Task& task, const Recorded& recorded, const Trust& trust)
      : task_(task),
        recorded_(recorded),
        buffers_(task.plan.buffers),
        captured_(buffers_.size(), true),
        trusted_(buffers_.size(), trust.contains("all")) {
    for (const capture::Contents& contents : recorded.distinct.contents) {
      for (std::size_t buffer = 0; buffer < buffers_.size(); ++buffer)
        if (!contents.before[buffer]) captured_[buffer] = false;
      if (!contents.omission.empty()) omission_ = contents.omission;
    }
    const std::vector<plan::Argument>& arguments = task.plan.launches[0].arguments;
    for (std::size_t i = 0; i < arguments.size(); ++i)
      if (const auto* part = std::get_if<plan::BufferArgument>(&arguments[i]))
        if (trust.contains(task.code[0]->parameters[i].name)) trusted_[part->buffer] = true;
  }

  Decision decide() {
    // With trust, a proof for all contents is only the better of two outcomes. Without, some
    // time is kept for the program's own contents, which may show a fault.
    const double left = task_.budget.secondsLeft();
    const double share = !any(captured_) ? 1 : any(trusted_) ? 0.5 : 0.85;
    Result open = attempt(Pins(buffers_.size()), share * left);
    if (open.verdict == Verdict::Error) return {std::move(open)};
    if (isSafe(open)) return {compared(std::move(open)), Pins(buffers_.size())};
    if (!any(captured_)) return {doubtUncaptured(std::move(open))};

    const double start = task_.budget.secondsSpent();
    Result supplied = attempt(captured_, task_.budget.secondsLeft());
    if (isSafe(supplied)) {
      const Pins pins = fewestPins(task_.budget.secondsSpent() - start, supplied);
      return {compared(conclude(std::move(open), std::move(supplied), pins)), pins};
    }
    if (supplied.verdict != Verdict::Refuted)
      return {doubt(std::move(open), Pins(buffers_.size(), true),
                    "the check with those that the program supplied could not be finished")};

    // The open proof's witnesses are the smaller ones.
    for (Finding& finding : supplied.findings) {
      if (!isFault(finding)) continue;
      const auto same =
          std::find_if(open.findings.begin(), open.findings.end(),
                       [&](const Finding& other) { return isSameFault(finding, other); });
      if (same != open.findings.end() && !restsOn(*same, uncaptured())) finding = *same;
      if (!restsOn(finding, uncaptured()))
        finding.notes.emplace_back("this also happens with the contents that the program supplied");
    }
    return {doubtUncaptured(std::move(supplied))};
  }

 private:
  static bool any(const Pins& pins) { return std::count(pins.begin(), pins.end(), true) > 0; }

  [[nodiscard]] Pins uncaptured() const {
    Pins others = captured_;
    others.flip();
    return others;
  }

  [[nodiscard]] std::vector<std::string> names(const Pins& pins) const {
    std::vector<std::string> chosen;
    for (std::size_t buffer = 0; buffer < pins.size(); ++buffer)
      if (pins[buffer]) chosen.push_back(buffers_[buffer].name);
    return chosen;
  }

  [[nodiscard]] Result attempt(const Pins& pins, double seconds) const {
    return proveRecorded({task_.plan, task_.code, task_.settings, shareOf(task_, seconds)},
                         recorded_, pins);
  }

  /// The comparison must not cost the verdict by spending all of the time.
  [[nodiscard]] Result compared(Result result) const {
    const Budget budget = shareOf(task_, task_.budget.secondsLeft() / 2);
    compareWithDevice({task_.plan, task_.code, task_.settings, budget}, recorded_, result);
    return result;
  }

  /// Frees one buffer after another while the proof still goes through, and keeps the last such
  /// proof in `result`. Untrusted buffers go first, so trusted ones remain if they are enough.
  Pins fewestPins(double secondsPinned, Result& result) const {
    const auto rank = [&](std::size_t buffer) {
      const bool holdsFloats = buffers_[buffer].element.cell().type.isFloat();
      return std::tuple(static_cast<bool>(trusted_[buffer]), !holdsFloats);
    };
    std::vector<std::size_t> order(buffers_.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](auto a, auto b) { return rank(a) < rank(b); });

    Pins pins = captured_;
    for (const std::size_t buffer : order) {
      Pins fewer = pins;
      fewer[buffer] = false;
      if (!pins[buffer] || !any(fewer)) continue;
      const double allowance = std::max(20.0, 20 * secondsPinned);
      Result freer = attempt(fewer, std::min(allowance, task_.budget.secondsLeft() / 2));
      if (!isSafe(freer)) continue;
      pins = fewer;
      result = std::move(freer);
    }
    return pins;
  }

  /// The launch is safe with the pinned buffers as supplied, and `open` says why not always.
  [[nodiscard]] Result conclude(Result open, Result supplied, const Pins& pins) const {
    Pins untrusted = pins;
    for (std::size_t buffer = 0; buffer < pins.size(); ++buffer)
      if (trusted_[buffer]) untrusted[buffer] = false;
    if (!any(untrusted)) {
      for (const std::string& name : names(pins))
        supplied.assumptions.push_back(std::string(kTrustAssumption) + name);
      return supplied;
    }

    const bool faulty = open.verdict == Verdict::Refuted;
    for (Finding& finding : open.findings) {
      if (!isFault(finding)) continue;
      finding.severity = plan::Severity::Warning;
      finding.notes.emplace_back("this takes other contents than the program supplied");
    }
    open.verdict = Verdict::Unknown;
    addReason(
        open,
        fmt::format("safe for the contents that the program supplied in {}, but {} for others",
                    join(names(pins), ", "), faulty ? "faulty" : "not proved"),
        "if the kernel only ever gets such contents, add --trust-contents " +
            join(names(untrusted), ","));
    return open;
  }

  [[nodiscard]] bool restsOn(const Finding& finding, const Pins& pins) const {
    if (!finding.witness) return false;
    const term::Assignment& inputs = finding.witness->inputs;
    for (std::size_t buffer = 0; buffer < pins.size(); ++buffer) {
      const term::SymbolId symbol = buffers_[buffer].contents;
      const auto cell = inputs.cells.lower_bound({symbol, 0});
      if (pins[buffer] && (inputs.rest.contains(symbol) ||
                           (cell != inputs.cells.end() && cell->first.first == symbol)))
        return true;
    }
    return false;
  }

  /// A fault that rests on the contents of these buffers refutes nothing, for the reason given.
  [[nodiscard]] Result doubt(Result result, const Pins& pins, const std::string& reason) const {
    if (result.verdict != Verdict::Refuted) return result;
    for (Finding& finding : result.findings)
      if (isFault(finding) && restsOn(finding, pins)) finding.severity = plan::Severity::Warning;
    if (std::any_of(result.findings.begin(), result.findings.end(), isFault)) return result;
    result.verdict = Verdict::Unknown;
    addReason(result, "faulty for some contents, and " + reason,
              "run the program on a smaller input, or raise --max-capture or --timeout");
    return result;
  }

  [[nodiscard]] Result doubtUncaptured(Result result) const {
    return doubt(std::move(result), uncaptured(),
                 fmt::format("those of {} were not captured: {}", join(names(uncaptured()), ", "),
                             omission_));
  }

  void addReason(Result& result, const std::string& message, const std::string& help) const {
    const GaveUp cause(GaveUp::Reason::Limit, message, help, task_.code[0]->location);
    result.findings.push_back(unknownResult("", cause).findings.at(0));
  }

  const prove::Task& task_;
  const Recorded& recorded_;
  const std::vector<plan::Buffer>& buffers_;
  Pins captured_;  ///< Each time that the launch was made.
  Pins trusted_;
  std::string omission_;
};

}  // namespace

Decision decideRecorded(const prove::Task& task, const Recorded& recorded, const Trust& trust) {
  return Inquiry(task, recorded, trust).decide();
}

}  // namespace clprove::driver
