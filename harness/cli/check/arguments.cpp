#include "cli/check/arguments.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include <cctype>
#include <span>
#include "cli/check/sides.hpp"
#include "cli/check/values.hpp"
#include "driver/geometry.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "term/float_bits.hpp"
#include "term/intervals.hpp"

namespace clprove::cli {
namespace {

using Kind = ir::Parameter::Kind;
using Range = term::Symbol::Range;
using term::Term;

constexpr std::uint64_t kMaxBufferBytes = std::uint64_t{1} << 40;
constexpr std::uint64_t kMaxImageSide = std::uint64_t{1} << 30;
constexpr std::uint64_t kMaxListedBytes = std::uint64_t{64} << 20;

/// The parameter that "p.pos[2].x" belongs to.
std::string rootOf(const std::string& name) { return name.substr(0, name.find_first_of(".[")); }

const Binding* findBinding(const std::vector<Binding>& bindings, const std::string& name) {
  const auto found = std::find_if(bindings.begin(), bindings.end(),
                                  [&](const Binding& binding) { return binding.name == name; });
  return found == bindings.end() ? nullptr : &*found;
}

/// Runs `work`, and puts the flag before an Error that it throws.
template <class Work>
auto blaming(const char* flag, const Binding& binding, Work work) {
  try {
    return work();
  } catch (const Error& error) {
    throw Error(fmt::format("{} {}: {}", flag, quoteWord(binding.name + "=" + binding.value),
                            error.what()));
  }
}

class Binder {
 public:
  Binder(const Request& request, const std::vector<ir::Parameter>& parameters, plan::Plan& plan)
      : request_(request),
        parameters_(parameters),
        plan_(plan),
        store_(*plan.terms),
        names_(macroNames(request.buildOptions, store_)) {}

  Bound bind() {
    for (const Binding& binding : request_.values) {
      blaming("--arg", binding, [&] { checkValueTarget(binding); });
    }
    for (const Binding& binding : request_.buffers) {
      blaming("--buffer", binding, [&] { checkBufferTarget(binding); });
    }
    // Counts are expressions over the values, and an alias needs the buffer that it names.
    bindValues();
    for (const ir::Parameter& parameter : parameters_) {
      if (parameter.kind != Kind::Value && aliasOf(parameter.name) == nullptr) {
        arguments_[parameter.name] = bindMemory(parameter);
      }
    }
    for (const Binding& binding : request_.values) {
      if (const ir::Parameter* other = aliasOf(binding.name)) {
        blaming("--arg", binding, [&] { bindAlias(binding.name, *other); });
      }
    }
    return {std::move(arguments_), std::move(names_), std::move(sides_)};
  }

 private:
  [[nodiscard]] const ir::Parameter& parameterNamed(const std::string& name) const {
    if (const ir::Parameter* parameter = findParameter(parameters_, name)) return *parameter;
    throw Error(fmt::format("the kernel has no parameter '{}'; {}", name,
                            suggestParameters(parameters_, name)));
  }

  void checkValueTarget(const Binding& binding) const {
    const ir::Parameter& parameter = parameterNamed(rootOf(binding.name));
    if (isLocal(parameter)) {
      throw Error("local memory starts uninitialised; give its size with --buffer");
    }
    if (parameter.kind != Kind::Value && binding.name != parameter.name) {
      throw Error("--arg bounds all elements of a buffer alike; bound a part with --assume");
    }
  }

  void checkBufferTarget(const Binding& binding) const {
    if (parameterNamed(binding.name).kind == Kind::Value) {
      throw Error(fmt::format("'{}' is not a pointer; give its value with --arg", binding.name));
    }
    if (const ir::Parameter* other = aliasOf(binding.name)) {
      throw Error(fmt::format("it is the buffer of '{}', so give that one's size", other->name));
    }
  }

  /// The pointer whose buffer `name` is given too, as in `--arg out=in`.
  [[nodiscard]] const ir::Parameter* aliasOf(const std::string& name) const {
    const Binding* binding = findBinding(request_.values, name);
    const ir::Parameter* self = findParameter(parameters_, name);
    if (binding == nullptr || self == nullptr || self->kind != Kind::Pointer) return nullptr;
    const ir::Parameter* other = findParameter(parameters_, binding->value);
    return other != nullptr && other->kind == Kind::Pointer ? other : nullptr;
  }

  void bindAlias(const std::string& name, const ir::Parameter& other) {
    if (isLocal(other) || aliasOf(other.name) != nullptr) {
      throw Error(fmt::format("'{}' has no global buffer of its own", other.name));
    }
    arguments_[name] = arguments_.at(other.name);
    assume(fmt::format("{} and {} are one buffer", name, other.name));
  }

  void assume(std::string text, Term condition = term::kTrue) {
    plan_.assumptions.push_back({condition, std::move(text)});
  }

