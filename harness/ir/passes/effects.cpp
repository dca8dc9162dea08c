#include "ir/passes/effects.hpp"

#include <array>

#include "term/evaluate.hpp"

namespace clprove::ir {

using term::Op;

namespace {

bool isDivision(Op op) {
  return op == Op::UDiv || op == Op::SDiv || op == Op::URem || op == Op::SRem;
}

Op overflowTest(Op op) {
  return op == Op::Add ? Op::SAddOverflows : op == Op::Sub ? Op::SSubOverflows : Op::SMulOverflows;
}

bool isExact(const Instruction& instruction, term::Type operand, std::uint64_t a, std::uint64_t b) {
  constexpr std::int64_t kExactInHalf = 2048;
  constexpr std::int64_t kExactInFloat = 1 << 24;
  if (instruction.type == term::kBF16 && instruction.op != Op::Bitcast) return false;
  const std::int64_t exact = instruction.type == term::kF16 ? kExactInHalf : kExactInFloat;
  const std::int64_t signedA = term::signExtend(a, operand.bits());
  switch (instruction.op) {
    case Op::Bitcast:
    case Op::FNeg:
    case Op::FAbs: return true;
    case Op::SToF: return -exact <= signedA && signedA <= exact;
    case Op::UToF: return a <= static_cast<std::uint64_t>(exact);
    case Op::SDiv:
    case Op::SRem: return b != operand.mask() || a != (operand.mask() >> 1) + 1;
    case Op::Reordered:
    case Op::Call: return false;
    default: break;
  }
  if (instruction.noSignedWrap) {
    return term::evaluateOp(overflowTest(instruction.op), term::kBool, operand, 0, a, b, 0) == 0;
  }
  return !operand.isFloat() && !instruction.type.isFloat();
}

}  // namespace

bool isPure(const Graph& graph, const Instruction& instruction) {
  switch (instruction.opcode) {
    case Opcode::Compute:
      return !isDivision(instruction.op) || graph.valueOf(instruction.operands[1]).value_or(0) != 0;
    case Opcode::Id:
      return instruction.operands.empty() || graph.valueOf(instruction.operands[0]).has_value();
    case Opcode::Move:
    case Opcode::Index:
    case Opcode::AddressOf:
    case Opcode::ObjectOf:
    case Opcode::OffsetOf:
    case Opcode::SameObject:
    case Opcode::SpaceOf: return true;
    default: return false;
  }
}

bool isRemovable(const Graph& graph, const Instruction& instruction) {
  return isPure(graph, instruction) || instruction.opcode == Opcode::Undefine ||
         instruction.opcode == Opcode::Arbitrary || instruction.opcode == Opcode::Id ||
         instruction.opcode == Opcode::Subscripted || instruction.opcode == Opcode::DeviceConstant;
}

std::optional<std::uint64_t> fold(const Graph& graph, const Instruction& instruction) {
  if (instruction.opcode != Opcode::Compute && instruction.opcode != Opcode::Index)
    return std::nullopt;
  std::array<std::uint64_t, 3> values{};
  for (std::size_t index = 0; index < instruction.operands.size(); ++index) {
    const auto value = graph.valueOf(instruction.operands[index]);
    if (!value) return std::nullopt;
    values.at(index) = *value;
  }
  const auto [a, b, c] = values;
  if (instruction.opcode == Opcode::Index) {
    const std::uint64_t steps = term::signExtend(b, graph.typeOf(instruction.operands[1]).bits());
    return a + steps * instruction.immediate;
  }
  const term::Type operand = graph.typeOf(instruction.operands[0]);
  if (!isPure(graph, instruction) || !isExact(instruction, operand, a, b)) return std::nullopt;
  return term::evaluateOp(instruction.op, instruction.type, operand, instruction.aux, a, b, c);
}

std::vector<std::size_t> objectOperands(const Instruction& instruction) {
  switch (instruction.opcode) {
    case Opcode::Load:
    case Opcode::Store:
    case Opcode::Fill:
    case Opcode::Atomic:
    case Opcode::AddressOf:
    case Opcode::SpaceOf: return {0};
    case Opcode::SameObject: return {0, 1};
    case Opcode::Copy:
    case Opcode::AsyncCopy: return {0, 2};
    default: return {};
  }
}

std::vector<Reg> copiedOperands(const Instruction& instruction) {
  if (instruction.opcode == Opcode::Move) return instruction.operands;
  if (instruction.opcode != Opcode::Compute || instruction.op != Op::Ite) return {};
  return {instruction.operands[1], instruction.operands[2]};
}

bool isValidAccess(const Object& object, std::uint64_t offset, std::uint64_t bytes,
                   std::uint32_t alignment) {
  return !object.parameter && offset < object.size && bytes <= object.size - offset &&
         offset % alignment == 0 && object.alignment % alignment == 0;
}

}  // namespace clprove::ir
