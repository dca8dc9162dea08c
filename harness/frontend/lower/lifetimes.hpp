#pragma once

#include <cstdint>
#include <set>

#include "ir/graph.hpp"

namespace clprove::frontend {

/// The `aux` of a Reset that stands for the end of its object's scope. Any other starts a life.
inline constexpr std::uint8_t kEndOfScope = 1;

/// As in C, a pointer loses its value when the variable that it points to ends. Replaces each end
/// of a scope with code that makes such pointers uninitialised, so that to use one is a fault.
///
/// A pointer in memory is instead tested when it is loaded; `loaded` has the results of the
/// ObjectOf instructions that may name a private object. Every block must be reachable.
void expirePointers(ir::Graph& graph, const std::set<ir::Reg>& loaded);

}  // namespace clprove::frontend
