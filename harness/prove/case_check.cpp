#include "prove/case_check.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "prove/goals.hpp"
#include "prove/slices.hpp"
#include "prove/trials.hpp"

namespace clprove::prove {

using Role = plan::Launch::Role;

namespace {

/// Below this, running every group costs less than the solver's start.
constexpr std::uint64_t kItemsWorthOneGroup = 1 << 14;

constexpr std::uint64_t kItemsWorthSample = 32;

class CaseCheck {
 public:
  CaseCheck(const Task& task, explore::Session& session, const explore::Case& chosen,
            bool wantsEvidence, Findings& findings)
      : task_(task),
        session_(session),
        case_(chosen),
        wantsEvidence_(wantsEvidence),
        findings_(findings) {}

  Attempt run() {
    if (suitsOneGroup()) {
      case_.anyGroup = true;
      Attempt attempt = tryOnce();
      const bool searched = std::any_of(precisions_.begin(), precisions_.end(),
                                        [](const auto& entry) { return entry.second.search; });
      if ((attempt.isProof() && !searched) || findings_.hasError()) return attempt;
      case_.anyGroup = false;
      precisions_.clear();
    }
    if (suitsSample()) {
      case_.isSample = true;
      Attempt attempt = tryOnce();
      if (findings_.hasError()) return attempt;
      case_.isSample = false;
      precisions_.clear();
    }
    if (!wantsEvidence_ && !findings_.hasError()) {
      if (std::optional<Attempt> proof = proveInSlices(task_, session_, case_)) {
        proof->coverage.arguments = arguments();
        return std::move(*proof);
      }
    }
    Attempt attempt = tryOnce();
    if (attempt.restsOnShortcut && !findings_.hasError())
      findings_.add(runTrials(task_, session_, case_));
    if (attempt.restsOnShortcut && !findings_.hasError()) {
      case_.allowsShortcuts = false;
      attempt = tryOnce();
    }
    while (!attempt.isProof() && !findings_.hasError() && escalate()) attempt = tryOnce();
    if (!findings_.hasError()) explainCandidates(attempt);
    return attempt;
  }

 private:
  [[nodiscard]] const explore::Facts& factsOf(std::size_t launch) const {
    return session_.codeOf(*task_.code[launch]).facts;
  }

  [[nodiscard]] bool suitsOneGroup() const {
    const std::uint32_t last = wrongResultKey(task_).launch;
    const explore::Grid grid(task_.plan.launches[last].geometry, case_.dispatch.localSizes[last],
                             case_.dispatch.subGroupSize);
    const std::uint64_t threshold = task_.largeFrom.value_or(kItemsWorthOneGroup);
    // An assumption made by one group says nothing about what the others assume.
    return !hasGoals(task_) && !wantsEvidence_ && !task_.settings.allSchedules &&
           grid.isUniform() && grid.groupCount() > 1 && grid.itemCount() >= threshold &&
           !factsOf(last).assumes && (grid.groupCount() >= 8 || threshold == 0);
  }

  /// With many tickets in play, a wrong result is far easier to find in one order than in all.
  [[nodiscard]] bool suitsSample() const {
    const std::uint32_t last = wrongResultKey(task_).launch;
    const plan::Extent& global = task_.plan.launches[last].geometry.global;
    return hasGoals(task_) && factsOf(last).usesAtomicResults && !task_.settings.allSchedules &&
           global[0] * global[1] * global[2] >= kItemsWorthSample;
  }

  /// Whether barrier intervals may allow a fault that no schedule has.
  [[nodiscard]] bool isApproximate(std::size_t launch) {
    const explore::Precision& precision = precisions_[task_.code[launch]];
    const bool isExhaustive =
        task_.settings.allSchedules && task_.plan.launches[launch].role == Role::Kernel;
    return !precision.search && !isExhaustive &&
           (!precision.unordered.empty() || factsOf(launch).synchronises);
  }

  bool escalate() {
    bool changed = false;
    for (std::size_t launch = 0; launch < task_.code.size(); ++launch) {
      if (!isApproximate(launch)) continue;
      precisions_[task_.code[launch]] = {.search = true};
      changed = true;
    }
    return changed && task_.budget.secondsLeft() > 0;
  }

