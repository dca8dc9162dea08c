#pragma once

#include <string>
#include <vector>

#include "prove/task.hpp"

namespace clprove::prove {

/// What every verdict on this task rests on, as text: the plan's own assumptions, those in the
/// code, the waivers, and the rules of the engine that bear on this code.
std::vector<std::string> standingAssumptions(const Task& task);

}  // namespace clprove::prove
