#pragma once

#include <array>

#include "prove/refute/explain/explain.hpp"

namespace clprove::prove {

/// Two executions that differ only in their order.
using Pair = std::array<plan::Witness, 2>;

struct Disagreement {
  std::array<std::vector<plan::NamedValue>, 2> cells;  ///< Of global memory, after the launch.
  std::vector<plan::NamedValue> inputs;                ///< Those that had to be added.
};

/// Looks for global cells on which two executions with a race disagree. A small witness is mostly
/// zeros, which hide the order; so if need be it adds a few inputs, to both, keeping the race.
std::optional<Disagreement> findDisagreement(Pair& pair, const explore::ReplayedFault& race,
                                             const Task& task, const Replayer& replay);

}  // namespace clprove::prove
