#include "explore/races/interval_races.hpp"

#include <algorithm>

#include "explore/guards.hpp"
#include "explore/races/pair_search.hpp"
#include "explore/races/warp_order.hpp"
#include "support/error.hpp"

namespace clprove::explore {

using term::kFalse;
using term::kTrue;
using term::Term;

namespace {

void tick(IntervalClock& clock) {
  if (++clock.now == 0) {
    throw GaveUp(GaveUp::Reason::Limit, "the launch has more than 2^32 barrier intervals");
  }
}

/// Whether all that the shadows on this clock have seen comes before all that follows the meeting.
bool endsInterval(const Sync& sync, IntervalClock& clock) {
  if (sync.arrivals.empty()) return sync.guard == kTrue;
  for (std::size_t at = 0; at < sync.arrivals.size(); ++at) {
    if (sync.arrivals[at] != kTrue && clock.lastTouchOf(at) == clock.now) return false;
  }
  return true;
}

}  // namespace

IntervalRaces::IntervalRaces(Launch& launch)
    : launch_(launch), conflicts_(launch, !launch.context.isReplay()) {}

void IntervalRaces::record(const Access& access) {
  std::vector<Access>& accesses = open_[access.region].accesses;
  accesses.push_back(access);
  accesses.back().epoch = syncs_.size();
  if (launch_.warps != nullptr) accesses.back().instant = launch_.warps->now();
  if (!access.isLocal && launch_.grid.groupCount() > 1) global_[access.region].push_back(access);
}

Term IntervalRaces::unordered(const Access& a, const Access& b) const {
  Context& context = launch_.context;
  term::Store& terms = context.terms;
  Term ordered = launch_.warps != nullptr ? terms.negate(launch_.warps->unordered(a, b)) : kFalse;
  if (ordered == kTrue) return kFalse;
  for (std::uint32_t epoch = a.epoch; epoch < b.epoch; ++epoch) {
    const Sync& sync = syncs_[epoch];
    Term orders = sync.guard;
    if (a.copy != 0) {
      orders = terms.both(
          orders, terms.eq(context.term(sync.awaited, term::kI64), context.number(a.event)));
    } else if ((sync.spaces & a.space()) == 0 || (!sync.wholeGroup && b.copy != 0)) {
      continue;
    } else if (!sync.wholeGroup || !sync.arrivals.empty()) {
      const Term first = sync.arrivalOf(a.item);
      const Term second = sync.arrivalOf(b.item);
      if (first == kFalse || second == kFalse) continue;
      if (implies(terms, a.guard, first) && implies(terms, b.guard, second)) return kFalse;
      orders = terms.both(first, second);
    }
    if (implies(terms, a.guard, orders) || implies(terms, b.guard, orders)) return kFalse;
    ordered = terms.either(ordered, orders);
  }
  if (hasPartialSync_ && hasNarrowSync_ && isOrderedThroughOthers(a, b)) return kFalse;
  return terms.negate(ordered);
}

/// It follows only the arrivals that are certain, as all are in a replay.
bool IntervalRaces::isOrderedThroughOthers(const Access& a, const Access& b) const {
  const std::uint64_t size = launch_.grid.groupSize();
  std::vector<bool> follows(size);
  follows[a.item % size] = true;
  for (std::uint32_t epoch = a.epoch; epoch < b.epoch && !follows[b.item % size]; ++epoch) {
    const Sync& sync = syncs_[epoch];
    if ((sync.spaces & a.space()) == 0) continue;
    const std::uint64_t end = sync.firstItem + sync.itemCount;
    std::uint64_t carrier = sync.firstItem;
    while (carrier < end && !(follows[carrier % size] && sync.arrivalOf(carrier) == kTrue))
      ++carrier;
    for (std::uint64_t item = sync.firstItem; carrier < end && item < end; ++item) {
      if (sync.arrivalOf(item) == kTrue) follows[item % size] = true;
    }
  }
  return follows[b.item % size];
}

void IntervalRaces::compare(Open& open) {
  if (open.compared == open.accesses.size()) return;
  const Access* firstNew = open.accesses.data() + open.compared;
  searchPairs(
      launch_, conflicts_, open.accesses,
      {[](const Access& access) {
         return access.copy != 0 ? ~std::uint64_t{access.copy} : access.item;
       },
       [&](const Access& a, const Access& b) { return &b < firstNew ? kFalse : unordered(a, b); }});
}

void IntervalRaces::synchronise(const Sync& sync) {
  syncs_.push_back(sync);
  hasNarrowSync_ |= !sync.wholeGroup;
  hasPartialSync_ |= !sync.arrivals.empty();
  if (!sync.wholeGroup) return;
  if ((sync.spaces & ir::kLocalMemory) != 0 && endsInterval(sync, localClock)) tick(localClock);
  if ((sync.spaces & ir::kGlobalMemory) != 0 && endsInterval(sync, globalClock)) tick(globalClock);
  for (auto& [region, open] : open_) {
    if (open.accesses.empty()) continue;
    if ((sync.spaces & open.accesses[0].space()) == 0 && sync.awaited == Value{}) continue;
    compare(open);
    std::erase_if(open.accesses, [&](const Access& access) {
      const bool concerned = access.copy != 0 ? sync.awaited == Value{access.event}
                                              : (sync.spaces & access.space()) != 0;
      const Term arrival = sync.arrivals.empty() ? sync.guard : sync.arrivalOf(access.item);
      return concerned && implies(launch_.context.terms, access.guard, arrival);
    });
    open.compared = open.accesses.size();
  }
}

void IntervalRaces::endGroup() {
  for (auto& [region, open] : open_) {
    compare(open);
    open.accesses.clear();
    open.compared = 0;
  }
  syncs_.clear();
  hasPartialSync_ = hasNarrowSync_ = false;
  for (IntervalClock* clock : {&localClock, &globalClock}) {
    tick(*clock);
    clock->groupStart = clock->now;
  }
}

void IntervalRaces::endLaunch() {
  const std::uint64_t groupSize = launch_.grid.groupSize();
  for (const auto& [region, log] : global_) {
    searchPairs(launch_, conflicts_, log,
                {[&](const Access& access) { return access.item / groupSize; },
                 [](const Access&, const Access&) { return kTrue; }});
  }
}

}  // namespace clprove::explore
