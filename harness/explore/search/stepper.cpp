#include "explore/search/stepper.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "support/error.hpp"
#include "support/invariant.hpp"

namespace clprove::explore {

using term::kTrue;
using term::Term;

namespace {

constexpr std::uint64_t kMostGroups = 1 << 22;
constexpr std::uint64_t kWorkOfItem = 3;

}  // namespace

Stepper::Stepper(Launch& run, Interpreter::Grain grain, bool reduces,
                 std::vector<std::uint64_t> only)
    : launch(run),
      uses(run, grain == Interpreter::Grain::Accesses),
      happensBefore(run),
      cells(run, uses, happensBefore),
      history(run, uses, happensBefore, cells, reduces),
      weakMeetings(run),
      interpreter(run, grain),
      atomics(run, interpreter, happensBefore, cells, history),
      earlyLoads(run, uses, interpreter, happensBefore, cells, history.bundles),
      context_(run.context),
      convergent_(run, interpreter),
      only_(std::move(only)) {
  launch.isStepped = true;
  if (reduces) footprints.emplace(launch, uses);
  // A search would find races that lock step rules out, and miss the deadlocks that it brings.
  if (context_.session.settings.lockStep > 1 && launch.grid.itemCount() > 1) {
    throw GaveUp(GaveUp::Reason::Unsupported,
                 "the schedules of this launch must be searched, and a search knows no lock step",
                 "leave out --lock-step", launch.code.function.location);
  }
  if (runsAll() && launch.grid.groupCount() > kMostGroups) {
    throw GaveUp(GaveUp::Reason::Limit,
                 fmt::format("the schedules of this launch must be searched, and it has more than "
                             "{} groups",
                             kMostGroups),
                 "check a smaller launch", launch.code.function.location);
  }
  const std::set<std::uint32_t> written = launch.regionsOf(launch.code.facts.written);
  std::set<std::uint32_t> mayRace = launch.regionsOf(launch.code.facts.usedPlainly);
  mayRace.merge(launch.regionsOf(launch.code.facts.needsLog));
  for (Binding& binding : launch.bindings) {
    if (!binding.isShared()) continue;
    binding.isLogged =
        written.contains(binding.region) &&
        (mayRace.contains(binding.region) || history.bundles.runsAtOnce[binding.region]);
    if (!binding.isLogged && grain != Interpreter::Grain::Accesses && context_.observer == nullptr)
      continue;
    binding.fastLimit = 0;
    binding.isNeverFast = true;
  }
  launch.races = &history;
}

std::optional<std::uint32_t> Stepper::positionOf(std::uint64_t group) const {
  if (runsAll()) return group < launch.grid.groupCount() ? std::optional(group) : std::nullopt;
  const auto found = std::ranges::lower_bound(only_, group);
  if (found == only_.end() || *found != group) return std::nullopt;
  return found - only_.begin();
}

State Stepper::blank(std::vector<Storage> buffers) const {
  State state{.buffers = std::move(buffers), .path = context_.path, .trail = context_.trail};
  state.groups.resize(runsAll() ? launch.grid.groupCount() : only_.size());
  state.ordering.groups.resize(state.groups.size());
  return state;
}

void Stepper::look(State& state, std::uint32_t group) {
  launch.races = &history;
  happensBefore.enter(state.ordering, group);
  launch.bind(state.buffers, false);
  launch.bind(state.groups[group]->local, true);
  context_.path = state.path;
  context_.trail = state.trail;
}

void Stepper::enter(State& state, std::uint32_t group) {
  state.ownGroup(group);
  look(state, group);
}

/// Narrows the state to one value of a condition. If the other can occur too, a copy that is
/// narrowed to false goes to `otherwise`. None if the state cannot occur at all.
std::optional<bool> Stepper::split(Moving& moving, Term condition,
                                   const std::function<void(Moving&)>& otherwise) {
  term::Store& terms = context_.terms;
  State& state = moving.state;
  context_.path = state.path;
  if (const auto known = context_.decide(kTrue, condition)) return known;
  const bool canHold = context_.mayHold(condition);
  const bool canFail = context_.mayHold(terms.negate(condition));
  if (!canHold && !canFail) return std::nullopt;
  if (canHold && canFail) {
    if (onSplit) onSplit(condition);
    history.flush();
    Moving other = moving;
    other.state.path = terms.both(state.path, terms.negate(condition));
    otherwise(other);
  }
  if (canHold == canFail || !onSplit)
    state.path = terms.both(state.path, canHold ? condition : terms.negate(condition));
  enter(state, moving.group);
  return canHold;
}

bool Stepper::isScheduled(const WorkItem& item) const {
  const Value object = interpreter.operand(item, 0);
  return !object.isConcrete() || uses.regions[launch.bindings[object.bits].region].isScheduled;
}

/// A replay keeps the memory model even for the atomics that take no turn.
void Stepper::performInReplay(WorkItem& item) {
  if (AtomicCall(launch, item).mayFailSpuriously())
    resolveSpuriousFailure(launch, item, term::kFalse);
  const std::optional<Target> target = atomics.locate(item);
  if (!target) return atomics.performAtOnce(item);
  const bool swaps = target->call.instruction.atomic == ir::AtomicOp::CompareExchange &&
                     context_.nominal(target->latest) == context_.nominal(target->call.expected);
  atomics.perform(item, *target, atomics.describe(item, *target, 0, swaps));
}

/// Runs a work-item up to a step, fence or meeting that is certain to happen, or to its end.
void Stepper::advance(Moving& moving, std::uint32_t index) {
  State& state = moving.state;
  const Slot slot{moving.group, index};
  const auto skip = [&](State& where) {
    WorkItem& item = where.ownMember(slot).item;
    interpreter.paths.drop(item);
    item.stop = Stop::None;
  };
  interpreter.forgetLastTrip();
  while (state.itemAt(slot).stop == Stop::None && !state.isBroken) {
    WorkItem& item = state.ownMember(slot).item;
    interpreter.run(item);
    state.path = context_.path;
    if (item.stop == Stop::Ended) {
      item.registers = {};
      item.memory = {};
      return happensBefore.retire(item.id);
    }
    if (item.stop == Stop::Atomic && !isScheduled(item)) {
      context_.isReplay() ? performInReplay(item) : atomics.performAtOnce(item);
      continue;
    }
    if (item.guard == kTrue && item.waiting.empty()) return;
    const std::optional<bool> happens = split(moving, item.guard, [&](Moving& other) {
      context_.path = other.state.path;
      skip(other.state);
      moving_.push_back(std::move(other));
    });
    state.isBroken = !happens;
    happens == true ? Paths::commit(state.ownMember(slot).item) : skip(state);
  }
}

/// All that have come to a fence pass it together, so that their accesses stay in few bundles.
bool Stepper::passFences(Moving& moving) {
  bool hasPassed = false;
  for (std::uint32_t index = 0; launch.code.facts.hasFences && index < members_.size(); ++index) {
    if (moving.state.itemAt({moving.group, index}).stop != Stop::Fence) continue;
    atomics.fence(moving.state.ownMember({moving.group, index}).item);
    hasPassed = true;
  }
  return hasPassed;
}

/// Holds one meeting for which all who are concerned have stopped, if there is one.
bool Stepper::meet(Moving& moving) {
  if (!launch.code.facts.meets) return false;
  Group& group = moving.state.ownGroup(moving.group);
  for (std::size_t at = 0; at < members_.size(); ++at) members_[at] = &group.members[at]->item;
  Members last;
  for (const WorkItem* item : members_) {
    if (item->stop != Stop::Convergent) continue;
    const Members scope = convergent_.scopeOf(members_, *item);
    const auto isScope = [&](Members other) {
      return other.data() == scope.data() && other.size() == scope.size();
    };
    if (isScope(std::exchange(last, scope)) ||
        std::ranges::any_of(scope, [](const WorkItem* one) { return isStep(one->stop); }))
      continue;
    const std::uint32_t first = scope[0]->index;
    for (std::uint32_t at = first; at < first + scope.size(); ++at) {
      if (members_[at]->stop == Stop::Convergent)
        members_[at] = &moving.state.ownMember({moving.group, at}).item;
    }
    // Who comes last must leave no trace in the bundles.
    if (moving.hasStepped && !moving.hasMet) history.flush();
    if (scope.size() == members_.size() && convergent_.holdPlainBarrier(members_))
      return moving.hasMet = moving.hasMetAll = true;
    WorkItem& leader = *convergent_.earliest(scope);
    if (!isScope(convergent_.scopeOf(members_, leader))) continue;
    moving.hasMet = true;
    moving.hasMetAll |= launch.code.at(leader.pc).scope != ir::Scope::SubGroup;
    moving.state.isBroken = !convergent_.hold(scope, leader, group.copies);
    return true;
  }
  return false;
}

void Stepper::noteStops(State& state, std::uint32_t position, bool hasMet) {
  Group& group = state.ownGroup(position);
  std::array<std::uint32_t, 3> latest{kNoNode, kNoNode, kNoNode};  // A meeting, from and to.
  for (std::uint32_t index = 0; index < group.members.size(); ++index) {
    const Member& member = *group.members[index];
    const WorkItem& item = member.item;
    if (item.stop == Stop::Ended) continue;
    if (isStep(item.stop) || latest[0] != item.pc || latest[1] != member.node) {
      latest = {isStep(item.stop) ? kNoNode : item.pc, member.node,
                footprints->visit(group, item, member.node, hasMet)};
    }
    if (member.node != latest[2]) own(group.members[index]).node = latest[2];
  }
}

/// Ends a step.
void Stepper::rest(Moving& moving, Successor& result) {
  State& state = moving.state;
  Group& group = state.ownGroup(moving.group);
  group.ready.clear();
  group.waiting.clear();
  for (std::uint32_t index = 0; index < group.members.size(); ++index) {
    Member& member = *group.members[index];
    const std::uint32_t pc = member.item.pc;
    if (member.item.stop == Stop::Ended) continue;
    const auto isThere = [&](std::uint32_t other) { return group.members[other]->item.pc == pc; };
    if (isStep(member.item.stop)) {
      group.ready.push_back(index);
    } else if (std::ranges::none_of(group.waiting, isThere)) {
      group.waiting.push_back(index);
    }
    result.mayCycle |= pc < member.restedAt;
    if (pc != member.restedAt) own(group.members[index]).restedAt = pc;
  }
  const bool hasEnded = group.ready.empty();
  if (hasEnded) {
    CLPROVE_ASSERT(group.waiting.empty());
    group.copies.end(launch, group.members[0]->item.id);
    history.endGroup(group.id);
    state.running.remove(group.id);
    state.groups[moving.group].reset();
  } else {
    history.flush();
    if (footprints) noteStops(state, moving.group, moving.hasMetAll);
  }
  if (moving.hasStepped && (hasEnded || moving.hasMetAll)) {
    history.dropSettled(state.running, [&](std::uint64_t id) {
      return state.ordering.groups[positionOf(id).value()].get();
    });
  }
}

std::vector<Successor> Stepper::drain() {
  std::vector<Successor> results;
  while (!moving_.empty()) {
    Moving moving = std::move(moving_.back());
    moving_.pop_back();
    State& state = moving.state;
    enter(state, moving.group);
    members_.resize(state.groups[moving.group]->members.size());
    do {
      for (std::uint32_t index = 0; index < members_.size(); ++index) {
        if (state.itemAt({moving.group, index}).stop == Stop::None) advance(moving, index);
      }
      context_.session.budget.spendOnSteps(members_.size() / 32);
    } while (!state.isBroken && (passFences(moving) || meet(moving)) && !state.isBroken);
    Successor result{.change = moving.hasMet ? Successor::Change::More : Successor::Change::Item,
                     .hasMetAll = moving.hasMetAll};
    state.isBroken ? history.flush() : rest(moving, result);
    result.state = std::move(state);
    results.push_back(std::move(result));
  }
  return results;
}

std::vector<State> Stepper::start(State state, std::uint32_t position) {
  const std::uint64_t id = runsAll() ? position : only_[position];
  const plan::Extent size = launch.grid.sizeOf(id);
  Group& group = own(state.groups[position]);
  group.id = id;
  group.local = launch.newLocalMemory();
  group.members.resize(size[0] * size[1] * size[2]);
  for (std::uint32_t index = 0; index < group.members.size(); ++index)
    launch.start(own(group.members[index]).item, id, index);
  state.running.add(id);
  context_.session.budget.burn(kWorkOfItem * group.members.size());
  moving_.push_back({std::move(state), position});
  std::vector<State> states;
  for (Successor& one : drain()) states.push_back(std::move(one.state));
  return states;
}

void Stepper::forgetOld(State& state) {
  cells.forgetOld(state.ordering, [&](std::uint32_t number) {
    const ModificationOrder::Cell& cell = cells.cell(number);
    std::uint32_t oldest = ~std::uint32_t{0};
    for (std::uint32_t position = 0; position < state.groups.size() && oldest != 0; ++position) {
      const Group* group = state.groups[position].get();
      if (group == nullptr || (cell.space == kLocalSpace && cell.group != group->id)) continue;
      happensBefore.enter(state.ordering, position);
      const auto mayUse = [&](std::uint32_t index) {
        return uses.mayFollow(group->members[index]->item.pc, cell.region);
      };
      if (std::ranges::any_of(group->waiting, mayUse))
        oldest = std::min(oldest, happensBefore.group().known[cell.space].positionOn(number));
      for (const std::uint32_t index : group->ready) {
        if (mayUse(index))
          oldest = std::min(oldest, cells.oldestFor(group->members[index]->item.id, number));
      }
    }
    return oldest;
  });
  if (!footprints || context_.isReplay()) return;
  cells.summarisePast(state.ordering, [&](std::uint64_t id) {
    const Group* group = state.groups[positionOf(launch.grid.groupOf(id)).value()].get();
    if (group == nullptr) return false;
    const WorkItem& item = group->members[id % launch.grid.groupSize()]->item;
    return item.stop == Stop::Atomic && launch.code.at(item.pc).atomic == ir::AtomicOp::Store;
  });
}

void Stepper::keepOnlyLatest(State& state) {
  uses.readsStale = uses.keepsTotalOrder = false;
  cells.forgetOld(state.ordering, [](std::uint32_t) { return ~std::uint32_t{0}; });
}

void Stepper::reportDeadlock(const State& state) {
  if (!runsAll()) return;
  const WorkItem& first = state.itemAt(state.enabled()[0]);
  context_.path = state.path;
  context_.trail = state.trail;
  context_.fault(launch.key(plan::Kind::Deadlock, first.pc), kTrue, [&] {
    ReplayedFault result =
        launch.faultAt(first.id, first.pc, "deadlock: no schedule can end this wait", "waits here");
    for (const auto& group : state.groups) {
      for (std::size_t at = 0; group && at < group->members.size(); ++at) {
        const WorkItem& other = group->members[at]->item;
        if (other.stop == Stop::Ended || other.pc == first.pc) continue;
        result.finding.labels.push_back(
            {launch.code.siteOf(other.pc), launch.nameOf(other.id) + " waits here"});
        result.workItems.push_back(other.id);
        return result;
      }
    }
    result.finding.notes.emplace_back(
        "every other work-item has ended, or waits at the same place");
    return result;
  });
}

}  // namespace clprove::explore
