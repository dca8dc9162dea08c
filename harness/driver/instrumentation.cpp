#include "driver/instrumentation.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "ir/verify.hpp"

namespace clprove::driver {
namespace {

/// A pointer among an instruction's operands.
struct PointerOperand {
  std::size_t position = 0;  ///< Of its object; the offset follows.
  bool reads = false;
  bool writes = false;
};

std::vector<PointerOperand> pointersOf(const ir::Instruction& instruction) {
  switch (instruction.opcode) {
    case ir::Opcode::Load: return {{0, true, false}};
    case ir::Opcode::Store:
    case ir::Opcode::Fill: return {{0, false, true}};
    case ir::Opcode::Copy:
    case ir::Opcode::AsyncCopy: return {{0, false, true}, {2, true, false}};
    case ir::Opcode::Atomic:
      return {
          {0, instruction.atomic != ir::AtomicOp::Store, instruction.atomic != ir::AtomicOp::Load}};
    case ir::Opcode::AddressOf: return {{0, false, false}};
    default: return {};
  }
}

bool mayName(const ir::Function& function, ir::Reg reg, std::uint32_t object) {
  return function.registers[reg].constant.value_or(object) == object;
}

class Instrumenter {
  using Op = term::Op;
  using Reg = ir::Reg;

 public:
  Instrumenter(ir::Function function, std::map<std::uint32_t, plan::BufferArgument> byObject)
      : function_(std::move(function)), byObject_(std::move(byObject)) {}

  std::optional<ir::Function> run() && {
    const std::vector<ir::Instruction> original = std::exchange(function_.code, {});
    std::vector<std::uint32_t> places;
    places.reserve(original.size());
    for (const ir::Instruction& instruction : original) {
      places.push_back(function_.code.size());
      rewrite(instruction);
    }
    if (function_.code.size() == original.size()) return std::nullopt;
    for (ir::Instruction& instruction : function_.code) {
      if (instruction.opcode == ir::Opcode::Branch)
        instruction.otherwise = places[instruction.otherwise];
      if (instruction.opcode == ir::Opcode::Branch || instruction.opcode == ir::Opcode::Jump)
        instruction.target = places[instruction.target];
    }
    for (ir::Loop& loop : function_.loops)
      if (loop.header < places.size()) loop.header = places[loop.header];
    ir::verify(function_);
    return std::move(function_);
  }

 private:
  Reg addRegister(term::Type type, std::optional<std::uint64_t> constant = std::nullopt) {
    function_.registers.push_back({type, constant});
    return function_.registers.size() - 1;
  }

  Reg number(std::uint64_t bits) { return addRegister(term::kI64, bits); }

  Reg emit(ir::Instruction instruction) {
    if (instruction.result == ir::kNoReg) instruction.result = addRegister(instruction.type);
    instruction.site = site_;
    return function_.code.emplace_back(std::move(instruction)).result;
  }

  Reg compute(Op op, term::Type type, std::vector<Reg> operands, Reg result = ir::kNoReg) {
    return emit({.opcode = ir::Opcode::Compute,
                 .result = result,
                 .operands = std::move(operands),
                 .type = type,
                 .op = op});
  }

  /// Each pointer keeps its offset from where its argument points; only its uses add the origin.
  std::optional<Reg> originOf(Reg object) {
    std::optional<Reg> origin;
    for (const auto& [id, argument] : byObject_) {
      if (argument.origin == 0 || !mayName(function_, object, id)) continue;
      if (function_.registers[object].constant) return number(argument.origin);
      const Reg isIt = compute(Op::Eq, term::kBool, {object, addRegister(term::kI32, id)});
      origin = compute(Op::Ite, term::kI64,
                       {isIt, number(argument.origin), origin ? *origin : number(0)});
    }
    return origin;
  }

