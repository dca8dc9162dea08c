#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "ir/function.hpp"
#include "plan/evidence.hpp"
#include "plan/plan.hpp"
#include "plan/result.hpp"
#include "plan/settings.hpp"
#include "support/budget.hpp"

namespace clprove::prove {

/// A plan with its compiled code. New terms go into the plan's store.
struct Task {
  const plan::Plan& plan;
  std::vector<const ir::Function*> code;  ///< One for each launch.
  const plan::Settings& settings;
  const Budget& budget;
  unsigned cores = 1;  ///< How many it may keep busy; the result does not depend on that.
  /// The size from which a launch is first tried on one arbitrary group, or in shares on several
  /// cores. Tests set it, to hold those methods against running every group in turn.
  std::optional<std::uint64_t> largeFrom = std::nullopt;
  /// Is given the result so far whenever a fault has replayed, in case the check is cut short.
  std::function<void(const plan::Result&)> onRefuted;
};

/// All that `Settings::disabled` may name.
std::vector<Technique> techniques();

using EvidenceSink = std::function<void(const plan::Evidence&)>;

/// Decides a plan; `sink`, if set, is given each case that was proved. Throws Error if the plan
/// makes no sense, as when no input meets its assumptions.
plan::Result prove(const Task& task, const EvidenceSink& sink = {});

/// Runs one execution on concrete values. The verdict is Refuted, with the faults that showed, or
/// Proved if this execution has none. `sink` is given its terms either way. Throws Error if the
/// witness does not fit the plan.
plan::Result replay(const Task& task, const plan::Witness& witness, const EvidenceSink& sink = {});

}  // namespace clprove::prove
