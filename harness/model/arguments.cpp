#include "model/arguments.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "driver/variables.hpp"
#include "support/text.hpp"
#include "term/evaluate.hpp"

namespace clprove::model {
namespace {

using detail::Argument;
using Origin = ir::Parameter::Origin;

bool sameScalar(term::Scalar a, term::Scalar b) {
  return a.type == b.type && (a.type.isFloat() || a.isSigned == b.isSigned);
}

/// A plain number as another type of its own family, if that keeps its value.
std::optional<std::uint64_t> refit(std::uint64_t bits, term::Scalar from, term::Scalar to) {
  if (from.type.isFloat() != to.type.isFloat()) return std::nullopt;
  if (from.type.isFloat()) {
    const auto convert = [](std::uint64_t value, term::Type source, term::Type target) {
      return term::evaluateOp(term::Op::FToF, target, source, 0, value, 0, 0);
    };
    const std::uint64_t converted = convert(bits, from.type, to.type);
    if (convert(converted, to.type, from.type) != bits) return std::nullopt;
    return converted;
  }
  const auto widen = [](std::uint64_t value, term::Scalar scalar) {
    const std::int64_t extended = term::signExtend(value, scalar.type.bits());
    const bool negative = scalar.isSigned && extended < 0;
    return std::pair(negative, negative ? static_cast<std::uint64_t>(extended) : value);
  };
  const auto number = widen(bits, from);
  const std::uint64_t narrowed = number.second & to.type.mask();
  if (widen(narrowed, to) != number) return std::nullopt;
  return narrowed;
}

class Binder {
 public:
  Binder(const Recording& recording, Where where, const ir::Function& kernel,
         const ir::Parameter& parameter, const Argument& argument)
      : recording_(recording),
        where_(where),
        kernel_(kernel),
        parameter_(parameter),
        argument_(argument) {}

  [[nodiscard]] plan::Argument bind() const {
    switch (parameter_.kind) {
      case ir::Parameter::Kind::Value: return bindValues();
      case ir::Parameter::Kind::Pointer:
        return parameter_.space == ir::Space::Local ? bindLocal() : bindBuffer();
      case ir::Parameter::Kind::Image: break;
    }
    reject("models have no images, so use 'clprove check' for this kernel");
  }

 private:
  [[nodiscard]] plan::Argument bindValues() const {
    const std::vector<term::Field>& fields = parameter_.layout.fields;
    // The layout of a struct that has only pointers is one byte, which the first of them covers.
    if (argument_.fields.empty() && parameter_.layout.size == 1 && !argument_.pointers.empty())
      return plan::ValueArgument{{recording_.terms().constant(term::kI8, 0)}};
    if (argument_.kind != Argument::Kind::Values || argument_.fields.size() != fields.size()) {
      reject(fields.size() == 1 ? "pass a number or a Value"
                                : fmt::format("pass its {} scalars as pack(...)", fields.size()));
    }
    plan::ValueArgument bound;
    for (std::size_t i = 0; i < fields.size(); ++i) {
      bound.fields.push_back(bindField(argument_.fields[i], fields[i]));
    }
    return bound;
  }

  [[nodiscard]] term::Term bindField(const Argument::Field& given, const term::Field& field) const {
    term::Store& terms = recording_.terms();
    const term::Scalar scalar = scalarOf(given.value.type);
    if (sameScalar(scalar, field.scalar)) return given.value.term;
    if (given.isLiteral) {
      if (const auto bits = refit(terms.immediate(given.value.term), scalar, field.scalar)) {
        return terms.constant(field.scalar.type, *bits);
      }
    }
    reject(fmt::format("{}{} needs a value of type {}", parameter_.name, field.path,
                       typeName(field.scalar)));
  }

  [[nodiscard]] plan::Argument bindLocal() const {
    if (argument_.kind != Argument::Kind::Local) reject("pass local<T>(count)");
    if (argument_.localCount < 1 || argument_.localCount > std::int64_t{1} << 32) {
      reject("local memory needs between 1 and 2^32 elements");
    }
    const auto count = static_cast<std::uint64_t>(argument_.localCount);
    checkElements(count);
    return plan::LocalArgument{
        recording_.terms().constant(term::kI64, count * argument_.element.bytes)};
  }

