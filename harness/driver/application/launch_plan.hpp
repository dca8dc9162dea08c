#pragma once

#include <set>

#include "capture/records.hpp"
#include "driver/compiler.hpp"
#include "plan/plan.hpp"

namespace clprove::driver {

/// The kernel of a recorded launch. The device took the launch, so whatever keeps us from compiling
/// or planning it is thrown as GaveUp. `program` is null if its source is not known.
const ir::Function& kernelOf(const capture::Launch& launch, const Program* program,
                             Compiler& compiler);

/// The plan of a recorded launch, with a buffer of any contents for each of its regions. Its
/// assumptions leave out the values of the parameters that are `unstated`.
plan::Plan planLaunch(const capture::Launch& launch, const Program& program,
                      const ir::Function& kernel, const std::set<std::size_t>& unstated = {});

}  // namespace clprove::driver
