// The two plain methods, which run all of a case. docs/schedules.md has their arguments in full.
#include <algorithm>

#include "prove/methods/attempt.hpp"

namespace clprove::prove {

namespace {

bool isKernel(const Task& task, std::size_t launch) {
  return task.plan.launches[launch].role == plan::Launch::Role::Kernel;
}

bool isApproximate(const Subject& subject, std::size_t launch,
                   const explore::Precision& precision) {
  const bool isExhaustive = subject.task.settings.allSchedules && isKernel(subject.task, launch);
  return !precision.search && !isExhaustive &&
         (!precision.unordered.empty() || subject.factsOf(launch).synchronises ||
          subject.factsOf(launch).hasWeakSwaps);
}

/// Has every launch searched whose barrier intervals may be too coarse. False if there is none.
bool escalate(const Subject& subject, Refinement& refinement) {
  bool isRaised = false;
  for (std::size_t launch = 0; launch < subject.task.code.size(); ++launch) {
    explore::Precision& precision = refinement.precisions[subject.task.code[launch]];
    if (!isApproximate(subject, launch, precision)) continue;
    precision = {.search = true};
    isRaised = true;
  }
  return isRaised;
}

bool isSearched(const Subject& subject, const Refinement& refinement) {
  return subject.task.settings.allSchedules ||
         std::ranges::any_of(refinement.precisions,
                             [](const auto& entry) { return entry.second.search; });
}

/// Barrier intervals: if no two accesses that no barrier orders conflict, then every schedule
/// leaves what this one does. Atomics must commute, or their results are left open.
class EveryGroup final : public Method {
 public:
  [[nodiscard]] Duties covers(const Subject& subject) const override {
    return subject.scope && !subject.task.settings.allSchedules ? kAllDuties : 0;
  }

  Outcome run(const Subject& subject, Refinement& refinement) const override {
    Outcome outcome = attempt(subject, subject.cases.at(subject.scope.value()), refinement);
    outcome.discharge.coverage.arguments = scheduleArguments(subject, refinement);
    return outcome;
  }
};

/// Explicit-state search of the orders of atomics, with persistent sets; or of all interleavings.
class ScheduleSearch final : public Method {
 public:
  [[nodiscard]] Duties covers(const Subject& subject) const override {
    return subject.scope ? kAllDuties : 0;
  }

  Outcome run(const Subject& subject, Refinement& refinement) const override {
    if (!isSearched(subject, refinement) && !escalate(subject, refinement))
      refinement.precisions[subject.task.code[subject.task.lastKernel()]].search = true;
    Outcome outcome =
        attempt(subject, subject.cases.at(subject.scope.value()), refinement, {.maySearch = true});
    outcome.discharge.coverage.arguments = scheduleArguments(subject, refinement);
    if (outcome.discharge.duties == 0 && !outcome.refines)
      outcome.refines = escalate(subject, refinement);
    return outcome;
  }
};

}  // namespace

const Method& everyGroup() {
  static const EveryGroup method;
  return method;
}

const Method& scheduleSearch() {
  static const ScheduleSearch method;
  return method;
}

bool needsSearch(const Subject& subject, const Refinement& refinement) {
  Refinement copy = refinement;
  return isSearched(subject, refinement) || escalate(subject, copy);
}

std::vector<std::string> scheduleArguments(const Subject& subject, Refinement& refinement) {
  const Task& task = subject.task;
  std::vector<std::string> texts;
  for (std::size_t launch = 0; launch < task.code.size(); ++launch) {
    if (!isKernel(task, launch)) continue;
    const explore::Precision& precision = refinement.precisions[task.code[launch]];
    if (task.settings.allSchedules) {
      texts.emplace_back(
          "every interleaving of shared accesses and barriers was searched, with no reduction");
    } else if (precision.search) {
      texts.emplace_back(
          "partial-order reduction: the other schedules only reorder independent steps");
      if (precision.usedSymmetry)
        texts.emplace_back("symmetry: the groups are alike, so one order of them stands for all");
    } else {
      texts.emplace_back(
          "barrier intervals: no two unordered accesses conflict, so one schedule stands for all");
      if (!precision.unordered.empty()) {
        texts.emplace_back(
            "symbolic order: the proof holds for whatever the atomics return in any order");
      } else if (subject.factsOf(launch).hasAtomics) {
        texts.emplace_back("commuting atomics: they give the same state in any order");
      }
    }
  }
  return texts;
}

bool aliasesRestrict(const Task& task) {
  const std::uint32_t last = task.lastKernel();
  for (std::uint32_t buffer = 0; buffer < task.plan.buffers.size(); ++buffer) {
    if (explore::aliasesRestrict(task.plan.launches[last], *task.code[last], buffer)) return true;
  }
  return false;
}

}  // namespace clprove::prove
