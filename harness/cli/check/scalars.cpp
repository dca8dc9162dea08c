#include "cli/check/scalars.hpp"

#include <algorithm>
#include <cctype>
#include <optional>

#include "cli/check/values.hpp"

namespace clprove::cli {
namespace {

/// A scalar parameter, or a field of one.
struct ScalarInput {
  std::string name;
  term::Scalar scalar;
  FieldRange range;
  term::Term* argument = nullptr;  ///< kNone until it is bound.

  [[nodiscard]] bool isBound() const { return *argument != term::kNone; }
};

bool mentions(std::string_view text, const std::string& name) {
  const auto isInName = [&](std::size_t at) {
    return at < text.size() &&
           (std::isalnum(static_cast<unsigned char>(text[at])) != 0 || text[at] == '_');
  };
  for (std::size_t at = text.find(name); at != std::string_view::npos;
       at = text.find(name, at + 1)) {
    if (!isInName(at - 1) && !isInName(at + name.size()) &&
        (at < 2 || text[at - 1] != '.' || text[at - 2] == '.'))
      return true;
  }
  return false;
}

void bindScalar(Draft& draft, const ScalarInput& input) {
  using term::Op;
  using term::Term;
  term::Store& store = draft.store;
  const term::Scalar scalar = input.scalar;
  const std::string_view text = input.range.text;
  const bool isGiven = input.range.binding != nullptr;
  const std::optional<OpenRange> open =
      isGiven ? parseOpenRange(text, scalar, draft.names, store) : std::nullopt;
  std::optional<term::Symbol::Range> range;
  if (isGiven) range = open ? open->hull : parseRange(text, scalar, draft.names, store);

  const bool isDerived = open && text.find("..") == std::string_view::npos;
  const Term derived = isDerived ? parseExpression(text, draft.names, store).value : term::kNone;
  const Term bound =
      isDerived ? store.resize(derived, scalar.type, true)
      : range && range->low == range->high
          ? store.constant(scalar.type, range->low)
          : store.input(store.addSymbol({.name = input.name, .scalar = scalar, .range = range}));
  if (open) {
    const Term wide = isDerived ? derived : store.resize(bound, term::kI64, scalar.isSigned);
    draft.assume(describeOpenRange(input.name, text),
                 store.both(open->isValid, store.both(store.compare(Op::Sle, open->low, wide),
                                                      store.compare(Op::Sle, wide, open->high))));
  } else if (range) {
    draft.assume(describeRange(input.name, scalar, *range));
  }
  if (!scalar.type.isFloat()) {
    draft.names[input.name] =
        isDerived ? NamedInteger{derived} : NamedInteger{bound, scalar.isSigned};
  }
  *input.argument = bound;
}

/// The first that is not bound, and whose range mentions none that is not.
const ScalarInput& nextToBind(const std::vector<ScalarInput>& inputs) {
  const auto next = std::ranges::find_if(inputs, [&](const ScalarInput& input) {
    return !input.isBound() && (input.range.binding == nullptr || input.scalar.type.isFloat() ||
                                std::ranges::none_of(inputs, [&](const ScalarInput& other) {
                                  return !other.isBound() && mentions(input.range.text, other.name);
                                }));
  });
  if (next != inputs.end()) return *next;
  throw blame("--arg", *std::ranges::find(inputs, false, &ScalarInput::isBound)->range.binding,
              Error("ranges depend on each other in a circle; relate arguments with --assume"));
}

}  // namespace

Arguments bindScalars(Draft& draft, const std::vector<ir::Parameter>& parameters) {
  Arguments arguments;
  std::vector<ScalarInput> inputs;
  // A pointer in a struct is a parameter of its own.
  std::vector<Binding> values = draft.request.values;
  for (const ir::Parameter& parameter : parameters) {
    if (parameter.origin != ir::Parameter::Origin::Member) continue;
    std::erase_if(values, [&](const Binding& one) { return isPartOf(one.name, parameter.name); });
  }
  for (const ir::Parameter& parameter : parameters) {
    if (parameter.kind != ir::Parameter::Kind::Value) continue;
    const std::vector<term::Field>& fields = parameter.layout.fields;
    const std::vector<FieldRange> ranges = rangesOfFields(values, parameter.name, parameter.layout);
    std::vector<term::Term>& terms =
        arguments[parameter.name].emplace<plan::ValueArgument>().fields;
    terms.assign(fields.size(), term::kNone);
    for (std::size_t at = 0; at < fields.size(); ++at)
      inputs.push_back(
          {parameter.name + fields[at].path, fields[at].scalar, ranges[at], &terms[at]});
  }
  for (std::size_t count = 0; count < inputs.size(); ++count) {
    const ScalarInput& next = nextToBind(inputs);
    if (next.range.binding == nullptr) {
      bindScalar(draft, next);
    } else {
      blaming("--arg", *next.range.binding, [&] { bindScalar(draft, next); });
    }
  }
  return arguments;
}

}  // namespace clprove::cli
