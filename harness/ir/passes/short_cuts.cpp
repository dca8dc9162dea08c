#include <vector>

#include "ir/passes/passes.hpp"
#include "ir/short_cut.hpp"

namespace clprove::ir {

namespace {

bool mayYieldUninitialized(const Graph& graph, const Instruction& in) {
  if (in.opcode != Opcode::Load) return in.opcode == Opcode::Undefine;
  const auto object = graph.valueOf(in.operands[0]);
  if (!object) return true;
  const Space space = graph.function.objects[*object].space;
  return space == Space::Private || space == Space::Local;
}

std::vector<bool> findDoubtfulRegisters(const Graph& graph) {
  std::vector<std::vector<Reg>> dependents(graph.function.registers.size());
  std::vector<Reg> pending;
  for (const Block& block : graph.blocks) {
    for (const Instruction& in : block.code) {
      if (in.result == kNoReg) continue;
      if (mayYieldUninitialized(graph, in)) pending.push_back(in.result);
      for (const Reg operand : in.operands) dependents[operand].push_back(in.result);
    }
  }
  std::vector<bool> isDoubtful(dependents.size());
  while (!pending.empty()) {
    const Reg reg = pending.back();
    pending.pop_back();
    if (isDoubtful[reg]) continue;
    isDoubtful[reg] = true;
    pending.insert(pending.end(), dependents[reg].begin(), dependents[reg].end());
  }
  return isDoubtful;
}

}  // namespace

void settleShortCuts(Graph& graph) {
  std::vector<bool> isDoubtful;
  for (Block& block : graph.blocks) {
    for (Instruction& in : block.code) {
      const bool isChoice = in.op == term::Op::Ite && in.aux == kChoiceOfLongWay;
      if (!isChoice && (in.opcode != Opcode::Branch || in.aux == 0)) continue;
      if (isDoubtful.empty()) isDoubtful = findDoubtfulRegisters(graph);
      const bool isDropped = isDoubtful[in.operands[0]];
      const std::uint8_t mark = std::exchange(in.aux, 0);
      if (isChoice && !isDropped) {
        in = graph.move(in.result, in.operands[2], in.site);
      } else if (!isChoice && isDropped) {
        in = jumpTo(mark == kTargetIsLongWay ? in.target : in.otherwise, in.site);
      }
    }
  }
  graph.removeUnreachableBlocks();
}

}  // namespace clprove::ir
