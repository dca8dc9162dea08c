#include "explore/memory/addresses.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace clprove::explore {

using term::kI32;
using term::kI64;
using term::Op;
using term::Term;

namespace {

/// Choices among pointers nest no deeper than this in a table that memory holds.
constexpr unsigned kDeepestPointer = 512;
/// No object reaches the end of the address space.
constexpr std::uint64_t kAddressMask = (std::uint64_t{1} << 62) - 1;

/// Where an object is if its choice is 0: further from the others than the largest buffer.
std::uint64_t nominalAddress(std::uint64_t object) { return (object + 1) << 41; }

std::string choiceOfAddress(const ir::Object& object, std::uint32_t launch) {
  const SourceLocation& where = object.variable.declared;
  const std::string place =
      object.parameter ? "" : fmt::format(" at {}:{}", where.line, where.column);
  return fmt::format("the address of {}{} in launch {}", object.variable.name, place, launch + 1);
}

}  // namespace

std::map<std::string, std::uint64_t> descendingAddresses(const ir::Function& function,
                                                         std::uint32_t launch) {
  std::map<std::string, std::uint64_t> choices;
  if (std::ranges::count(function.code, ir::Opcode::AddressOf, &ir::Instruction::opcode) == 0)
    return choices;
  const std::size_t count = function.objects.size();
  for (std::size_t object = 1; object < count; ++object) {
    choices[choiceOfAddress(function.objects[object], launch)] =
        nominalAddress(count - object) - nominalAddress(object);
  }
  return choices;
}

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
  term::Store& terms = context_.terms;
  const std::string name = choiceOfAddress(*binding.object, launch_.index);
  // A replay needs an unknown too, to recognise the address when it comes back.
  const Term unknown = context_.isReplay()
                           ? terms.input(context_.session.namedChoice(name, kI64), owner)
                           : *context_.choice(name, kI64, owner);
  const Term given = context_.isReplay()
                         ? context_.choice(name, kI64, owner).value_or(context_.number(0))
                         : context_.number(0);
  const unsigned shift = std::countr_one(binding.alignmentMask);
  const Term moved = terms.binary(
      Op::Add, unknown, terms.binary(Op::Add, given, context_.number(nominalAddress(object))));
  const Term steps =
      terms.binary(Op::LShr, terms.binary(Op::And, moved, context_.number(kAddressMask)),
                   context_.number(shift));
  const Term base = terms.binary(Op::Shl, terms.binary(Op::UMax, steps, context_.number(1)),
                                 context_.number(shift));
  objects_[base] = object;
  if (binding.isShared() && !context_.isReplay()) keepApart(object, owner, base);
  return base;
}

/// Objects in one memory do not overlap. Nothing else is known of their order or their distance.
void Addresses::keepApart(std::uint32_t object, std::uint64_t owner, Term base) {
  term::Store& terms = context_.terms;
  const Binding& mine = launch_.bindings[object];
  const auto endOf = [&](const Binding& binding, Term start) {
    const Value size = binding.demand != nullptr ? Value{1} : binding.size;
    return terms.binary(Op::Add, terms.binary(Op::Add, start, context_.number(binding.start)),
                        context_.term(size, kI64));
  };
  std::map<std::uint32_t, Term>& neighbours = placed_[{mine.space, owner}];
  // Each path of a search has its own facts.
  if (!neighbours.emplace(object, base).second && !context_.isSearching) return;
  for (const auto& [other, theirs] : neighbours) {
    const Binding& neighbour = launch_.bindings[other];
    if (neighbour.region == mine.region) continue;
    const Term apart = terms.either(terms.compare(Op::Ule, endOf(mine, base), theirs),
                                    terms.compare(Op::Ule, endOf(neighbour, theirs), base));
    if (context_.decide(term::kTrue, apart) != true) context_.addAxiom(apart);
  }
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
