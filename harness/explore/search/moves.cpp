#include "explore/search/moves.hpp"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <utility>

namespace clprove::explore {

using ir::AtomicOp;
using Change = Successor::Change;

namespace {

bool hasConcreteAddress(const AtomicCall& call) {
  return call.pointer.object.isConcrete() && call.pointer.offset.isConcrete();
}

bool standsAtWait(const Successor& one) { return one.change == Change::None; }

}  // namespace

/// Of two stores with one value, a load gains nothing by the later unless that hands over less.
std::vector<plan::Turn> Moves::turnsOf(const WorkItem& item, const Target& target,
                                       std::uint32_t ages, bool reduces) const {
  const AtomicSteps& atomics = stepper_.atomics;
  const AtomicCall& call = target.call;
  const AtomicUse& use = stepper_.uses.regions[target.place.binding->region];
  const bool skipsRepeats = reduces && !stepper_.uses.keepsTotalOrder && !use.hasLooseUpdates &&
                            call.instruction.atomic == AtomicOp::Load;
  absl::flat_hash_map<std::pair<std::uint64_t, term::Term>, const Message*> oldest;
  std::vector<plan::Turn> turns;
  for (std::uint32_t age = ages; age-- > 0;) {
    if (skipsRepeats && age != 0) {
      const Value value = atomics.valueAt(target, age);
      const Message& message = atomics.messageAt(target, age);
      const auto [first, isNew] = oldest.try_emplace({value.bits, value.term}, &message);
      // A store that comes later may yet cut a sequence that this one only carries on.
      const bool mayShrink = use.hasWeakStores && !message.handovers.empty();
      if (!isNew && !mayShrink && handsOverNoMore(first->second->handovers, message.handovers))
        continue;
    }
    turns.push_back({stepper_.launch.index, item.id, age});
  }
  if (call.instruction.atomic == AtomicOp::Store) std::reverse(turns.begin(), turns.end());
  return turns;
}

Moves::Attempts Moves::attemptPinned(State& state, Slot slot) {
  Attempts result;
  std::optional<std::uint32_t> pastOf;  // The cell, while a message of its past is tried.
  const auto take = [&](const plan::Turn& turn) {
    std::vector<Successor> cases = stepper_.step(state, slot, turn);
    const bool waits = cases.size() == 1 && standsAtWait(cases[0]);
    if (pastOf && !std::ranges::all_of(cases, standsAtWait)) stepper_.cells.recallPast(*pastOf);
    result.waits |= waits && !turn.fails;
    std::ranges::move(cases, std::back_inserter(result.all));
    // Where less is known, the same attempt may race with an earlier access to local memory.
    return waits && result.all.back().isOfGroup && !stepper_.hasLocalAccesses(state, slot.group);
  };
  Group& group = *state.groups[slot.group];
  WorkItem& item = group.members[slot.index]->item;
  stepper_.look(state, slot.group);
  const std::optional<Target> target =
      item.stop == Stop::Atomic ? stepper_.atomics.locate(item) : std::nullopt;
  if (!target) {
    take({stepper_.launch.index, item.id});
    return result;
  }
  const AtomicCall& call = target->call;
  const bool isSwap = call.instruction.atomic == AtomicOp::CompareExchange;
  const bool mayFail = call.mayFailSpuriously() && !context_.isReplay();
  const bool remembers = stepper_.footprints && !stepper_.cells.cell(target->cell).isUsedPlainly &&
                         !stepper_.atomics.mayRace(item, *target);
  const Messages& messages = stepper_.cells.messagesOf(state.ordering, target->cell);
  std::uint32_t ages = stepper_.atomics.agesOpenTo(item, *target);
  const std::uint32_t oldest = messages.size() - ages;
  // The past lacks what would order the atomic after a plain access.
  if (!remembers && messages[oldest]->past) stepper_.cells.recallPast(target->cell);
  if (const auto old = group.blockers.find(slot.index); remembers && old != group.blockers.end() &&
                                                        old->second.path == state.path &&
                                                        old->second.oldest <= oldest) {
    // The latest message does not hold its value, so the same one may differ.
    const Messages& before = *old->second.messages;
    const auto same =
        std::mismatch(before.begin(), before.end() - 1, messages.begin(), messages.end() - 1);
    ages = std::min<std::uint32_t>(ages, messages.end() - same.second);
    result.waits = true;
  }
  absl::flat_hash_set<std::pair<std::uint64_t, term::Term>> retried;
  bool waitsOnAll = remembers;
  for (plan::Turn turn : turnsOf(item, *target, ages, remembers)) {
    context_.session.budget.spendOnSteps(2);
    const Value value = stepper_.atomics.valueAt(*target, turn.age);
    const auto key = std::tuple(slot.index, state.path, value.term, value.bits);
    const bool isKnown = remembers && (group.waits.contains(key) ||
                                       stepper_.atomics.plainlyWaits(item, *target, turn.age));
    result.waits |= isKnown;
    if (isKnown && (turn.age != 0 || std::ranges::all_of(result.all, standsAtWait))) continue;
    pastOf = messages.rbegin()[turn.age]->past ? std::optional(target->cell) : std::nullopt;
    const bool matches = isSwap && value == call.expected;
    const bool mayMatch = matches || !value.isConcrete() || !call.expected.isConcrete();
    if ((isSwap && !matches) ||
        stepper_.fits(stepper_.atomics.describe(item, *target, turn.age, matches), turn.age)) {
      const bool waits = take(turn);
      if (waits && !(mayFail && mayMatch)) group.waits.insert(key);
      waitsOnAll &= waits;
    }
    turn.fails = true;
    if (mayFail && mayMatch && !(remembers && retried.contains({value.bits, value.term}))) {
      const bool isRetried = take(turn);
      if (isRetried) retried.insert({value.bits, value.term});
      waitsOnAll &= isRetried;
    }
    stepper_.look(state, slot.group);
  }
  if (waitsOnAll && messages.size() > 1 && call.instruction.atomic == AtomicOp::Load)
    group.blockers[slot.index] = {state.path, state.ordering.cells[target->cell], oldest};
  return result;
}

Moves::Attempts Moves::attempt(State& state, Slot slot) {
  const WorkItem& item = state.itemAt(slot);
  if (item.stop != Stop::Atomic || context_.isReplay() ||
      hasConcreteAddress(AtomicCall(stepper_.launch, item)))
    return attemptPinned(state, slot);
  Attempts result;
  for (State& pinned : stepper_.pinDown(state, slot)) {
    std::vector<Successor> moves = of(pinned, slot);
    // The case in which it waits is still one of its own.
    if (std::ranges::all_of(moves, &Successor::isSpurious))
      moves.push_back({.state = std::move(pinned), .mayCycle = true});
    for (Successor& move : moves) {
      move.change = Change::More;
      result.all.push_back(std::move(move));
    }
  }
  return result;
}

/// A load that may be stale can as well come just before its work-item's next atomic. If that is on
/// the same cell, as in a lock that is tested before it is tried, the two make one move.
void Moves::fuse(const State& state, Slot slot, std::vector<Successor>& all) {
  const Launch& launch = stepper_.launch;
  const auto cellOf = [&](const State& where) {
    const Pointer pointer = AtomicCall(launch, where.itemAt(slot)).pointer;
    return std::pair(pointer.object, pointer.offset);
  };
  std::vector<Successor> fused;
  for (Successor& first : all) {
    Attempts second{.waits = true};
    if (first.change == Change::Item && cellOf(first.state) == cellOf(state) &&
        launch.code.at(state.itemAt(slot).pc).atomic == AtomicOp::Load)
      second = attemptPinned(first.state, slot);
    const auto recordsOnly = [](const Successor& one) { return one.change == Change::Records; };
    if (second.waits || std::ranges::any_of(second.all, recordsOnly)) {
      fused.push_back(std::move(first));
      continue;
    }
    for (Successor& both : second.all) {
      // A spurious failure that is retried at once leads nowhere new.
      if (standsAtWait(both)) continue;
      if (both.change == Change::Item &&
          isAsItWas(launch.code, state.itemAt(slot), both.state.itemAt(slot)))
        both.change = Change::None;
      both.mayCycle |= first.mayCycle;
      both.isLatest &= first.isLatest;
      fused.push_back(std::move(both));
    }
  }
  all = std::move(fused);
}

std::vector<Successor> Moves::withoutWaits(Attempts attempts) {
  std::vector<Successor>& all = attempts.all;
  const bool mayMiss = std::ranges::any_of(all, [](const Successor& one) {
    return !standsAtWait(one) && !one.isLatest && !one.isSpurious;
  });
  std::erase_if(all, [&](const Successor& one) {
    return standsAtWait(one) && !(mayMiss && one.isLatest && !one.isSpurious);
  });
  return std::move(all);
}

std::vector<Successor> Moves::of(State& state, Slot slot) {
  Attempts attempts = attempt(state, slot);
  sawWait |= attempts.waits;
  if (stepper_.footprints && stepper_.uses.readsStale &&
      stepper_.launch.precision.continuations != Continuations::Interleaved)
    fuse(state, slot, attempts.all);
  return withoutWaits(std::move(attempts));
}

std::vector<Successor> Moves::early(State& state, Slot slot) {
  Member& member = *state.groups[slot.group]->members[slot.index];
  EarlyLoads& loads = stepper_.earlyLoads;
  if (context_.isReplay() || !loads.admits(member.item) ||
      !hasConcreteAddress(AtomicCall(stepper_.launch, member.item)))
    return {};
  stepper_.look(state, slot.group);
  const std::optional<Target> target = stepper_.atomics.locate(member.item);
  if (!target) return {};
  const bool swaps = target->call.instruction.atomic == AtomicOp::CompareExchange &&
                     target->latest == target->call.expected;
  if (!loads.admits(*target, stepper_.atomics.describe(member.item, *target, 0, swaps)) ||
      state.groups[slot.group]->waits.contains(
          std::tuple(slot.index, state.path, target->latest.term, target->latest.bits)) ||
      stepper_.atomics.plainlyWaits(member.item, *target, 0))
    return {};
  State marked = state;
  stepper_.look(marked, slot.group);
  loads.add(member, *target);
  // It might have had to wait, for all that this one order shows.
  sawWait = true;
  std::vector<Successor> all = withoutWaits(attemptPinned(marked, slot));
  const auto goesOn = [](const Successor& one) {
    return one.isLatest && (one.change == Change::Item || one.change == Change::More);
  };
  return std::ranges::any_of(all, goesOn) ? std::move(all) : std::vector<Successor>();
}

}  // namespace clprove::explore