  /// A scalar, or a field of one.
  struct Value {
    const ir::Parameter* parameter;
    std::size_t field;
    std::string name;
    const Binding* binding = nullptr;
    std::string_view range;
    bool isBound = false;
  };

  /// Gives the fields that `binding` names their ranges: one for all, or one for each.
  static void boundFields(const ir::Parameter& parameter, const Binding& binding,
                          std::span<Value> values) {
    const std::vector<term::Field>& fields = parameter.layout.fields;
    std::vector<std::size_t> chosen;
    std::vector<std::string> names;
    for (std::size_t index = 0; index < fields.size(); ++index) {
      const std::string& name = names.emplace_back(parameter.name + fields[index].path);
      if (name == binding.name || name.starts_with(binding.name + ".") ||
          name.starts_with(binding.name + "[")) {
        chosen.push_back(index);
      }
    }
    if (chosen.empty()) {
      throw Error("there is no such field; " + suggestNames(binding.name, names, "fields"));
    }
    const std::vector<std::string_view> items = splitItems(binding.value);
    if (items.size() != 1 && items.size() != chosen.size()) {
      throw Error(fmt::format("'{}' holds {} value{}, not {}", binding.name, chosen.size(),
                              chosen.size() == 1 ? "" : "s", items.size()));
    }
    for (std::size_t place = 0; place < chosen.size(); ++place) {
      values[chosen[place]].binding = &binding;
      values[chosen[place]].range = items[place % items.size()];
    }
  }

