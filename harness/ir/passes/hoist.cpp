#include <algorithm>

#include "ir/passes/effects.hpp"
#include "ir/passes/passes.hpp"
#include "ir/structure.hpp"

namespace clprove::ir {

namespace {

/// To compare a value that has overflowed is a finding, so no comparison may run unasked.
bool isComparison(const Instruction& instruction) {
  using term::Op;
  const Op op = instruction.op;
  return instruction.opcode == Opcode::Compute &&
         (op == Op::Eq || op == Op::Ne || op == Op::Ult || op == Op::Ule || op == Op::Slt ||
          op == Op::Sle || op == Op::UMin || op == Op::UMax || op == Op::SMin || op == Op::SMax);
}

/// The preheader of the outermost loop that the instruction can leave, or its own block.
BlockId findPlace(const Graph& graph, const Structure& structure, const std::vector<BlockId>& homes,
                  const Instruction& instruction, BlockId block) {
  for (;;) {
    const BlockId loop = structure.isHeader(block) ? block : structure.enclosingLoop(block);
    if (loop == kNoBlock || !structure.dominates(loop, block)) return block;
    if (loop != block && isComparison(instruction)) return block;
    const BlockId preheader = structure.immediateDominator(loop);
    const auto isReady = [&](Reg reg) { return structure.dominates(homes[reg], preheader); };
    if (graph.blocks[preheader].terminator().opcode != Opcode::Jump ||
        !std::all_of(instruction.operands.begin(), instruction.operands.end(), isReady)) {
      return block;
    }
    block = preheader;
  }
}

}  // namespace

bool hoistInvariants(Graph& graph) {
  const Structure structure(graph);
  std::vector<BlockId> homes(graph.function.registers.size(), 0);
  bool changed = false;
  for (const BlockId id : structure.order()) {
    Block& block = graph.blocks[id];
    for (const Phi& phi : block.phis) homes[phi.result] = id;
    for (Instruction& instruction : std::exchange(block.code, {})) {
      const BlockId place =
          isPure(graph, instruction) ? findPlace(graph, structure, homes, instruction, id) : id;
      if (instruction.result != kNoReg) homes[instruction.result] = place;
      if (place == id) {
        block.code.push_back(std::move(instruction));
      } else {
        graph.blocks[place].insertBeforeTerminator(std::move(instruction));
        changed = true;
      }
    }
  }
  return changed;
}

}  // namespace clprove::ir
