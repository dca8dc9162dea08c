#include "explore/search/state.hpp"

#include <algorithm>

namespace clprove::explore {

std::uint32_t nameOfMember(const Launch& launch, Member& member) {
  if (member.name != 0) return member.name;
  const WorkItem& item = member.item;
  Names& names = launch.context.names;
  Words words{item.pc, item.hangs ? 1U : 0U};
  if (item.stop != Stop::Ended) {
    for (const ir::Reg reg : launch.code.liveBefore(item.pc))
      names.append(words, item.registers[reg]);
    for (const Storage& storage : item.memory) storage.describe(words);
  }
  launch.context.session.budget.spendOnSteps(1);
  return member.name = names.of(words);
}

namespace {

std::uint32_t nameOfGroup(const Launch& launch, Group& group) {
  if (group.name != 0) return group.name;
  Words words{group.peers};
  for (const auto& member : group.members) words.push_back(nameOfMember(launch, *member));
  group.copies.describe(words);
  for (const Storage& storage : group.local) storage.describe(words);
  return group.name = launch.context.names.of(words);
}

}  // namespace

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
