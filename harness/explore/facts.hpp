#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "ir/function.hpp"

namespace clprove::explore {

/// The instructions from a backward jump's target to the jump.
struct LoopSpan {
  std::uint32_t first = 0;
  std::uint32_t last = 0;
  unsigned exits = 0;
  /// If no branch in it rests on memory: the registers that decide all its branches.
  std::optional<std::vector<ir::Reg>> control;
  [[nodiscard]] bool contains(std::uint32_t pc) const { return first <= pc && pc <= last; }
};

/// What a function may do, read off its code. Each fact errs on the side of "may".
struct Facts {
  explicit Facts(const ir::Function& function);

  /// The loop that starts at or ends at an instruction; null if there is none.
  [[nodiscard]] const LoopSpan* loopFrom(std::uint32_t first) const;
  [[nodiscard]] const LoopSpan* loopTo(std::uint32_t last) const;
  [[nodiscard]] bool isInLoop(std::uint32_t pc) const;
  [[nodiscard]] bool leavesLoop(std::uint32_t from, std::uint32_t to) const;

  bool dependsOnGroups = false;  ///< The local size can change what the kernel does.
  bool tellsGroups = false;      ///< Likewise, but for the scopes of its fences.
  bool usesSubGroups = false;
  bool meets = false;  ///< Work-items wait for each other.
  bool hasAtomics = false;
  bool usesAtomicResults = false;
  bool hasWeakSwaps = false;
  bool synchronises = false;  ///< Atomics can order plain accesses.
  bool hasFences = false;
  bool copiesAsynchronously = false;
  bool assumes = false;
  bool ensures = false;
  bool ordersGlobalMemory = false;  ///< By a barrier.

  std::vector<bool> written;          ///< By object.
  std::vector<bool> copiedTo;         ///< By object: written in blocks, padding and all.
  std::vector<bool> usedPlainly;      ///< By object: not only by atomics.
  std::vector<bool> needsLog;         ///< By object: a summary of its accesses cannot tell races.
  std::vector<bool> overflowMatters;  ///< By instruction: it can reach a test, divisor or address.
  std::vector<bool> steers;           ///< By register: its value at entry can reach control.
  std::vector<LoopSpan> loops;
};

/// Whether work-items must reach the instruction together.
bool isConvergent(ir::Opcode opcode);

/// By register: whether its value at entry can reach a test that ends a loop.
std::vector<bool> boundsLoops(const ir::Function& function, const Facts& facts);

}  // namespace clprove::explore
