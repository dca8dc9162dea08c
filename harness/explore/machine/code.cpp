#include "explore/machine/code.hpp"

#include <algorithm>

namespace clprove::explore {

using ir::Opcode;
using term::Op;
using Kind = Step::Kind;

bool isDivision(Op op) {
  return op == Op::UDiv || op == Op::SDiv || op == Op::URem || op == Op::SRem;
}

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
    default: return op < Op::Eq ? Kind::Evaluate : Kind::Other;
  }
}

/// Lets a step also do the next one, which no jump may reach.
void fuse(const ir::Function& function, Step& step, const Step& next) {
  const bool isAccess = next.kind == Kind::Load || next.kind == Kind::Store;
  if (step.kind >= Kind::Eq && step.kind <= Kind::Sle && next.kind == Kind::Branch &&
      next.a == step.result) {
    step.kind = static_cast<Kind>(static_cast<int>(Kind::BranchEq) + static_cast<int>(step.kind) -
                                  static_cast<int>(Kind::Eq));
    step.c = next.c;
    step.otherwise = next.otherwise;
  } else if (step.kind == Kind::Index && isAccess && next.b == step.result &&
             function.registers[next.a].constant) {
    step.kind = next.kind == Kind::Load ? Kind::IndexLoad : Kind::IndexStore;
  } else if (step.kind == Kind::AddChecked && next.kind == Kind::Loop) {
    step.kind = Kind::AddCheckedLoop;
  }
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
      step.op = instruction.op;
      step.aux = instruction.op == Op::ZExt || instruction.op == Op::Bitcast ? 0 : instruction.aux;
      if (!isDivision(instruction.op) && !code.facts.overflowMatters[pc])
        step.plainOperands = operands.size();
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
    default: step.kind = isConvergent(instruction.opcode) ? Kind::Meet : Kind::Other; break;
  }
  return step;
}

}  // namespace

Code::Code(const ir::Function& source)
    : function(source), facts(source), liveness_(source), live_(source.code.size()) {
  steps = stepsUpTo(std::vector<bool>(source.code.size()));
  for (const ir::Register& reg : source.registers) constants.push_back({reg.constant.value_or(0)});
  constants.emplace_back();
}

std::vector<Step> Code::stepsUpTo(const std::vector<bool>& pauses) const {
  std::vector<Step> decoded;
  std::vector<bool> isTarget(function.code.size());
  for (std::uint32_t pc = 0; pc < function.code.size(); ++pc) {
    decoded.push_back(decode(*this, pc));
    if (pauses[pc]) decoded.back().kind = Kind::Other;
    isTarget[at(pc).target] = isTarget[at(pc).otherwise] = true;
  }
  for (std::uint32_t pc = 0; pc + 1 < decoded.size(); ++pc) {
    if (!isTarget[pc + 1]) fuse(function, decoded[pc], decoded[pc + 1]);
  }
  return decoded;
}

std::vector<std::uint32_t> Code::successorsOf(std::uint32_t pc) const {
  const ir::Instruction& one = at(pc);
  switch (one.opcode) {
    case Opcode::Return: return {};
    case Opcode::Jump: return {one.target};
    case Opcode::Branch: return {one.target, one.otherwise};
    default: return {pc + 1};
  }
}

const std::vector<TripCounter>& Code::tripCounters() const {
  if (tripCounters_) return *tripCounters_;
  tripCounters_.emplace();
  for (const ir::Loop& counted : function.loops) {
    const LoopSpan* loop = facts.loopFrom(counted.header);
    const ir::Reg reg = counted.counter;
    const auto leavesWith = [&](std::uint32_t target) {
      return !loop->contains(target) && std::ranges::binary_search(liveBefore(target), reg);
    };
    bool onlyCounts = loop != nullptr && !loop->control;
    for (std::uint32_t pc = counted.header; onlyCounts && pc <= loop->last; ++pc) {
      const ir::Instruction& one = at(pc);
      if (one.result == reg || std::ranges::count(one.operands, reg) != 0) {
        onlyCounts = one.opcode == ir::Opcode::Compute && one.op == term::Op::Add &&
                     !one.noSignedWrap && one.result == reg && one.operands[0] == reg &&
                     function.registers[one.operands[1]].constant;
      } else {
        onlyCounts = std::ranges::none_of(successorsOf(pc), leavesWith);
      }
    }
    if (onlyCounts) tripCounters_->push_back({reg, loop});
  }
  return *tripCounters_;
}

bool Code::mayComeApart(std::uint32_t pc, ir::Reconvergence rule) const {
  const auto [known, isNew] = apart_.try_emplace(rule);
  if (isNew) known->second = ir::mayComeApart(function, rule);
  return known->second[pc];
}

const std::vector<ir::Reg>& Code::liveBefore(std::uint32_t pc) const {
  if (!live_[pc]) live_[pc] = liveness_.before(pc);
  return *live_[pc];
}

}  // namespace clprove::explore
