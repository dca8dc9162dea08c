#include "cli/check/contents.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "cli/check/values.hpp"
#include "support/text.hpp"
#include "term/float_bits.hpp"

namespace clprove::cli {
namespace {

using Range = term::Symbol::Range;
using term::Term;

constexpr std::uint64_t kMaxListedBytes = std::uint64_t{64} << 20;

/// The values that a part of every element may have.
struct ElementRange {
  Range hull;
  std::array<Term, 2> ends;
  bool followsScalars = false;
};

/// `part` names it in element i.
ElementRange assumeOfEach(Draft& draft, const plan::Buffer& buffer, const std::string& part,
                          term::Scalar scalar, std::string_view text) {
  term::Store& store = draft.store;
  if (const std::optional<OpenRange> open = parseOpenRange(text, scalar, draft.names, store)) {
    const Term isEmpty = buffer.count == term::kNone
                             ? term::kFalse
                             : store.eq(buffer.count, store.constant(term::kI64, 0));
    const Term hasValues = store.compare(term::Op::Sle, open->low, open->high);
    draft.assume(describeOpenRange(part, text) + " for every i",
                 store.both(open->isValid, store.either(isEmpty, hasValues)));
    return {
        open->hull,
        {store.resize(open->low, scalar.type, true), store.resize(open->high, scalar.type, true)},
        true};
  }
  const Range range = parseRange(text, scalar, draft.names, store);
  if (scalar.type.isFloat() && term::isNan(scalar.type, range.low))
    throw Error("a buffer cannot be bounded by NaN; use --assume");
  draft.assume(describeRange(part, scalar, range) + " for every i");
  return {range, {store.constant(scalar.type, range.low), store.constant(scalar.type, range.high)}};
}

Range boundCells(Draft& draft, const std::string& text, plan::Buffer& buffer) {
  const term::Scalar cell = buffer.element.cell();
  const auto isCell = [&](const term::Field& field) { return field.scalar == cell; };
  if (text != "0" && !std::ranges::all_of(buffer.element.fields, isCell)) {
    throw Error(fmt::format("the fields of {} differ in type; bound them one by one, as in {}{}={}",
                            buffer.element.name, buffer.name, buffer.element.fields[0].path, text));
  }
  const ElementRange range = assumeOfEach(draft, buffer, buffer.name + "[i]", cell, text);
  if (range.followsScalars) buffer.bounds = range.ends;
  return range.hull;
}

void boundNeighbours(Draft& draft, std::span<const term::Field> fields, std::string_view text,
                     plan::Buffer& buffer) {
  std::string part = buffer.name + "[i]" + fields.front().path;
  if (fields.size() > 1)
    part = fmt::format("{}, ..., {}[i]{}", part, buffer.name, fields.back().path);
  const plan::FieldBound bound{fields.front().offset, static_cast<std::uint32_t>(fields.size()),
                               fields.front().scalar,
                               assumeOfEach(draft, buffer, part, fields.front().scalar, text).ends};
  for (const plan::FieldBound& other : buffer.fieldBounds) {
    if (other.offset < bound.offset + bound.bytes() && bound.offset < other.offset + other.bytes())
      throw Error("it overlaps another field that has a range; bound only one member of a union");
  }
  buffer.fieldBounds.push_back(bound);
}

/// Neighbours that are alike share a bound, so an array's costs no more than one field's.
void boundFields(Draft& draft, plan::Buffer& buffer) {
  const std::span<const term::Field> fields = buffer.element.fields;
  const std::vector<FieldRange> ranges =
      rangesOfFields(draft.request.values, buffer.name, buffer.element);
  for (std::size_t first = 0, end = 0; first < fields.size(); first = end) {
    const FieldRange& range = ranges[first];
    const term::Scalar scalar = fields[first].scalar;
    for (end = first + 1; end < fields.size(); ++end) {
      if (ranges[end].text != range.text || fields[end].scalar != scalar ||
          fields[end].offset != fields[end - 1].offset + scalar.type.bytes())
        break;
    }
    if (range.binding == nullptr) continue;
    blaming("--arg", *range.binding, [&] {
      boundNeighbours(draft, fields.subspan(first, end - first), range.text, buffer);
    });
  }
}

/// The items are the fields of all elements, or of one element that is repeated.
void listContents(Draft& draft, const std::vector<std::string_view>& items, plan::Buffer& buffer) {
  term::Store& store = draft.store;
  const std::vector<term::Field>& fields = buffer.element.fields;
  if (buffer.count == term::kNone && items.size() > fields.size() && !fields.empty()) {
    buffer.count = store.constant(term::kI64, items.size() / fields.size());
  }
  if (buffer.count == term::kNone || !store.isConstant(buffer.count)) {
    throw Error("a list of values needs a constant size from --buffer");
  }
  const std::uint64_t count = store.immediate(buffer.count);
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
    const Range range = parseRange(item, scalar, draft.names, store);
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
  draft.assume(fmt::format("{}{} holds {}", items.size() == fields.size() ? "each element of " : "",
                           buffer.name, join(shown, ", ")));
}

}  // namespace

void bindContents(Draft& draft, plan::Buffer& buffer) {
  const std::vector<Binding>& values = draft.request.values;
  term::Symbol symbol{.name = buffer.name, .scalar = buffer.element.cell(), .isArray = true};
  const auto namesField = [&](const Binding& binding) {
    return binding.name.starts_with(buffer.name + ".");
  };
  if (std::ranges::any_of(values, namesField)) {
    boundFields(draft, buffer);
  } else if (const Binding* whole = findBinding(values, buffer.name)) {
    blaming("--arg", *whole, [&] {
      const std::vector<std::string_view> items = splitItems(whole->value);
      if (items.size() > 1) return listContents(draft, items, buffer);
      symbol.range = boundCells(draft, whole->value, buffer);
    });
  }
  buffer.contents = draft.store.addSymbol(symbol);
}

}  // namespace clprove::cli
