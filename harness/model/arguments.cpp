#include "model/arguments.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/text.hpp"
#include "term/evaluate.hpp"

namespace clprove::model {
namespace {

using detail::Argument;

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
  if (given == kernel.parameters.size()) return;
  std::vector<std::string> names;
  names.reserve(kernel.parameters.size());
  for (const ir::Parameter& parameter : kernel.parameters) names.push_back(parameter.name);
  const std::string missing =
      given < names.size() ? fmt::format("; there is none for parameter '{}'", names[given]) : "";
  misuse(launch.global.where,
         fmt::format("kernel '{}' takes {} arguments ({}), but is given {}{}", kernel.name,
                     names.size(), join(names, ", "), given, missing));
}

}  // namespace

std::vector<plan::Argument> bindArguments(const Recording& recording, const detail::Launch& launch,
                                          const ir::Function& kernel) {
  checkCount(launch, kernel);
  std::vector<plan::Argument> bound;
  for (std::size_t i = 0; i < launch.arguments.size(); ++i) {
    bound.push_back(
        Binder(recording, launch.global.where, kernel, kernel.parameters[i], launch.arguments[i])
            .bind());
  }
  return bound;
}

}  // namespace clprove::model
