#include "prove/schedule/contenders.hpp"

#include <algorithm>
#include <array>

#include "prove/ledger/samples.hpp"
#include "prove/methods/attempt.hpp"
#include "prove/schedule/smaller_searches.hpp"

namespace clprove::prove {

namespace {

constexpr std::uint64_t kItemsWorthSummaries = 512;
constexpr std::uint64_t kWorkOfSmallSizes = 7 << 17;
constexpr std::uint64_t kCheapCases = 32;
constexpr std::uint64_t kItemsWorthSample = 32;
constexpr std::uint64_t kItemsWorthPartitions = 1 << 13;
/// Below this, running every group costs less than the solver's start.
constexpr std::uint64_t kItemsWorthOneGroup = 1 << 14;
constexpr std::uint64_t kGroupsWorthOneGroup = 8;
/// From here on, one group is searched for faults even though it can prove no result.
constexpr std::uint64_t kItemsPastPlainRun = 1 << 23;

explore::Grid gridOf(const Subject& subject) {
  return subject.gridIn(subject.cases.at(subject.scope.value_or(0)));
}

bool hasItems(const Subject& subject, std::uint64_t usually) {
  return gridOf(subject).itemCount() >= subject.task.largeFrom.value_or(usually);
}

/// Where it can prove nothing, it still finds faults at sizes that no run reaches.
bool suitsSummaries(const Subject& subject) {
  if (subject.task.settings.allSchedules) return false;
  const bool isPastRuns =
      subject.cases.leavesScalarsOpen() || gridOf(subject).itemCount() >= kItemsPastPlainRun;
  if (summaries().covers(subject) == 0) return isPastRuns && subject.task.settings.waivers.empty();
  // A run bounds errors more tightly, and finds overflow within ranges.
  return isPastRuns || !hasGoals(subject.task) ||
         (!floatInputsOf(subject.task).someHaveRange && !subject.task.settings.tolerance);
}

bool hasOpenLoop(const Subject& subject, std::uint32_t launch) {
  const ir::Function& function = *subject.task.code[launch];
  const std::vector<plan::Argument>& arguments = subject.task.plan.launches[launch].arguments;
  const std::vector<bool> isBound = explore::boundsLoops(function, subject.factsOf(launch));
  for (std::size_t at = 0; at < std::min(arguments.size(), function.parameters.size()); ++at) {
    const auto* value = std::get_if<plan::ValueArgument>(&arguments[at]);
    const auto isOpen = [&](term::Term field) { return !subject.session.terms.isConstant(field); };
    if (value != nullptr && std::ranges::any_of(value->fields, isOpen) &&
        std::ranges::any_of(function.parameters[at].registers,
                            [&](ir::Reg reg) { return isBound[reg]; }))
      return true;
  }
  return false;
}

bool suitsSmallSizes(const Subject& subject) {
  if (!subject.cases.leavesScalarsOpen() || subject.cases.areSamples() ||
      subject.task.settings.allSchedules)
    return false;
  bool suits = !subject.task.plan.loops.empty();
  for (std::uint32_t launch = 0; launch < subject.task.code.size(); ++launch)
    suits = suits || hasOpenLoop(subject, launch);
  return suits;
}

bool suitsOneGroup(const Subject& subject) {
  if (subject.cases.areSamples()) return false;
  if (arbitraryGroup().covers(subject) == 0)
    return gridOf(subject).itemCount() >= kItemsPastPlainRun && gridOf(subject).isUniform();
  return hasItems(subject, kItemsWorthOneGroup) &&
         (gridOf(subject).groupCount() >= kGroupsWorthOneGroup || subject.task.largeFrom == 0);
}

/// With many tickets in play, a wrong result is far easier to find in one order than in all.
bool suitsSample(const Subject& subject) {
  const Task& task = subject.task;
  return hasGoals(task) && subject.factsOf(task.lastKernel()).usesAtomicResults &&
         !task.settings.allSchedules && hasItems(subject, kItemsWorthSample);
}

bool suitsPartitions(const Subject& subject) {
  return subject.task.cores > 1 && gridOf(subject).groupCount() > 1 &&
         hasItems(subject, kItemsWorthPartitions) &&
         subject.task.settings.dumpSmtDirectory.empty() && partitions().covers(subject) != 0;
}

bool suitsEveryGroup(const Subject& subject) { return everyGroup().covers(subject) != 0; }

bool suitsSymmetry(const Subject& subject) {
  bool suits = false;
  for (std::size_t launch = 0; launch < subject.task.code.size(); ++launch)
    suits = suits || handsOver(subject, launch);
  return suits && symmetricSearch().covers(subject) != 0;
}

bool hasSeveralGroups(const Subject& subject) {
  return gridOf(subject).groupCount() > 1 && !subject.task.settings.allSchedules;
}

bool hasManyGroups(const Subject& subject) {
  return hasSeveralGroups(subject) && gridOf(subject).groupCount() > kGroupsWorthOneGroup &&
         !subject.factsOf(subject.task.lastKernel()).assumes;
}

bool always(const Subject& /*subject*/) { return true; }

/// Runs only the reverse schedule, on symbolic inputs. It can find a fault, but covers nothing.
class ReverseSchedule final : public Method {
 public:
  [[nodiscard]] Duties covers(const Subject& /*subject*/) const override { return 0; }

