// The two-thread reduction of GPUVerify, applied to groups: if a group with an arbitrary id is safe
// on the memory that the launch starts with, and no two such groups conflict, then no group can
// tell that the others ran, and all are safe. It gives no result.
#include <algorithm>

#include "prove/methods/attempt.hpp"

namespace clprove::prove {

namespace {

/// All groups must have one size. What one of them assumes says nothing about the others, and a
/// claim needs the whole launch and its reference.
Duties coverageOfOneGroup(const Subject& subject, const plan::Dispatch& dispatch) {
  const Task& task = subject.task;
  const explore::Grid grid = subject.gridIn(dispatch);
  const bool applies = grid.isUniform() && grid.groupCount() > 1 && !hasGoals(task) &&
                       !subject.factsOf(task.lastKernel()).assumes && !aliasesRestrict(task) &&
                       !task.settings.allSchedules;
  return applies ? kSafety | kTermination : 0;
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

class ArbitraryGroup final : public Method {
 public:
  [[nodiscard]] Duties covers(const Subject& subject) const override {
    if (!subject.scope) return 0;
    return coverageOfOneGroup(subject, subject.cases.at(*subject.scope).dispatch);
  }

  Outcome run(const Subject& subject, Refinement& refinement) const override {
    explore::Case chosen = subject.cases.at(subject.scope.value());
    chosen.anyGroup = true;
    Outcome outcome = attempt(subject, chosen, refinement);
    std::vector<std::string>& arguments = outcome.discharge.coverage.arguments;
    arguments = scheduleArguments(subject, refinement);
    arguments.emplace_back(
        "one group with an arbitrary id stands for all, and no two groups conflict");
    return outcome;
  }
};

/// The same for all cases at once, with the scalars left open. Groups of one are the worst case for
/// a kernel that cannot tell its groups, since nothing then orders anything.
class ArbitraryWorkItem final : public Method {
 public:
  [[nodiscard]] Duties covers(const Subject& subject) const override {
    const std::optional<explore::Case> whole = caseOf(subject);
    return whole && !subject.scope ? coverageOfOneGroup(subject, whole->dispatch) : 0;
  }

  Outcome run(const Subject& subject, Refinement& refinement) const override {
    const explore::Case whole = caseOf(subject).value();
    const plan::Dispatch real = subject.cases.at(0).dispatch;
    Outcome outcome = attempt(subject, whole, refinement);
    for (Candidate& candidate : outcome.candidates) {
      candidate.witness.dispatch = real;
      regroup(candidate.witness, subject.gridIn(whole.dispatch), subject.gridIn(real));
    }
    outcome.discharge.coverage.arguments = {
        tellsGroups(subject)
            ? "one group with an arbitrary id stands for all, and no two unordered accesses "
              "conflict"
            : "one work-item with an arbitrary id stands for all, and no two work-items conflict"};
    return outcome;
  }

 private:
  static bool tellsGroups(const Subject& subject) {
    return subject.factsOf(subject.task.lastKernel()).dependsOnGroups;
  }

  static std::optional<explore::Case> caseOf(const Subject& subject) {
    std::optional<explore::Case> whole = subject.cases.unsplit();
    if (!whole) return std::nullopt;
    if (!tellsGroups(subject)) whole->dispatch.localSizes[subject.task.lastKernel()] = {1, 1, 1};
    whole->anyGroup = true;
    return whole;
  }
};

}  // namespace

const Method& arbitraryGroup() {
  static const ArbitraryGroup method;
  return method;
}

const Method& arbitraryWorkItem() {
  static const ArbitraryWorkItem method;
  return method;
}

}  // namespace clprove::prove
