#include "ir/passes/effects.hpp"
#include "ir/passes/passes.hpp"

namespace clprove::ir {

namespace {

/// A condition that is known to hold says nothing.
bool isVacuous(const Graph& graph, const Instruction& instruction) {
  const bool isCondition =
      instruction.opcode == Opcode::Assume || instruction.opcode == Opcode::Assert;
  return isCondition && graph.valueOf(instruction.operands[0]) == 1;
}

std::vector<bool> findUsedRegisters(const Graph& graph) {
  const std::size_t count = graph.function.registers.size();
  std::vector<const Instruction*> instructions(count);
  std::vector<const Phi*> phis(count);
  std::vector<bool> isUsed(count);
  std::vector<Reg> pending;
  const auto use = [&](Reg reg) {
    if (!isUsed[reg]) pending.push_back(reg);
    isUsed[reg] = true;
  };
  for (const Block& block : graph.blocks) {
    for (const Phi& phi : block.phis) phis[phi.result] = &phi;
    for (const Instruction& instruction : block.code) {
      if (isRemovable(graph, instruction)) {
        instructions[instruction.result] = &instruction;
      } else {
        for (const Reg operand : instruction.operands) use(operand);
      }
    }
  }
  while (!pending.empty()) {
    const Reg reg = pending.back();
    pending.pop_back();
    if (instructions[reg] != nullptr) {
      for (const Reg operand : instructions[reg]->operands) use(operand);
    } else if (phis[reg] != nullptr) {
      for (const auto& input : phis[reg]->inputs) use(input.second);
    }
  }
  return isUsed;
}

}  // namespace

void removeDeadCode(Graph& graph) {
  const std::vector<bool> isUsed = findUsedRegisters(graph);
  for (Block& block : graph.blocks) {
    std::erase_if(block.phis, [&](const Phi& phi) { return !isUsed[phi.result]; });
    std::erase_if(block.code, [&](const Instruction& instruction) {
      return isRemovable(graph, instruction) ? !isUsed[instruction.result]
                                             : isVacuous(graph, instruction);
    });
    for (Instruction& instruction : block.code) {
      if (instruction.opcode == Opcode::Atomic && instruction.result != kNoReg &&
          !isUsed[instruction.result]) {
        instruction.result = kNoReg;
      }
    }
  }
}

}  // namespace clprove::ir
