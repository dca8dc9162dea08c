#include "model/memory.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "term/traverse.hpp"

namespace clprove::model {
namespace {

using term::Term;

constexpr std::int64_t kMostElements = std::int64_t{1} << 32;
/// Each costs a claim, and plans are made before any budget applies.
constexpr std::int64_t kMostWatchedElements = std::int64_t{1} << 22;

term::SymbolId addSymbol(Recording& recording, term::Symbol symbol, const detail::Bounds& bounds,
                         Where where) {
  term::Store& terms = recording.terms();
  if (symbol.name.empty()) misuse(where, "a scalar or a buffer needs a name");
  for (term::SymbolId other = 0; other < terms.symbolCount(); ++other) {
    if (terms.symbol(other).name == symbol.name) {
      misuse(where, fmt::format("the name '{}' is already in use", symbol.name));
    }
  }
  if (bounds) {
    const auto [low, high] = *bounds;
    const term::Scalar scalar = symbol.scalar;
    const term::Op order = scalar.type.isFloat() ? term::Op::FLe
                           : scalar.isSigned     ? term::Op::Sle
                                                 : term::Op::Ule;
    const std::string range =
        term::formatValue(scalar, low) + ".." + term::formatValue(scalar, high);
    if (terms.compare(order, terms.constant(scalar.type, low), terms.constant(scalar.type, high)) !=
        term::kTrue) {
      misuse(where, fmt::format("the range {} of '{}' is empty", range, symbol.name));
    }
    symbol.range = {low, high};
    const char* each = symbol.isArray ? "each element of " : "";
    recording.plan.assumptions.push_back(
        {term::kTrue, fmt::format("{}{} is in {}", each, symbol.name, range)});
  }
  return terms.addSymbol(std::move(symbol));
}

std::vector<std::uint8_t> littleEndian(const std::vector<std::uint64_t>& elements, unsigned bytes) {
  std::vector<std::uint8_t> result;
  result.reserve(elements.size() * bytes);
  for (const std::uint64_t element : elements) {
    for (unsigned i = 0; i < bytes; ++i) result.push_back(element >> (8 * i));
  }
  return result;
}

term::SymbolId snapshotAfter(Recording& recording, std::uint32_t buffer, BufferRecord::Use& use) {
  if (!use.snapshot) {
    use.snapshot = recording.terms().addSymbol({recording.plan.buffers[buffer].name,
                                                scalarOf(recording.buffers[buffer].type),
                                                term::Symbol::Role::Snapshot, true});
    recording.plan.snapshots.push_back({*use.snapshot, buffer, use.launch});
  }
  return *use.snapshot;
}

/// The symbol whose cells the view shows, or none if it shows fixed contents.
std::optional<term::SymbolId> symbolOf(Recording& recording, const detail::View& view,
                                       Where where) {
  BufferRecord& record = recording.buffers[view.buffer];
  const plan::Buffer& buffer = recording.plan.buffers[view.buffer];
  if (record.access != detail::Access::Input) {
    const auto last = std::find_if(record.uses.rbegin(), record.uses.rend(), [&](const auto& use) {
      return !view.launches || use.launch < *view.launches;
    });
    if (last != record.uses.rend()) return snapshotAfter(recording, view.buffer, *last);
  }
  if (record.access == detail::Access::Output) {
    misuse(where,
           fmt::format("the output '{}' is read before any launch is given it", buffer.name));
  }
  if (!record.contents.fixed.empty()) return std::nullopt;
  return buffer.contents;
}

/// An iterator has no line of its own to blame, so the buffer's stands in.
Where placeOf(const Recording& recording, const detail::View& view, Where where) {
  return where.line != 0 ? where : recording.buffers[view.buffer].where;
}

}  // namespace

void claimUnchanged(Recording& recording, std::uint32_t buffer) {
  BufferRecord& record = recording.buffers[buffer];
  if (record.contents.count > kMostWatchedElements) {
    misuse(record.where,
           fmt::format("a kernel may write to the input '{}', which is past the limit of {} "
                       "elements for proving that it does not; make it an inout",
                       recording.plan.buffers[buffer].name, kMostWatchedElements));
  }
  const term::SymbolId after = snapshotAfter(recording, buffer, record.uses.back());
  const detail::View whole{recording.run, buffer, 0,
                           static_cast<std::uint64_t>(record.contents.count)};
  for (std::uint64_t i = 0; i < whole.count; ++i) {
    recording.plan.claims.push_back(
        {recording.terms().input(after, i), detail::read(whole, i).term,
         scalarOf(record.type).isSigned,
         fmt::format("the input {}[{}]", recording.plan.buffers[buffer].name, i),
         locationOf(record.where)});
  }
}

std::string labelOf(const term::Store& terms, Term term) {
  Term cell = term;
  while (terms.node(cell).op == term::Op::SExt || terms.node(cell).op == term::Op::ZExt ||
         terms.node(cell).op == term::Op::FToF) {
    cell = terms.node(cell).a;
  }
  return term::toString(terms, terms.node(cell).op == term::Op::Input ? cell : term, 80);
}

}  // namespace clprove::model