  static bool mentions(std::string_view text, const std::string& name) {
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

  /// Each comes after those that its range mentions.
  void bindValues() {
    std::vector<Value> values;
    for (const ir::Parameter& parameter : parameters_) {
      if (parameter.kind != Kind::Value) continue;
      const std::size_t first = values.size();
      for (const term::Field& field : parameter.layout.fields)
        values.push_back({&parameter, values.size() - first, parameter.name + field.path});
      arguments_[parameter.name] =
          plan::ValueArgument{std::vector<Term>(parameter.layout.fields.size())};
      for (const Binding& binding : request_.values) {
        if (rootOf(binding.name) == parameter.name)
          blaming("--arg", binding,
                  [&] { boundFields(parameter, binding, std::span(values).subspan(first)); });
      }
    }
    for (std::size_t count = 0; count < values.size(); ++count) {
      const auto next = std::ranges::find_if(values, [&](const Value& value) {
        return !value.isBound && (value.binding == nullptr || scalarOf(value).type.isFloat() ||
                                  std::ranges::none_of(values, [&](const Value& other) {
                                    return !other.isBound && mentions(value.range, other.name);
                                  }));
      });
      if (next == values.end()) {
        blaming("--arg", *std::ranges::find(values, false, &Value::isBound)->binding, [] {
          throw Error("ranges depend on each other in a circle; relate arguments with --assume");
        });
      }
      next->binding == nullptr ? bindValue(*next)
                               : blaming("--arg", *next->binding, [&] { bindValue(*next); });
    }
  }

  static term::Scalar scalarOf(const Value& value) {
    return value.parameter->layout.fields[value.field].scalar;
  }

  void bindValue(Value& value) {
    using term::Op;
    const term::Scalar scalar = scalarOf(value);
    const std::optional<OpenRange> open = value.binding != nullptr
                                              ? parseOpenRange(value.range, scalar, names_, store_)
                                              : std::nullopt;
    const std::optional<Range> range =
        open                       ? open->hull
        : value.binding != nullptr ? std::optional(parseRange(value.range, scalar, names_, store_))
                                   : std::nullopt;
    Term bound =
        range && range->low == range->high ? store_.constant(scalar.type, range->low) : term::kNone;
    const bool isDerived = open && value.range.find("..") == std::string_view::npos;
    if (isDerived)
      bound = store_.resize(parseExpression(value.range, names_, store_).value, scalar.type, true);
    if (bound == term::kNone)
      bound =
          store_.input(store_.addSymbol({.name = value.name, .scalar = scalar, .range = range}));
    const Term wide = open ? isDerived ? parseExpression(value.range, names_, store_).value
                                       : store_.resize(bound, term::kI64, scalar.isSigned)
                           : term::kNone;
    if (open) {
      assume(describeOpenRange(value.name, value.range),
             store_.both(open->isValid, store_.both(store_.compare(Op::Sle, open->low, wide),
                                                    store_.compare(Op::Sle, wide, open->high))));
    } else if (range) {
      assume(describeRange(value.name, scalar, *range));
    }
    if (!scalar.type.isFloat())
      names_[value.name] = isDerived ? NamedInteger{wide} : NamedInteger{bound, scalar.isSigned};
    std::get<plan::ValueArgument>(arguments_[value.parameter->name]).fields[value.field] = bound;
    value.isBound = true;
  }

  /// To say that a buffer has `n` elements is to say that `n` is a size that a buffer can have.
  Term parseElementCount(const Binding& binding, std::uint64_t most) {
    Integer count = parseExpression(binding.value, names_, store_);
    const Term limit = store_.constant(term::kI64, most);
    count.conditions.push_back(store_.compare(term::Op::Ule, count.value, limit));
    term::Intervals intervals(store_);
    Term possible = term::kTrue;
    for (const Term condition : count.conditions) {
      const std::optional<bool> truth = intervals.truth(condition);
      if (truth == false) {
        throw Error(fmt::format("such a buffer has from 0 to {} elements", most));
      }
      if (!truth) possible = store_.both(possible, condition);
    }
    const std::string shown = store_.isConstant(count.value)
                                  ? std::to_string(store_.immediate(count.value))
                                  : binding.value;
    assume(fmt::format("{} has {} element{}", binding.name, shown, shown == "1" ? "" : "s"),
           possible);
    return count.value;
  }

  Term parseImageSize(const Binding& binding, std::uint64_t most, plan::BufferArgument& image) {
    const auto [sizes, open, isValid] =
        parseSides(binding.value, names_, store_, kMaxImageSide, most);
    const plan::Extent& extent = image.image = sizes.extent;
    if ((image.openImage = open)) {
      assume(fmt::format("{} has {} pixels", binding.name, binding.value), isValid);
      return store_.binary(term::Op::Mul, store_.binary(term::Op::Mul, (*open)[0], (*open)[1]),
                           (*open)[2]);
    }
    std::uint64_t pixels = 1;
    for (const std::uint64_t side : extent) {
      if (side == 0 || side > kMaxImageSide || side > most / pixels) {
        throw Error(fmt::format("an image has from 1 to {} pixels a side, and {} in all",
                                kMaxImageSide, most));
      }
      pixels *= side;
    }
    assume(fmt::format("{} has {} pixels", binding.name,
                       driver::formatExtent(extent, sizes.dimensions)));
    return store_.constant(term::kI64, pixels);
  }

  Binding openSidesOf(const ir::Parameter& image) {
    const auto is = [&](const char* type) {
      return image.declaration.find(type) != std::string::npos;
    };
    const unsigned count = is("image1d_t") || is("image1d_buffer_t")                           ? 1
                           : is("image1d_array_t") || is("image2d_t") || is("image2d_depth_t") ? 2
                                                                                               : 3;
    constexpr std::array kSides{".width", ".height", ".depth"};
    std::vector<std::string> names;
    for (const char* side : std::span(kSides).first(count)) {
      const std::string& name = names.emplace_back(image.name + side);
      names_[name] = {store_.input(store_.addSymbol(
          {.name = name, .scalar = {term::kI32, true}, .range = Range{1, kMaxImageSide}}))};
      sides_.push_back({image.name, name});
    }
    return {image.name, join(names, ",")};
  }

  plan::Argument bindMemory(const ir::Parameter& parameter) {
    const Binding* size = findBinding(request_.buffers, parameter.name);
    const Binding* contents = findBinding(request_.values, parameter.name);
    const bool isImage = parameter.kind == Kind::Image;
    if (contents != nullptr && contents->value == "NULL" && !isImage) {
      assume(parameter.name + " is NULL");
      return plan::NullArgument{};
    }
    Binding anySize;
    if (size == nullptr && isImage) size = &(anySize = openSidesOf(parameter));

    plan::BufferArgument argument{.buffer = static_cast<std::uint32_t>(plan_.buffers.size())};
    plan::Buffer buffer{.name = parameter.name, .element = parameter.layout};
    if (size != nullptr) {
      const std::uint64_t most = kMaxBufferBytes / std::max(parameter.layout.size, 1U);
      buffer.count = blaming("--buffer", *size, [&] {
        return isImage ? parseImageSize(*size, most, argument) : parseElementCount(*size, most);
      });
    }
    if (isLocal(parameter)) {
      if (size == nullptr) return plan::LocalArgument{};
      const Term stride = store_.constant(term::kI64, parameter.layout.size);
      return plan::LocalArgument{store_.binary(term::Op::Mul, buffer.count, stride)};
    }

    term::Symbol symbol{.name = parameter.name, .scalar = parameter.layout.cell(), .isArray = true};
    if (contents != nullptr) {
      blaming("--arg", *contents, [&] {
        const std::vector<std::string_view> items = splitItems(contents->value);
        if (items.size() > 1) return listContents(items, buffer);
        symbol.range = boundContents(contents->value, buffer);
      });
    }
    buffer.contents = store_.addSymbol(symbol);
    plan_.buffers.push_back(std::move(buffer));
    return argument;
  }

  Range boundContents(const std::string& text, plan::Buffer& buffer) {
    const term::Scalar cell = buffer.element.cell();
    const std::vector<term::Field>& fields = buffer.element.fields;
    const auto isCell = [&](const term::Field& field) { return field.scalar == cell; };
    if (text != "0" && !std::all_of(fields.begin(), fields.end(), isCell)) {
      throw Error(fmt::format("the fields of {} differ in type; bound them with --assume",
                              buffer.element.name));
    }
    if (const std::optional<OpenRange> open = parseOpenRange(text, cell, names_, store_)) {
      const Term isEmpty = buffer.count == term::kNone
                               ? term::kFalse
                               : store_.eq(buffer.count, store_.constant(term::kI64, 0));
      assume(describeOpenRange(buffer.name + "[i]", text) + " for every i",
             store_.both(
                 open->isValid,
                 store_.either(isEmpty, store_.compare(term::Op::Sle, open->low, open->high))));
      buffer.bounds = {store_.resize(open->low, cell.type, true),
                       store_.resize(open->high, cell.type, true)};
      return open->hull;
    }
    const Range range = parseRange(text, cell, names_, store_);
    if (cell.type.isFloat() && term::isNan(cell.type, range.low))
      throw Error("a buffer cannot be bounded by NaN; use --assume");
    assume(describeRange(buffer.name + "[i]", cell, range) + " for every i");
    return range;
  }

  /// The items are the fields of all elements, or of one element that is repeated.
  void listContents(const std::vector<std::string_view>& items, plan::Buffer& buffer) {
    const std::vector<term::Field>& fields = buffer.element.fields;
    if (buffer.count == term::kNone && items.size() > fields.size() && !fields.empty()) {
      buffer.count = store_.constant(term::kI64, items.size() / fields.size());
    }
    if (buffer.count == term::kNone || !store_.isConstant(buffer.count)) {
      throw Error("a list of values needs a constant size from --buffer");
    }
    const std::uint64_t count = store_.immediate(buffer.count);
    if (count == 0 || count > kMaxListedBytes / buffer.element.size) {
      throw Error(fmt::format("a list fills from 1 to {} bytes", kMaxListedBytes));
    }
    if (items.size() != fields.size() && items.size() != count * fields.size()) {
      throw Error(fmt::format("'{}' holds {} values, not {}", buffer.name, count * fields.size(),
                              items.size()));
    }
    std::vector<std::uint64_t> values;
    std::vector<std::string> shown;
    for (const std::string_view item : items) {
      const term::Scalar scalar = fields[values.size() % fields.size()].scalar;
      const Range range = parseRange(item, scalar, names_, store_);
      if (range.low != range.high) throw Error("a list for a buffer takes values, not ranges");
      shown.push_back(term::formatValue(scalar, values.emplace_back(range.low)));
    }
    buffer.fixed.resize(count * buffer.element.size);
    for (std::uint64_t index = 0; index < count * fields.size(); ++index) {
      const term::Field& field = fields[index % fields.size()];
      const std::uint64_t start = index / fields.size() * buffer.element.size + field.offset;
      for (unsigned byte = 0; byte < field.scalar.type.bytes(); ++byte) {
        buffer.fixed[start + byte] = values[index % values.size()] >> (8 * byte);
      }
    }
    assume(fmt::format("{}{} holds {}", items.size() == fields.size() ? "each element of " : "",
                       buffer.name, join(shown, ", ")));
  }

  const Request& request_;
  const std::vector<ir::Parameter>& parameters_;
  plan::Plan& plan_;
  term::Store& store_;
  Names names_;
  std::vector<OpenSide> sides_;
  Arguments arguments_;
};

}  // namespace

Bound bindArguments(const Request& request, const std::vector<ir::Parameter>& parameters,
                    plan::Plan& plan) {
  return Binder(request, parameters, plan).bind();
}

std::vector<plan::Argument> argumentsFor(const ir::Function& function, const Arguments& arguments) {
  std::vector<plan::Argument> ordered;
  ordered.reserve(function.parameters.size());
  for (const ir::Parameter& parameter : function.parameters) {
    ordered.push_back(arguments.at(parameter.name));
  }
  return ordered;
}

const ir::Parameter* findParameter(const std::vector<ir::Parameter>& parameters,
                                   const std::string& name) {
  const auto found = std::find_if(parameters.begin(), parameters.end(),
                                  [&](const ir::Parameter& other) { return other.name == name; });
  return found == parameters.end() ? nullptr : &*found;
}

std::string suggestParameters(const std::vector<ir::Parameter>& parameters,
                              const std::string& name) {
  std::vector<std::string> names;
  names.reserve(parameters.size());
  for (const ir::Parameter& parameter : parameters) names.push_back(parameter.name);
  return suggestNames(name, names, "parameters");
}

}  // namespace clprove::cli
