#pragma once

#include <cstdint>

#include "ir/graph.hpp"

namespace clprove::test {

/// A function of a buffer and two integers, with arbitrary and mostly irreducible flow, private
/// memory, uninitialised values and faults. Every cycle passes a barrier or an access to the
/// buffer.
ir::Graph randomGraph(std::uint32_t seed);

}  // namespace clprove::test
