#pragma once

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "ir/function.hpp"

namespace clprove::ir {

using BlockId = std::uint32_t;
inline constexpr BlockId kNoBlock = ~BlockId{0};

struct Phi {
  Reg result = kNoReg;
  std::vector<std::pair<BlockId, Reg>> inputs;  ///< One for each predecessor.
};

struct Block {
  std::vector<Phi> phis;  ///< Only between enterSsa and leaveSsa.
  /// Ends with its only Jump, Branch or Return, whose targets are blocks.
  std::vector<Instruction> code;
  std::vector<std::uint32_t> startedLoops;  ///< Indices into Function::loops.

  [[nodiscard]] Instruction& terminator() { return code.back(); }
  [[nodiscard]] const Instruction& terminator() const { return code.back(); }
  void insertBeforeTerminator(Instruction instruction);
};

/// A function while it is built and optimised. Block 0 is the entry and has no predecessor.
///
/// `function.code` is empty and `function.loops` only counts the loops: an instruction with
/// `iterations` has their counters as its last operands, so passes treat them as any other value.
class Graph {
 public:
  Graph() = default;
  /// The inverse of linearize.
  explicit Graph(Function linear);

  Function function;
  std::vector<Block> blocks;

  Reg newRegister(term::Type type);
  /// Equal constants share a register.
  Reg constant(term::Type type, std::uint64_t bits);
  [[nodiscard]] term::Type typeOf(Reg reg) const { return function.registers[reg].type; }
  [[nodiscard]] std::optional<std::uint64_t> valueOf(Reg reg) const {
    return function.registers[reg].constant;
  }
  [[nodiscard]] Instruction move(Reg to, Reg from, std::uint32_t site) const;

  BlockId newBlock();
  /// Puts an empty block on an edge. Not for SSA form.
  BlockId splitEdge(BlockId from, BlockId to);
  [[nodiscard]] std::vector<std::vector<BlockId>> predecessors() const;
  /// Renumbers the blocks that stay, keeping their order.
  void removeUnreachableBlocks();

 private:
  std::map<std::pair<std::uint8_t, std::uint64_t>, Reg> constants_;
};

/// For each instruction, the block of Graph(function) that it starts, or kNoBlock.
std::vector<BlockId> findBlockStarts(const Function& function);

Instruction jumpTo(BlockId target, std::uint32_t site);
bool isTerminator(const Instruction& instruction);
/// The distinct targets of a terminator.
std::vector<BlockId> successors(const Instruction& terminator);
void retarget(Instruction& terminator, BlockId from, BlockId to);

/// Lays the blocks out as Function requires, and drops the registers and sites that nothing uses.
Function linearize(Graph graph);

}  // namespace clprove::ir
