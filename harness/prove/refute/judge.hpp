#pragma once

#include "explore/context.hpp"
#include "prove/ledger/goals.hpp"

namespace clprove::prove {

/// Which differences over the reals are wrong results.
enum class Strictness : std::uint8_t {
  Exact,
  BeyondRounding,  ///< Only those that no reading of a rounded constant could account for.
};

/// Reports a wrong result if a goal fails for certain on the concrete values of a replay.
void judgeGoals(const Task& task, explore::Context& context, explore::Execution& execution,
                explore::World& world, Strictness strictness);

/// Reports it if the kernels of a replay have made an infinity or NaN, and stored it.
void judgeFiniteness(const Task& task, explore::Context& context, explore::Execution& execution,
                     explore::World& world);

}  // namespace clprove::prove