  [[nodiscard]] plan::Argument bindBuffer() const {
    if (argument_.kind == Argument::Kind::Null) return plan::NullArgument{};
    if (argument_.kind != Argument::Kind::Buffer) reject("pass a buffer");
    const detail::View& view = argument_.view;
    if (view.openFirst) reject("a slice for a kernel, and its buffer, need plain counts");
    checkElements(view.count);
    plan::BufferArgument bound{view.buffer, view.first * argument_.element.bytes};
    if (static_cast<std::int64_t>(view.count) != recording_.buffers[view.buffer].contents.count) {
      bound.bytes = view.count * argument_.element.bytes;
    }
    return bound;
  }

  /// An array of vectors or structs is given as an array of their scalars. Any goes for void.
  void checkElements(std::uint64_t count) const {
    const term::Layout& layout = parameter_.layout;
    if (layout.fields.empty() || layout.name == "void") return;
    if (!sameScalar(scalarOf(argument_.element), layout.cell())) {
      reject(fmt::format("its elements must be of type {}", typeName(layout.cell())));
    }
    if (count * argument_.element.bytes % layout.size != 0) {
      reject(fmt::format("each {} takes {} of them", layout.name,
                         layout.size / argument_.element.bytes));
    }
  }

  [[nodiscard]] std::string describeField(const Argument::Field& field) const {
    const term::Scalar scalar = scalarOf(field.value.type);
    if (!field.isLiteral) return "a Value of type " + typeName(scalar);
    return fmt::format("the {} {}", typeName(scalar),
                       term::formatValue(scalar, recording_.terms().immediate(field.value.term)));
  }

  [[nodiscard]] std::string describeArgument() const {
    const std::string element = typeName(scalarOf(argument_.element));
    switch (argument_.kind) {
      case Argument::Kind::Values: break;
      case Argument::Kind::Null: return "nullptr";
      case Argument::Kind::Local:
        return fmt::format("local memory of {} x {}", argument_.localCount, element);
      case Argument::Kind::Buffer:
        if (argument_.view.openCount)
          return fmt::format("the buffer '{}' of {}",
                             recording_.plan.buffers[argument_.view.buffer].name, element);
        return fmt::format("the buffer '{}' of {} x {}",
                           recording_.plan.buffers[argument_.view.buffer].name,
                           argument_.view.count, element);
    }
    if (argument_.fields.size() == 1) return describeField(argument_.fields.front());
    return fmt::format("a pack of {} values", argument_.fields.size());
  }

  [[noreturn]] void reject(const std::string& advice) const {
    misuse(where_, fmt::format("parameter '{}' of kernel '{}' is '{}', but is given {}; {}",
                               parameter_.name, kernel_.name, parameter_.declaration,
                               describeArgument(), advice));
  }

