#include "frontend/lower/builder.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "frontend/limits.hpp"
#include "frontend/lower/lifetimes.hpp"
#include "support/error.hpp"

namespace clprove::frontend {

using ir::Opcode;
using ir::Reg;
using term::Op;

namespace {

bool isReachedTogether(Opcode opcode) {
  return opcode == Opcode::Barrier || opcode == Opcode::Collective || opcode == Opcode::AsyncCopy ||
         opcode == Opcode::Wait;
}

std::size_t intern(std::vector<std::string>& table, const std::string& text) {
  const std::size_t index = std::find(table.begin(), table.end(), text) - table.begin();
  if (index == table.size()) table.push_back(text);
  return index;
}

}  // namespace

Builder::Builder(std::string name, SourceLocation location) {
  graph.function.name = std::move(name);
  graph.function.sites.push_back({location, {}});
  graph.function.location = std::move(location);
  graph.function.objects.push_back({.variable = {"null", {}}});
  graph.newBlock();
}

void Builder::append(ir::Instruction instruction) {
  if (++instructions_ > kMaxInstructions) {
    throw GaveUp(GaveUp::Reason::Limit,
                 fmt::format("'{}' has more than {} scalar operations", graph.function.name,
                             kMaxInstructions),
                 "turn repeated code into a loop", graph.function.location);
  }
  instruction.site = site;
  if (isReachedTogether(instruction.opcode)) {
    for (const OpenLoop& loop : loops) {
      instruction.iterations.push_back(loop.index);
      instruction.operands.push_back(loop.counter);
    }
  }
  graph.blocks[block].code.push_back(std::move(instruction));
}

void Builder::beginIf(Reg condition, std::uint8_t aux) {
  const ir::BlockId body = graph.newBlock();
  openIfs_.push_back(graph.newBlock());
  branch(condition, body, openIfs_.back());
  graph.blocks[block].terminator().aux = aux;
  block = body;
}

void Builder::endIf() {
  jump(openIfs_.back());
  block = openIfs_.back();
  openIfs_.pop_back();
}

void Builder::unsupported(const std::string& what) {
  append({.opcode = Opcode::Unsupported, .immediate = message(what + " is not supported")});
}

std::int64_t Builder::message(const std::string& text) {
  return static_cast<std::int64_t>(intern(graph.function.messages, text));
}

void Builder::assumption(const std::string& text) { intern(graph.function.assumptions, text); }

Lanes Builder::newRegisters(const std::vector<term::Type>& types) {
  Lanes lanes;
  for (const term::Type type : types) lanes.push_back(newRegister(type));
  return lanes;
}

Reg Builder::produce(ir::Instruction instruction) {
  const Reg result = instruction.result = newRegister(instruction.type);
  append(std::move(instruction));
  return result;
}

Reg Builder::produce(Opcode opcode, term::Type type, Lanes operands) {
  return produce({.opcode = opcode, .operands = std::move(operands), .type = type});
}

Reg Builder::compute(Op op, term::Type type, Lanes operands, std::uint8_t aux) {
  return produce({.opcode = Opcode::Compute,
                  .operands = std::move(operands),
                  .type = type,
                  .op = op,
                  .aux = aux});
}

void Builder::assign(const Lanes& to, const Lanes& from) {
  for (std::size_t lane = 0; lane < to.size(); ++lane) {
    append(graph.move(to[lane], from.at(lane), site));
  }
}

void Builder::undefine(Reg reg, std::uint32_t variable) {
  append({.opcode = Opcode::Undefine,
          .result = reg,
          .type = graph.typeOf(reg),
          .immediate = variable});
}

Reg Builder::resize(Reg value, term::Type type, bool isSigned) {
  const unsigned bits = graph.typeOf(value).bits();
  if (bits == type.bits()) return value;
  if (bits > type.bits()) return compute(Op::Extract, type, {value});
  return compute(isSigned ? Op::SExt : Op::ZExt, type, {value});
}

Lanes Builder::reinterpret(const Lanes& value, term::Type type, unsigned count) {
  const auto cast = [&](Reg reg, term::Type to) {
    return graph.typeOf(reg) == to ? reg : compute(Op::Bitcast, to, {reg});
  };
  unsigned bits = graph.typeOf(value.at(0)).bits();
  const std::size_t many = std::max<std::size_t>(value.size(), count);
  const std::size_t few = std::min<std::size_t>(value.size(), count);
  if (many % few != 0 || (many / few & (many / few - 1)) != 0) {
    throw Unhandled{"a cast between vectors whose lanes do not line up"};
  }
  Lanes pieces = value;
  if (bits != type.bits()) {
    for (Reg& piece : pieces) piece = cast(piece, term::Type::integer(bits));
  }
  for (; bits < type.bits(); bits *= 2) {
    Lanes joined;
    for (std::size_t low = 0; low < pieces.size(); low += 2) {
      joined.push_back(
          compute(Op::Concat, term::Type::integer(2 * bits), {pieces[low + 1], pieces[low]}));
    }
    pieces = std::move(joined);
  }
  Lanes result;
  for (const Reg piece : pieces) {
    for (unsigned low = 0; low < bits; low += type.bits()) {
      const term::Type part = term::Type::integer(type.bits());
      result.push_back(
          cast(bits == type.bits() ? piece : compute(Op::Extract, part, {piece}, low), type));
    }
  }
  return result;
}

std::uint32_t Builder::newVariable(ir::Variable variable) {
  graph.function.variables.push_back(std::move(variable));
  return static_cast<std::uint32_t>(graph.function.variables.size() - 1);
}

Pointer Builder::newObject(ir::Object object) {
  graph.function.objects.push_back(std::move(object));
  return pointerTo(static_cast<std::uint32_t>(graph.function.objects.size() - 1));
}

Pointer Builder::pointerTo(std::uint32_t object) {
  return {constant(term::kI32, object), constant(term::kI64, 0)};
}

Pointer Builder::index(Pointer base, Reg index, std::int64_t stride) {
  if (const auto bits = graph.valueOf(index)) {
    const std::uint64_t steps = term::signExtend(*bits, graph.typeOf(index).bits());
    if (steps == 0) return base;
    if (const auto offset = graph.valueOf(base.offset)) {
      return {base.object, constant(term::kI64, *offset + steps * stride)};
    }
  }
  return {base.object, produce({.opcode = Opcode::Index,
                                .operands = {base.offset, index},
                                .type = term::kI64,
                                .immediate = stride})};
}

Pointer Builder::advance(Pointer base, std::int64_t bytes) {
  return index(base, constant(term::kI64, bytes), 1);
}

Reg Builder::addressOf(Pointer pointer) {
  return produce(Opcode::AddressOf, term::kI64, pointer.lanes());
}

Pointer Builder::pointerAt(Reg address) {
  return {produce(Opcode::ObjectOf, term::kI32, {address}),
          produce(Opcode::OffsetOf, term::kI64, {address})};
}

Reg Builder::load(Pointer from, term::Type type, std::uint32_t alignment) {
  const Reg bytes = produce({.opcode = Opcode::Load,
                             .operands = from.lanes(),
                             .type = type == term::kBool ? term::kI8 : type,
                             .alignment = alignment});
  return resize(bytes, type, false);
}

void Builder::store(Pointer to, Reg value, std::uint32_t alignment) {
  if (graph.typeOf(value) == term::kBool) value = resize(value, term::kI8, false);
  append({.opcode = Opcode::Store,
          .operands = {to.object, to.offset, value},
          .type = graph.typeOf(value),
          .alignment = alignment});
}

void Builder::copy(Pointer to, Pointer from, std::uint64_t bytes, std::uint32_t alignment) {
  if (bytes == 0) return;
  append({.opcode = Opcode::Copy,
          .operands = {to.object, to.offset, from.object, from.offset},
          .immediate = static_cast<std::int64_t>(bytes),
          .alignment = alignment});
}

void Builder::reset(Pointer object) {
  append({.opcode = Opcode::Reset,
          .immediate = static_cast<std::int64_t>(graph.valueOf(object.object).value())});
}

void Builder::endScope(Pointer object) {
  reset(object);
  graph.blocks[block].code.back().aux = kEndOfScope;
}

void Builder::require(Reg condition, const std::string& offence) {
  append({.opcode = Opcode::Require, .operands = {condition}, .immediate = message(offence)});
}

void Builder::within(Reg index, std::uint64_t extent) {
  append({.opcode = Opcode::Within,
          .operands = {index},
          .immediate = static_cast<std::int64_t>(extent)});
}

void Builder::jump(ir::BlockId target) { append(ir::jumpTo(target, site)); }

void Builder::branch(Reg condition, ir::BlockId target, ir::BlockId otherwise) {
  append({.opcode = Opcode::Branch,
          .operands = {condition},
          .target = target,
          .otherwise = otherwise});
}

}  // namespace clprove::frontend
