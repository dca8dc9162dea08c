#pragma once

#include <functional>

#include "frontend/builtins/code.hpp"

namespace clprove::frontend::builtins {

// The IR holds orders and scopes as fields, while a kernel may pass them in variables. These emit
// `body` for each value that the argument can have: once, for a literal.

void forOrder(Code& code, Reg order, const std::function<void(ir::Order)>& body);
void forScope(Code& code, Reg scope, const std::function<void(ir::Scope)>& body);

}  // namespace clprove::frontend::builtins
