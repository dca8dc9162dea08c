#include <algorithm>

#include "explore/ordering/atomic_uses.hpp"
#include "prove/ledger/goals.hpp"
#include "prove/methods/attempt.hpp"

namespace clprove::prove {

namespace {

/// The search of schedules, on a system that can do all that the launch can: groups that stand
/// alike are interchangeable (see explore::Symmetry), sequentially consistent atomics only acquire
/// and release, and atomics that commute order nothing. What it suspects may not replay.
class SymmetricSearch final : public Method {
 public:
  [[nodiscard]] Duties covers(const Subject& subject) const override {
    return subject.scope && !subject.task.settings.allSchedules ? kAllDuties : 0;
  }

  Outcome run(const Subject& subject, Refinement& refinement) const override {
    searchAbstractly(subject, refinement);
    Outcome outcome =
        attempt(subject, subject.cases.at(subject.scope.value()), refinement, {.maySearch = true});
    outcome.discharge.coverage.arguments = scheduleArguments(subject, refinement);
    return outcome;
  }
};

}  // namespace

bool handsOver(const Subject& subject, std::size_t launch) {
  const explore::Facts& facts = subject.factsOf(launch);
  return subject.task.plan.launches[launch].role == plan::Launch::Role::Kernel &&
         facts.usesAtomicResults &&
         (facts.synchronises ||
          explore::waitsByLoads(subject.session.codeOf(*subject.task.code[launch])));
}

void searchAbstractly(const Subject& subject, Refinement& refinement) {
  for (std::size_t launch = 0; launch < subject.task.code.size(); ++launch) {
    if (!handsOver(subject, launch) && launch != subject.task.lastKernel()) continue;
    if (!subject.factsOf(launch).usesAtomicResults) continue;
    explore::Precision& precision = refinement.precisions[subject.task.code[launch]];
    precision.search = precision.isAbstract = true;
    precision.isOutcomeUsed = hasGoals(subject.task) || subject.task.code.size() > 1;
  }
}

const Method& symmetricSearch() {
  static const SymmetricSearch method;
  return method;
}

}  // namespace clprove::prove
