#include <algorithm>
#include <numeric>

#include "ir/live_sets.hpp"
#include "ir/passes/passes.hpp"
#include "ir/structure.hpp"

namespace clprove::ir {

namespace {

std::vector<bool> findRewrittenRegisters(const Graph& graph) {
  std::vector<bool> written(graph.function.registers.size());
  std::vector<bool> rewritten(written.size());
  for (const Block& block : graph.blocks) {
    for (const Instruction& instruction : block.code) {
      if (instruction.result == kNoReg) continue;
      rewritten[instruction.result] = written[instruction.result];
      written[instruction.result] = true;
    }
  }
  return rewritten;
}

bool isSettled(const Phi& phi, std::size_t predecessors) {
  return phi.inputs.size() == predecessors &&
         std::all_of(phi.inputs.begin(), phi.inputs.end(),
                     [&](const auto& input) { return input.second == phi.inputs[0].second; });
}

}  // namespace

// Every live variable gets a phi in every block, which is dropped at once if its inputs are known
// to agree. Those that a loop leaves unchanged are left to numberValues.
void enterSsa(Graph& graph) {
  const std::vector<bool> isVariable = findRewrittenRegisters(graph);
  const std::vector<std::vector<Reg>> live = liveOnEntry(graph, isVariable);
  const Structure structure(graph);
  std::vector<Reg> current(isVariable.size());
  std::iota(current.begin(), current.end(), 0);
  const auto redefine = [&](Reg variable) {
    return current[variable] = graph.newRegister(graph.typeOf(variable));
  };

  for (const BlockId id : structure.order()) {
    Block& block = graph.blocks[id];
    for (std::size_t index = 0; index < block.phis.size(); ++index) {
      Phi& phi = block.phis[index];
      if (!structure.isHeader(id) && isSettled(phi, structure.predecessors(id).size())) {
        current[live[id][index]] = phi.inputs[0].second;
      } else {
        phi.result = redefine(live[id][index]);
      }
    }
    std::erase_if(block.phis, [](const Phi& phi) { return phi.result == kNoReg; });
    block.phis.shrink_to_fit();

    for (Instruction& instruction : block.code) {
      for (Reg& operand : instruction.operands) operand = current[operand];
      if (instruction.result != kNoReg && isVariable[instruction.result]) {
        instruction.result = redefine(instruction.result);
      }
    }
    for (const BlockId next : successors(block.terminator())) {
      std::vector<Phi>& phis = graph.blocks[next].phis;
      phis.resize(live[next].size());
      for (std::size_t index = 0; index < phis.size(); ++index) {
        phis[index].inputs.emplace_back(id, current[live[next][index]]);
      }
    }
  }
}

// Each phi goes through a register of its own, so the order of the moves does not matter.
void leaveSsa(Graph& graph) {
  const std::vector<std::vector<BlockId>> predecessors = graph.predecessors();
  std::vector<BlockId> edgeBlock(predecessors.size());
  for (BlockId id = 0; id < predecessors.size(); ++id) {
    const std::vector<Phi> phis = std::exchange(graph.blocks[id].phis, {});
    if (phis.empty()) continue;
    for (const BlockId from : predecessors[id]) {
      const bool isJump = graph.blocks[from].terminator().opcode == Opcode::Jump;
      edgeBlock[from] = isJump ? from : graph.splitEdge(from, id);
    }
    std::vector<Instruction> arrivals;
    for (const Phi& phi : phis) {
      const Reg carrier = graph.newRegister(graph.typeOf(phi.result));
      for (const auto& [from, value] : phi.inputs) {
        Block& edge = graph.blocks[edgeBlock[from]];
        edge.insertBeforeTerminator(graph.move(carrier, value, edge.terminator().site));
      }
      arrivals.push_back(graph.move(phi.result, carrier, graph.blocks[id].code.front().site));
    }
    std::vector<Instruction>& code = graph.blocks[id].code;
    code.insert(code.begin(), arrivals.begin(), arrivals.end());
  }
}

}  // namespace clprove::ir
