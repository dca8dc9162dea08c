#pragma once

#include "ir/graph.hpp"

namespace clprove::frontend {

/// Decides each choice that builtins::Code::within left open. The bounds on a device's error make
/// terms several times larger, so a result gets them only if it can flow into an address, a
/// subscript, a divisor or an assertion; or `everywhere`.
void chooseErrorBounds(ir::Graph& graph, bool everywhere);

/// Gives the quotients and square roots of floats no more error than their rounding, as in CUDA.
void roundDivisionsCorrectly(ir::Graph& graph);

}  // namespace clprove::frontend
