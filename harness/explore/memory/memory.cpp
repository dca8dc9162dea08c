#include "explore/memory/memory.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace clprove::explore {

using term::kTrue;
using term::Op;
using term::Term;
using term::Type;

namespace {

/// The widest unit, up to `bytes`, that leaves the cells of the places whole.
unsigned unitFor(const Places& places, std::uint64_t bytes) {
  unsigned unit = 1U << std::min(std::countr_zero(bytes), 3);
  for (const Place& place : places) unit = std::min(unit, place.storage->cellBytes());
  return unit;
}

/// Moving cells in their own type keeps floats free of bit casts.
Type typeFor(const Places& places, unsigned unit) {
  const bool fits = !places.empty() && places[0].storage->backing().cellType.bytes() == unit;
  return fits ? places[0].storage->backing().cellType : Type::integer(unit * 8);
}

bool landsOnPadding(const Place& place, unsigned bytes) {
  const term::Layout& layout = place.binding->object->element;
  if (!place.offset.isConcrete()) return false;
  for (unsigned byte = 0; byte < bytes; ++byte) {
    if (!layout.isPadding((place.offset.bits - place.binding->start + byte) % layout.size)) {
      return false;
    }
  }
  return true;
}

}  // namespace

Place Memory::advanced(Place place, std::uint64_t bytes) {
  if (place.offset.isConcrete()) {
    place.offset.bits += bytes;
  } else if (bytes != 0) {
    place.offset.term = context_.terms.binary(Op::Add, place.offset.term, context_.number(bytes));
  }
  return place;
}

void Memory::observe(const WorkItem& item, const Place& place, Type type, Use use, Value after) {
  const Binding& binding = *place.binding;
  const auto offset = static_cast<std::int64_t>(place.offset.bits - binding.start);
  term::Scalar scalar{type, false};
  for (const term::Field& field : binding.object->element.fields) {
    if (field.offset == offset % binding.object->element.size &&
        field.scalar.type.bytes() == type.bytes()) {
      scalar = field.scalar;
    }
  }
  const auto show = [&](Value value) -> std::string {
    if (!value.isConcrete() &&
        context_.mayHold(context_.session.definedness.undefinedWhen(value.term))) {
      return "uninitialised";
    }
    return term::formatValue(scalar, context_.nominal(value).bits);
  };
  const auto before = [&] { return show(place.storage->read(place.offset, type, kTrue)); };
  using Kind = Observer::Access::Kind;
  context_.observer->access({.kind = use.isAtomic ? Kind::Atomic
                                     : use.writes ? Kind::Write
                                                  : Kind::Read,
                             .launch = launch_.index,
                             .workItem = item.id,
                             .site = &launch_.code.siteOf(item.pc),
                             .object = binding.object->variable.name,
                             .isLocal = binding.space == ir::Space::Local,
                             .offset = offset,
                             .size = type.bytes(),
                             .cell = [&] { return binding.nameAt(offset); },
                             .before = before,
                             .after = [&] { return use.writes ? show(after) : before(); },
                             .staleness = std::exchange(context_.replay.staleness, {})});
}

void Memory::announce(const WorkItem& item, const Place& place, Type type, Use use, Value after,
                      Transfer transfer) {
  Binding& binding = *place.binding;
  if (!binding.isShared()) return;
  if (context_.observer != nullptr) observe(item, place, type, use, after);
  if (binding.isRestricted) {
    launch_.restrictions.record(
        launch_, {.offset = place.offset,
                  .item = item.id,
                  .guard = context_.terms.both(place.guard, place.inside),
                  .pc = item.pc,
                  .object = static_cast<std::uint32_t>(&binding - launch_.bindings.data()),
                  .region = binding.region,
                  .size = static_cast<std::uint8_t>(type.bytes()),
                  .use = use});
  }
  if (binding.isLogged) {
    launch_.races->record({.offset = place.offset,
                           .value = use == kWrite ? after : Value{},
                           .item = item.id,
                           .guard = context_.terms.both(place.guard, place.inside),
                           .pc = item.pc,
                           .object = static_cast<std::uint32_t>(&binding - launch_.bindings.data()),
                           .region = binding.region,
                           .copy = transfer.copy,
                           .event = transfer.event,
                           .size = static_cast<std::uint8_t>(type.bytes()),
                           .use = use,
                           .isLocal = binding.space == ir::Space::Local,
                           .isImage = binding.isImage});
  } else if (binding.shadow != nullptr &&
             (!place.offset.isConcrete() ||
              !binding.shadow->touch(place.offset.bits, type.bytes(), Shadow::modeOf(use),
                                     item.index))) {
    launch_.restartLogging(binding);
  }
}

