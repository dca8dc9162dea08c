#include "prove/blind_walk.hpp"

#include <algorithm>

#include "explore/blind/walk.hpp"
#include "prove/assumptions.hpp"
#include "support/error.hpp"

namespace clprove::prove {

std::optional<plan::Result> proveByBlindWalk(const Task& task) {
  const plan::Plan& plan = task.plan;
  // Conditions might be met by no input, which is an error that the walk would not notice.
  const bool hasConditions =
      std::any_of(plan.assumptions.begin(), plan.assumptions.end(),
                  [](const plan::Assumption& given) { return given.condition != term::kTrue; });
  if (plan.launches.size() != 1 || plan.launches[0].role != plan::Launch::Role::Kernel ||
      !plan.claims.empty() || hasConditions || task.settings.allSchedules)
    return std::nullopt;

  std::optional<std::uint64_t> states;
  try {
    states = explore::blind::walk(plan, plan.launches[0], *task.code[0], task.budget);
  } catch (const GaveUp&) {
    return std::nullopt;  // The usual way finds the budget spent too, and says so.
  }
  if (!states) return std::nullopt;
  return plan::Result{
      .name = plan.name,
      .verdict = plan::Verdict::Proved,
      .assumptions = standingAssumptions(task),
      .coverage = {.cases = 1,
                   .schedules = 1,
                   .states = *states,
                   .arguments = {"on no path does a work-item write what another touches, so one "
                                 "schedule stands for all"}}};
}

}  // namespace clprove::prove