  /// What a waived race touches means nothing, and the run must be repeated with that in mind.
  bool forgetRacedValues(const Attempt& attempt) {
    bool changed = false;
    for (const explore::FaultKey& key : attempt.waivedRaces) {
      for (const std::uint32_t pc : {key.pc, key.otherPc})
        changed |= precisions_[task_.code[key.launch]].arbitrary.insert(pc).second;
    }
    return changed;
  }

  Attempt tryOnce() {
    Attempt attempt;
    do {
      attempt = attemptCase(task_, session_, case_, precisions_, wantsEvidence_);
      confirm(attempt);
    } while (!findings_.hasError() && forgetRacedValues(attempt));
    attempt.coverage.arguments = arguments();
    return attempt;
  }

  void confirm(Attempt& attempt) {
    const bool leavesOrderOpen = std::any_of(
        precisions_.begin(), precisions_.end(),
        [](const auto& entry) { return !entry.second.unordered.empty() && !entry.second.search; });
    for (Candidate candidate : attempt.candidates) {
      try {
        findings_.confirm(candidate, leavesOrderOpen);
        if (!leavesOrderOpen || findings_.hasError()) continue;
        // The opposite order shows most faults of order at any size, with no search.
        candidate.witness.reversed = true;
        findings_.confirm(candidate, leavesOrderOpen);
      } catch (const GaveUp& reason) {
        if (!candidate.isTolerated) attempt.gaps.push_back(gapFrom(reason));
      }
    }
  }

  /// A candidate that did not replay rests on an approximation; it neither refutes nor goes away.
  void explainCandidates(Attempt& attempt) const {
    for (const Candidate& candidate : attempt.candidates) {
      if (candidate.isTolerated || !attempt.gaps.empty()) continue;
      const explore::Code& code = session_.codeOf(*task_.code[candidate.key.launch]);
      const bool isResult = candidate.key.kind == plan::Kind::WrongResult;
      attempt.gaps.push_back(
          {.kind = plan::Kind::Limit,
           .message =
               fmt::format("could not rule out {}, but the input found for it does not show it",
                           plan::name(candidate.key.kind)),
           .labels = {{isResult ? Site{code.function.location, {}} : code.siteOf(candidate.key.pc),
                       {}}},
           .notes = {"it rests on a value that the device, the order of atomics or a waived fault "
                     "decides"},
           .help = "clamp or check such a value before it is used"});
    }
  }

  std::vector<std::string> arguments() {
    std::vector<std::string> texts;
    for (std::size_t launch = 0; launch < task_.code.size(); ++launch) {
      if (task_.plan.launches[launch].role != Role::Kernel) continue;
      const explore::Precision& precision = precisions_[task_.code[launch]];
      if (task_.settings.allSchedules) {
        texts.emplace_back(
            "every interleaving of shared accesses and barriers was searched, with no reduction");
      } else if (precision.search) {
        texts.emplace_back(
            "partial-order reduction: the other schedules only reorder independent steps");
      } else {
        texts.emplace_back(
            "barrier intervals: no two unordered accesses conflict, so one schedule stands for "
            "all");
        if (!precision.unordered.empty()) {
          texts.emplace_back(
              "symbolic order: the proof holds for whatever the atomics return in any order");
        } else if (factsOf(launch).hasAtomics) {
          texts.emplace_back("commuting atomics: they give the same state in any order");
        }
      }
    }
    if (case_.anyGroup)
      texts.emplace_back(
          "one group with an arbitrary id stands for all, and no two groups conflict");
    return texts;
  }

  const Task& task_;
  explore::Session& session_;
  explore::Case case_;
  bool wantsEvidence_;
  Findings& findings_;
  explore::Precisions precisions_;
};

}  // namespace

Attempt checkCase(const Task& task, explore::Session& session, const explore::Case& chosen,
                  bool wantsEvidence, Findings& findings) {
  return CaseCheck(task, session, chosen, wantsEvidence, findings).run();
}

}  // namespace clprove::prove
