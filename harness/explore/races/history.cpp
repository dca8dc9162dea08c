#include "explore/races/history.hpp"

#include <algorithm>
#include <tuple>

namespace clprove::explore {

using ir::Order;
using ir::Scope;

namespace {

constexpr std::uint8_t kAllMemory = ir::kLocalMemory | ir::kGlobalMemory;
constexpr std::array kLevels{Scope::SubGroup, Scope::Group, Scope::Device};

std::uint8_t spaceOfCell(bool isLocal) { return isLocal ? ir::kLocalMemory : ir::kGlobalMemory; }

bool acquires(Order order) { return order != Order::Relaxed && order != Order::Release; }
bool releases(Order order) { return order != Order::Relaxed && order != Order::Acquire; }

/// An atomic orders its own kind of memory; a sequentially consistent one orders both.
std::uint8_t spacesOrderedBy(History::Cell cell, Order order) {
  return order == Order::Sequential ? kAllMemory : spaceOfCell(cell.isLocal);
}

auto identity(const Access& a) {
  return std::tuple(a.region, a.item, a.copy, a.pc, a.offset.term, a.offset.bits, a.size, a.guard,
                    a.value.term, a.value.bits, a.use.writes);
}

}  // namespace

std::uint32_t History::holder(Holder kind, std::uint64_t a, std::uint64_t b,
                              std::uint64_t c) const {
  if (kind == Holder::Item) return a;
  const std::uint32_t next = grid().groupCount() * grid().groupSize() + holders_->numbers.size();
  return holders_->numbers.try_emplace({static_cast<std::uint64_t>(kind), a, b, c}, next)
      .first->second;
}

/// A cell passes knowledge on separately within each sub-group, each group and the device.
std::uint32_t History::cellHolder(std::uint64_t item, Cell cell, Scope level) const {
  const std::uint64_t instance = level == Scope::SubGroup                ? grid().subGroupOf(item)
                                 : level == Scope::Group || cell.isLocal ? grid().groupOf(item)
                                                                         : 0;
  return holder(Holder::Cell, std::uint64_t{cell.region} << 8 | static_cast<unsigned>(level),
                cell.offset, instance);
}

void History::pass(std::uint32_t from, std::uint32_t to, std::uint8_t spaces) {
  for (Record& record : records_) {
    if ((spaces & record.access.space()) != 0 && record.before.has(from)) record.before.add(to);
  }
}

bool History::isAnonymous(const Access& access) const {
  return holders_->forgetsOwners && !holders_->launch.precision.revisited.contains(access.region);
}

void History::noticeReturns(const Access& access) const {
  Conflicts& conflicts = holders_->conflicts;
  for (const Record& record : records_) {
    const Access& earlier = record.access;
    if (earlier.region == access.region &&
        (record.step != holders_->step || earlier.item != access.item || access.copy != 0) &&
        (earlier.use.writes || access.use.writes) &&
        conflicts.overlap(earlier, access) != term::kFalse) {
      holders_->launch.precision.revisited.insert(access.region);
      throw Restart{};
    }
  }
}

void History::record(const Access& access) {
  if (isAnonymous(access)) noticeReturns(access);
  const std::uint64_t group = grid().groupOf(access.item);
  const std::uint32_t actor =
      access.copy != 0 ? holder(Holder::Group, group) : holder(Holder::Item, access.item);
  Conflicts& conflicts = holders_->conflicts;
  for (const Record& record : records_) {
    const Access& earlier = record.access;
    if (earlier.region != access.region || record.before.has(actor)) continue;
    const bool sameGroup = grid().groupOf(earlier.item) == group;
    if (sameGroup ? access.copy != 0 && earlier.copy == access.copy : access.isLocal) continue;
    if (conflicts.canMatter(earlier, access)) conflicts.check(earlier, access, term::kTrue);
  }
  // A repeated access replaces its earlier self, which happens before no less.
  Record record{access, {}, holders_->step};
  if (access.copy == 0) record.before.add(actor);
  const auto place = std::partition_point(
      records_.begin(), records_.end(),
      [&](const Record& other) { return identity(other.access) < identity(access); });
  if (place != records_.end() && identity(place->access) == identity(access)) {
    *place = std::move(record);
  } else {
    records_.insert(place, std::move(record));
  }
}

void History::synchronise(const Sync& sync) {
  if (sync.guard != term::kTrue && sync.arrivals.empty()) return;
  const auto came = [&](std::uint64_t n) {
    return sync.arrivalOf(sync.firstItem + n) == term::kTrue;
  };
  const std::uint64_t group = grid().groupOf(sync.firstItem);
  for (Record& record : records_) {
    bool shared = record.access.copy != 0 && sync.awaited == Value{record.access.event} &&
                  grid().groupOf(record.access.item) == group;
    if ((sync.spaces & record.access.space()) != 0) {
      for (std::uint64_t n = 0; n < sync.itemCount && !shared; ++n) {
        shared = came(n) && record.before.has(holder(Holder::Item, sync.firstItem + n));
      }
    }
    if (!shared) continue;
    for (std::uint64_t n = 0; n < sync.itemCount; ++n) {
      if (came(n)) record.before.add(holder(Holder::Item, sync.firstItem + n));
    }
    if (sync.wholeGroup && holders_->launch.code.facts.copiesAsynchronously) {
      record.before.add(holder(Holder::Group, group));
    }
  }
}

void History::acquire(std::uint64_t item, Cell cell, Order order, Scope scope) {
  for (const Scope level : kLevels) {
    if (level > scope) break;
    const std::uint32_t source = cellHolder(item, cell, level);
    if (acquires(order)) pass(source, holder(Holder::Item, item), spacesOrderedBy(cell, order));
    if (holders_->launch.code.facts.hasFences) {
      pass(source, holder(Holder::PendingAcquire, item, static_cast<unsigned>(level)), kAllMemory);
    }
  }
}

void History::release(std::uint64_t item, Cell cell, Order order, Scope scope, bool continues) {
  if (!continues) {
    for (const auto& [name, number] : holders_->numbers) {
      const bool isThisCell = name[0] == static_cast<std::uint64_t>(Holder::Cell) &&
                              name[1] >> 8 == cell.region && name[2] == cell.offset;
      const bool bySubGroup = static_cast<Scope>(name[1] & 0xFF) == Scope::SubGroup;
      if (!isThisCell || (cell.isLocal && (bySubGroup ? grid().groupOf(name[3]) : name[3]) !=
                                              grid().groupOf(item))) {
        continue;
      }
      for (Record& record : records_) record.before.remove(number);
    }
  }
  for (const Scope level : kLevels) {
    if (level > scope) break;
    const std::uint32_t target = cellHolder(item, cell, level);
    if (releases(order)) pass(holder(Holder::Item, item), target, spacesOrderedBy(cell, order));
    if (holders_->launch.code.facts.hasFences) {
      pass(holder(Holder::ReleaseFence, item, static_cast<unsigned>(level)), target, kAllMemory);
    }
  }
}

void History::fence(std::uint64_t item, std::uint8_t spaces, Order order, Scope scope) {
  const std::uint32_t self = holder(Holder::Item, item);
  for (const Scope level : kLevels) {
    if (level <= scope && acquires(order)) {
      pass(holder(Holder::PendingAcquire, item, static_cast<unsigned>(level)), self, spaces);
    }
  }
  for (const Scope level : kLevels) {
    if (level <= scope && releases(order)) {
      pass(self, holder(Holder::ReleaseFence, item, static_cast<unsigned>(level)), spaces);
    }
  }
}

void History::prune(const std::vector<std::uint64_t>& running) {
  if (holders_->launch.code.facts.copiesAsynchronously) return;
  std::erase_if(records_, [&](const Record& record) {
    const std::uint64_t group = grid().groupOf(record.access.item);
    return !isAnonymous(record.access) &&
           std::all_of(running.begin(), running.end(), [&](std::uint64_t item) {
             return record.before.has(holder(Holder::Item, item)) ||
                    (record.access.isLocal && grid().groupOf(item) != group);
           });
  });
}

void History::retire(std::uint64_t item) {
  for (Record& record : records_) record.before.remove(holder(Holder::Item, item));
}

bool History::onlyOrdersMoreThan(const History& other) const {
  const auto includes = [](std::uint64_t less, std::uint64_t more) { return (less & ~more) == 0; };
  return std::equal(records_.begin(), records_.end(), other.records_.begin(), other.records_.end(),
                    [&](const Record& mine, const Record& theirs) {
                      const auto& less = theirs.before.words;
                      return identity(mine.access) == identity(theirs.access) &&
                             less.size() <= mine.before.words.size() &&
                             std::equal(less.begin(), less.end(), mine.before.words.begin(),
                                        includes);
                    });
}

void History::describe(std::vector<std::uint64_t>& key) const {
  std::vector<std::array<std::uint64_t, 3>> anonymous;
  for (const Record& record : records_) {
    const Access& access = record.access;
    if (!isAnonymous(access)) continue;
    anonymous.push_back({std::uint64_t{access.region} << 32 | access.offset.term,
                         access.offset.bits, 2U * access.size + (access.use.writes ? 1U : 0U)});
  }
  std::sort(anonymous.begin(), anonymous.end());
  key.push_back(anonymous.size());
  for (const auto& words : anonymous) key.insert(key.end(), words.begin(), words.end());
  for (const Record& record : records_) {
    if (isAnonymous(record.access)) continue;
    std::apply(
        [&](auto... fields) { key.insert(key.end(), {static_cast<std::uint64_t>(fields)...}); },
        identity(record.access));
    key.push_back(record.before.words.size());
    key.insert(key.end(), record.before.words.begin(), record.before.words.end());
  }
}

}  // namespace clprove::explore
