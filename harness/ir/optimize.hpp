#pragma once

#include "ir/function.hpp"

namespace clprove::ir {

class Graph;

/// Makes the code short and lays it out. Every fault stays: no access, possible division by zero
/// or branch on a value is removed, and an uninitialised value flows wherever it did. An operation
/// that may overflow runs only where it ran before. No float operation that rounds is folded, since
/// a claim may need its exact value.
Function optimize(Graph graph);

}  // namespace clprove::ir
