#include "ir/live_sets.hpp"

namespace clprove::ir {

// Walks back from the uses of one register at a time, so the cost is the size of the answer.
std::vector<std::vector<Reg>> liveOnEntry(const Graph& graph, const std::vector<bool>& tracked) {
  std::vector<std::vector<BlockId>> readers(tracked.size());
  std::vector<std::vector<BlockId>> writers(tracked.size());
  for (BlockId block = 0; block < graph.blocks.size(); ++block) {
    const auto isWritten = [&](Reg reg) {
      return !writers[reg].empty() && writers[reg].back() == block;
    };
    for (const Instruction& instruction : graph.blocks[block].code) {
      for (const Reg reg : instruction.operands) {
        if (tracked[reg] && !isWritten(reg)) readers[reg].push_back(block);
      }
      const Reg result = instruction.result;
      if (result != kNoReg && tracked[result] && !isWritten(result)) {
        writers[result].push_back(block);
      }
    }
  }

  const std::vector<std::vector<BlockId>> predecessors = graph.predecessors();
  std::vector<std::vector<Reg>> live(graph.blocks.size());
  std::vector<Reg> written(graph.blocks.size(), kNoReg);
  for (Reg reg = 0; reg < tracked.size(); ++reg) {
    for (const BlockId block : writers[reg]) written[block] = reg;
    for (std::vector<BlockId>& pending = readers[reg]; !pending.empty();) {
      const BlockId block = pending.back();
      pending.pop_back();
      if (!live[block].empty() && live[block].back() == reg) continue;
      live[block].push_back(reg);
      for (const BlockId from : predecessors[block]) {
        if (written[from] != reg) pending.push_back(from);
      }
    }
  }
  return live;
}

std::vector<std::vector<Reg>> liveOnEntry(const Graph& graph) {
  std::vector<bool> tracked;
  for (const Register& reg : graph.function.registers) tracked.push_back(!reg.constant);
  return liveOnEntry(graph, tracked);
}

}  // namespace clprove::ir
