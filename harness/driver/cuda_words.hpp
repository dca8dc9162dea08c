#pragma once

#include <span>

#include "ir/function.hpp"
#include "plan/plan.hpp"
#include "plan/result.hpp"

namespace clprove::driver {

/// The prover speaks of work-items, groups and local memory. If the code is CUDA, this makes a
/// result speak of threads, blocks and shared memory.
void useCudaWords(plan::Result& result, const plan::Plan& plan,
                  std::span<const ir::Function* const> code);

}  // namespace clprove::driver
