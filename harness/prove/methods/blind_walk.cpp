#include <algorithm>

#include "explore/blind/walk.hpp"
#include "prove/methods/attempt.hpp"

namespace clprove::prove {

namespace {

/// Predicate-free reachability over each work-item's registers; see explore::blind::walk. It knows
/// no data, so it takes no claim, and no assumption, which might leave no input.
class BlindWalk final : public Method {
 public:
  [[nodiscard]] Duties covers(const Subject& subject) const override {
    const Task& task = subject.task;
    const auto isCondition = [](const plan::Assumption& one) {
      return one.condition != term::kTrue;
    };
    const bool applies = !subject.scope && task.plan.launches.size() == 1 && !hasGoals(task) &&
                         std::ranges::none_of(task.plan.assumptions, isCondition) &&
                         !aliasesRestrict(task) && !task.settings.allSchedules;
    return applies ? kSafety | kTermination : 0;
  }

  Outcome run(const Subject& subject, Refinement& /*refinement*/) const override {
    const Task& task = subject.task;
    const std::optional<std::uint64_t> states =
        explore::blind::walk(task.plan, task.plan.launches[0], *task.code[0], task.budget);
    if (!states) return {};
    return {{.duties = kSafety | kTermination,
             .inputs = Inputs::Some,
             .coverage = {.schedules = 1,
                          .states = *states,
                          .arguments = {"on no path does a work-item write what another touches, "
                                        "so one schedule stands for all"}}}};
  }
};

}  // namespace

const Method& blindWalk() {
  static const BlindWalk method;
  return method;
}

}  // namespace clprove::prove
