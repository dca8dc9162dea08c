#include "ir/passes/simplify.hpp"

#include <bit>

#include "ir/passes/effects.hpp"
#include "ir/short_cut.hpp"

namespace clprove::ir {

using term::Op;

namespace {

bool recompute(Instruction& instruction, Op op, std::vector<Reg> operands) {
  instruction = {.opcode = Opcode::Compute,
                 .result = instruction.result,
                 .operands = std::move(operands),
                 .type = instruction.type,
                 .site = instruction.site,
                 .op = op};
  return true;
}

}  // namespace

bool Simplifier::rewrite(Instruction& instruction) {
  if (const auto bits = fold(graph_, instruction)) return becomeConstant(instruction, *bits);
  switch (instruction.opcode) {
    case Opcode::Compute:
      return rewriteArithmetic(instruction) || rewriteBlend(instruction) ||
             rewriteComparison(instruction) || rewriteCast(instruction);
    case Opcode::Index: return rewriteIndex(instruction);
    case Opcode::Load: return rewriteLoad(instruction);
    case Opcode::Within: return dropSignExtension(instruction.operands[0]);
    case Opcode::Branch:
      if (const Instruction* negation = madeBy(instruction.operands[0], Op::Not)) {
        instruction.operands = negation->operands;
        std::swap(instruction.target, instruction.otherwise);
        if (instruction.aux != 0) instruction.aux ^= kTargetIsLongWay ^ kOtherwiseIsLongWay;
        return true;
      }
      return false;
    default: return rewritePointer(instruction);
  }
}

bool Simplifier::rewriteArithmetic(Instruction& instruction) {
  std::vector<Reg>& operands = instruction.operands;
  const Op op = instruction.op;
  if (op == Op::Ite) {
    const auto condition = graph_.valueOf(operands[0]);
    return condition && become(instruction, operands[*condition != 0 ? 1 : 2]);
  }
  if (op == Op::Not) {
    const Instruction* inner = madeBy(operands[0], Op::Not);
    return inner != nullptr && become(instruction, inner->operands[0]);
  }
  if (operands.size() != 2 || graph_.typeOf(operands[0]).isFloat()) return false;
  if (op == Op::Sub) {
    // The difference of two pointers into one object.
    const Instruction* a = madeBy(operands[0], Opcode::AddressOf);
    const Instruction* b = madeBy(operands[1], Opcode::AddressOf);
    if (a != nullptr && b != nullptr && a->operands[0] == b->operands[0] &&
        objectIn(a->operands[0]) != nullptr) {
      return recompute(instruction, Op::Sub, {a->operands[1], b->operands[1]});
    }
  }

  const auto right = graph_.valueOf(operands[1]);
  if (!right) {
    if (op == Op::Call || !term::info(op).commutative || !graph_.valueOf(operands[0])) return false;
    std::swap(operands[0], operands[1]);
    return true;
  }
  const bool isAllOnes = *right == instruction.type.mask();
  switch (op) {
    case Op::Add:
    case Op::Sub:
    case Op::Shl:
    case Op::LShr:
    case Op::AShr: return *right == 0 && become(instruction, operands[0]);
    case Op::Mul:
    case Op::UDiv:
    case Op::SDiv: return *right == 1 && become(instruction, operands[0]);
    case Op::And:
      if (std::countl_zero(*right) + lowZeros(operands[0]) >= 64)
        return becomeConstant(instruction, 0);
      return isAllOnes && become(instruction, operands[0]);
    case Op::Or:
      return (*right == 0 || isAllOnes) && become(instruction, operands[isAllOnes ? 1 : 0]);
    case Op::Xor:
      if (isAllOnes) return recompute(instruction, Op::Not, {operands[0]});
      return *right == 0 && become(instruction, operands[0]);
    default: return false;
  }
}

int Simplifier::lowZeros(Reg offset) const {
  constexpr int kMaxSteps = 16;
  std::uint64_t bits = 0;
  for (int steps = 0; steps < kMaxSteps && !graph_.valueOf(offset); ++steps) {
    const Instruction* step = madeBy(offset, Opcode::Index);
    if (step == nullptr) break;
    bits |= step->immediate * graph_.valueOf(step->operands[1]).value_or(1);
    offset = step->operands[0];
  }
  return std::countr_zero(bits | graph_.valueOf(offset).value_or(1));
}

std::vector<Reg> Simplifier::asChoice(Reg reg) {
  if (const Instruction* choice = madeBy(reg, Op::Ite)) return choice->operands;
  const Instruction* masking = madeBy(reg, Op::And);
  for (std::size_t side = 0; masking != nullptr && side < 2; ++side) {
    const Instruction* inverse = madeBy(masking->operands[side], Op::Not);
    const Reg mask = inverse != nullptr ? inverse->operands[0] : masking->operands[side];
    const Reg condition = widenedBoolean(mask, Op::SExt);
    if (condition == kNoReg) continue;
    std::vector choice{condition, masking->operands[1 - side], graph_.constant(masking->type, 0)};
    if (inverse != nullptr) std::swap(choice[1], choice[2]);
    return choice;
  }
  return {};
}

/// `(y & ~m) | (x & m)`, where m is all of one Boolean, is how `?:` on vectors arrives.
bool Simplifier::rewriteBlend(Instruction& instruction) {
  if (instruction.op != Op::Or) return false;
  const std::vector<Reg> without = asChoice(instruction.operands[0]);
  const std::vector<Reg> with = asChoice(instruction.operands[1]);
  return !without.empty() && !with.empty() && without[0] == with[0] &&
         graph_.valueOf(without[1]) == 0 && graph_.valueOf(with[2]) == 0 &&
         recompute(instruction, Op::Ite, {with[0], with[1], without[2]});
}

bool Simplifier::rewriteComparison(Instruction& instruction) {
  const Op op = instruction.op;
  if ((op != Op::Eq && op != Op::Ne && op != Op::Slt) ||
      graph_.valueOf(instruction.operands[1]) != 0) {
    return false;
  }
  Reg flag = widenedBoolean(instruction.operands[0], Op::SExt);
  if (flag == kNoReg && op != Op::Slt) flag = widenedBoolean(instruction.operands[0], Op::ZExt);
  if (flag == kNoReg) return false;
  return op == Op::Eq ? recompute(instruction, Op::Not, {flag}) : become(instruction, flag);
}

bool Simplifier::rewriteCast(Instruction& instruction) {
  const Op op = instruction.op;
  const term::Type type = instruction.type;
  const Instruction* inner = madeBy(instruction.operands[0], Opcode::Compute);
  if (inner == nullptr) return false;
  const Reg source = inner->operands[0];
  const unsigned sourceBits = graph_.typeOf(source).bits();
  const bool isWidened = inner->op == Op::ZExt || inner->op == Op::SExt;

  if (isWidened && (op == Op::SExt || (op == Op::ZExt && inner->op == op))) {
    return recompute(instruction, inner->op, {source});
  }
  if (isWidened && op == Op::Extract && instruction.aux == 0) {
    if (sourceBits == type.bits()) return become(instruction, source);
    return recompute(instruction, sourceBits < type.bits() ? inner->op : op, {source});
  }
  if (op != Op::Bitcast) return false;
  if (inner->op == Op::Bitcast) return graph_.typeOf(source) == type && become(instruction, source);
  std::vector<Reg> choice = asChoice(instruction.operands[0]);
  if (choice.empty()) return false;
  for (const int arm : {1, 2}) {
    const Instruction* cast = madeBy(choice[arm], Op::Bitcast);
    const auto bits = graph_.valueOf(choice[arm]);
    if (!bits && (cast == nullptr || graph_.typeOf(cast->operands[0]) != type)) return false;
    choice[arm] = bits ? graph_.constant(type, *bits) : cast->operands[0];
  }
  return recompute(instruction, Op::Ite, std::move(choice));
}

bool Simplifier::dropSignExtension(Reg& index) const {
  const Instruction* widening = madeBy(index, Op::SExt);
  if (widening != nullptr) index = widening->operands[0];
  return widening != nullptr;
}

bool Simplifier::rewriteIndex(Instruction& instruction) {
  Reg& offset = instruction.operands[0];
  Reg& index = instruction.operands[1];
  if (dropSignExtension(index)) return true;
  const auto bytesOf = [&](const Instruction& step) -> std::optional<std::uint64_t> {
    const auto bits = graph_.valueOf(step.operands[1]);
    if (!bits) return std::nullopt;
    const std::uint64_t steps = term::signExtend(*bits, graph_.typeOf(step.operands[1]).bits());
    return steps * step.immediate;
  };
  std::optional<std::uint64_t> bytes = bytesOf(instruction);
  if (!bytes) return false;
  if (*bytes == 0) return become(instruction, offset);
  const Instruction* earlier = madeBy(offset, Opcode::Index);
  if (earlier != nullptr && bytesOf(*earlier)) {
    *bytes += *bytesOf(*earlier);
    offset = earlier->operands[0];
  } else if (instruction.immediate == 1) {
    return false;
  }
  index = graph_.constant(term::kI64, *bytes);
  instruction.immediate = 1;
  return true;
}

bool Simplifier::rewritePointer(Instruction& instruction) {
  const std::vector<Reg>& operands = instruction.operands;
  switch (instruction.opcode) {
    case Opcode::AddressOf:
      return graph_.valueOf(operands[0]) == 0 && graph_.valueOf(operands[1]) == 0 &&
             becomeConstant(instruction, 0);
    case Opcode::ObjectOf:
    case Opcode::OffsetOf:
      if (const Instruction* address = madeBy(operands[0], Opcode::AddressOf)) {
        return become(instruction,
                      address->operands[instruction.opcode == Opcode::ObjectOf ? 0 : 1]);
      }
      return graph_.valueOf(operands[0]) == 0 && becomeConstant(instruction, 0);
    case Opcode::SameObject: {
      const Object* a = objectIn(operands[0]);
      const Object* b = objectIn(operands[1]);
      if (a == nullptr || b == nullptr) return false;
      const auto isDeclared = [&](const Object* object) {
        return !object->parameter && object != graph_.function.objects.data();
      };
      return (a == b || isDeclared(a) || isDeclared(b)) &&
             becomeConstant(instruction, a == b ? 1 : 0);
    }
    case Opcode::SpaceOf: {
      const Object* object = objectIn(operands[0]);
      return object != nullptr && object->size != 0 && !object->parameter &&
             becomeConstant(instruction, static_cast<std::uint64_t>(object->space));
    }
    default: return false;
  }
}

bool Simplifier::rewriteLoad(Instruction& instruction) {
  const Object* table = objectIn(instruction.operands[0]);
  const auto offset = graph_.valueOf(instruction.operands[1]);
  if (table == nullptr || table->space != Space::Constant || !offset ||
      !isValidAccess(*table, *offset, instruction.type.bytes(), instruction.alignment)) {
    return false;
  }
  std::uint64_t bits = 0;
  for (unsigned byte = instruction.type.bytes(); byte-- > 0;)
    bits = bits << 8 | table->initial.at(*offset + byte);
  return becomeConstant(instruction, bits);
}

bool Simplifier::become(Instruction& instruction, Reg value) const {
  instruction = graph_.move(instruction.result, value, instruction.site);
  return true;
}

bool Simplifier::becomeConstant(Instruction& instruction, std::uint64_t bits) {
  return become(instruction, graph_.constant(instruction.type, bits));
}

const Instruction* Simplifier::madeBy(Reg reg, Opcode opcode) const {
  const Instruction* maker = reg < definitions_.size() ? definitions_[reg] : nullptr;
  return maker != nullptr && maker->opcode == opcode ? maker : nullptr;
}

const Instruction* Simplifier::madeBy(Reg reg, Op op) const {
  const Instruction* maker = madeBy(reg, Opcode::Compute);
  return maker != nullptr && maker->op == op ? maker : nullptr;
}

Reg Simplifier::widenedBoolean(Reg reg, Op op) const {
  const Instruction* maker = madeBy(reg, op);
  return maker != nullptr && graph_.typeOf(maker->operands[0]) == term::kBool ? maker->operands[0]
                                                                              : kNoReg;
}

const Object* Simplifier::objectIn(Reg reg) const {
  const auto index = graph_.valueOf(reg);
  return index ? &graph_.function.objects.at(*index) : nullptr;
}

}  // namespace clprove::ir
