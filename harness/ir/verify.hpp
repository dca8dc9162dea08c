#pragma once

#include "ir/function.hpp"

namespace clprove::ir {

/// Throws std::logic_error, with the instruction, if the function breaks an invariant that
/// function.hpp or instruction.hpp states.
void verify(const Function& function);

}  // namespace clprove::ir
