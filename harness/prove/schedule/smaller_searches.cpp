#include "prove/schedule/smaller_searches.hpp"

#include <algorithm>

#include "prove/methods/attempt.hpp"

namespace clprove::prove {

namespace {

/// Less than its second turn: a fault among so few is soon found, or not at all.
constexpr std::uint64_t kWorkOfFewGroups = 3 << 20;

Outcome searchLastKernel(const Subject& subject, const explore::Case& chosen, bool isAbstract) {
  Refinement refinement;
  refinement.precisions[subject.task.code[subject.task.lastKernel()]].search = true;
  if (isAbstract) searchAbstractly(subject, refinement);
  Outcome outcome = attempt(subject, chosen, refinement, {.maySearch = true});
  return outcome.refines ? attempt(subject, chosen, refinement, {.maySearch = true}) : outcome;
}

class FewGroups final : public Method {
 public:
  [[nodiscard]] Duties covers(const Subject& /*subject*/) const override { return 0; }

  Outcome run(const Subject& subject, Refinement& /*refinement*/) const override {
    const Fuel fuel(subject.task.budget, kWorkOfFewGroups);
    explore::Case chosen = subject.cases.at(subject.scope.value());
    const std::uint64_t last = subject.gridIn(chosen).groupCount() - 1;
    for (const auto& groups : std::vector<std::vector<std::uint64_t>>{
             {0, 1}, {last - 1, last}, {0, 1, last}, {0, 1, 2}}) {
      chosen.groups = groups;
      std::vector<Candidate> candidates = searchLastKernel(subject, chosen, false).candidates;
      std::erase_if(candidates, [](const Candidate& one) { return one.isTolerated; });
      if (!candidates.empty() || fuel.ranOut()) return {.candidates = std::move(candidates)};
    }
    return {};
  }
};

class SmallerLaunches final : public Method {
 public:
  [[nodiscard]] Duties covers(const Subject& /*subject*/) const override { return 0; }

  Outcome run(const Subject& subject, Refinement& /*refinement*/) const override {
    const Budget& budget = subject.task.budget;
    explore::Case chosen = subject.cases.at(subject.scope.value());
    const explore::Grid grid = subject.gridIn(chosen);
    const auto isSafe = [&](bool isAbstract) {
      const Fuel share(budget, isAbstract ? budget.fuelLeft() / 2 : budget.fuelLeft());
      return (searchLastKernel(subject, chosen, isAbstract).discharge.duties & kSafety) != 0;
    };
    Outcome outcome;
    for (std::uint64_t count = 1; count <= grid.groups[0] && count < grid.groupCount();
         count += std::max<std::uint64_t>(count / 4, 1)) {
      chosen.fewerGroups = count;
      if (isSafe(true) || isSafe(false)) outcome.safeGroups = count;
      if (budget.fuelLeft() == 0 || budget.secondsLeft() == 0) break;
    }
    return outcome;
  }
};

}  // namespace

const Method& fewGroups() {
  static const FewGroups method;
  return method;
}

const Method& smallerLaunches() {
  static const SmallerLaunches method;
  return method;
}

}  // namespace clprove::prove
