#include "model/memory.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/loops.hpp"
#include "plan/unrolling.hpp"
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
    if (terms.symbol(other).name == symbol.name &&
        terms.symbol(other).role != term::Symbol::Role::Choice) {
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

detail::Expression countOf(const detail::View& view) {
  return view.openCount ? *view.openCount : Value<std::int64_t>(view.count).expression();
}

/// Also claims that the index is in range.
detail::Expression readAt(Recording& recording, const detail::View& view, Term at, Where where) {
  term::Store& terms = recording.terms();
  const auto number = [&](std::uint64_t value) { return terms.constant(term::kI64, value); };
  const BufferRecord& record = recording.buffers[view.buffer];
  const std::string& name = recording.plan.buffers[view.buffer].name;
  const std::string index = recording.loop ? "an index" : "the index " + plan::labelOf(terms, at);
  addClaim(recording,
           {.actual = terms.compare(term::Op::Ult, at, countOf(view).term),
            .label = view.openCount ? fmt::format("{} is within {}", index, name)
                                    : fmt::format("{} is within the {} elements of {}", index,
                                                  view.count, name)},
           where);
  if (view.openFirst) at = terms.binary(term::Op::Add, at, view.openFirst->term);
  const Term cell = terms.binary(term::Op::Add, at, number(view.first));
  if (const auto symbol = symbolOf(recording, view, where))
    return recording.wrap(terms.inputAt(*symbol, cell), record.type);
  const std::vector<std::uint64_t>& fixed = record.contents.fixed;
  const term::Type type = scalarOf(record.type).type;
  Term value = terms.constant(type, fixed[0]);
  for (std::uint64_t i = 1; i < fixed.size(); ++i)
    value = terms.ite(terms.eq(cell, number(i)), terms.constant(type, fixed[i]), value);
  return recording.wrap(value, record.type);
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
  if (const auto& count = record.contents.openCount) {
    const detail::Loop loop({*count, record.where});
    term::Store& terms = recording.terms();
    const Term index = loop.index().term;
    return addClaim(
        recording,
        {terms.inputAt(after, index), terms.inputAt(recording.plan.buffers[buffer].contents, index),
         scalarOf(record.type).isSigned, "the input " + recording.plan.buffers[buffer].name},
        record.where);
  }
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

}  // namespace clprove::model

namespace clprove::detail {

using model::misuse;
using model::Recording;

Expression declareScalar(const std::string& name, Type type, const Bounds& bounds, Where where) {
  Recording& recording = Recording::current();
  model::requireNoLoop(recording, term::kTrue, "a scalar", where);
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
  const term::Term length = contents.openCount
                                ? contents.openCount->term
                                : recording.terms().constant(term::kI64, contents.count);
  if (contents.openCount) Recording::owning(contents.openCount->run);
  model::requireScalars(recording, length, "a buffer", where);
  using Role = term::Symbol::Role;
  const term::Scalar scalar = model::scalarOf(type);
  const Role role = access == Access::Output ? Role::Uninitialized : Role::Input;
  const auto count = static_cast<std::uint64_t>(contents.count);
  recording.plan.buffers.push_back(
      {name, term::Layout::of(scalar, model::typeName(scalar)), length,
       model::addSymbol(recording, {name, scalar, role, true}, bounds, where),
       model::littleEndian(contents.fixed, type.bytes)});
  recording.buffers.push_back({type, access, contents, where});
  return {.run = recording.run,
          .buffer = static_cast<std::uint32_t>(recording.buffers.size() - 1),
          .count = count,
          .openCount = contents.openCount};
}

Expression read(const View& view, Size index) {
  Recording& recording = Recording::owning(view.run);
  const Where where = model::placeOf(recording, view, index.where);
  if (view.openCount || view.openFirst)
    return model::readAt(recording, view, Count(index).expression().term, where);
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
  const term::Term at = index.value.term;
  if (recording.terms().isConstant(at))
    return read(view, Size(recording.terms().immediate(at), index.where));
  return model::readAt(recording, view, at, index.where);
}

View slice(View view, const Count& first, const Count& count) {
  Recording& recording = Recording::owning(view.run);
  const std::string& name = recording.plan.buffers[view.buffer].name;
  if (first.open || count.open || view.openCount) {
    const Value<std::int64_t> start(first.expression());
    const Value<std::int64_t> length(count.expression());
    const Value<std::int64_t> whole(model::countOf(view));
    const Condition fits = 0 <= start && start <= whole && 0 <= length && length <= whole - start;
    model::addClaim(recording,
                    {.actual = fits.expression().term, .label = "a slice is within " + name},
                    first.where);
    view.openFirst =
        (view.openFirst ? start + Value<std::int64_t>(*view.openFirst) : start).expression();
    view.openCount = length.expression();
    return view;
  }
  const auto start = static_cast<std::uint64_t>(first.value);
  const auto length = static_cast<std::uint64_t>(count.value);
  if (start > view.count || length > view.count - start) {
    misuse(first.where, fmt::format("a slice of {} from {} is outside the {} elements of '{}'",
                                    count.value, first.value, view.count, name));
  }
  view.first += start;
  view.count = length;
  return view;
}

std::uint64_t plainCount(const View& view) {
  const Recording& recording = Recording::owning(view.run);
  if (view.openCount) {
    misuse(recording.buffers[view.buffer].where,
           fmt::format("the count of '{}' follows the model's sizes, so a plain loop cannot go "
                       "through it; use forEach, sum or fold, and count() for size()",
                       recording.plan.buffers[view.buffer].name));
  }
  return view.count;
}

View freeze(View view) {
  const Recording& recording = Recording::owning(view.run);
  if (!view.launches) view.launches = recording.launches.size();
  return view;
}

}  // namespace clprove::detail
