#include "ir/passes/path_values.hpp"

#include "ir/passes/effects.hpp"

namespace clprove::ir {

bool PathValues::assign(Reg to, Reg from) {
  const Reg value = lookUp(from);
  if (!graph_.valueOf(value)) {
    constants_.erase(to);
    return false;
  }
  constants_[to] = value;
  return true;
}

bool PathValues::step(const Instruction& instruction) {
  if (instruction.opcode == Opcode::Move)
    return assign(instruction.result, instruction.operands[0]);
  if (instruction.opcode == Opcode::Compute) {
    Instruction known = instruction;
    for (Reg& operand : known.operands) operand = lookUp(operand);
    if (const auto bits = fold(graph_, known)) {
      return assign(instruction.result, graph_.constant(instruction.type, *bits));
    }
  }
  constants_.erase(instruction.result);
  return false;
}

BlockId PathValues::follow(const Instruction& terminator) const {
  if (terminator.opcode == Opcode::Jump) return terminator.target;
  if (terminator.opcode == Opcode::Return) return kNoBlock;
  const auto condition = graph_.valueOf(lookUp(terminator.operands[0]));
  if (!condition) return kNoBlock;
  return *condition != 0 ? terminator.target : terminator.otherwise;
}

Reg PathValues::lookUp(Reg reg) const {
  const auto known = constants_.find(reg);
  return known != constants_.end() ? known->second : reg;
}

}  // namespace clprove::ir
