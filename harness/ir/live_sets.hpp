#pragma once

#include <vector>

#include "ir/graph.hpp"

namespace clprove::ir {

/// For each block, the registers that may be read after its start before they are written,
/// ascending. Only `tracked` registers are considered. Not for SSA form.
std::vector<std::vector<Reg>> liveOnEntry(const Graph& graph, const std::vector<bool>& tracked);

/// Likewise for all registers but the constants.
std::vector<std::vector<Reg>> liveOnEntry(const Graph& graph);

}  // namespace clprove::ir
