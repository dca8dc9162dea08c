#pragma once

#include <cstdint>
#include <set>

#include "ir/graph.hpp"

namespace clprove::frontend {

/// The `aux` of an Atomic that the library allows on a thread's own memory.
inline constexpr std::uint8_t kMayBeOwn = 1;

/// CUDA's pointers do not tell their space, so no compiler refuses a write to constant memory or an
/// atomic on a thread's own. Adds a Require before each instruction whose pointer may name such an
/// object. `tables` are private objects that stand for constant ones, and that block 0 fills.
void guardSpaces(ir::Graph& graph, const std::set<std::uint64_t>& tables);

}  // namespace clprove::frontend
