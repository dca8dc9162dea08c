#include "explore/search/footprints.hpp"

#include <algorithm>

#include "explore/schedule/atomics.hpp"

namespace clprove::explore {

namespace {

/// So many work-items are tried as the start of a set, in the hope of a small one.
constexpr std::size_t kMostSeeds = 8;

}  // namespace

std::uint32_t Footprints::effectOf(const WorkItem& item) {
  const AtomicCall call(launch_, item);
  Effect effect{.isWide = call.type.bytes() > 4,
                .reads = call.instruction.atomic != ir::AtomicOp::Store,
                .writes = call.use.writes,
                .modifies = call.use.modifies,
                .family = call.use.family};
  if (call.pointer.object.isConcrete()) {
    const Binding& binding = launch_.bindings[call.pointer.object.bits];
    effect.region = binding.region;
    effect.isLocal = binding.space == ir::Space::Local;
    const std::uint64_t offset = call.pointer.offset.bits + binding.start;
    if (call.pointer.offset.isConcrete() && offset % call.type.bytes() == 0)
      effect.word = offset / 4;
  }
  const auto [entry, isNew] = effectNumbers_.try_emplace(effect, effects_.size());
  if (isNew) effects_.push_back({effect});
  return entry->second;
}

void Footprints::spread(std::uint32_t node, Horizon horizon, const BitSet& effects) {
  for (std::vector<std::uint32_t> open{node}; !open.empty();) {
    Node& here = nodes_[open.back()];
    open.pop_back();
    if (here.effects[horizon].includes(effects)) continue;
    here.effects[horizon].unite(effects);
    ++version_;
    open.insert(open.end(), here.previous[horizon].begin(), here.previous[horizon].end());
  }
}

std::uint32_t Footprints::visit(const Group& group, const WorkItem& item, std::uint32_t last,
                                bool hasMet) {
  const bool isReady = item.stop == Stop::Atomic;
  const auto [entry, isNew] =
      numbers_.try_emplace({group.peers != 0 ? ~std::uint64_t{group.peers} : group.id,
                            isReady ? item.index : kNoNode, item.pc},
                           nodes_.size());
  const std::uint32_t number = entry->second;
  if (isNew) nodes_.emplace_back();
  BitSet own;
  if (isReady) own.add(effectOf(item));
  for (const Horizon horizon : {kUntilMeeting, kEver}) {
    if (isReady) spread(number, horizon, own);
    if (last != kNoNode && (horizon == kEver || !hasMet) &&
        nodes_[number].previous[horizon].insert(last).second)
      spread(last, horizon, BitSet(nodes_[number].effects[horizon]));
  }
  return number;
}

bool Footprints::dependsOn(const Effect& next, const Effect& other) const {
  if (next.region != kAnyRegion && other.region != kAnyRegion) {
    const unsigned shift = next.isWide || other.isWide ? 1 : 0;
    if (next.region != other.region || (next.word != kAnyWord && other.word != kAnyWord &&
                                        next.word >> shift != other.word >> shift))
      return false;
  }
  // Where atomics acquire and release, their order also decides what happens before what.
  const auto changes = [&](const Effect& one) {
    return one.modifies || (one.writes && launch_.code.facts.synchronises);
  };
  if (uses_.readsStale) {
    const bool keepsMessages = next.region != kAnyRegion && uses_.keepsMessages(next.region) &&
                               launch_.precision.continuations != Continuations::Interleaved;
    return keepsMessages ? next.reads && changes(other) : changes(next) || changes(other);
  }
  return orderMatters({.modifies = next.modifies, .family = next.family},
                      {.modifies = other.modifies, .family = other.family}) ||
         (launch_.code.facts.synchronises && (next.writes || other.writes));
}

const BitSet& Footprints::dependencesOf(std::uint32_t effect) {
  Dependence& own = effects_[effect];
  for (; own.known < effects_.size(); ++own.known) {
    if (dependsOn(own.effect, effects_[own.known].effect)) own.on.add(own.known);
  }
  return own.on;
}

/// Those that can step among all whom `seed` draws in; empty if they are too many.
std::vector<Slot> Footprints::closure(const State& state, const std::vector<Party>& parties,
                                      std::size_t seed, std::size_t fewerThan) {
  std::vector<bool> isIn(parties.size());
  std::vector<std::size_t> open;
  std::vector<Slot> result;
  const auto draw = [&](std::size_t at) {
    if (isIn[at]) return;
    isIn[at] = true;
    open.push_back(at);
    if (parties[at].isReady && !parties[at].isBlocked) result.push_back(parties[at].slot);
  };
  // An effect has drawn all that it can once it has been looked at from two groups.
  std::map<std::uint32_t, std::vector<std::uint32_t>> seenFrom;
  for (draw(seed); !open.empty() && result.size() < fewerThan;) {
    const Party& party = parties[open.back()];
    open.pop_back();
    const std::uint32_t group = party.slot.group;
    const auto groupOf = [](const Party& one) { return one.slot.group; };
    const std::size_t first =
        std::ranges::lower_bound(parties, group, {}, groupOf) - parties.begin();
    const std::size_t end = std::ranges::upper_bound(parties, group, {}, groupOf) - parties.begin();
    // One who waits at a meeting needs the others of its group. One who can step keeps them from
    // passing their next meeting.
    for (std::size_t at = first; !party.isReady && at < end; ++at) draw(at);
    if (!party.isReady) continue;
    const std::uint32_t effect = effectOf(state.itemAt(party.slot));
    const bool isLocal = effects_[effect].effect.isLocal;
    std::vector<std::uint32_t>& groups = seenFrom[effect];
    if (std::ranges::count(groups, group) != 0 || (groups.size() == 2 && !isLocal)) continue;
    groups.push_back(group);
    const BitSet& dependences = dependencesOf(effect);
    for (std::size_t at = isLocal ? first : 0; at < (isLocal ? end : parties.size()); ++at) {
      // A fresh group also stands for the other fresh ones.
      const bool isMate = first <= at && at < end && (isLocal || !party.isFresh);
      if (!isIn[at] &&
          nodes_[parties[at].node].effects[isMate ? kUntilMeeting : kEver].intersects(dependences))
        draw(at);
    }
    launch_.context.session.budget.spendOnSteps(parties.size() / 16);
  }
  if (result.size() >= fewerThan) return {};
  std::sort(result.begin(), result.end());
  return result;
}

std::vector<Slot> Footprints::persistentSet(const State& state, const std::set<Slot>& blocked) {
  std::vector<Party> parties;
  std::vector<Slot> best;
  std::vector<std::size_t> seeds;
  for (const std::uint32_t position : state.distinctGroups()) {
    const Group* group = state.groups[position].get();
    const bool isFresh = group->peers != 0;
    for (const std::uint32_t index : group->ready) {
      const Slot slot{position, index};
      const bool isBlocked = blocked.contains(slot);
      if (!isBlocked && (seeds.size() < kMostSeeds || (isFresh && index == group->ready[0])))
        seeds.push_back(parties.size());
      if (!isBlocked) best.push_back(slot);
      parties.push_back({slot, group->members[index]->node, true, isBlocked, isFresh});
    }
    for (const std::uint32_t index : group->waiting)
      parties.push_back({{position, index}, group->members[index]->node, false, false, isFresh});
  }
  for (std::size_t at = 0; at < seeds.size() && best.size() > 1; ++at) {
    std::vector<Slot> smaller = closure(state, parties, seeds[at], best.size());
    if (!smaller.empty()) best = std::move(smaller);
  }
  return best;
}

}  // namespace clprove::explore
