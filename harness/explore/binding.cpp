// The part of Execution that gives a launch its memory and arguments.
#include <fmt/core.h>

#include <algorithm>

#include "explore/execution.hpp"
#include "plan/open_sizes.hpp"
#include "support/error.hpp"

namespace clprove::explore {

using term::Op;
using term::Term;

namespace {

[[noreturn]] void refuse(const ir::Parameter& parameter) {
  throw Error(fmt::format("the argument does not suit parameter {}", parameter.declaration));
}

template <typename Kind>
const Kind& argumentAs(const plan::Argument& argument, const ir::Parameter& parameter) {
  const Kind* found = std::get_if<Kind>(&argument);
  if (found == nullptr) refuse(parameter);
  return *found;
}

bool isProgramVariable(const ir::Object& object) {
  return !object.parameter &&
         (object.space == ir::Space::Global || object.space == ir::Space::Constant);
}

}  // namespace

bool aliasesRestrict(const plan::Launch& launch, const ir::Function& function,
                     std::uint32_t buffer) {
  unsigned names = 0;
  bool isRestrict = false;
  for (const ir::Object& object : function.objects) {
    if (!object.parameter || *object.parameter >= launch.arguments.size()) continue;
    const auto* argument = std::get_if<plan::BufferArgument>(&launch.arguments[*object.parameter]);
    if (argument == nullptr || argument->buffer != buffer) continue;
    ++names;
    isRestrict |= object.isRestrict;
  }
  return names > 1 && isRestrict;
}

/// `count` is in units of `unit` bytes.
Execution::Extent Execution::extentOf(Term count, std::uint32_t unit, const std::string& name,
                                      std::uint32_t elementSize) {
  if (count == term::kNone) return {{}, &demands_.emplace_back(name, elementSize)};
  term::Store& terms = context_.terms;
  count = resolver(initial_)(count);
  const Term exists = terms.compare(Op::Ule, count, context_.number(Backing::kLargest / unit));
  if (context_.decide(term::kTrue, exists) != true) {
    context_.assume(exists);
    context_.note(fmt::format("the size of {} is not negative, nor above 2^40 bytes", name));
  }
  return {context_.value(terms.binary(Op::Mul, count, context_.number(unit)))};
}

Backing& Execution::addBacking(const term::Layout& layout, const Extent& extent,
                               term::SymbolId symbol, std::span<const std::uint8_t> bytes) {
  const std::uint64_t most = extent.demand != nullptr ? Backing::kLargest
                             : extent.bytes.isConcrete()
                                 ? extent.bytes.bits
                                 : context_.session.intervals.of(extent.bytes.term).unsignedHigh;
  return backings_.emplace_back(context_, layout, std::min(most, Backing::kLargest), symbol, bytes);
}

const Backing& Execution::backingOf(const ir::Object& object, const Extent& extent) {
  const term::SymbolId uninitialised = context_.session.symbol(
      {object.variable.name, object.element.cell(), term::Symbol::Role::Uninitialized, true},
      object.variable.declared);
  return addBacking(object.element, extent, uninitialised, object.initial);
}

void Execution::addProgramVariables(std::uint32_t launch) {
  const std::vector<ir::Object>& objects = context_.code[launch]->function.objects;
  for (std::uint32_t number = 1; number < objects.size(); ++number) {
    const ir::Object& object = objects[number];
    if (!isProgramVariable(object)) continue;
    if (object.space == ir::Space::Global) {
      context_.note(fmt::format("no earlier launch has changed {}", object.variable.name));
    }
    if (variables_.try_emplace(variableKey(launch, number), extents_.size()).second) {
      extents_.push_back({{object.size}});
      initial_.buffers.emplace_back(backingOf(object, extents_.back()));
    }
  }
}

/// The launches of a program share its variables; constants need no such care.
std::pair<std::uint32_t, std::string> Execution::variableKey(std::uint32_t launch,
                                                             std::uint32_t number) const {
  const ir::Object& object = context_.code[launch]->function.objects[number];
  const SourceLocation& place = object.variable.declared;
  return {plan_.launches[launch].program, object.space == ir::Space::Global
                                              ? fmt::format("{} {}:{}:{}", object.variable.name,
                                                            place.file, place.line, place.column)
                                              : fmt::format("{} {}", launch, number)};
}

void Execution::bindObject(Launch& launch, std::uint32_t number) {
  const ir::Function& function = launch.code.function;
  const ir::Object& object = function.objects[number];
  Binding& binding = launch.bindings[number];
  binding = {.alignmentMask = object.alignment - 1,
             .space = object.space,
             .object = &object,
             .region = number};
  const plan::Argument* argument =
      object.parameter ? &plan_.launches[launch.index].arguments[*object.parameter] : nullptr;
  if (number == 0 ||
      (argument != nullptr && std::holds_alternative<plan::NullArgument>(*argument))) {
    binding.isNull = true;
    return;
  }

  Extent extent{{object.size}};
  if (const auto* buffer =
          argument == nullptr ? nullptr : std::get_if<plan::BufferArgument>(argument)) {
    if (object.space == ir::Space::Local) refuse(function.parameters[*object.parameter]);
    if (object.space != ir::Space::Constant) binding.space = ir::Space::Global;
    binding.slot = buffer->buffer;
    binding.isImage = function.parameters[*object.parameter].kind == ir::Parameter::Kind::Image;
    binding.isRestricted = aliasesRestrict(plan_.launches[launch.index], function, buffer->buffer);
    binding.start = buffer->offset;
    binding.alignmentMask = object.bufferAlignment - 1;
    extent = extents_[buffer->buffer];
    if (buffer->offset != 0 || buffer->bytes) {
      if (extent.demand != nullptr || !extent.bytes.isConcrete() ||
          buffer->offset > extent.bytes.bits ||
          buffer->bytes.value_or(0) > extent.bytes.bits - buffer->offset) {
        throw Error(fmt::format("the part given for {} does not lie within its buffer",
                                object.variable.name));
      }
      extent.bytes.bits = buffer->bytes.value_or(extent.bytes.bits - buffer->offset);
    }
    for (std::uint32_t other = number; other-- > 1;) {
      const Binding& earlier = launch.bindings[other];
      const bool isBuffer =
          earlier.space == ir::Space::Global || earlier.space == ir::Space::Constant;
      if (isBuffer && !earlier.isNull && earlier.slot == binding.slot) binding.region = other;
    }
  } else if (isProgramVariable(object)) {
    binding.slot = variables_.at(variableKey(launch.index, number));
  } else {
    if (argument != nullptr) {
      const auto& local =
          argumentAs<plan::LocalArgument>(*argument, function.parameters[*object.parameter]);
      const auto [entry, isNew] = localExtents_.try_emplace({launch.index, *object.parameter});
      if (isNew)
        entry->second = extentOf(local.bytes, 1, object.variable.name, object.element.size);
      extent = entry->second;
      binding.space = ir::Space::Local;
      binding.alignmentMask = std::max(object.alignment, object.element.alignment) - 1;
    }
    const Backing*& backing = objectBackings_[{launch.index, number}];
    if (backing == nullptr) backing = &backingOf(object, extent);
    auto& backings = binding.isShared() ? launch.localBackings : launch.privateBackings;
    binding.slot = backings.size();
    backings.push_back(backing);
  }
  binding.size = extent.bytes;
  binding.demand = extent.demand;
  binding.isNeverFast =
      binding.isRestricted || (binding.isShared() && context_.observer != nullptr);
  binding.fastLimit = binding.isNeverFast ? 0 : extent.value().bits;
}

void Execution::bindArguments(Launch& launch, World& world) {
  const std::vector<ir::Parameter>& parameters = launch.code.function.parameters;
  const std::vector<plan::Argument>& arguments = plan_.launches[launch.index].arguments;
  term::Substitution resolve = resolver(world);
  for (std::size_t at = 0; at < parameters.size(); ++at) {
    const ir::Parameter& parameter = parameters[at];
    if (parameter.kind == ir::Parameter::Kind::Pointer) continue;
    for (std::size_t field = 0; field < parameter.registers.size(); ++field) {
      const ir::Reg reg = parameter.registers[field];
      if (parameter.kind == ir::Parameter::Kind::Image) {
        const Term side = plan::imageTerms(
            context_.terms, argumentAs<plan::BufferArgument>(arguments[at], parameter))[field];
        launch.arguments.emplace_back(reg, context_.value(context_.terms.resize(
                                               resolve(side), launch.code.typeOf(reg), false)));
        continue;
      }
      const auto& fields = argumentAs<plan::ValueArgument>(arguments[at], parameter).fields;
      const term::Type type = launch.code.typeOf(reg);
      if (fields.size() != parameter.registers.size() ||
          context_.terms.type(fields[field]).bits() != type.bits()) {
        refuse(parameter);
      }
      launch.arguments.emplace_back(
          reg, context_.value(context_.terms.bitcast(resolve(fields[field]), type)));
    }
  }
}

Launch Execution::prepare(std::uint32_t number, World& world) {
  const ir::Function& function = context_.code[number]->function;
  if (plan_.launches[number].arguments.size() != function.parameters.size()) {
    throw Error(fmt::format("{} takes {} arguments, not {}", function.name,
                            function.parameters.size(), plan_.launches[number].arguments.size()));
  }
  Launch launch(context_, number, gridOf(number), precisions_[&function]);
  launch.ensured = &world.ensured;
  launch.bindings.resize(function.objects.size());
  for (std::uint32_t object = 0; object < function.objects.size(); ++object)
    bindObject(launch, object);
  bindArguments(launch, world);
  return launch;
}

}  // namespace clprove::explore
