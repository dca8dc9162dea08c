#pragma once

#include <vector>

#include "ir/graph.hpp"

namespace clprove::ir {

/// Rewrites single instructions of a graph in SSA form.
///
/// No rule may make a result defined whose operand is uninitialised, unless the operand's bits
/// plainly do not reach it: `x & 0` is 0, but `x - x` and `x * 0` stay.
class Simplifier {
 public:
  explicit Simplifier(Graph& graph)
      : graph_(graph), definitions_(graph.function.registers.size()) {}

  /// Later rewrites may look at the instruction, which must stay in place.
  void remember(const Instruction& instruction) { definitions_[instruction.result] = &instruction; }

  /// Applies one rule, if any fits. An instruction whose value exists already becomes a Move.
  bool rewrite(Instruction& instruction);

 private:
  bool rewriteArithmetic(Instruction& instruction);
  bool rewriteBlend(Instruction& instruction);
  bool rewriteComparison(Instruction& instruction);
  bool rewriteCast(Instruction& instruction);
  bool rewriteIndex(Instruction& instruction);
  bool rewritePointer(Instruction& instruction);
  bool rewriteLoad(Instruction& instruction);

  bool dropSignExtension(Reg& index) const;
  bool become(Instruction& instruction, Reg value) const;
  bool becomeConstant(Instruction& instruction, std::uint64_t bits);

  /// The instruction that made the register, if it is of this kind.
  [[nodiscard]] const Instruction* madeBy(Reg reg, Opcode opcode) const;
  [[nodiscard]] const Instruction* madeBy(Reg reg, term::Op op) const;
  /// The Boolean that `op` widened into the register, or kNoReg.
  [[nodiscard]] Reg widenedBoolean(Reg reg, term::Op op) const;
  /// The operands of an Ite that equals the register, if it is one or masks by a Boolean.
  std::vector<Reg> asChoice(Reg reg);
  /// How many low bits of an offset its strides leave 0.
  [[nodiscard]] int lowZeros(Reg offset) const;
  [[nodiscard]] const Object* objectIn(Reg reg) const;

  Graph& graph_;
  std::vector<const Instruction*> definitions_;
};

}  // namespace clprove::ir
