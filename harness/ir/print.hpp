#pragma once

#include <string>

#include "ir/function.hpp"

namespace clprove::ir {

/// One line, such as `r3 = add.nsw i32 r1, 1`.
std::string print(const Function& function, const Instruction& instruction);

/// The parameters, objects and numbered code, for people; nothing reads it back.
std::string print(const Function& function);

}  // namespace clprove::ir
