// The checks on an address, which turn a pointer into places.
#include <fmt/core.h>

#include <bit>

#include "explore/guards.hpp"
#include "explore/memory/address_form.hpp"
#include "explore/memory/memory.hpp"
#include "support/error.hpp"

namespace clprove::explore {

using term::kFalse;
using term::kTrue;
using term::Op;
using term::Term;

namespace {

Term truth(bool value) { return value ? kTrue : kFalse; }

/// Whether one of the guard's latest tests is `i < n`, for element `i` of `n`. That is the usual
/// guard, and asking the solver about each use of it would take most of the time.
bool testsIndex(Context& context, Term guard, Value offset, Term size, std::uint64_t width) {
  constexpr unsigned kLatestTests = 4;
  term::Store& terms = context.terms;
  for (unsigned step = 0; step < kLatestTests && guard != kTrue; ++step) {
    const term::Node& test = terms.node(lastConjunct(terms, guard));
    guard = earlierConjuncts(terms, guard);
    if ((test.op != Op::Slt && test.op != Op::Ult) || terms.type(test.a).bits() > 32) continue;
    const bool isSigned = test.op == Op::Slt;
    if (isSigned && context.session.intervals.of(test.a).signedLow < 0) continue;
    const auto inBytes = [&](Term count) {
      return terms.binary(Op::Mul, terms.resize(count, term::kI64, isSigned),
                          context.number(width));
    };
    if (inBytes(test.b) == size &&
        canonicalAddress(context.session, context.value(inBytes(test.a))) == offset)
      return true;
  }
  return false;
}

ReplayedFault describeOutOfBounds(const Launch& launch, const WorkItem& item,
                                  const Binding& binding, std::int64_t offset, const char* verb) {
  const std::string deed = fmt::format("{}s here", verb);
  if (binding.isNull) {
    return launch.faultAt(item.id, item.pc, fmt::format("{} through a null pointer", verb), deed);
  }
  const std::uint64_t size = binding.size.bits;
  const std::uint32_t width = binding.object->element.size;
  const bool straddles = offset >= 0 && static_cast<std::uint64_t>(offset) < size;
  const std::string name = binding.nameAt(straddles ? static_cast<std::int64_t>(size) : offset);
  ReplayedFault result =
      launch.faultAt(item.id, item.pc, fmt::format("out-of-bounds {} of {}", verb, name), deed);
  result.object = binding.object->variable.name;
  result.offset = offset;
  if (binding.demand == nullptr) {
    result.finding.notes.push_back(fmt::format("{} has {} element{}", result.object, size / width,
                                               size / width == 1 ? "" : "s"));
  }
  return result;
}

}  // namespace

void forEachObject(const Launch& launch, const WorkItem& item, Value object,
                   const std::function<void(std::uint32_t, Term)>& visit) {
  Context& context = launch.context;
  term::Store& terms = context.terms;
  if (const Value known = context.nominal(object);
      known.isConcrete() && known.bits < launch.bindings.size()) {
    visit(known.bits, kTrue);
    return;
  }
  std::set<std::uint64_t> named;
  std::set<Term> seen;
  for (std::vector<Term> open{object.term}; !open.empty();) {
    const Term term = open.back();
    open.pop_back();
    const term::Node& node = terms.node(term);
    if (!seen.insert(term).second) continue;
    if (node.op == Op::Const) {
      named.insert(terms.immediate(term));
    } else if (node.op == Op::Ite) {
      open.insert(open.end(), {node.b, node.c});
    } else if (node.op != Op::Input || !terms.has(term, term::kHasUninitialized)) {
      // A rewrite may have turned a choice among objects into arithmetic.
      const term::Interval range = context.session.intervals.of(term);
      if (range.unsignedHigh >= launch.bindings.size()) {
        throw GaveUp(GaveUp::Reason::Unsupported, "a pointer whose object is not known",
                     "make pointers from other pointers, not from integers or buffer contents",
                     launch.code.siteOf(item.pc).location);
      }
      for (auto id = range.unsignedLow; id <= range.unsignedHigh; ++id) named.insert(id);
    }
  }
  for (const std::uint64_t id : named)
    visit(id, terms.eq(object.term, terms.constant(term::kI32, id)));
}

Term Memory::outOfBounds(const WorkItem& item, Binding& binding, Value offset, std::uint64_t bytes,
                         Term guard) {
  term::Store& terms = context_.terms;
  if (binding.isNull) return kTrue;
  if (binding.demand != nullptr) {
    const std::size_t unbounded = binding.demand->openCount();
    binding.demand->add(context_, offset, bytes, guard, launch_.code.siteOf(item.pc));
    if (!binding.isLogged && !binding.isNeverFast) {
      binding.fastLimit = binding.demand->bytes();
    }
    if (offset.isConcrete()) return truth(static_cast<std::int64_t>(offset.bits) < 0);
    if (context_.session.intervals.under(guard, offset.term).signedLow >= 0) return kFalse;
    const Term negative = terms.compare(Op::Slt, offset.term, context_.number(0));
    if (binding.demand->openCount() == unbounded) return negative;
    binding.demand->deferNegative(terms.both(context_.path, terms.both(guard, negative)));
    return kFalse;
  }
  if (binding.size.isConcrete()) {
    if (binding.size.bits < bytes) return kTrue;
    const std::uint64_t last = binding.size.bits - bytes;
    if (offset.isConcrete()) return truth(offset.bits > last);
    term::Intervals& intervals = context_.session.intervals;
    if (intervals.of(offset.term).unsignedHigh <= last ||
        (guard != kTrue && intervals.under(guard, offset.term).unsignedHigh <= last)) {
      return kFalse;
    }
    return terms.compare(Op::Ult, context_.number(last), offset.term);
  }
  if (offset.isConcrete() && offset.bits >= Backing::kLargest) return kTrue;
  const Term size = binding.size.term;
  if (offset.isConcrete() &&
      context_.session.intervals.under(guard, size).unsignedLow >= offset.bits + bytes)
    return kFalse;
  const std::uint32_t width = binding.object->element.size;
  if (bytes <= width && testsIndex(context_, guard, offset, size, width)) return kFalse;
  const Term last = terms.binary(Op::Sub, size, context_.number(bytes));
  return terms.either(terms.compare(Op::Ult, size, context_.number(bytes)),
                      terms.compare(Op::Ult, last, context_.term(offset, term::kI64)));
}

Term Memory::misaligned(const Binding& binding, Value offset, unsigned alignment) {
  const std::uint64_t mask = alignment - 1;
  if ((mask & ~binding.alignmentMask) != 0) {
    context_.note(
        fmt::format("{} starts at a multiple of {} bytes, which its type does not promise",
                    binding.object->variable.name, alignment));
  }
  if (offset.isConcrete()) return truth((offset.bits & mask) != 0);
  if (context_.session.intervals.of(offset.term).trailingZeros >= std::countr_zero(alignment)) {
    return kFalse;
  }
  term::Store& terms = context_.terms;
  const Term low = terms.binary(Op::And, offset.term, context_.number(mask));
  return terms.compare(Op::Ne, low, context_.number(0));
}

std::optional<Place> Memory::check(WorkItem& item, Binding& binding, Value offset,
                                   std::uint64_t bytes, unsigned alignment, Term guard,
                                   const char* verb) {
  term::Store& terms = context_.terms;
  const auto position = static_cast<std::int64_t>(offset.bits);
  Place place{&binding, binding.isShared() ? binding.storage : nullptr, offset, guard};

  const Term outside = outOfBounds(item, binding, offset, bytes, guard);
  if (outside != kFalse) {
    const FaultKey key = launch_.key(plan::Kind::OutOfBounds, item.pc);
    context_.fault(key, terms.both(guard, outside),
                   [&] { return describeOutOfBounds(launch_, item, binding, position, verb); });
    if (outside == kTrue) return std::nullopt;
    if (context_.waives(key)) place.valid = place.inside = terms.negate(outside);
  }
  // Demand has noted it, and no proof will follow unless the access cannot happen.
  if (offset.isConcrete() && binding.demand != nullptr &&
      offset.bits >= binding.demand->plausibleBytes()) {
    return std::nullopt;
  }

  if (!binding.isShared()) place.storage = &item.memory[binding.slot];
  place = advanced(place, binding.start);
  if (const Term askew = misaligned(binding, place.offset, alignment); askew != kFalse) {
    const FaultKey key = launch_.key(plan::Kind::Misaligned, item.pc);
    context_.fault(key, terms.both(guard, askew), [&] {
      return launch_.faultAt(item.id, item.pc,
                             fmt::format("misaligned {} at {}", verb, binding.nameAt(position)),
                             fmt::format("needs an address that is a multiple of {}", alignment));
    });
    if (context_.waives(key)) place.valid = terms.both(place.valid, terms.negate(askew));
  }
  return place;
}

Places Memory::locate(WorkItem& item, Pointer pointer, std::uint64_t bytes, unsigned alignment,
                      Term guard, const char* verb) {
  Places places;
  const auto consider = [&](std::uint32_t object, Term condition) {
    const Term here = condition == kTrue ? guard : context_.terms.both(guard, condition);
    if (here == kFalse) return;
    Value offset = context_.nominal(pointer.offset);
    if (!offset.isConcrete()) {
      offset = canonicalAddress(context_.session,
                                context_.value(simplifyUnder(context_.terms, here, offset.term)));
    }
    if (auto place = check(item, launch_.bindings[object], offset, bytes, alignment, here, verb)) {
      places.push_back(*place);
    }
  };
  if (pointer.object.isConcrete() && pointer.offset.isConcrete()) {
    consider(pointer.object.bits, kTrue);
    return places;
  }
  for (const Value part : {pointer.object, pointer.offset}) {
    launch_.requireDefined(item, part, guard, [] { return "is used in an address"; });
    if (context_.isReplay() && !part.isConcrete()) {
      const Term undefined = context_.session.definedness.undefinedWhen(part.term);
      const bool isGuess =
          context_.replay.hasGuessed && context_.terms.has(part.term, term::kHasChoice);
      if (isGuess || context_.mayHold(undefined)) return places;
    }
  }
  forEachObject(launch_, item, pointer.object, consider);
  return places;
}

}  // namespace clprove::explore