  void forbid(const ir::Instruction& access, std::size_t position, std::uint32_t id,
              const plan::Prohibition& prohibition) {
    const Reg object = access.operands[position];
    const Reg offset = access.operands[position + 1];
    std::vector<Reg> excuses;
    if (!function_.registers[object].constant)
      excuses.push_back(compute(Op::Ne, term::kBool, {object, addRegister(term::kI32, id)}));
    if (prohibition.end != plan::Prohibition::kToTheEnd)
      excuses.push_back(compute(Op::Ule, term::kBool, {number(prohibition.end), offset}));
    if (access.opcode == ir::Opcode::AsyncCopy)
      excuses.push_back(compute(Op::Eq, term::kBool, {access.operands[4], number(0)}));
    if (prohibition.first != 0) {
      const Reg end = compute(Op::Add, term::kI64, {offset, lengthOf(access, position)});
      excuses.push_back(compute(Op::Ule, term::kBool, {end, number(prohibition.first)}));
    }
    Reg isAllowed = excuses.empty() ? addRegister(term::kBool, 0) : excuses.front();
    for (std::size_t i = 1; i < excuses.size(); ++i)
      isAllowed = compute(Op::Or, term::kBool, {isAllowed, excuses[i]});
    function_.code.push_back({.opcode = ir::Opcode::Require,
                              .operands = {isAllowed},
                              .site = site_,
                              .immediate = static_cast<std::int64_t>(function_.messages.size())});
    function_.messages.push_back(prohibition.offence);
  }

  /// From the first byte of the access to past its last.
  Reg lengthOf(const ir::Instruction& access, std::size_t position) {
    if (access.opcode == ir::Opcode::Copy || access.opcode == ir::Opcode::Fill)
      return number(access.immediate);
    if (access.opcode != ir::Opcode::AsyncCopy) return number(access.type.bytes());
    const Reg steps = compute(Op::Sub, term::kI64, {access.operands[4], number(1)});
    const Reg last = compute(Op::Mul, term::kI64, {steps, access.operands[5 + position / 2]});
    return compute(Op::Mul, term::kI64,
                   {compute(Op::Add, term::kI64, {last, number(1)}), number(access.immediate)});
  }

  void rewriteOffsetOf(ir::Instruction instruction) {
    const Reg object = emit(
        {.opcode = ir::Opcode::ObjectOf, .operands = instruction.operands, .type = term::kI32});
    const Reg result = std::exchange(instruction.result, ir::kNoReg);
    const Reg offset = emit(std::move(instruction));
    compute(Op::Sub, term::kI64, {offset, originOf(object).value()}, result);
  }

  void rewrite(ir::Instruction instruction) {
    site_ = instruction.site;
    if (instruction.opcode == ir::Opcode::OffsetOf &&
        std::ranges::any_of(byObject_, [](const auto& entry) { return entry.second.origin != 0; }))
      return rewriteOffsetOf(std::move(instruction));
    for (const PointerOperand& pointer : pointersOf(instruction)) {
      const Reg object = instruction.operands[pointer.position];
      Reg& offset = instruction.operands[pointer.position + 1];
      if (const auto origin = originOf(object))
        offset = compute(Op::Add, term::kI64, {offset, *origin});
      for (const auto& [id, argument] : byObject_) {
        if (!mayName(function_, object, id)) continue;
        for (const plan::Prohibition& prohibition : argument.prohibitions)
          if (prohibition.ofWrites ? pointer.writes : pointer.reads)
            forbid(instruction, pointer.position, id, prohibition);
      }
    }
    function_.code.push_back(std::move(instruction));
  }

  ir::Function function_;
  std::map<std::uint32_t, plan::BufferArgument> byObject_;
  std::uint32_t site_ = 0;
};

}  // namespace

ParameterUse useOf(const ir::Function& function, std::uint32_t parameter) {
  ParameterUse use;
  for (const ir::Instruction& instruction : function.code) {
    for (const PointerOperand& pointer : pointersOf(instruction)) {
      if (!mayName(function, instruction.operands[pointer.position],
                   function.parameters[parameter].object))
        continue;
      use.reads |= pointer.reads;
      use.writes |= pointer.writes;
      use.isPlain |= (pointer.reads || pointer.writes) && instruction.opcode != ir::Opcode::Atomic;
      use.hasGroupAtomics |=
          instruction.opcode == ir::Opcode::Atomic && instruction.scope < ir::Scope::Device;
    }
  }
  return use;
}

std::optional<ir::Function> instrument(const ir::Function& function, const plan::Launch& launch) {
  std::map<std::uint32_t, plan::BufferArgument> byObject;
  for (std::size_t i = 0; i < std::min(function.parameters.size(), launch.arguments.size()); ++i) {
    const auto* argument = std::get_if<plan::BufferArgument>(&launch.arguments[i]);
    if (argument != nullptr && function.parameters[i].kind != ir::Parameter::Kind::Value &&
        (argument->origin != 0 || !argument->prohibitions.empty()))
      byObject[function.parameters[i].object] = *argument;
  }
  if (byObject.empty()) return std::nullopt;
  return Instrumenter(function, std::move(byObject)).run();
}

}  // namespace clprove::driver
