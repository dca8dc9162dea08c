#pragma once

#include "capture/records.hpp"
#include "driver/compiler.hpp"
#include "plan/plan.hpp"

namespace clprove::driver {

/// The plan of a recorded launch, with a buffer of any contents for each of its regions. The device
/// took the launch, so whatever keeps us from planning it is thrown as GaveUp.
plan::Plan planLaunch(const capture::Launch& launch, const Program& program, Compiler& compiler);

}  // namespace clprove::driver
