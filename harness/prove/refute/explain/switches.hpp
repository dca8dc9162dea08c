#pragma once

#include <functional>

#include "plan/witness.hpp"

namespace clprove::prove {

/// A witness like `witness`, of which `shows` is true, whose schedule changes work-item as seldom
/// as a bounded greedy search finds.
plan::Witness withFewerSwitches(plan::Witness witness,
                                const std::function<bool(const plan::Witness&)>& shows);

/// Likewise, with fewer stale atomics and spurious failures.
plan::Witness withFewerWeakSteps(plan::Witness witness,
                                 const std::function<bool(const plan::Witness&)>& shows);

}  // namespace clprove::prove
