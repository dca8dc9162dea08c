#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <array>
#include <tuple>

#include "ir/passes/effects.hpp"
#include "ir/passes/passes.hpp"
#include "ir/passes/simplify.hpp"
#include "ir/structure.hpp"

namespace clprove::ir {

namespace {

/// Everything that decides the result of a pure instruction.
using Key = std::tuple<Opcode, term::Op, Query, std::uint8_t, std::uint8_t, bool, std::int64_t,
                       std::array<Reg, 3>>;

Key keyOf(const Instruction& in) {
  std::array<Reg, 3> operands{kNoReg, kNoReg, kNoReg};
  std::copy(in.operands.begin(), in.operands.end(), operands.begin());
  return {in.opcode, in.op,           in.query,     in.type.code(),
          in.aux,    in.noSignedWrap, in.immediate, operands};
}

class Numbering {
 public:
  explicit Numbering(Graph& graph) : graph_(graph), structure_(graph), simplifier_(graph) {}

  bool run() {
    std::vector<bool> isReached(graph_.blocks.size());
    isReached[0] = true;
    for (const BlockId id : structure_.order()) {
      Block& block = graph_.blocks[id];
      if (!isReached[id] && !structure_.isHeader(id)) dropEdgesFrom(id);
      for (Phi& phi : block.phis) simplify(phi);
      for (Instruction& instruction : block.code) number(instruction, id);
      foldBranch(id);
      for (const BlockId next : successors(block.terminator())) isReached[next] = true;
    }
    // What a loop carries is known only now. Inner loops come first, as they settle outer ones.
    for (auto id = structure_.order().rbegin(); id != structure_.order().rend(); ++id) {
      for (Phi& phi : graph_.blocks[*id].phis) simplify(phi);
    }
    for (Block& block : graph_.blocks) finish(block);
    graph_.removeUnreachableBlocks();
    return changed_;
  }

 private:
  Reg resolve(Reg reg) const {
    while (reg < replacement_.size() && replacement_[reg] != kNoReg) reg = replacement_[reg];
    return reg;
  }

  void replace(Reg reg, Reg by) {
    if (reg >= replacement_.size()) replacement_.resize(graph_.function.registers.size(), kNoReg);
    replacement_[reg] = by;
    changed_ = true;
  }

  void simplify(Phi& phi) {
    if (resolve(phi.result) != phi.result) return;
    Reg only = kNoReg;
    for (const auto& input : phi.inputs) {
      const Reg value = resolve(input.second);
      if (value == phi.result || value == only) continue;
      if (only != kNoReg) return;
      only = value;
    }
    if (only != kNoReg) replace(phi.result, only);
  }

  void number(Instruction& instruction, BlockId block) {
    for (Reg& operand : instruction.operands) operand = resolve(operand);
    while (simplifier_.rewrite(instruction)) changed_ = true;
    if (instruction.opcode == Opcode::Move) {
      // Only code that cannot be reached any more can be a copy of itself.
      if (instruction.operands[0] != instruction.result)
        replace(instruction.result, instruction.operands[0]);
      return;
    }
    if (!isPure(graph_, instruction)) return;

    constexpr std::size_t kCandidates = 8;
    auto& earlier = available_[keyOf(instruction)];
    for (std::size_t back = 1; back <= std::min(earlier.size(), kCandidates); ++back) {
      const auto [where, result] = earlier[earlier.size() - back];
      if (structure_.dominates(where, block)) return replace(instruction.result, result);
    }
    earlier.emplace_back(block, instruction.result);
    simplifier_.remember(instruction);
  }

  void dropInputs(BlockId from, BlockId to) {
    for (Phi& phi : graph_.blocks[to].phis) {
      std::erase_if(phi.inputs, [&](const auto& input) { return input.first == from; });
    }
  }

  /// Cuts off a block that nothing enters, so that it does not cloud the phis after it.
  void dropEdgesFrom(BlockId id) {
    Block& block = graph_.blocks[id];
    for (const BlockId next : successors(block.terminator())) dropInputs(id, next);
    block.phis.clear();
    block.code = {{.opcode = Opcode::Return}};
  }

  void foldBranch(BlockId id) {
    Instruction& last = graph_.blocks[id].terminator();
    if (last.opcode != Opcode::Branch || !graph_.valueOf(last.operands[0])) return;
    if (*graph_.valueOf(last.operands[0]) == 0) std::swap(last.target, last.otherwise);
    if (last.otherwise != last.target) dropInputs(id, last.otherwise);
    last = jumpTo(last.target, last.site);
    changed_ = true;
  }

  void finish(Block& block) const {
    std::erase_if(block.phis, [&](const Phi& phi) { return resolve(phi.result) != phi.result; });
    std::erase_if(block.code,
                  [&](const Instruction& in) { return resolve(in.result) != in.result; });
    for (Phi& phi : block.phis) {
      for (auto& input : phi.inputs) input.second = resolve(input.second);
    }
    for (Instruction& instruction : block.code) {
      for (Reg& operand : instruction.operands) operand = resolve(operand);
    }
  }

  Graph& graph_;
  Structure structure_;
  Simplifier simplifier_;
  std::vector<Reg> replacement_;
  absl::flat_hash_map<Key, std::vector<std::pair<BlockId, Reg>>> available_;
  bool changed_ = false;
};

}  // namespace

bool numberValues(Graph& graph) { return Numbering(graph).run(); }

}  // namespace clprove::ir
