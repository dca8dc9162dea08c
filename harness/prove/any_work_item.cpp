#include "prove/any_work_item.hpp"

#include <algorithm>

#include "prove/goals.hpp"

namespace clprove::prove {

namespace {

constexpr std::uint64_t kFewestItems = 64;
constexpr std::uint64_t kCheapCases = 32;
constexpr double kShareOfTime = 0.25;
constexpr double kMostSeconds = 10;

bool isWorthTrying(const Task& task, const Cases& cases, const explore::Facts& facts,
                   const explore::Grid& grid) {
  const bool dataSteersLoop =
      std::any_of(facts.loops.begin(), facts.loops.end(),
                  [](const explore::LoopSpan& loop) { return !loop.control; });
  const bool isCostly = cases.count() > kCheapCases || cases.leavesScalarsOpen() ||
                        (dataSteersLoop && !facts.dependsOnGroups);
  // Sizes that are left out are inferred more tightly case by case.
  const bool hasSizes =
      std::all_of(task.plan.buffers.begin(), task.plan.buffers.end(),
                  [](const plan::Buffer& buffer) { return buffer.count != term::kNone; });
  // An assumption made by one work-item says nothing about what the others assume.
  return isCostly && hasSizes && !facts.assumes && !facts.usesAtomicResults &&
         grid.itemCount() >= task.largeFrom.value_or(kFewestItems) && grid.isUniform() &&
         grid.groupCount() > 1;
}

/// Restates a witness for groups of one in the groups that the launch really has.
void regroup(plan::Witness& witness, const explore::Grid& singles, const explore::Grid& real) {
  for (std::uint64_t& group : witness.groups) {
    const plan::Extent id = singles.groupId(group);
    group = 0;
    for (unsigned d = 3; d-- > 0;) group = group * real.groups[d] + id[d] / real.local[d];
  }
  std::sort(witness.groups.begin(), witness.groups.end());
  witness.groups.erase(std::unique(witness.groups.begin(), witness.groups.end()),
                       witness.groups.end());
}

}  // namespace

std::optional<Attempt> proveForAnyWorkItem(const Task& task, explore::Session& session,
                                           const Cases& cases, Findings& findings) {
  std::optional<explore::Case> whole = cases.unsplit();
  if (!whole || hasGoals(task) || task.settings.allSchedules) return std::nullopt;
  const std::uint32_t last = wrongResultKey(task).launch;
  const explore::Facts& facts = session.codeOf(*task.code[last]).facts;
  const auto gridOf = [&](const plan::Dispatch& dispatch) {
    return explore::Grid(task.plan.launches[last].geometry, dispatch.localSizes[last],
                         dispatch.subGroupSize);
  };
  const plan::Dispatch real = whole->dispatch;
  if (!facts.dependsOnGroups) whole->dispatch.localSizes[last] = {1, 1, 1};
  whole->anyGroup = true;
  if (!isWorthTrying(task, cases, facts, gridOf(whole->dispatch))) return std::nullopt;

  task.budget.check();
  const Budget share(std::clamp(kShareOfTime * task.budget.secondsLeft(), 1e-3, kMostSeconds),
                     task.budget.memoryMib());
  explore::Session brief(session.terms, task.settings, share);
  explore::Precisions precisions;
  Attempt attempt = attemptCase(task, brief, *whole, precisions, false);
  for (Candidate& candidate : attempt.candidates) {
    candidate.witness.dispatch = real;
    regroup(candidate.witness, gridOf(whole->dispatch), gridOf(real));
    findings.confirm(candidate);
  }
  if (findings.hasError()) return attempt;
  const bool usedOpenOrder = std::any_of(
      precisions.begin(), precisions.end(),
      [](const auto& entry) { return entry.second.search || !entry.second.unordered.empty(); });
  if (!attempt.isProof() || attempt.isVacuous || !attempt.waivedRaces.empty() || usedOpenOrder ||
      !attempt.neededElements.empty()) {
    return std::nullopt;
  }
  attempt.coverage.arguments = {
      facts.dependsOnGroups
          ? "one group with an arbitrary id stands for all, and no two unordered accesses conflict"
          : "one work-item with an arbitrary id stands for all, and no two work-items conflict"};
  return attempt;
}

}  // namespace clprove::prove
