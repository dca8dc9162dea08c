// The two-thread reduction of GPUVerify, applied to groups: if a group with an arbitrary id is safe
// on the memory that the launch starts with, and no two such groups conflict, then no group can
// tell that the others ran, and all are safe. It gives no result.
#include "prove/methods/attempt.hpp"

namespace clprove::prove {

namespace {

class ArbitraryGroup final : public Method {
 public:
  /// All groups must have one size. What one of them assumes says nothing about the others, and a
  /// claim needs the whole launch and its reference.
  [[nodiscard]] Duties covers(const Subject& subject) const override {
    if (!subject.scope) return 0;
    const Task& task = subject.task;
    const explore::Grid grid = subject.gridIn(subject.cases.at(*subject.scope));
    const bool applies = grid.isUniform() && grid.groupCount() > 1 && !hasGoals(task) &&
                         !subject.factsOf(task.lastKernel()).assumes && !aliasesRestrict(task) &&
                         !task.settings.allSchedules;
    return applies ? kSafety | kTermination : 0;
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

}  // namespace

const Method& arbitraryGroup() {
  static const ArbitraryGroup method;
  return method;
}

}  // namespace clprove::prove
