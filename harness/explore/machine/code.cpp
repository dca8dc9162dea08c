#include "explore/machine/code.hpp"

namespace clprove::explore {

using ir::Opcode;
using term::Op;
using Kind = Step::Kind;

namespace {

Kind kindOfCompute(Op op, bool checked) {
  switch (op) {
    case Op::Add: return checked ? Kind::AddChecked : Kind::Add;
    case Op::Sub: return checked ? Kind::SubChecked : Kind::Sub;
    case Op::Mul: return checked ? Kind::MulChecked : Kind::Mul;
    case Op::UDiv: return Kind::UDiv;
    case Op::SDiv: return Kind::SDiv;
    case Op::URem: return Kind::URem;
    case Op::SRem: return Kind::SRem;
    case Op::And: return Kind::And;
    case Op::Or: return Kind::Or;
    case Op::Xor: return Kind::Xor;
    case Op::Shl: return Kind::Shl;
    case Op::LShr: return Kind::LShr;
    case Op::AShr: return Kind::AShr;
    case Op::Eq: return Kind::Eq;
    case Op::Ne: return Kind::Ne;
    case Op::Ult: return Kind::Ult;
    case Op::Ule: return Kind::Ule;
    case Op::Slt: return Kind::Slt;
    case Op::Sle: return Kind::Sle;
    case Op::SExt: return Kind::SExt;
    case Op::ZExt:
    case Op::Bitcast:
    case Op::Extract: return Kind::Extract;
    case Op::Ite: return Kind::Select;
    default: return Kind::Other;
  }
}

Kind fusedWithBranch(Kind comparison) {
  if (comparison < Kind::Eq || comparison > Kind::Sle) return comparison;
  return static_cast<Kind>(static_cast<int>(Kind::BranchEq) + static_cast<int>(comparison) -
                           static_cast<int>(Kind::Eq));
}

Step decode(const Code& code, std::uint32_t pc) {
  const ir::Instruction& instruction = code.at(pc);
  const auto& operands = instruction.operands;
  Step step{.type = instruction.type, .result = instruction.result};
  // The register after the function's own is always concrete.
  step.a = operands.empty() ? code.function.registers.size() : operands[0];
  step.b = operands.size() > 1 ? operands[1] : step.a;
  step.c = operands.size() > 2 ? operands[2] : step.a;
  step.bits = operands.empty() ? 0 : code.typeOf(step.a).bits();
  step.mask = instruction.type.mask();
  switch (instruction.opcode) {
    case Opcode::Move: step.kind = Kind::Move; break;
    case Opcode::Compute:
      step.kind = kindOfCompute(instruction.op, code.facts.overflowMatters[pc]);
      step.aux = instruction.op == Op::Extract ? instruction.aux : 0;
      break;
    case Opcode::Index:
      step.kind = Kind::Index;
      step.bits = code.typeOf(step.b).bits();
      step.mask = instruction.immediate;
      break;
    case Opcode::Within:
      step.kind = Kind::Within;
      step.mask = instruction.immediate;
      break;
    case Opcode::Id:
      step.kind = Kind::Id;
      step.aux = static_cast<std::uint8_t>(instruction.query);
      break;
    case Opcode::Load:
    case Opcode::Store:
      step.kind = instruction.opcode == Opcode::Load ? Kind::Load : Kind::Store;
      step.aux = instruction.type.bytes();
      step.mask = instruction.alignment - 1;
      break;
    case Opcode::Jump:
    case Opcode::Branch:
      step.kind = instruction.opcode == Opcode::Branch ? Kind::Branch
                  : instruction.target > pc            ? Kind::Jump
                                                       : Kind::Loop;
      step.c = instruction.target;
      step.otherwise = instruction.otherwise;
      break;
    default: step.kind = isMeeting(instruction.opcode) ? Kind::Meet : Kind::Other; break;
  }
  return step;
}

}  // namespace

Code::Code(const ir::Function& source)
    : function(source), facts(source), liveness_(source), live_(source.code.size()) {
  std::vector<bool> isTarget(source.code.size());
  for (std::uint32_t pc = 0; pc < source.code.size(); ++pc) {
    steps.push_back(decode(*this, pc));
    isTarget[at(pc).target] = isTarget[at(pc).otherwise] = true;
  }
  for (std::uint32_t pc = 0; pc + 1 < steps.size(); ++pc) {
    const Step& next = steps[pc + 1];
    const Kind fused = fusedWithBranch(steps[pc].kind);
    if (fused != steps[pc].kind && next.kind == Kind::Branch && next.a == steps[pc].result &&
        !isTarget[pc + 1]) {
      steps[pc].kind = fused;
      steps[pc].c = next.c;
      steps[pc].otherwise = next.otherwise;
    }
  }
  for (const ir::Register& reg : source.registers) constants.push_back({reg.constant.value_or(0)});
  constants.emplace_back();
}

const std::vector<ir::Reg>& Code::liveBefore(std::uint32_t pc) const {
  if (!live_[pc]) live_[pc] = liveness_.before(pc);
  return *live_[pc];
}

}  // namespace clprove::explore
