#include <set>
#include <tuple>

#include "ir/passes/effects.hpp"
#include "ir/passes/passes.hpp"

namespace clprove::ir {

namespace {

/// A condition that is known to hold says nothing.
bool isVacuous(const Graph& graph, const Instruction& instruction) {
  if (instruction.opcode == Opcode::Within) {
    const Reg index = instruction.operands[0];
    if (!graph.valueOf(index)) return false;
    const std::int64_t value = term::signExtend(*graph.valueOf(index), graph.typeOf(index).bits());
    return 0 <= value && value < instruction.immediate;
  }
  const bool isCondition = instruction.opcode == Opcode::Assume ||
                           instruction.opcode == Opcode::Assert ||
                           instruction.opcode == Opcode::Require;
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
    // `a[y][x] += b` checks its subscript for the read and again for the write.
    std::set<std::tuple<Reg, std::int64_t, std::uint32_t>> checked;
    std::erase_if(block.code, [&](const Instruction& instruction) {
      if (instruction.opcode == Opcode::Within &&
          !checked.emplace(instruction.operands[0], instruction.immediate, instruction.site)
               .second) {
        return true;
      }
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
