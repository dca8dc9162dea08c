#pragma once

#include "ir/function.hpp"
#include "plan/plan.hpp"

namespace clprove::driver {

/// The buffer for a parameter of origin Variable, without its contents.
plan::Buffer variableBuffer(term::Store& store, const ir::Function& function,
                            const ir::Parameter& parameter);

/// Adds that buffer to the plan. It holds the variable's initialiser, as an assumption, unless
/// other code may set it; then it holds anything.
plan::BufferArgument bindVariable(plan::Plan& plan, const ir::Function& function,
                                  const ir::Parameter& parameter);

}  // namespace clprove::driver
