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
    } else if ((sync.spaces & a.space()) == 0 ||
               (!sync.wholeGroup && (b.copy != 0 || a.item - sync.firstItem >= sync.itemCount ||
                                     b.item - sync.firstItem >= sync.itemCount))) {
      continue;
    }
    if (implies(terms, a.guard, orders) || implies(terms, b.guard, orders)) return kFalse;
    ordered = terms.either(ordered, orders);
  }
  return terms.negate(ordered);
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
  if (!sync.wholeGroup) return;
  if (sync.guard == kTrue) {
    if ((sync.spaces & ir::kLocalMemory) != 0) tick(localClock);
    if ((sync.spaces & ir::kGlobalMemory) != 0) tick(globalClock);
  }
  for (auto& [region, open] : open_) {
    if (open.accesses.empty()) continue;
    if ((sync.spaces & open.accesses[0].space()) == 0 && sync.awaited == Value{}) continue;
    compare(open);
    std::erase_if(open.accesses, [&](const Access& access) {
      const bool concerned = access.copy != 0 ? sync.awaited == Value{access.event}
                                              : (sync.spaces & access.space()) != 0;
      return concerned && implies(launch_.context.terms, access.guard, sync.guard);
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
