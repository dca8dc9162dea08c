#include "explore/search/state.hpp"

#include <algorithm>

namespace clprove::explore {

namespace {

bool isCounting(const Code& code, const WorkItem& item, const TripCounter& counter) {
  return counter.loop->contains(item.pc) &&
         std::ranges::binary_search(code.liveBefore(item.pc), counter.reg);
}

bool areInOneInstance(const Code& code, const WorkItem& a, const WorkItem& b,
                      const LoopSpan& loop) {
  return std::ranges::all_of(code.function.loops, [&](const ir::Loop& other) {
    const LoopSpan* span = code.facts.loopFrom(other.header);
    return span == &loop || (span != nullptr && !span->contains(loop.first)) ||
           a.registers[other.counter] == b.registers[other.counter];
  });
}

/// While all of a group are in one instance of a loop, only the differences of their trips matter.
void describeTrips(const Launch& launch, const Group& group, Words& words) {
  for (const TripCounter& counter : launch.code.tripCounters()) {
    std::vector<Value> trips;
    const WorkItem* first = nullptr;
    bool areRelative = true;
    for (const auto& member : group.members) {
      const WorkItem& item = member->item;
      if (item.stop == Stop::Ended) continue;
      if (first == nullptr) first = &item;
      const bool counts = isCounting(launch.code, item, counter);
      if (counts) trips.push_back(item.registers[counter.reg]);
      areRelative = areRelative && counts && trips.back().isConcrete() &&
                    areInOneInstance(launch.code, *first, item, *counter.loop);
    }
    words.push_back(areRelative ? 1 : 0);
    for (const Value trip : trips)
      launch.context.names.append(words, areRelative ? Value{trip.bits - trips[0].bits} : trip);
  }
}

}  // namespace

std::uint32_t nameOfMember(const Launch& launch, Member& member) {
  if (member.name != 0) return member.name;
  const WorkItem& item = member.item;
  Names& names = launch.context.names;
  Words words{item.pc, item.hangs ? 1U : 0U};
  if (item.stop != Stop::Ended) {
    for (const ir::Reg reg : launch.code.liveBefore(item.pc)) {
      const auto countsTrips = [&](const TripCounter& one) {
        return one.reg == reg && one.loop->contains(item.pc);
      };
      if (std::ranges::none_of(launch.code.tripCounters(), countsTrips))
        names.append(words, item.registers[reg]);
    }
    for (const Storage& storage : item.memory) storage.describe(words);
  }
  launch.context.session.budget.spendOnSteps(1);
  return member.name = names.of(words);
}

namespace {

Words describeMembers(const Launch& launch, const Group& group) {
  Words words;
  for (const auto& member : group.members) words.push_back(nameOfMember(launch, *member));
  describeTrips(launch, group, words);
  group.copies.describe(words);
  return words;
}

std::uint32_t nameOfGroup(const Launch& launch, Group& group) {
  if (group.name != 0) return group.name;
  Words words = describeMembers(launch, group);
  words.push_back(group.peers);
  for (const Storage& storage : group.local) storage.describe(words);
  return group.name = launch.context.names.of(words);
}

}  // namespace

bool isAsItWas(const Launch& launch, const Group& before, const Group& after) {
  // A cell that was uninitialised stands for any value, since to use it is a fault.
  const bool mayFill = launch.context.session.settings.waivers.empty();
  const auto isKept = [&](const Storage& old, const Storage& now) {
    return old.isPartOf(now) && (mayFill || now.isPartOf(old));
  };
  return before.ready == after.ready && std::ranges::equal(before.local, after.local, isKept) &&
         describeMembers(launch, before) == describeMembers(launch, after);
}

Group& State::ownGroup(std::uint32_t position) {
  std::shared_ptr<Group>& group = groups[position];
  if (group.use_count() != 1) {
    group = std::make_shared<Group>(Group{group->id, group->members, group->local, group->copies,
                                          group->ready, group->waiting, group->peers});
  }
  group->name = 0;
  if (!group->waits.empty()) group->waits.clear();
  group->blockers.clear();
  return *group;
}

Member& State::ownMember(Slot slot) {
  Member& member = own(ownGroup(slot.group).members[slot.index]);
  member.name = 0;
  return member;
}

std::vector<std::uint32_t> State::distinctGroups() const {
  std::vector<std::uint32_t> positions;
  BitSet seen;
  for (std::uint32_t position = 0; position < groups.size(); ++position) {
    const Group* group = groups[position].get();
    if (group != nullptr && (group->peers == 0 || seen.add(group->peers)))
      positions.push_back(position);
  }
  return positions;
}

std::vector<Slot> State::enabled() const {
  std::vector<Slot> slots;
  if (isBroken) return slots;
  for (const std::uint32_t position : distinctGroups()) {
    for (const std::uint32_t index : groups[position]->ready) slots.push_back({position, index});
  }
  return slots;
}

std::uint32_t nameOfOutcome(const Launch& launch, const State& state) {
  const term::Store& terms = launch.context.terms;
  Words words;
  term::Term path = state.path;
  for (; terms.node(path).op == term::Op::And; path = terms.node(path).a)
    words.push_back(terms.node(path).b);
  words.push_back(path);
  std::sort(words.begin(), words.end());
  words.erase(std::unique(words.begin(), words.end()), words.end());
  words.push_back(0);
  for (const Storage& storage : state.buffers) storage.describe(words);
  return launch.context.names.of(words);
}

StateName nameOf(const Launch& launch, const State& state) {
  Names& names = launch.context.names;
  Words words{nameOfOutcome(launch, state)};
  for (const auto& group : state.groups) words.push_back(group ? nameOfGroup(launch, *group) : 0);
  StateName name{.holdings = state.ordering.describe(names, words)};
  launch.context.session.budget.spendOnSteps(2 + words.size() / 16 + name.holdings.size());
  name.shape = names.of(words);
  words = {name.shape};
  for (const Ordering::Holding& holding : name.holdings)
    words.push_back(std::uint64_t{holding.holder} << 32 | holding.knowledge.name(names));
  name.whole = names.of(words);
  return name;
}

bool knowsNoMore(const std::vector<Ordering::Holding>& less,
                 const std::vector<Ordering::Holding>& more) {
  return std::ranges::all_of(less, [&](const Ordering::Holding& one) {
    const auto other = std::ranges::lower_bound(more, one.holder, {}, &Ordering::Holding::holder);
    return other != more.end() && other->holder == one.holder &&
           other->knowledge.includes(one.knowledge);
  });
}

}  // namespace clprove::explore
