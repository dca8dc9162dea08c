#include "explore/search/early_loads.hpp"

namespace clprove::explore {

namespace {

bool shareBytes(const ModificationOrder::Cell& a, const ModificationOrder::Cell& b) {
  return a.region == b.region && a.group == b.group && a.offset < b.offset + b.type.bytes() &&
         b.offset < a.offset + a.type.bytes();
}

}  // namespace

bool EarlyLoads::admits(const WorkItem& item) const {
  const Precision& precision = launch_.precision;
  return item.stop == Stop::Atomic && launch_.code.at(item.pc).atomic == ir::AtomicOp::Load &&
         launch_.code.facts.synchronises && !uses_.keepsTotalOrder && !uses_.meetsWeakly &&
         precision.continuations == Continuations::Unbroken && precision.arbitrary.empty() &&
         !precision.overtaken.contains(item.pc) && mayWaitAt(launch_.code, item.pc);
}

bool EarlyLoads::admits(const Target& target) const {
  const AtomicUse& use = uses_.regions[target.place.binding->region];
  return target.place.valid == term::kTrue && target.latest.isConcrete() &&
         (!use.hasLooseUpdates || use.isCounter);
}

void EarlyLoads::add(Member& member, const Target& target) {
  const auto [entry, isNew] = numbers_.try_emplace(
      Words{member.item.id, nameOfMember(launch_, member), target.cell, target.latest.bits},
      loads_.size());
  if (isNew) loads_.push_back({member.item, target.cell, target.latest, bundles_.newMark()});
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
  return value.isConcrete() &&
         isAsItWas(launch_.code, interpreter_.tryResult(load.item, load.value),
                   interpreter_.tryResult(load.item, value));
}

void EarlyLoads::judge(const Operation& store, const Message& before, bool isLast) {
  // It may have gone before a store that has settled a load.
  if (const auto some = someLoadOf_.find(store.cell); !isLast && some != someLoadOf_.end())
    withdraw(some->second);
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
    } else if (!endsAlike(load, store.stored.value()) ||
               !handsOverNoMore(before.handovers,
                                cells_.messagesOf(ordering, store.cell).back()->handovers)) {
      withdraw(load.item.pc);
    }
  }
  if (!settled.empty()) ordering.forget(settled);
}

}  // namespace clprove::explore
