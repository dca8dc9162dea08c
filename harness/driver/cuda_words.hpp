#pragma once

#include <span>

#include "ir/function.hpp"
#include "plan/result.hpp"

namespace clprove::driver {

/// The prover speaks of work-items, groups and local memory. If the code is CUDA, this makes a
/// result speak of threads, blocks and shared memory.
void useCudaWords(plan::Result& result, std::span<const ir::Function* const> code);

}  // namespace clprove::driver
