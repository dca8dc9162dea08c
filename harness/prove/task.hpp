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
  /// The size from which the methods for large launches are tried. Tests set it, to hold those
  /// against running every group in turn.
  std::optional<std::uint64_t> largeFrom = std::nullopt;
  /// Is given a result as soon as a fault has replayed, in case the check is cut short.
  std::function<void(const plan::Result&)> onRefuted;

  /// The plan must launch one.
  [[nodiscard]] std::uint32_t lastKernel() const {
    std::uint32_t launch = code.size() - 1;
    while (plan.launches[launch].role != plan::Launch::Role::Kernel) --launch;
    return launch;
  }
};

/// Says whether it wants more.
using EvidenceSink = std::function<bool(const plan::Evidence&)>;

}  // namespace clprove::prove