  Outcome run(const Subject& subject, Refinement& refinement) const override {
    explore::Case chosen = subject.cases.at(subject.scope.value());
    chosen.isSample = true;
    return {.candidates = attempt(subject, chosen, refinement, {.mayRestart = false}).candidates};
  }
};

/// Exact runs with the scalars pinned. They can find a fault, and say what `unknown` has covered.
class SmallSizes final : public Method {
 public:
  [[nodiscard]] Duties covers(const Subject& /*subject*/) const override { return 0; }

  Outcome run(const Subject& subject, Refinement& refinement) const override {
    // Less than one turn: where small sizes cost more, pinning has not helped.
    const Fuel fuel(subject.task.budget, kWorkOfSmallSizes);
    Outcome all;
    for (const explore::Case& sample : subject.cases.samples()) {
      Outcome one = attempt(subject, sample, refinement);
      if (one.refines) one = attempt(subject, sample, refinement);
      if (one.discharge.duties != 0)
        all.covered.push_back(describeScalars(subject.session.terms, sample.fixed));
      std::erase_if(one.candidates,
                    [](const Candidate& candidate) { return candidate.isTolerated; });
      all.candidates = std::move(one.candidates);
      if (!all.candidates.empty() || subject.task.budget.fuelLeft() == 0) break;
    }
    return all;
  }
};

}  // namespace

bool isCostlyByCases(const Subject& plan) {
  return plan.cases.count() > kCheapCases || plan.cases.leavesScalarsOpen() ||
         plan.cases.omission() || hasItems(plan, kItemsWorthSummaries);
}

std::span<const Contender> contenders() {
  using enum Contender::Role;
  const auto named = [](std::string_view name, std::string_view summary) {
    return Technique{Level::Method, name, summary};
  };
  static const ReverseSchedule reverseSchedule;
  static const SmallSizes smallSizes;
  static const std::array all{
      Contender{named("summaries",
                      "proves safety and results for all sizes on one work-item and one iteration"),
                WholePlan, &summaries(), suitsSummaries},
      Contender{named("small-sizes", "looks for a fault with the scalars pinned to small values"),
                WholePlan, &smallSizes, suitsSmallSizes},
      Contender{named("arbitrary-group", "proves safety on one group with an arbitrary id"),
                Shortcut, &arbitraryGroup(), suitsOneGroup},
      Contender{named("reverse-schedule", "looks for a wrong result in one order of atomics"),
                Shortcut, &reverseSchedule, suitsSample},
      Contender{named("symmetric-search",
                      "searches the orders of atomics with the groups taken as alike"),
                Shortcut, &symmetricSearch(), suitsSymmetry},
      Contender{named("partitions", "shares the groups out among the cores"), Parallel,
                &partitions(), suitsPartitions},
      Contender{named("every-group", "runs each group in turn, from barrier to barrier"), Plain,
                &everyGroup(), suitsEveryGroup},
      Contender{named("trials", "looks for a fault on edge and seeded inputs"), Trials, nullptr,
                always},
      Contender{named("few-groups", "looks for a fault in the schedules of two or three groups"),
                Aide, &fewGroups(), hasManyGroups},
      Contender{named("schedule-search", "searches the orders of atomics"), Search,
                &scheduleSearch(), always},
      Contender{named("smaller-launches", "finds out for how many groups a search proves safety"),
                Aide, &smallerLaunches(), hasSeveralGroups},
  };
  return all;
}

}  // namespace clprove::prove
