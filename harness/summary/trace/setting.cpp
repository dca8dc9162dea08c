#include "summary/trace/setting.hpp"

#include <fmt/core.h>

#include "plan/open_sizes.hpp"

namespace clprove::summary {

namespace {

const plan::BufferArgument* bufferOf(const plan::Launch& launch, const ir::Object& object) {
  return object.parameter ? std::get_if<plan::BufferArgument>(&launch.arguments[*object.parameter])
                          : nullptr;
}

[[noreturn]] void refuseArguments() {
  throw GaveUp(GaveUp::Reason::Unsupported, "the arguments do not suit the kernel");
}

}  // namespace

bool follows(const plan::Plan& plan, std::uint32_t launch, std::uint32_t other) {
  using enum plan::Launch::Role;
  const plan::Launch::Role own = plan.launches[launch].role;
  const plan::Launch::Role theirs = plan.launches[other].role;
  return (own == theirs && other < launch && own != Precondition) ||
         (own == Postcondition && theirs == Kernel);
}

Setting::Setting(explore::Session& shared, const plan::Plan& whole, std::uint32_t index,
                 const std::vector<const ir::Function*>& functions, const Pins& given,
                 Setting* host)
    : session(shared),
      terms(shared.terms),
      plan(whole),
      launch(index),
      code(shared.codeOf(*functions[index])),
      pins(given.scalars),
      filled(given.filled),
      pin_(terms, term::kHasInput,
           [this, cells = given.scalars.cells](Term leaf) {
             const term::Node& node = terms.node(leaf);
             const auto found =
                 node.op == Op::Input ? cells.find({node.c, terms.immediate(leaf)}) : cells.end();
             return found == cells.end() ? leaf : terms.constant(node.type, found->second);
           }),
      symbols(host != nullptr ? host->symbols : ownSymbols_.emplace(shared, index)),
      space(host != nullptr ? host->space
                            : ownSpace_.emplace(
                                  shared, symbols, whole.launches[index],
                                  [&] {
                                    plan::OpenExtent global =
                                        plan::globalTerms(terms, whole.launches[index]);
                                    for (Term& side : global) side = pin_(side);
                                    return global;
                                  }(),
                                  code.function, given)),
      memories(code.function.objects.size()),
      premises(space.premises) {
  if (plan.launches[launch].arguments.size() != code.function.parameters.size()) refuseArguments();
  for (const plan::Assumption& assumption : plan.assumptions)
    premises.push_back(pinned(assumption.condition));
  for (std::uint32_t object = 0; object < memories.size(); ++object) bind(object, functions);
  for (std::uint32_t object = 0; object < memories.size(); ++object)
    memories[memories[object].region].isWritten |= code.facts.written[object];
  for (Memory& memory : memories) memory.isWritten = memories[memory.region].isWritten;
  bindArguments();
}

Term Setting::bytesOf(Term count, std::uint32_t unit, const std::string& name) {
  if (count == kNone) return kNone;
  count = pinned(count);
  const Term exists =
      terms.compare(Op::Ule, count, terms.constant(term::kI64, explore::Backing::kLargest / unit));
  if (session.intervals.truth(exists) != true) {
    premises.push_back(exists);
    if (!name.empty())
      notes.push_back(fmt::format("the size of {} is not negative, nor above 2^40 bytes", name));
  }
  return terms.binary(Op::Mul, count, terms.constant(term::kI64, unit));
}

void Setting::bind(std::uint32_t number, const std::vector<const ir::Function*>& functions) {
  const ir::Object& object = code.function.objects[number];
  const plan::Launch& planned = plan.launches[launch];
  const plan::Argument* argument =
      object.parameter ? &planned.arguments[*object.parameter] : nullptr;
  Memory& memory = memories[number];
  memory = {.object = &object,
            .space = object.space,
            .region = number,
            .bytes = terms.constant(term::kI64, object.size),
            .alignment = object.alignment,
            .fixed = object.initial};
  memory.isNull =
      number == 0 || (argument != nullptr && std::holds_alternative<plan::NullArgument>(*argument));
  if (memory.isNull) return;
  const plan::BufferArgument* given = bufferOf(planned, object);
  if (given == nullptr) {
    memory.startsUnwritten = object.initial.empty();
    if (object.space == ir::Space::Global && argument == nullptr) {
      notes.push_back(fmt::format("no earlier launch has changed {}", object.variable.name));
      if (plan.launches.size() > 1) memory.fixed = {};
    }
    if (argument == nullptr) return;
    const auto* local = std::get_if<plan::LocalArgument>(argument);
    if (local == nullptr) refuseArguments();
    memory.space = ir::Space::Local;
    memory.alignment = std::max(object.alignment, object.element.alignment);
    memory.bytes = bytesOf(local->bytes, 1, object.variable.name);
    return;
  }
  if (object.space == ir::Space::Local) refuseArguments();
  const plan::Buffer& buffer = plan.buffers[given->buffer];
  memory.space = ir::Space::Global;
  memory.isImage = code.function.parameters[*object.parameter].kind == ir::Parameter::Kind::Image;
  memory.start = given->offset;
  memory.alignment = object.bufferAlignment;
  // The plan says as much of an image.
  memory.bytes = bytesOf(buffer.count, buffer.element.size, memory.isImage ? "" : buffer.name);
  if (given->offset != 0 || given->bytes) {
    const std::uint64_t whole =
        memory.bytes != kNone && terms.isConstant(memory.bytes) ? terms.immediate(memory.bytes) : 0;
    if (given->offset > whole || given->bytes.value_or(0) > whole - given->offset)
      refuseArguments();
    memory.bytes = terms.constant(term::kI64, given->bytes.value_or(whole - given->offset));
  }
  for (std::uint32_t other = number; other-- > 1;) {
    const plan::BufferArgument* earlier = bufferOf(planned, code.function.objects[other]);
    if (earlier != nullptr && earlier->buffer == given->buffer) memory.region = other;
  }
  memory.startsUnwritten = buffer.fixed.empty() &&
                           terms.symbol(buffer.contents).role == term::Symbol::Role::Uninitialized;
  bool isUntouched = !memory.startsUnwritten;
  memory.startsUnwritten &= !filled.contains(given->buffer);
  memory.buffer = given->buffer;
  for (std::uint32_t earlier = 0; earlier < plan.launches.size(); ++earlier) {
    const std::vector<ir::Object>& objects = functions[earlier]->objects;
    for (std::size_t at = 0; at < objects.size() && plan.launches[earlier].arguments.size() ==
                                                        functions[earlier]->parameters.size();
         ++at) {
      const plan::BufferArgument* theirs = bufferOf(plan.launches[earlier], objects[at]);
      if (theirs != nullptr && theirs->buffer == given->buffer && follows(plan, launch, earlier) &&
          session.codeOf(*functions[earlier]).facts.written[at])
        isUntouched = false;
    }
  }
  if (isUntouched) memory.fixed = buffer.fixed;
  if (isUntouched && buffer.fixed.empty()) memory.input = &buffer;
}

void Setting::bindArguments() {
  const std::vector<ir::Parameter>& parameters = code.function.parameters;
  for (std::size_t at = 0; at < parameters.size(); ++at) {
    const plan::Argument& argument = plan.launches[launch].arguments[at];
    const auto* image = std::get_if<plan::BufferArgument>(&argument);
    const auto* value = std::get_if<plan::ValueArgument>(&argument);
    const std::vector<ir::Reg>& registers = parameters[at].registers;
    for (std::size_t field = 0;
         parameters[at].kind != ir::Parameter::Kind::Pointer && field < registers.size(); ++field) {
      const Type type = code.typeOf(registers[field]);
      if (parameters[at].kind == ir::Parameter::Kind::Image && image != nullptr) {
        arguments.emplace_back(
            registers[field],
            terms.resize(pinned(plan::imageTerms(terms, *image)[field]), type, false));
        continue;
      }
      if (value == nullptr || value->fields.size() != registers.size() ||
          terms.type(value->fields[field]).bits() != type.bits())
        refuseArguments();
      arguments.emplace_back(registers[field], terms.bitcast(pinned(value->fields[field]), type));
    }
  }
}

Term Setting::cellOf(const plan::Buffer& buffer, Term index) {
  const term::Symbol& symbol = terms.symbol(buffer.contents);
  if (symbol.range && symbol.range->low == symbol.range->high)
    return terms.constant(symbol.scalar.type, symbol.range->low);
  return terms.inputAt(buffer.contents, index);
}

}  // namespace clprove::summary
