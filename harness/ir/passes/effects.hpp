#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "ir/graph.hpp"

namespace clprove::ir {

/// The result depends on the operands alone, within one work-item, and nothing can go wrong.
bool isPure(const Graph& graph, const Instruction& instruction);

/// It may be dropped if its result is not used.
bool isRemovable(const Graph& graph, const Instruction& instruction);

/// The result of a Compute or Index on constants, if knowing it loses nothing: no fault, no
/// overflow, no rounding and no choice of the device.
std::optional<std::uint64_t> fold(const Graph& graph, const Instruction& instruction);

/// The positions of the operands that are objects; an offset follows each, in an access.
std::vector<std::size_t> objectOperands(const Instruction& instruction);

/// The operands of which the result is one, unchanged.
std::vector<Reg> copiedOperands(const Instruction& instruction);

/// Whether the access is in bounds and aligned, whatever the launch.
bool isValidAccess(const Object& object, std::uint64_t offset, std::uint64_t bytes,
                   std::uint32_t alignment);

}  // namespace clprove::ir