  const Recording& recording_;
  Where where_;
  const ir::Function& kernel_;
  const ir::Parameter& parameter_;
  const Argument& argument_;
};

void checkCount(const detail::Launch& launch, const ir::Function& kernel) {
  const std::size_t given = launch.arguments.size();
  std::vector<std::string> names;
  for (const ir::Parameter& parameter : kernel.parameters) {
    if (parameter.origin == Origin::Declared) names.push_back(parameter.name);
  }
  if (given == names.size()) return;
  const std::string missing =
      given < names.size() ? fmt::format("; there is none for parameter '{}'", names[given]) : "";
  misuse(launch.global.where,
         fmt::format("kernel '{}' takes {} arguments ({}), but is given {}{}", kernel.name,
                     names.size(), join(names, ", "), given, missing));
}

void checkPointers(const detail::Launch& launch, const ir::Function& kernel) {
  for (std::size_t i = 0; i < launch.arguments.size(); ++i) {
    std::vector<std::string> names;
    for (const ir::Parameter& parameter : kernel.parameters) {
      if (parameter.origin == Origin::Member && parameter.owner == i)
        names.push_back(parameter.name);
    }
    if (const std::size_t given = launch.arguments[i].pointers.size(); given != names.size())
      misuse(
          launch.global.where,
          fmt::format("parameter '{}' of kernel '{}' holds {}, but the number of buffers in its "
                      "pack(...) is {}",
                      kernel.parameters[i].name, kernel.name,
                      names.empty() ? "no pointer" : "the pointers " + join(names, ", "), given));
  }
}

bool isNamed(const ir::Parameter& parameter, const std::string& name) {
  return parameter.origin == Origin::Variable &&
         (name == parameter.name || name == parameter.qualifiedName);
}

void checkSetup(const detail::Launch& launch, const ir::Function& kernel) {
  if (launch.cuda.sharedBytes && !kernel.isCuda)
    misuse(launch.global.where, "withSharedBytes is for CUDA; pass local<T>(count) instead");
  for (const auto& variable : launch.cuda.variables) {
    if (std::ranges::none_of(kernel.parameters, [&](const ir::Parameter& parameter) {
          return isNamed(parameter, variable.first);
        }))
      misuse(launch.global.where,
             fmt::format("kernel '{}' uses no variable '{}' that the host can set", kernel.name,
                         variable.first));
  }
}

/// What a model reads of a buffer follows the launches that it has given the buffer to, so a
/// variable that one launch takes by name cannot reach another unnamed.
plan::Argument bindVariable(Recording& recording, const detail::Launch& launch,
                            const ir::Function& kernel, const ir::Parameter& parameter) {
  const Argument* given = nullptr;
  for (const auto& variable : launch.cuda.variables) {
    if (isNamed(parameter, variable.first)) given = &variable.second;
  }
  const auto [entry, isNew] = recording.variables.try_emplace(
      {recording.plan.launches.back().program, parameter.qualifiedName});
  std::optional<plan::BufferArgument>& unnamed = entry->second;
  if (isNew && given == nullptr) unnamed = driver::bindVariable(recording.plan, kernel, parameter);
  if (unnamed.has_value() == (given != nullptr))
    misuse(
        launch.global.where,
        fmt::format("give '{}' a buffer with withVariable in each launch that uses it, or in none",
                    parameter.name));
  if (unnamed) return *unnamed;
  const std::uint64_t bytes = kernel.objects[parameter.object].size;
  if (given->view.openCount || given->view.count * given->element.bytes != bytes)
    misuse(launch.global.where,
           fmt::format("the buffer for '{}' must have its {} bytes", parameter.name, bytes));
  return Binder(recording, launch.global.where, kernel, parameter, *given).bind();
}

}  // namespace

std::vector<plan::Argument> bindArguments(Recording& recording, const detail::Launch& launch,
                                          const ir::Function& kernel) {
  checkCount(launch, kernel);
  checkPointers(launch, kernel);
  checkSetup(launch, kernel);
  std::vector<std::size_t> pointersTaken(launch.arguments.size());
  std::vector<plan::Argument> bound;
  for (const ir::Parameter& parameter : kernel.parameters) {
    const auto bind = [&](const Argument& argument) {
      bound.push_back(Binder(recording, launch.global.where, kernel, parameter, argument).bind());
    };
    switch (parameter.origin) {
      case Origin::Declared: bind(launch.arguments[bound.size()]); break;
      case Origin::Member:
        bind(launch.arguments[parameter.owner].pointers[pointersTaken[parameter.owner]++]);
        break;
      case Origin::DynamicShared:
        if (!launch.cuda.sharedBytes)
          misuse(launch.global.where,
                 fmt::format("kernel '{}' has dynamic shared memory; give its size with "
                             "withSharedBytes",
                             kernel.name));
        bound.emplace_back(
            plan::LocalArgument{recording.terms().constant(term::kI64, *launch.cuda.sharedBytes)});
        break;
      case Origin::Variable: bound.push_back(bindVariable(recording, launch, kernel, parameter));
    }
  }
  return bound;
}

}  // namespace clprove::model
