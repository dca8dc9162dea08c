#include "explore/races/history.hpp"

#include <algorithm>
#include <map>

#include "support/invariant.hpp"

namespace clprove::explore {

using term::kFalse;
using term::kTrue;

namespace {

/// In the ticks of Meter.
constexpr std::uint64_t kTicksOfRecord = 48;

/// Whether one work-item, or one asynchronous copy, makes both.
bool haveOneActor(const Grid& grid, const Access& a, const Access& b) {
  if (a.copy != b.copy) return false;
  return a.copy == 0 ? a.item == b.item : grid.groupOf(a.item) == grid.groupOf(b.item);
}

}  // namespace

History::History(Launch& launch, const AtomicUses& uses, HappensBefore& happensBefore,
                 ModificationOrder& cells, bool reduces)
    : bundles(launch, reduces),
      launch_(launch),
      uses_(uses),
      happensBefore_(happensBefore),
      cells_(cells),
      reduces_(reduces) {
  for (const AtomicUse& use : uses.regions)
    bundles.runsAtOnce.push_back(!use.isScheduled && !launch.context.isReplay());
}

bool History::isAnonymous(const Access& access) const {
  return reduces_ && !launch_.precision.isAbstract && !launch_.code.facts.copiesAsynchronously &&
         !launch_.precision.revisited.contains(access.region);
}

void History::compare(const Access& earlier, const Access& access) {
  launch_.context.session.budget.burn(1);
  if (bundles.mayContend(earlier, access)) {
    term::Store& terms = launch_.context.terms;
    if (launch_.context.mayHold(terms.both(terms.both(earlier.guard, access.guard),
                                           bundles.conflicts.overlap(earlier, access)))) {
      launch_.precision.contended.insert(access.region);
      throw Restart{};
    }
  }
  if (bundles.conflicts.canMatter(earlier, access)) bundles.conflicts.check(earlier, access, kTrue);
}

template <typename Visit>
void History::forEachUnordered(const Access& access, const Spot& spot, const Visit& visit) {
  const BitSet& present = happensBefore_.ordering().bundles;
  const SpaceIndex space = std::countr_zero(access.space());
  const BitSet& ofGroup = happensBefore_.group().known[space]->accesses;
  const BitSet& ofItem = happensBefore_.of(access.item).known[space]->accesses;
  const auto knows = [&](std::uint32_t mark) {
    return ofGroup.has(mark) || (access.copy == 0 && ofItem.has(mark));
  };
  const std::uint64_t work = bundles.index.search(
      access, spot, [&](const Access& earlier) { return bundles.canMatter(earlier, access); },
      [&](std::uint32_t number) { return !present.has(number) || knows(bundles[number].mark); },
      [&](const Access& earlier, std::uint32_t number) {
        const std::optional<std::uint32_t> part = bundles.findMark(number, earlier.item);
        if (bundles[number].isAnonymous ||
            (!haveOneActor(launch_.grid, earlier, access) && !(part && knows(*part))))
          visit(earlier, bundles[number]);
        return true;
      });
  launch_.charge(4 * work, access.pc);
}

void History::compareWithPast(const Access& access, const Spot& spot) {
  forEachUnordered(access, spot, [&](const Access& earlier, const Bundle& bundle) {
    const bool lacksValue =
        earlier.use == kWrite && access.use == kWrite && dropsValues(access.region);
    if (!bundle.isAnonymous && !lacksValue && !mayKnowTooLittle) return compare(earlier, access);
    if (bundles.conflicts.overlap(earlier, access) == kFalse) return;
    Precision& precision = launch_.precision;
    if (bundle.isAnonymous) {
      precision.revisited.insert(access.region);
    } else if (lacksValue) {
      precision.rewritten.insert(access.region);
    } else if (bundles.mayContend(earlier, access) ||
               !bundles.conflicts.areAtomicTogether(earlier, access)) {
      precision.mergesKnowledge = false;
    } else {
      return;
    }
    throw Restart{};
  });
}

bool History::isExposed(const Access& access) {
  bool mayRace = false;
  forEachUnordered(access, bundles.spots.of(access), [&](const Access& earlier, const Bundle&) {
    mayRace = mayRace || !bundles.conflicts.areAtomicTogether(earlier, access);
  });
  return mayRace;
}

void History::record(const Access& access) {
  const Spot spot = bundles.spots.of(access);
  // Each bundle of local memory is open until it is dropped.
  if (!access.isLocal || !happensBefore_.group().open.empty()) compareWithPast(access, spot);
  AccessIndex& log = access.isLocal ? localLog_ : globalLog_;
  const std::uint64_t work = log.search(
      access, spot, [&](const Access& earlier) { return bundles.canMatter(earlier, access); },
      [](std::uint32_t) { return false; },
      [&](const Access& earlier, std::uint32_t) {
        if (!haveOneActor(launch_.grid, earlier, access)) compare(earlier, access);
        return true;
      });
  launch_.charge(kTicksOfRecord + 4 * work, access.pc);
  log.add(access, spot, 0);
  if (!access.isLocal && !isScheduled(access)) ++globalAccesses;
  if (access.use == kWrite && uses_.regions[access.region].isUsed) cells_.overwrite(access);
}

bool History::forget(const BitSet& marks) {
  if (marks.empty()) return false;
  Ordering& ordering = happensBefore_.ordering();
  launch_.context.session.budget.spendOnSteps((ordering.groups.size() + ordering.cells.size()) / 8);
  return ordering.forget(marks);
}

/// A bundle that is repeated replaces its earlier self, which happens before no less.
void History::add(std::uint32_t number, bool matters) {
  const Bundle& bundle = bundles[number];
  const std::vector<std::uint32_t>& open = happensBefore_.group().open;
  const bool isOpen = std::ranges::binary_search(open, number);
  const bool isNew = happensBefore_.ordering().bundles.add(number);
  if (!isNew) {
    if (bundle.isAnonymous) return;
    const bool wasKnown = forget(bundle.marksInUse);
    if (isOpen && !wasKnown) return;
  }
  additions += matters ? 1 : 0;
  if (isOpen || (bundle.isAnonymous && bundle.space != kLocalSpace)) return;
  std::vector<std::uint32_t>& own = happensBefore_.ownGroup().open;
  own.insert(std::ranges::upper_bound(own, number), number);
}

void History::flush(AccessIndex& log) {
  std::map<std::tuple<std::uint32_t, bool, std::uint32_t>, std::vector<Access>> parts;
  for (Access access : log.accesses()) {
    if (dropsValues(access.region)) access.value = {};
    parts[{access.region, access.use.writes, access.copy}].push_back(access);
  }
  log.clear();
  for (auto& [key, accesses] : parts) {
    launch_.charge(kTicksOfRecord * accesses.size(), accesses[0].pc);
    // A failed attempt of a wait is compared with the past, and made again in each later state.
    const bool matters =
        !std::ranges::all_of(accesses, [&](const Access& one) { return isScheduled(one); });
    const bool forgetsOwner = isAnonymous(accesses[0]);
    latest_ = bundles.numberOf(std::move(accesses), forgetsOwner);
    add(latest_, matters);
  }
}

void History::flush() {
  flush(localLog_);
  flush(globalLog_);
}

Knowledge History::flushAlone() {
  CLPROVE_ASSERT(localLog_.accesses().size() + globalLog_.accesses().size() == 1);
  flush();
  Knowledge::Contents itself;
  if (!bundles[latest_].isAnonymous) itself.accesses.add(bundles.useMark(latest_, std::nullopt));
  return Knowledge(std::move(itself));
}

void History::publish(std::uint64_t item) {
  flush();
  std::array<Knowledge::Contents, kSpaceCount> own;
  for (const std::uint32_t number : happensBefore_.group().open) {
    if (std::ranges::binary_search(bundles[number].items, item))
      own[bundles[number].space].accesses.add(bundles.useMark(number, item));
  }
  for (SpaceIndex space = 0; space < kSpaceCount; ++space)
    happensBefore_.learn(item, space, Knowledge(std::move(own[space])));
}

void History::synchronise(const Sync& sync) {
  if (sync.guard != kTrue && sync.arrivals.empty()) return;
  const auto hasCome = [&](std::uint64_t item) { return sync.arrivalOf(item) == kTrue; };
  const bool haveAllCome = sync.wholeGroup && sync.arrivals.empty();
  const bool awaits = sync.awaited != Value{};
  if ((sync.spaces & ir::kLocalMemory) != 0 && sync.wholeGroup &&
      std::ranges::all_of(localLog_.accesses(),
                          [&](const Access& one) { return one.copy == 0 && hasCome(one.item); }))
    localLog_.clear();
  if ((sync.spaces & ir::kLocalMemory) != 0 || awaits) flush(localLog_);
  if ((sync.spaces & ~ir::kLocalMemory) != 0 || awaits) flush(globalLog_);

  std::array<Knowledge::Contents, kSpaceCount> ordered;
  std::vector<std::uint32_t> stillOpen;
  BitSet dropped;
  for (const std::uint32_t number : happensBefore_.group().open) {
    const Bundle& bundle = bundles[number];
    const Access& first = bundles.accessesOf(number)[0];
    const bool isNamed = first.copy == 0 && (sync.spaces >> bundle.space & 1) != 0;
    const bool isWhole =
        first.copy != 0 ? sync.awaited == Value{first.event}
                        : isNamed && (haveAllCome || (sync.wholeGroup && !bundle.isAnonymous &&
                                                      std::ranges::all_of(bundle.items, hasCome)));
    if (!isWhole) {
      stillOpen.push_back(number);
      for (const std::uint64_t item : bundle.items) {
        if (isNamed && hasCome(item))
          ordered[bundle.space].accesses.add(bundles.useMark(number, item));
      }
    } else if (bundle.space == kLocalSpace) {
      happensBefore_.ordering().bundles.remove(number);
      dropped.unite(bundle.marksInUse);
    } else {
      ordered[bundle.space].accesses.add(bundles.useMark(number, std::nullopt));
    }
  }
  if (stillOpen.size() != happensBefore_.group().open.size())
    happensBefore_.ownGroup().open = std::move(stillOpen);
  for (SpaceIndex space = 0; space < kSpaceCount; ++space)
    happensBefore_.meet(sync, space, Knowledge(std::move(ordered[space])));
  forget(dropped);
}

void History::endGroup(std::uint64_t id) {
  localLog_.clear();
  flush(globalLog_);
  for (const std::uint32_t number : happensBefore_.group().open) {
    if (bundles[number].space == kLocalSpace) happensBefore_.ordering().bundles.remove(number);
  }
  happensBefore_.retireGroup(id);
}

void History::dropSettled(const BitSet& running,
                          const std::function<const GroupOrder*(std::uint64_t)>& orderOf) {
  if (!reduces_) return;
  BitSet& present = happensBefore_.ordering().bundles;
  BitSet marks;
  for (const std::uint64_t number : present.members()) {
    Bundle& bundle = bundles[number];
    const auto cannotRace = [&](std::uint64_t rival) {
      if (!running.has(rival)) return true;
      const GroupOrder* order = orderOf(rival);
      return order != nullptr && order->known[bundle.space]->accesses.has(bundle.mark);
    };
    if (bundle.isAnonymous || bundle.space == kLocalSpace ||
        (bundle.settledRivals.intersects(running) && !bundle.settledRivals.all(cannotRace)))
      continue;
    bundle.wasDropped = true;
    present.remove(number);
    marks.unite(bundle.marksInUse);
  }
  forget(marks);
}

}  // namespace clprove::explore
