#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "explore/faults.hpp"
#include "prove/methods/method.hpp"

namespace clprove::prove {

/// Runs a witness of the task to its end, past races, and gives the faults that showed. The
/// observer may be null.
using Replayer =
    std::function<std::vector<explore::ReplayedFault>(const plan::Witness&, explore::Observer*)>;

/// Adds what a message cannot say to a fault's finding, which has its witness: a timeline, two
/// schedules that disagree, what a wrong sum lacks. It may simplify the witness's schedule. What
/// does not fit in the budget is left out; the finding stands without it.
void explain(explore::ReplayedFault& fault, const Task& task, const Replayer& replay,
             const std::optional<Inequality>& inequality = std::nullopt);

}  // namespace clprove::prove
