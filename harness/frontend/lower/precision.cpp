#include "frontend/lower/precision.hpp"

#include <algorithm>
#include <vector>

#include "frontend/builtins/code.hpp"
#include "ir/passes/effects.hpp"
#include "term/division.hpp"

namespace clprove::frontend {

namespace {

using ir::Opcode;
using ir::Reg;

bool isOpenChoice(const ir::Instruction& in) {
  return in.opcode == Opcode::Compute && in.op == term::Op::Ite && in.aux == builtins::kOpenBounds;
}

/// The operand on whose range safety rests, or kNoReg.
Reg criticalOperand(const ir::Graph& graph, const ir::Instruction& in) {
  if (in.opcode == Opcode::Within || in.opcode == Opcode::Assert) return in.operands[0];
  const bool divides = in.opcode == Opcode::Compute && !ir::isPure(graph, in);
  return divides || in.opcode == Opcode::Index ? in.operands[1] : ir::kNoReg;
}

}  // namespace

void roundDivisionsCorrectly(ir::Graph& graph) {
  for (ir::Block& block : graph.blocks) {
    for (ir::Instruction& in : block.code) {
      if (in.opcode == Opcode::Compute && (in.op == term::Op::FDiv || in.op == term::Op::FSqrt) &&
          in.type == term::kF32)
        in.aux = term::kCorrectlyRounded;
    }
  }
}

void chooseErrorBounds(ir::Graph& graph, bool everywhere) {
  const auto hasChoice = [](const ir::Block& block) {
    return std::any_of(block.code.begin(), block.code.end(), isOpenChoice);
  };
  if (std::none_of(graph.blocks.begin(), graph.blocks.end(), hasChoice)) return;

  std::vector<std::vector<ir::Instruction*>> writers(graph.function.registers.size());
  std::vector<Reg> pending;
  for (ir::Block& block : graph.blocks) {
    for (ir::Instruction& in : block.code) {
      if (in.result != ir::kNoReg) writers[in.result].push_back(&in);
      if (everywhere && isOpenChoice(in)) pending.push_back(in.result);
      if (const Reg critical = criticalOperand(graph, in); critical != ir::kNoReg)
        pending.push_back(critical);
    }
  }
  std::vector<ir::Instruction*> chosen;
  while (!pending.empty()) {
    const Reg reg = pending.back();
    pending.pop_back();
    for (ir::Instruction* writer : std::exchange(writers[reg], {})) {
      if (isOpenChoice(*writer)) chosen.push_back(writer);
      pending.insert(pending.end(), writer->operands.begin(), writer->operands.end());
    }
  }
  for (ir::Instruction* choice : chosen) choice->operands[0] = graph.constant(term::kBool, 1);
  if (!chosen.empty()) {
    graph.function.assumptions.emplace_back(
        graph.function.isCuda
            ? "fast intrinsics are as precise as CUDA's programming guide says"
            : "geometric and common functions are as precise as OpenCL 3.0 requires");
  }
}

}  // namespace clprove::frontend
