#pragma once

#include "driver/compiler.hpp"
#include "model/kernel_folders.hpp"
#include "model/recording.hpp"

namespace clprove::model {

/// Compiles the kernels that the recording launches, and completes its plan with them. Throws
/// Error for a misuse, and BuildError.
plan::Plan finishPlan(Recording& recording, const KernelLoader& load, driver::Compiler& compiler);

}  // namespace clprove::model
