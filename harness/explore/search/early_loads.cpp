#include "explore/search/early_loads.hpp"

#include <algorithm>

namespace clprove::explore {

namespace {

bool shareBytes(const ModificationOrder::Cell& a, const ModificationOrder::Cell& b) {
  return a.region == b.region && a.group == b.group && a.offset < b.offset + b.type.bytes() &&
         b.offset < a.offset + a.type.bytes();
}

}  // namespace

bool EarlyLoads::admits(const WorkItem& item) const {
  const Precision& precision = launch_.precision;
  if (item.stop != Stop::Atomic || !launch_.code.facts.synchronises || uses_.keepsTotalOrder ||
      precision.continuations != Continuations::Unbroken || !precision.arbitrary.empty() ||
      precision.overtaken.contains(item.pc) || !mayWaitAt(launch_.code, item.pc))
    return false;
  const AtomicCall call(launch_, item);
  return !call.use.modifies && !call.mayFailSpuriously();
}

bool EarlyLoads::admits(const Target& target, const Operation& ofLatest) const {
  return target.place.valid == term::kTrue && target.latest.isConcrete() &&
         target.call.expected.isConcrete() && !cells_.leavesMessage(ofLatest);
}

void EarlyLoads::add(Member& member, const Target& target) {
  const Handovers& handovers =
      cells_.messagesOf(happensBefore_.ordering(), target.cell).back()->handovers;
  const auto isOfStore = [](const Handover& one) { return one.needs == Handover::Needs::Reading; };
  const Heirs heirs = handovers.empty()                           ? Heirs::All
                      : std::ranges::any_of(handovers, isOfStore) ? Heirs::Updates
                                                                  : Heirs::OwnStores;
  const auto [entry, isNew] =
      numbers_.try_emplace(Words{member.item.id, nameOfMember(launch_, member), target.cell,
                                 target.latest.bits, static_cast<unsigned>(heirs)},
                           loads_.size());
  if (isNew) loads_.push_back({member.item, target.cell, target.latest, heirs, bundles_.newMark()});
  someLoadOf_[target.cell] = member.item.pc;
  const std::uint32_t mark = loads_[entry->second].mark;
  Ordering& ordering = happensBefore_.ordering();
  // Who knows of its earlier self does not know of this one.
  if (!ordering.earlyLoads.add(entry->second)) ordering.forget(BitSet(mark));
  happensBefore_.learn(member.item.id, cells_.cell(target.cell).space,
                       Knowledge({.accesses = BitSet(mark)}));
}

void EarlyLoads::withdraw(std::uint32_t pc) const {
  launch_.precision.overtaken.insert(pc);
  throw Restart{};
}

bool EarlyLoads::endsAlike(const Load& load, Value value) {
  if (value == load.value) return true;
  // A compare-exchange has one order for success and another for failure.
  return value.isConcrete() &&
         launch_.code.at(load.item.pc).atomic != ir::AtomicOp::CompareExchange &&
         isAsItWas(launch_.code, interpreter_.tryResult(load.item, load.value),
                   interpreter_.tryResult(load.item, value));
}

/// It might go before a store that has settled a load, or be kept out by the load itself.
void EarlyLoads::judgeStale(const Operation& operation) const {
  const auto some = someLoadOf_.find(operation.cell);
  if (some != someLoadOf_.end() && cells_.leavesMessage(operation) &&
      cells_.mayFitUnread(operation))
    withdraw(some->second);
}

void EarlyLoads::judge(const Operation& store) {
  Writer& writer = writers_.try_emplace(store.cell, Writer{store.synchroniser.item}).first->second;
  writer.isAlone &= writer.item == store.synchroniser.item;
  if (!writer.isAlone && writer.reliedOnBy) withdraw(*writer.reliedOnBy);
  Ordering& ordering = happensBefore_.ordering();
  if (ordering.earlyLoads.empty()) return;
  const ModificationOrder::Cell& cell = cells_.cell(store.cell);
  const Knowledge known = happensBefore_.knownBy(store.synchroniser.item, cell.space);
  BitSet settled;
  for (const std::uint64_t number : ordering.earlyLoads.members()) {
    const Load& load = loads_[number];
    launch_.context.session.budget.spendOnSteps(1);
    if (!shareBytes(cell, cells_.cell(load.cell))) continue;
    if (load.cell != store.cell) withdraw(load.item.pc);
    if (known->accesses.has(load.mark)) {
      settled.add(load.mark);
      ordering.earlyLoads.remove(number);
      continue;
    }
    // The messages cannot be compared, since what the load has taught may have been forgotten.
    if (!store.reads && load.heirs != Heirs::All) {
      if (load.heirs == Heirs::Updates || !writer.isAlone) withdraw(load.item.pc);
      writer.reliedOnBy = load.item.pc;
    }
    if (!endsAlike(load, store.stored.value())) withdraw(load.item.pc);
  }
  if (!settled.empty()) ordering.forget(settled);
}

}  // namespace clprove::explore
