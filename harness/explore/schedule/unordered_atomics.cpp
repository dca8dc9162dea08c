#include "explore/schedule/unordered_atomics.hpp"

#include <algorithm>

#include "explore/guards.hpp"
#include "explore/schedule/retry_loop.hpp"
#include "explore/substitute.hpp"

namespace clprove::explore {

using ir::AtomicOp;
using term::kNone;
using term::kTrue;
using term::Op;
using term::Term;

namespace {

constexpr unsigned kMostGrowths = 12;

bool isFloatOp(Op op) {
  return op == Op::FAdd || op == Op::FMul || op == Op::FMin || op == Op::FMax;
}

bool overwrites(AtomicOp kind) { return kind == AtomicOp::Store || kind == AtomicOp::Exchange; }

void noteContest(Context& context, const AtomicCall& call, Batch::Draw& draw) {
  term::Store& terms = context.terms;
  const AtomicOp kind = call.instruction.atomic;
  if (kind != AtomicOp::Exchange && kind != AtomicOp::CompareExchange) return;
  const Term stored = context.term(call.operand, call.type);
  if (kind == AtomicOp::Exchange) {
    draw.isFirst = terms.compare(Op::Ne, draw.result, stored);
    draw.contest = {kind, call.operand};
  } else {
    const Term vacant = context.term(call.expected, call.type);
    const Term isIdle = terms.eq(stored, vacant);
    draw.isFirst = terms.eq(draw.result, vacant);
    if (context.decide(draw.guard, isIdle) != false)
      draw.isFirst = terms.both(draw.isFirst, terms.negate(isIdle));
    draw.contest = {kind, call.expected};
  }
}

}  // namespace

std::uint64_t UnorderedAtomics::plainWritesTo(std::uint32_t region) const {
  std::uint64_t count = 0;
  for (const Binding& binding : launch_.bindings)
    count += binding.region == region ? binding.plainWrites : 0;
  return count;
}

Batch& UnorderedAtomics::batchFor(const WorkItem& item, const Place& place, term::Type type,
                                  OrderModel& model) {
  const std::uint32_t region = place.binding->region;
  if (types_.try_emplace(region, type).first->second != type) launch_.restartSearching();
  const std::uint64_t group = launch_.grid.groupOf(item.id);
  const CellKey key{region, model.scattered ? 0 : place.offset.bits};
  // A batch that a barrier closed was not ordered with other groups after all.
  const auto closed = closedBy_.find(key);
  if (closed != closedBy_.end() && closed->second != group) {
    model.ownedByGroups = false;
    throw Restart{};
  }
  const bool isOneCell = !model.scattered && place.offset.isConcrete();
  const Term cell =
      isOneCell ? context_.term(place.storage->read(place.offset, type, kTrue), type) : kNone;
  Batch& batch = open_[key];
  // A batch on one cell needs to know it, and that no plain store changes it in the middle.
  if (!model.scattered && (!isOneCell || (batch.model != nullptr && batch.current != cell))) {
    model.scattered = true;
    throw Restart{};
  }
  if (batch.model == nullptr) {
    batch = {.model = &model,
             .isLocal = place.binding->space == ir::Space::Local,
             .group = group,
             .type = type,
             .base = cell,
             .current = cell,
             .plainWrites = plainWritesTo(region),
             .number = context_.laws().open()};
    if (model.scattered && model.undisturbed) batch.before = *place.storage;
  }
  if (batch.before && batch.plainWrites != plainWritesTo(region)) {
    model.undisturbed = model.lawful = model.tickets = false;
    throw Restart{};
  }
  batch.spansGroups |= batch.group != group;
  return batch;
}

Term UnorderedAtomics::read(const Place& place, const Batch& batch) {
  return context_.term(place.storage->read(place.offset, batch.type, place.guard), batch.type);
}

/// What the cell held before the batch; kNone if plain writes have made that unknown.
Term UnorderedAtomics::baseOf(const Place& place, Batch& batch) {
  if (!batch.before) return batch.base;
  return context_.term(batch.before->read(place.offset, batch.type, place.guard), batch.type);
}

/// Unknown results would hide an uninitialised value that goes into the cell or comes out of it.
void UnorderedAtomics::requireDefined(const WorkItem& item, const AtomicCall& call,
                                      const Place& place, const Batch& batch, Term base) {
  const bool reads = call.isUsed || !overwrites(call.instruction.atomic);
  // In another order this read comes before the stores, and what they replaced is not known.
  if (reads && base == kNone && batch.op == Op::Const) launch_.restartSearching();
  const Value before = reads ? context_.value(base != kNone ? base : read(place, batch)) : Value{};
  for (const Value value : {call.operand, call.expected, before}) {
    launch_.requireDefined(item, value, item.guard, [] { return "is used atomically"; });
  }
}

void UnorderedAtomics::restartLarger(OrderModel& model) const {
  if (++model.growths > kMostGrowths) launch_.restartSearching();
  model.capacity *= 2;
  throw Restart{};
}

Term UnorderedAtomics::drawTicket(WorkItem& item, Batch& batch, Batch::Draw& draw, Term base) {
  term::Store& terms = context_.terms;
  OrderModel& model = *batch.model;
  if (model.capacity == 0)
    model.capacity = batch.isLocal ? launch_.grid.groupSize() : launch_.grid.itemCount();
  if (batch.draws.size() >= model.capacity) restartLarger(model);
  if (model.capacity > batch.type.mask()) launch_.restartSearching();
  const term::SymbolId symbol = context_.session.symbol(
      {"ticket",
       {batch.type},
       term::Symbol::Role::Choice,
       true,
       term::Symbol::Range{0, std::max<std::uint64_t>(model.capacity - 1, 1)}});
  draw.rank = terms.input(symbol, launch_.freshIndex(item));
  batch.hasTickets = true;
  if (!model.scattered) {
    launch_.tickets[draw.rank] = batch.number;
    constrainNextTicket(context_, batch, draw);
  }
  return terms.binary(Op::Add, base, terms.binary(Op::Mul, draw.rank, draw.amount));
}

/// `op` is how the update commutes, with Const for a store; `updated` is the cell afterwards.
void UnorderedAtomics::update(WorkItem& item, const Place& place, Batch& batch,
                              std::optional<Op> op, Term updated) {
  term::Store& terms = context_.terms;
  const bool isFirst = !batch.op && !batch.isMixed;
  if (isFirst && op == Op::Const) batch.stored = updated;
  batch.isMixed |=
      !op || (!isFirst && op != batch.op) || (op == Op::Const && updated != batch.stored);
  batch.op = op;
  if (batch.isMixed && batch.model->scattered) {
    return interpreter_.memory.put(item, place, batch.type,
                                   {0, launch_.arbitrary(item, batch.type)});
  }
  if (batch.isMixed) {
    // If no update happens, the cell keeps what it had, which may be nothing yet.
    launch_.requireDefined(item, context_.value(batch.base), terms.negate(place.guard),
                           [] { return "stays in a cell"; });
    Place always = place;
    always.guard = kTrue;
    interpreter_.memory.put(item, always, batch.type, {0, launch_.arbitrary(item, batch.type)});
    return;
  }
  if (isFloatOp(*op)) {
    const term::Type real = term::Type::floating(batch.type.bits());
    updated =
        terms.make(Op::Reordered, real, terms.bitcast(updated, real), launch_.arbitrary(item, real),
                   kNone, static_cast<std::uint8_t>(term::Reordering::Atomics));
  }
  interpreter_.memory.put(item, place, batch.type, context_.value(updated));
}

/// A whole retry loop as one update.
Term UnorderedAtomics::retry(WorkItem& item, const Place& place, Batch& batch) {
  term::Store& terms = context_.terms;
  const std::uint32_t pc = item.pc;
  const Term guess = context_.term(AtomicCall(launch_, item).expected, batch.type);
  const auto retried = summariseRetryLoop(launch_, interpreter_, item, place);
  if (!retried) {
    launch_.precision.plainSwaps.insert(pc);
    throw Restart{};
  }
  const std::optional<Op> op = commutingOpOf(terms, *retried);
  // A loop that gave up at its very first look has also made the update, then and there.
  Place whole = place;
  const auto look = std::find_if(batch.draws.rbegin(), batch.draws.rend(),
                                 [&](const Batch::Draw& draw) { return draw.item == item.id; });
  if (op && look != batch.draws.rend() && !look->modifies && look->result == guess &&
      look->offset == place.offset &&
      place.guard ==
          terms.both(look->guard, replaceLeaf(terms, retried->proceeds, retried->old, guess)) &&
      retried->proceeds != kTrue) {
    whole.guard = look->guard;
  }
  update(item, whole, batch, op,
         replaceLeaf(terms, retried->updated, retried->old, read(whole, batch)));
  return retried->old;
}

/// It reads the cell only if it must, which at a symbolic address is costly.
void UnorderedAtomics::modify(WorkItem& item, const AtomicCall& call, const Place& place,
                              Batch& batch) {
  term::Store& terms = context_.terms;
  const std::optional<Op> op = call.commutingOp();
  if (overwrites(call.instruction.atomic))
    return update(item, place, batch, Op::Const, context_.term(call.operand, call.type));
  if (call.instruction.atomic == AtomicOp::FloatUpdate && !batch.isMixed)
    return update(item, place, batch, call.instruction.op,
                  call.updated(context_, read(place, batch)));
  if (!op || batch.isMixed) return update(item, place, batch, std::nullopt, kNone);
  if (op == Op::Add && !batch.model->scattered &&
      !terms.has(batch.current, term::kHasUninitialized)) {
    Place always = place;
    always.guard = kTrue;
    const Term added = call.addedUnder(context_, place.guard);
    return update(item, always, batch, op, terms.binary(Op::Add, batch.current, added));
  }
  if (!place.offset.isConcrete() && batch.op == op && logUpdate(launch_, call, place)) return;
  update(item, place, batch, op, call.updated(context_, read(place, batch)));
}

Value UnorderedAtomics::perform(WorkItem& item, const Place& place, OrderModel& model) {
  const AtomicCall call(launch_, item);
  if (place.valid != kTrue || launch_.precision.arbitrary.contains(item.pc))
    launch_.restartSearching();
  Batch& batch = batchFor(item, place, call.type, model);
  interpreter_.memory.announce(item, place, call.type, call.useInAnyOrder(), {});
  const Term base = baseOf(place, batch);
  requireDefined(item, call, place, batch, base);

  Batch::Draw draw{
      .item = item.id, .offset = place.offset, .guard = place.guard, .modifies = call.use.modifies};
  if (call.commutingOp() == Op::Add && call.use.modifies) draw.amount = call.amount(context_);
  Term result = kNone;
  if (call.instruction.atomic == AtomicOp::CompareExchange && call.use.modifies &&
      launch_.code.facts.isInLoop(item.pc) && !launch_.precision.plainSwaps.contains(item.pc)) {
    result = retry(item, place, batch);
  } else {
    const bool isTicket = model.tickets && call.isUsed && draw.amount != kNone &&
                          context_.terms.isConstant(draw.amount);
    result = isTicket ? drawTicket(item, batch, draw, base) : launch_.arbitrary(item, call.type);
    if (!isTicket) draw.result = result;
    noteContest(context_, call, draw);
    if (call.use.modifies && model.lawful) {
      draw.law = lawOf(context_, batch, draw, call, base);
      draw.law.cell = context_.term(place.offset, term::kI64);
    }
    if (call.isUsed && draw.law.kind != Law::Kind::None) {
      context_.laws().add(draw.law);
      batch.usesLaw = true;
    }
    if (call.use.modifies) modify(item, call, place, batch);
  }
  if (!model.scattered)
    batch.current = context_.term(place.storage->read(place.offset, call.type, kTrue), call.type);
  batch.draws.push_back(draw);
  return context_.value(result);
}

void UnorderedAtomics::close(Batch& batch) {
  OrderModel& model = *batch.model;
  if (batch.hasTickets) {
    const Term step = batch.draws[0].amount;
    if (std::any_of(batch.draws.begin(), batch.draws.end(),
                    [&](const Batch::Draw& draw) { return draw.amount != step; })) {
      model.tickets = false;
      throw Restart{};
    }
    std::uint64_t& most = mostTickets_[&model];
    most = std::max<std::uint64_t>(most, batch.draws.size());
    if (most > model.capacity) restartLarger(model);
  }
  if (batch.usesLaw && !closeLaw(context_, batch)) {
    model.lawful = false;
    throw Restart{};
  }
  if (model.scattered) return;
  for (const Binding& binding : launch_.bindings) {
    if (batch.hasTickets && binding.storage != nullptr)
      numberSymmetricWrites(launch_, batch, *binding.storage);
  }
  constrainResults(context_, batch);
}

template <typename Test>
void UnorderedAtomics::closeWhere(Test test) {
  for (auto entry = open_.begin(); entry != open_.end();) {
    if (!test(entry->second)) {
      ++entry;
      continue;
    }
    close(entry->second);
    if (!entry->second.isLocal) closedBy_[entry->first] = entry->second.group;
    entry = open_.erase(entry);
  }
}

void UnorderedAtomics::synchronise(const Sync& sync) {
  if (!sync.wholeGroup) return;
  const std::uint64_t group = launch_.grid.groupOf(sync.firstItem);
  closeWhere([&](const Batch& batch) {
    return (batch.isLocal || batch.model->ownedByGroups) && batch.group == group &&
           !batch.spansGroups &&
           (sync.spaces & (batch.isLocal ? ir::kLocalMemory : ir::kGlobalMemory)) != 0 &&
           std::all_of(batch.draws.begin(), batch.draws.end(), [&](const Batch::Draw& draw) {
             return implies(context_.terms, draw.guard, sync.arrivalOf(draw.item));
           });
  });
}

void UnorderedAtomics::endGroup() {
  closeWhere([](const Batch& batch) { return batch.isLocal; });
}

void UnorderedAtomics::endLaunch() {
  closeWhere([](const Batch&) { return true; });
  // A tight range lets intervals bound an index that is made from a ticket.
  bool isLoose = false;
  for (const auto& [model, most] : mostTickets_) {
    if (most == model->capacity || model->wasTightened) continue;
    model->capacity = most;
    model->wasTightened = true;
    isLoose = true;
  }
  if (isLoose) throw Restart{};
}

}  // namespace clprove::explore
