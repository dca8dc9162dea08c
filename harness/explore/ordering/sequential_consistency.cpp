// The constraints that atomics and fences put on the TotalOrder. One event precedes another if it
// happens before it, or if a load or store at or after the first misses a store at or before the
// second. "At or after" and "at or before" reach from a fence to the atomics of its own work-item.
#include "explore/ordering/modification_order.hpp"

namespace clprove::explore {

std::uint32_t ModificationOrder::addEvent(const Synchroniser& one) {
  const std::uint32_t last = happensBefore_.of(one.item).lastEvent;
  const std::uint32_t event = context_.names.of({one.item, last});
  TotalOrder& order = own(happensBefore_.ordering().totalOrder);
  order.addEvent(event, one.item, one.scope);
  BitSet earlier;
  if (last != 0) earlier.add(last);
  Knowledge::Contents itself;
  itself.events.add(event);
  for (const SpaceIndex space : {kLocalSpace, kGlobalSpace}) {
    earlier.unite(happensBefore_.knownBy(one.item, space)->events);
    if ((one.spaces >> space & 1) != 0) happensBefore_.learn(one.item, space, Knowledge(itself));
  }
  order.precede(launch_.grid, earlier, event);
  return happensBefore_.ownItem(one.item).lastEvent = event;
}

BitSet ModificationOrder::sourcesOf(const Synchroniser& one) const {
  const ItemOrder& item = happensBefore_.of(one.item);
  BitSet sources;
  for (const SpaceIndex space : {kLocalSpace, kGlobalSpace}) {
    if ((one.spaces >> space & 1) != 0) sources.unite(item.fences[space]);
  }
  if (item.lastEvent != 0 && one.order == ir::Order::Sequential) sources.add(item.lastEvent);
  return sources;
}

bool ModificationOrder::constrain(const Operation& operation) {
  const Synchroniser& one = operation.synchroniser;
  const std::uint32_t event = one.order == ir::Order::Sequential ? addEvent(one) : 0;
  const BitSet sources = sourcesOf(one);
  if (sources.empty()) return true;
  TotalOrder& order = own(happensBefore_.ordering().totalOrder);
  Messages& messages = ownMessages(operation.cell);
  const bool writes = leavesMessage(operation);
  for (std::size_t at = 0; at < messages.size(); ++at) {
    if (at <= operation.position && event != 0 && writes)
      order.precede(launch_.grid, messages[at]->sources, event);
    if (at <= operation.position) continue;
    for (const std::uint64_t target : messages[at]->targets.members())
      order.precede(launch_.grid, sources, target);
  }
  if (!writes) own(messages[operation.position]).sources.unite(sources);
  return operation.position + 1 == messages.size() ||
         sources.all([&](std::uint64_t source) { return !order.isOnCycle(source); });
}

void ModificationOrder::fence(const Synchroniser& fence) {
  ++happensBefore_.lessons;
  happensBefore_.acquireAtFence(fence);
  if (uses_.keepsTotalOrder && fence.order == ir::Order::Sequential) {
    const std::uint32_t event = addEvent(fence);
    TotalOrder& order = own(happensBefore_.ordering().totalOrder);
    for (std::uint32_t cell = 0; cell < cells_.size(); ++cell) {
      if ((fence.spaces >> cells_[cell].space & 1) == 0) continue;
      BitSet earlier;
      for (std::size_t at = 0; at < messagesOf(cell).size(); ++at) {
        if (messagesOf(cell)[at]->writer == fence.item) {
          order.precede(launch_.grid, earlier, event);
          own(ownMessages(cell)[at]).targets.add(event);
        }
        earlier.unite(messagesOf(cell)[at]->sources);
      }
    }
    for (const SpaceIndex space : {kLocalSpace, kGlobalSpace}) {
      if ((fence.spaces >> space & 1) != 0)
        happensBefore_.ownItem(fence.item).fences[space].add(event);
    }
  }
  happensBefore_.releaseAtFence(fence);
}

}  // namespace clprove::explore
