#include "explore/memory/addresses.hpp"

#include <bit>

namespace clprove::explore {

using term::kI32;
using term::kI64;
using term::Op;
using term::Term;

namespace {

/// Choices among pointers nest no deeper than this in a table that memory holds.
constexpr unsigned kDeepestPointer = 512;

}  // namespace

/// The lowest object that is the same memory.
std::uint32_t Addresses::representative(std::uint32_t object) const {
  const Binding& binding = launch_.bindings[object];
  if (binding.isNull) return 0;
  for (std::uint32_t other = 1; other < object; ++other) {
    const Binding& theirs = launch_.bindings[other];
    if (theirs.region == binding.region && theirs.start == binding.start &&
        theirs.size == binding.size) {
      return other;
    }
  }
  return object;
}

Term Addresses::baseOf(const WorkItem& item, std::uint32_t object) {
  object = representative(object);
  if (object == 0) return context_.number(0);
  const Binding& binding = launch_.bindings[object];
  const std::uint64_t owner = binding.space == ir::Space::Private ? item.id
                              : binding.space == ir::Space::Local ? launch_.grid.groupOf(item.id)
                                                                  : 0;
  // Nominal addresses are far apart, so that a replay tells objects from each other.
  const std::uint64_t lowest = (std::uint64_t{object} + 1) << 32;
  const term::SymbolId symbol = context_.session.symbol(
      {"&" + binding.object->variable.name + "@" + std::to_string(launch_.index),
       {kI64},
       term::Symbol::Role::Choice,
       true,
       term::Symbol::Range{lowest, lowest + (1U << 30)}});
  term::Store& terms = context_.terms;
  const Term aligned = terms.binary(Op::Shl, terms.input(symbol, owner),
                                    context_.number(std::countr_one(binding.alignmentMask)));
  objects_[aligned] = object;
  return aligned;
}

Term Addresses::select(const WorkItem& item, Value object, term::Type type,
                       const std::function<Term(std::uint32_t)>& each) {
  term::Store& terms = context_.terms;
  // An uninitialised pointer stays so as an integer.
  const bool mayBeUndefined =
      !object.isConcrete() && terms.has(object.term, term::kHasUninitialized);
  Term result = term::kNone;
  forEachObject(launch_, item, object, [&](std::uint32_t id, Term condition) {
    result = result == term::kNone ? each(id) : terms.ite(condition, each(id), result);
  });
  if (!mayBeUndefined) return result == term::kNone ? terms.constant(type, 0) : result;
  const Term undefined = terms.resize(object.term, type, false);
  if (result == term::kNone) return undefined;
  return terms.ite(context_.session.definedness.undefinedWhen(object.term), undefined, result);
}

Value Addresses::addressOf(const WorkItem& item, Pointer pointer) {
  term::Store& terms = context_.terms;
  const Term offset = context_.term(pointer.offset, kI64);
  return context_.value(select(item, pointer.object, kI64, [&](std::uint32_t object) {
    const Term start = context_.number(launch_.bindings[object].start);
    return terms.binary(Op::Add, baseOf(item, object), terms.binary(Op::Add, offset, start));
  }));
}

std::optional<Addresses::Parts> Addresses::decompose(const WorkItem& item, Term address,
                                                     unsigned depth) {
  term::Store& terms = context_.terms;
  const term::Node& node = terms.node(address);
  if (const auto found = objects_.find(address); found != objects_.end()) {
    const std::uint32_t object = found->second;
    if (baseOf(item, object) != address) return std::nullopt;
    return Parts{terms.constant(kI32, object), context_.number(-launch_.bindings[object].start)};
  }
  if (depth == kDeepestPointer) return std::nullopt;
  if (node.op == Op::Ite) {
    const Pointer a = decomposeOrUnknown(item, node.b, depth + 1);
    const Pointer b = decomposeOrUnknown(item, node.c, depth + 1);
    return Parts{terms.ite(node.a, context_.term(a.object, kI32), context_.term(b.object, kI32)),
                 terms.ite(node.a, context_.term(a.offset, kI64), context_.term(b.offset, kI64))};
  }
  if ((node.op != Op::Add && node.op != Op::Sub && node.op != Op::And) ||
      !terms.has(address, term::kHasChoice)) {
    return std::nullopt;
  }
  for (const bool swapped : {false, true}) {
    const Term rest = swapped ? node.a : node.b;
    const Term pointer = swapped ? node.b : node.a;
    if ((swapped && node.op != Op::Add) || !terms.has(pointer, term::kHasChoice)) continue;
    std::optional<Parts> parts = decompose(item, pointer, depth + 1);
    if (!parts || (node.op == Op::And && !roundsDown(parts->object, rest))) continue;
    return Parts{parts->object, terms.binary(node.op, parts->offset, rest)};
  }
  return std::nullopt;
}

/// Whether a mask clears only bits that the object's base does not have.
bool Addresses::roundsDown(Term object, Term mask) const {
  const term::Store& terms = context_.terms;
  if (!terms.isConstant(object) || !terms.isConstant(mask)) return false;
  const Binding& binding = launch_.bindings[terms.immediate(object)];
  return binding.start == 0 && (~terms.immediate(mask) & ~binding.alignmentMask) == 0;
}

Pointer Addresses::decomposeOrUnknown(const WorkItem& item, Term address, unsigned depth) {
  term::Store& terms = context_.terms;
  if (terms.isConstant(address)) return {{0}, context_.value(address)};
  if (const auto parts = decompose(item, address, depth)) {
    return {context_.value(parts->object), context_.value(parts->offset)};
  }
  if (context_.session.definedness.undefinedWhen(address) == term::kTrue) {
    const term::SymbolId undefined =
        context_.session.symbol({"a pointer", {kI32}, term::Symbol::Role::Uninitialized});
    return {{0, terms.input(undefined)}, {0, address}};
  }
  const term::SymbolId unknown =
      context_.session.symbol({"unknown object",
                               {kI32},
                               term::Symbol::Role::Choice,
                               true,
                               term::Symbol::Range{kNoObject, kNoObject + 1}});
  return {{0, terms.input(unknown, address)}, {0, address}};
}

Pointer Addresses::pointerFrom(const WorkItem& item, Value address) {
  return decomposeOrUnknown(item, context_.term(address, kI64), 0);
}

Value Addresses::sameObject(const WorkItem& item, Value a, Value b) {
  term::Store& terms = context_.terms;
  const auto name = [&](std::uint32_t object) {
    return terms.constant(kI32, representative(object));
  };
  return context_.value(terms.eq(select(item, a, kI32, name), select(item, b, kI32, name)));
}

Value Addresses::spaceOf(const WorkItem& item, Value object) {
  return context_.value(select(item, object, kI32, [&](std::uint32_t id) {
    return context_.terms.constant(kI32, static_cast<std::uint64_t>(launch_.bindings[id].space));
  }));
}

}  // namespace clprove::explore