void Memory::put(WorkItem& item, const Place& place, Type type, Value value) {
  const Binding& binding = *place.binding;
  if (binding.space == ir::Space::Global && !value.isConcrete() &&
      context_.terms.has(value.term, term::kHasUninitialized) &&
      !landsOnPadding(place, type.bytes())) {
    launch_.requireDefined(item, value, place.guard, [&] {
      return "is stored to " +
             binding.nameAt(static_cast<std::int64_t>(place.offset.bits - binding.start));
    });
  }
  ++launch_.changes;
  if (binding.isShared()) ++launch_.sharedChanges;
  place.storage->write(place.offset, type, value, place.guard);
}

Value Memory::read(WorkItem& item, const Places& places, std::uint64_t skip, Type type,
                   Transfer transfer) {
  term::Store& terms = context_.terms;
  const bool isRaced = launch_.precision.arbitrary.contains(item.pc);
  std::optional<Value> result;
  // Where a pointer is out of all its objects, what it reads is arbitrary.
  if (places.empty() || (places[0].guard != item.guard && transfer.copy == 0 &&
                         context_.waives(launch_.key(plan::Kind::OutOfBounds, item.pc)))) {
    result = context_.value(launch_.spoiled(item, type));
  }
  for (const Place& start : places) {
    const Place place = advanced(start, skip);
    announce(item, place, type, kRead, {}, transfer);
    Value value = place.storage->read(place.offset, type, place.guard);
    if (const Term valid = isRaced && place.binding->isShared() ? term::kFalse : place.valid;
        valid != kTrue) {
      value =
          context_.value(terms.ite(valid, context_.term(value, type), launch_.spoiled(item, type)));
    }
    result = !result ? value
                     : context_.value(terms.ite(place.guard, context_.term(value, type),
                                                context_.term(*result, type)));
  }
  return *result;
}

void Memory::write(WorkItem& item, const Places& places, std::uint64_t skip, Type type, Value value,
                   Transfer transfer) {
  for (const Place& start : places) {
    const Place place = advanced(start, skip);
    announce(item, place, type, kWrite, value, transfer);
    put(item, place, type, value);
    ++place.binding->plainWrites;
    const bool isRaced = launch_.precision.arbitrary.contains(item.pc) && place.binding->isShared();
    if (!isRaced && place.valid == place.inside) continue;
    term::Store& terms = context_.terms;
    const Term isSpoiled = isRaced ? kTrue : terms.both(place.inside, terms.negate(place.valid));
    place.storage->write(place.offset, type, context_.value(launch_.spoiled(item, type)),
                         terms.both(place.guard, isSpoiled));
  }
}

Value Memory::load(WorkItem& item, Pointer from, Type type, unsigned alignment) {
  return read(item, locate(item, from, type.bytes(), alignment, item.guard, "read"), 0, type, {});
}

void Memory::store(WorkItem& item, Pointer to, Type type, unsigned alignment, Value value) {
  write(item, locate(item, to, type.bytes(), alignment, item.guard, "write"), 0, type, value, {});
}

void Memory::copy(WorkItem& item, Pointer to, Pointer from, std::uint64_t bytes, unsigned alignment,
                  Term guard, Transfer transfer) {
  if (bytes == 0) return;
  const Places sources = locate(item, from, bytes, alignment, guard, "read");
  const Places targets = locate(item, to, bytes, alignment, guard, "write");
  const unsigned unit = std::min(unitFor(sources, bytes), unitFor(targets, bytes));
  const Type type = typeFor(sources, unit);
  // Everything is read first, since the two may overlap.
  std::vector<Value> values;
  for (std::uint64_t skip = 0; skip < bytes; skip += unit) {
    values.push_back(read(item, sources, skip, type, transfer));
  }
  for (std::uint64_t skip = 0; skip < bytes; skip += unit) {
    write(item, targets, skip, type, values[skip / unit], transfer);
  }
}

void Memory::fill(WorkItem& item, Pointer to, std::uint64_t bytes, unsigned alignment, Value byte) {
  if (bytes == 0) return;
  const Places targets = locate(item, to, bytes, alignment, item.guard, "write");
  const unsigned unit = byte.isConcrete() ? unitFor(targets, bytes) : 1;
  const Type type = Type::integer(unit * 8);
  if (byte.isConcrete()) byte.bits = byte.bits * 0x0101010101010101 & type.mask();
  for (std::uint64_t skip = 0; skip < bytes; skip += unit)
    write(item, targets, skip, type, byte, {});
}

}  // namespace clprove::explore