namespace clprove::detail {

using model::misuse;
using model::Recording;

Expression declareScalar(const std::string& name, Type type, const Bounds& bounds, Where where) {
  Recording& recording = Recording::current();
  const auto symbol = model::addSymbol(recording, {name, model::scalarOf(type)}, bounds, where);
  return recording.wrap(recording.terms().input(symbol), type);
}

View declareBuffer(const std::string& name, Type type, Access access, const Contents& contents,
                   const Bounds& bounds, Where where) {
  Recording& recording = Recording::current();
  if (type.kind == Type::Kind::Bool) {
    misuse(where, fmt::format("'{}' cannot hold bool, whose size is the device's own", name));
  }
  if (contents.count < 0 || contents.count > model::kMostElements) {
    misuse(where, fmt::format("'{}' cannot have {} elements; a buffer has 0 to {}", name,
                              contents.count, model::kMostElements));
  }
  if (bounds && !contents.fixed.empty()) {
    misuse(where, fmt::format("'{}' has fixed contents, so it takes no range", name));
  }
  using Role = term::Symbol::Role;
  const term::Scalar scalar = model::scalarOf(type);
  const Role role = access == Access::Output ? Role::Uninitialized : Role::Input;
  const auto count = static_cast<std::uint64_t>(contents.count);
  recording.plan.buffers.push_back(
      {name, term::Layout::of(scalar, model::typeName(scalar)),
       recording.terms().constant(term::kI64, count),
       model::addSymbol(recording, {name, scalar, role, true}, bounds, where),
       model::littleEndian(contents.fixed, type.bytes)});
  recording.buffers.push_back({type, access, contents, where});
  return {recording.run, static_cast<std::uint32_t>(recording.buffers.size() - 1), 0, count};
}

Expression read(const View& view, Size index) {
  Recording& recording = Recording::owning(view.run);
  const Where where = model::placeOf(recording, view, index.where);
  if (static_cast<std::uint64_t>(index.value) >= view.count) {
    misuse(where, fmt::format("index {} is outside the {} elements of '{}'", index.value,
                              view.count, recording.plan.buffers[view.buffer].name));
  }
  const std::uint64_t cell = view.first + index.value;
  const model::BufferRecord& record = recording.buffers[view.buffer];
  const auto symbol = model::symbolOf(recording, view, where);
  if (!symbol) return constant(record.type, record.contents.fixed[cell]);
  return recording.wrap(recording.terms().input(*symbol, cell), record.type);
}

Expression read(const View& view, SymbolicIndex index) {
  Recording::owning(index.value.run);
  Recording& recording = Recording::owning(view.run);
  term::Store& terms = recording.terms();
  const term::Term at = index.value.term;
  if (terms.isConstant(at)) return read(view, Size(terms.immediate(at), index.where));

  const auto number = [&](std::uint64_t value) { return terms.constant(term::kI64, value); };
  recording.plan.claims.push_back(
      {terms.compare(term::Op::Ult, at, number(view.count)), term::kTrue, false,
       fmt::format("the index {} is within the {} elements of {}", model::labelOf(terms, at),
                   view.count, recording.plan.buffers[view.buffer].name),
       model::locationOf(index.where)});

  const Type type = recording.buffers[view.buffer].type;
  if (const auto symbol = model::symbolOf(recording, view, index.where)) {
    const term::Term cell = terms.binary(term::Op::Add, at, number(view.first));
    return recording.wrap(terms.inputAt(*symbol, cell), type);
  }
  term::Term value = read(view, Size(0, index.where)).term;
  for (std::uint64_t i = 1; i < view.count; ++i) {
    value = terms.ite(terms.eq(at, number(i)), read(view, i).term, value);
  }
  return recording.wrap(value, type);
}

View slice(View view, Size first, Size count) {
  const Recording& recording = Recording::owning(view.run);
  const auto start = static_cast<std::uint64_t>(first.value);
  const auto length = static_cast<std::uint64_t>(count.value);
  if (start > view.count || length > view.count - start) {
    misuse(first.where,
           fmt::format("a slice of {} from {} is outside the {} elements of '{}'", count.value,
                       first.value, view.count, recording.plan.buffers[view.buffer].name));
  }
  view.first += start;
  view.count = length;
  return view;
}

View freeze(View view) {
  const Recording& recording = Recording::owning(view.run);
  if (!view.launches) view.launches = recording.launches.size();
  return view;
}

}  // namespace clprove::detail
