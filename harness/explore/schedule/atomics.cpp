#include "explore/schedule/atomics.hpp"

#include <algorithm>

#include "explore/guards.hpp"
#include "explore/substitute.hpp"

namespace clprove::explore {

using ir::AtomicOp;
using term::kTrue;
using term::Op;
using term::Term;

namespace {

/// An update that leaves every value as it is, the usual way to read atomically.
bool onlyReads(const AtomicCall& call) {
  switch (call.instruction.atomic) {
    case AtomicOp::Load: return true;
    case AtomicOp::Add:
    case AtomicOp::Sub:
    case AtomicOp::Or:
    case AtomicOp::Xor:
    case AtomicOp::UMax: return call.operand == Value{0};
    case AtomicOp::And:
    case AtomicOp::UMin: return call.operand == Value{call.type.mask()};
    case AtomicOp::CompareExchange: return call.operand == call.expected;
    default: return false;
  }
}

Term wrapped(term::Store& terms, AtomicOp kind, Term old, Term limit) {
  const auto number = [&](std::uint64_t bits) { return terms.constant(terms.type(old), bits); };
  const bool goesUp = kind == AtomicOp::WrapUp;
  const Term next = terms.binary(goesUp ? Op::Add : Op::Sub, old, number(1));
  return terms.ite(terms.compare(Op::Ult, goesUp ? old : next, limit), next,
                   goesUp ? number(0) : limit);
}

/// An update whose result nobody uses need not read its cell, and an addition needs no choice
/// around the cell, only around the amount. False if that does not apply.
bool updateBlindly(Launch& launch, Memory& memory, WorkItem& item, const AtomicCall& call,
                   Place place) {
  Context& context = launch.context;
  term::Store& terms = context.terms;
  const std::optional<Op> op = call.commutingOp();
  if (call.isUsed || !op || context.isReplay()) return false;
  const Term amount = call.amount(context);
  if (terms.has(amount, term::kHasUninitialized)) return false;
  if (place.offset.isConcrete()) {
    if (op != Op::Add || place.guard == kTrue) return false;
    const Term old = context.term(place.storage->read(place.offset, call.type, kTrue), call.type);
    if (terms.has(old, term::kHasUninitialized)) return false;
    memory.announce(item, place, call.type, call.use, {});
    const Term added = call.addedUnder(context, place.guard);
    place.guard = kTrue;
    memory.put(item, place, call.type, context.value(terms.binary(Op::Add, old, added)));
    return true;
  }
  if (!logUpdate(launch, call, place)) return false;
  memory.announce(item, place, call.type, call.use, {});
  return true;
}

}  // namespace

AtomicCall::AtomicCall(const Launch& launch, const WorkItem& item)
    : instruction(launch.code.at(item.pc)),
      type(instruction.type),
      pointer{item.registers[instruction.operands[0]], item.registers[instruction.operands[1]]},
      isUsed(instruction.result != ir::kNoReg) {
  if (instruction.operands.size() > 2) operand = item.registers[instruction.operands[2]];
  if (instruction.operands.size() > 3) expected = item.registers[instruction.operands[3]];
  use = {.isAtomic = true,
         .writes = instruction.atomic != AtomicOp::Load,
         .modifies = !onlyReads(*this)};
  if (commutingOp() && !isUsed) {
    const AtomicOp op = instruction.atomic == AtomicOp::Sub ? AtomicOp::Add : instruction.atomic;
    use.modifies = true;
    use.family = 2 * static_cast<unsigned>(op) + (type.bits() == 64 ? 1 : 0);
  }
}

std::optional<Op> commutingOpOf(AtomicOp kind) {
  switch (kind) {
    case AtomicOp::Add:
    case AtomicOp::Sub: return Op::Add;
    case AtomicOp::And: return Op::And;
    case AtomicOp::Or: return Op::Or;
    case AtomicOp::Xor: return Op::Xor;
    case AtomicOp::SMin: return Op::SMin;
    case AtomicOp::SMax: return Op::SMax;
    case AtomicOp::UMin: return Op::UMin;
    case AtomicOp::UMax: return Op::UMax;
    default: return std::nullopt;
  }
}

Term AtomicCall::amount(Context& context) const {
  const Term value = context.term(operand, type);
  if (instruction.atomic != AtomicOp::Sub) return value;
  return context.terms.binary(Op::Sub, context.terms.constant(type, 0), value);
}

Term AtomicCall::addedUnder(Context& context, Term guard) const {
  term::Store& terms = context.terms;
  const Term value = context.term(operand, type);
  // A test that only skips adding 0, as a flush of partial counts has, would hide the plain sum.
  const Term last = lastConjunct(terms, guard);
  if (!terms.isConstant(value) && !terms.has(value, term::kHasUninitialized) && guard != kTrue &&
      context.session.intervals.under(terms.negate(last), value).unsignedHigh == 0) {
    guard = earlierConjuncts(terms, guard);
  }
  return terms.ite(guard, amount(context), terms.constant(type, 0));
}

Term AtomicCall::updated(Context& context, Term old) const {
  term::Store& terms = context.terms;
  if (const auto op = commutingOp()) return terms.binary(*op, old, amount(context));
  if (instruction.atomic == AtomicOp::Load) return old;
  if (instruction.atomic == AtomicOp::FloatUpdate) {
    const term::Type real = term::Type::floating(type.bits());
    return terms.bitcast(
        terms.binary(instruction.op, terms.bitcast(old, real), context.term(operand, real)), type);
  }
  const Term value = context.term(operand, type);
  if (instruction.atomic >= AtomicOp::WrapUp) return wrapped(terms, instruction.atomic, old, value);
  if (instruction.atomic != AtomicOp::CompareExchange) return value;
  const Term matches = terms.eq(old, context.term(expected, type));
  if (const auto known = context.decide(kTrue, matches)) return *known ? value : old;
  return terms.ite(matches, value, old);
}

Places locateAtomic(Memory& memory, WorkItem& item, const AtomicCall& call) {
  return memory.locate(item, call.pointer, call.type.bytes(), call.type.bytes(), item.guard,
                       call.use.writes ? "update" : "read");
}

bool logUpdate(Launch& launch, const AtomicCall& call, const Place& place) {
  const Term hole = launch.context.unknowns.arbitrary(call.type, ~std::uint64_t{0});
  if (!place.storage->modify(place.offset, {call.updated(launch.context, hole), hole}, place.guard))
    return false;
  ++launch.changes;
  ++launch.sharedChanges;
  return true;
}

Value performAtomic(Launch& launch, Memory& memory, WorkItem& item, const AtomicCall& call,
                    const Places& places) {
  Context& context = launch.context;
  term::Store& terms = context.terms;
  const bool isRaced = launch.precision.arbitrary.contains(item.pc);
  Term result = term::kNone;
  const bool mayBeInvalid =
      std::ranges::any_of(places, [](const Place& one) { return one.valid != kTrue; });
  if (places.empty() || isRaced || mayBeInvalid ||
      context.waives(launch.key(plan::Kind::OutOfBounds, item.pc)))
    result = launch.spoiled(item, call.type);
  for (const Place& place : places) {
    if (!isRaced && !mayBeInvalid && updateBlindly(launch, memory, item, call, place)) continue;
    const Term old =
        context.term(place.storage->read(place.offset, call.type, place.guard), call.type);
    if (call.instruction.atomic == AtomicOp::CompareExchange) {
      launch.requireDefined(item,
                            context.value(terms.eq(old, context.term(call.expected, call.type))),
                            place.guard, [] { return "decides a compare-and-swap"; });
    }
    Term now = call.updated(context, old);
    if ((isRaced || place.valid != kTrue) && call.use.writes)
      now = terms.ite(isRaced ? term::kFalse : place.valid, now, launch.arbitrary(item, call.type));
    memory.announce(item, place, call.type, call.use, context.value(now));
    if (now != old) memory.put(item, place, call.type, context.value(now));
    if (isRaced) continue;
    result =
        result == term::kNone ? old : terms.ite(terms.both(place.guard, place.valid), old, result);
  }
  return result == term::kNone ? Value{} : context.value(result);
}

void resolveSpuriousFailure(const Launch& launch, WorkItem& item, Term fails) {
  Context& context = launch.context;
  const Term open = context.unknowns.spuriousFailure();
  for (const ir::Reg reg : launch.code.liveBefore(item.pc))
    item.registers[reg] = replaceLeaf(context.terms, item.registers[reg], open, fails);
}

}  // namespace clprove::explore
