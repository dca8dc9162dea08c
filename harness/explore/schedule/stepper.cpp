#include "explore/schedule/stepper.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "explore/schedule/atomics.hpp"
#include "support/error.hpp"

namespace clprove::explore {

using ir::AtomicOp;
using term::kTrue;
using term::Term;

namespace {

constexpr std::uint64_t kMostItems = 4096;
constexpr std::uint64_t kWorkOfStep = 16;
constexpr std::uint64_t kWorkOfSlot = 2;

}  // namespace

Stepper::Stepper(Launch& launch, Interpreter::Grain grain, Footprints* footprints)
    : keys(launch),
      weakMeetings(launch),
      launch_(launch),
      context_(launch.context),
      interpreter_(launch, grain),
      convergent_(launch, interpreter_),
      holders_(launch),
      footprints_(footprints) {
  holders_.forgetsOwners = footprints != nullptr;
  // A search would find races that lock step rules out, and miss the deadlocks that it brings.
  if (context_.session.settings.lockStep > 1 && launch.grid.itemCount() > 1) {
    throw GaveUp(GaveUp::Reason::Unsupported,
                 "the schedules of this launch must be searched, and a search knows no lock step",
                 "leave out --lock-step", launch.code.function.location);
  }
  if (launch.grid.itemCount() > kMostItems) {
    throw GaveUp(
        GaveUp::Reason::Limit,
        fmt::format(
            "the schedules of this launch must be searched, and it has more than {} work-items",
            kMostItems),
        "check a smaller launch", launch.code.function.location);
  }
  const std::set<std::uint32_t> written = launch.regionsOf(launch.code.facts.written);
  std::set<std::uint32_t> mayRace = launch.regionsOf(launch.code.facts.usedPlainly);
  mayRace.merge(launch.regionsOf(launch.code.facts.needsLog));
  for (Binding& binding : launch.bindings) {
    if (!binding.isShared()) continue;
    binding.isLogged = written.contains(binding.region) && mayRace.contains(binding.region);
    binding.fastLimit = 0;
    binding.isNeverFast = true;
  }
}

/// Makes the launch work on this state, for this work-item's group.
void Stepper::enter(State& state, std::uint32_t slot) {
  launch_.races = &state.history;
  launch_.bind(state.buffers, false);
  launch_.bind(state.groups[launch_.grid.groupOf(state.slots[slot].item->id)].local, true);
  context_.path = state.path;
}

/// Narrows the state to one value of a condition. If the other can occur too, a copy that is
/// narrowed to false goes to `otherwise`. None if the state cannot occur at all.
std::optional<bool> Stepper::split(State& state, Term condition,
                                   const std::function<void(State&)>& otherwise) {
  term::Store& terms = context_.terms;
  context_.path = state.path;
  if (const auto known = context_.decide(kTrue, condition)) return known;
  const bool canHold = context_.mayHold(condition);
  const bool canFail = context_.mayHold(terms.negate(condition));
  if (canHold && canFail) {
    State other = state;
    other.path = terms.both(state.path, terms.negate(condition));
    otherwise(other);
  }
  if (!canHold && !canFail) return std::nullopt;
  state.path = context_.path =
      terms.both(state.path, canHold ? condition : terms.negate(condition));
  return canHold;
}

/// Runs a work-item up to a step or a meeting that is certain to happen, or to its end.
void Stepper::advance(State& state, std::uint32_t slot) {
  const auto skip = [&](State& where) {
    WorkItem& item = where.own(slot);
    interpreter_.paths.drop(item);
    item.stop = Stop::None;
  };
  while (state.slots[slot].item->stop == Stop::None && !state.isBroken) {
    enter(state, slot);
    interpreter_.forgetLastTrip();
    ++holders_.step;
    interpreter_.run(state.own(slot));
    state.path = context_.path;
    if (state.slots[slot].item->stop == Stop::Ended)
      return state.history.retire(state.slots[slot].item->id);
    const std::optional<bool> happens =
        split(state, state.slots[slot].item->guard, [&](State& other) {
          skip(other);
          unsettled_.push_back(std::move(other));
        });
    state.isBroken = !happens;
    if (happens != true) {
      skip(state);
      continue;
    }
    WorkItem& item = state.own(slot);
    Paths::commit(item);
    if (item.stop == Stop::Fence) {
      const ir::Instruction& fence = launch_.code.at(item.pc);
      state.history.fence(item.id, fence.spaces, fence.order, fence.scope);
      interpreter_.pass(item);
    } else if (footprints_ != nullptr) {
      state.slots[slot].lastStop = footprints_->visit(slot, item, state.slots[slot].lastStop);
    }
  }
}

/// Holds one meeting for which all who are concerned have stopped, if there is one.
bool Stepper::meet(State& state, State::Group& group) {
  std::vector<WorkItem*> members(group.size);
  for (std::size_t at = 0; at < group.size; ++at)
    members[at] = state.slots[group.first + at].item.get();
  for (std::size_t at = 0; at < group.size; ++at) {
    if (members[at]->stop != Stop::Convergent) continue;
    const Members scope = convergent_.scopeOf(members, *members[at]);
    if (std::any_of(scope.begin(), scope.end(),
                    [](const WorkItem* item) { return isStep(item->stop); }) ||
        convergent_.earliest(scope) != members[at]) {
      continue;
    }
    const std::size_t from = scope[0]->index;
    for (std::size_t n = from; n < from + scope.size(); ++n)
      members[n] = &state.own(group.first + n);
    enter(state, group.first);
    state.isBroken = !convergent_.hold(scope, *members[at], group.copies);
    return true;
  }
  return false;
}

void Stepper::settle(State state) {
  for (State::Group& group : state.groups) {
    do {
      for (std::size_t at = 0; at < group.size; ++at) advance(state, group.first + at);
    } while (!state.isBroken && meet(state, group));
  }
  std::vector<std::uint64_t> running;
  for (const State::Slot& slot : state.slots) {
    if (slot.item->stop != Stop::Ended) running.push_back(slot.item->id);
  }
  state.history.prune(running);
  if (running.empty()) {
    context_.path = state.path;
    for (const State::Group& group : state.groups)
      group.copies.end(launch_, state.slots[group.first].item->id);
  }
  settled_.push_back(std::move(state));
}

/// Splits into cases what an atomic cannot leave open: whether it fails spuriously, and its cell
/// if knowledge passes through that.
void Stepper::pinDown(State& state, std::uint32_t slot) {
  term::Store& terms = context_.terms;
  const auto retry = [&](State& other) { unperformed_.emplace_back(std::move(other), slot); };
  const Term choice = AtomicCall(launch_, *state.slots[slot].item).spuriousFailure(terms);
  if (choice != term::kNone) {
    if (!context_.isReplay()) {
      State other = state;
      resolveChoice(launch_, other.own(slot), choice, true);
      other.slots[slot].failsSpuriously = true;
      retry(other);
    }
    resolveChoice(launch_, state.own(slot), choice, false);
  }
  if (!launch_.code.facts.synchronises || context_.isReplay()) return;
  const std::uint32_t pc = state.slots[slot].item->pc;
  for (const ir::Reg reg : {launch_.code.at(pc).operands[0], launch_.code.at(pc).operands[1]}) {
    const Value part = state.slots[slot].item->registers[reg];
    if (part.isConcrete()) continue;
    launch_.requireDefined(*state.slots[slot].item, part, kTrue,
                           [] { return "is used in an address"; });
    const solver::Answer any = context_.solver().check(state.path, term::View::Ieee);
    const Value sample{term::Evaluator(terms, any.witness)(part.term)};
    if (split(state, terms.eq(part.term, context_.term(sample, terms.type(part.term))), retry) !=
        true) {
      throw GaveUp(GaveUp::Reason::Limit, "the address of this atomic could not be worked out", {},
                   launch_.code.siteOf(pc).location);
    }
    state.own(slot).registers[reg] = sample;
  }
}

void Stepper::atomic(State& state, std::uint32_t slot) {
  term::Store& terms = context_.terms;
  pinDown(state, slot);
  const AtomicCall call(launch_, *state.slots[slot].item);
  const ir::Instruction& instruction = call.instruction;
  const Places places = locateAtomic(interpreter_.memory, state.own(slot), call);
  for (const Place& one : places) weakMeetings.note(*state.slots[slot].item, one, call.use);
  if (places.size() != 1) {
    hasSeveralCells_ = hasWeakOrder_ = true;
    interpreter_.pass(state.own(slot),
                      performAtomic(launch_, interpreter_.memory, state.own(slot), call, places));
    return;
  }
  const Place& place = places[0];
  std::optional<bool> swaps;
  if (instruction.atomic == AtomicOp::CompareExchange) {
    const Value old = place.storage->read(place.offset, call.type, place.guard);
    swaps = split(state,
                  terms.eq(context_.term(old, call.type), context_.term(call.expected, call.type)),
                  [&](State& other) { unperformed_.emplace_back(std::move(other), slot); });
    state.isBroken = !swaps;
    if (!swaps) return;
  }

  const History::Cell cell{place.binding->region, place.offset.bits,
                           place.binding->space == ir::Space::Local};
  const std::pair name{cell.region, cell.offset};
  hasSeveralCells_ |= lastCell_.value_or(name) != name || !place.offset.isConcrete();
  hasWeakOrder_ |= instruction.order != ir::Order::Sequential;
  lastCell_ = name;

  WorkItem& item = state.own(slot);
  const bool orders = launch_.code.facts.synchronises;
  const bool fails = std::exchange(state.slots[slot].failsSpuriously, false) || swaps == false;
  const bool reads = instruction.atomic != AtomicOp::Store;
  if (orders && reads) {
    state.history.acquire(item.id, cell, fails ? instruction.failureOrder : instruction.order,
                          instruction.scope);
  }
  const Value result = performAtomic(launch_, interpreter_.memory, item, call, places);
  if (orders && call.use.writes && !fails)
    state.history.release(item.id, cell, instruction.order, instruction.scope, reads);
  const bool isExpected =
      swaps == true && place.valid == kTrue && !launch_.precision.arbitrary.contains(item.pc);
  interpreter_.pass(item, isExpected ? call.expected : result);
}

void Stepper::perform(State state, std::uint32_t slot) {
  ++holders_.step;
  launch_.workOn(state.slots[slot].item->pc);
  // Copying, naming and reducing a state each take time in proportion to its work-items.
  context_.session.budget.burn(kWorkOfStep + kWorkOfSlot * state.slots.size());
  context_.checkpoint();
  enter(state, slot);
  if (state.slots[slot].item->stop == Stop::Access) {
    interpreter_.access(state.own(slot));
  } else {
    atomic(state, slot);
  }
  unsettled_.push_back(std::move(state));
}

std::vector<State> Stepper::drain() {
  while (!unperformed_.empty() || !unsettled_.empty()) {
    if (!unperformed_.empty()) {
      auto [state, slot] = std::move(unperformed_.back());
      unperformed_.pop_back();
      perform(std::move(state), slot);
    } else {
      State state = std::move(unsettled_.back());
      unsettled_.pop_back();
      settle(std::move(state));
    }
  }
  return std::exchange(settled_, {});
}

std::vector<State> Stepper::start(std::vector<Storage> buffers) {
  State state{.buffers = std::move(buffers), .history = History(holders_), .path = context_.path};
  for (std::uint64_t group = 0; group < launch_.grid.groupCount(); ++group) {
    const plan::Extent size = launch_.grid.sizeOf(group);
    state.groups.push_back(
        {state.slots.size(), size[0] * size[1] * size[2], launch_.newLocalMemory(), {}});
    for (std::uint32_t index = 0; index < state.groups.back().size; ++index) {
      state.slots.push_back({std::make_shared<WorkItem>()});
      launch_.start(*state.slots.back().item, group, index);
    }
  }
  unsettled_.push_back(std::move(state));
  return drain();
}

std::vector<State> Stepper::step(State state, std::uint32_t slot) {
  unperformed_.emplace_back(std::move(state), slot);
  return drain();
}

void Stepper::reportDeadlock(const State& state) {
  const WorkItem& first = *state.slots[state.enabled()[0]].item;
  context_.path = state.path;
  context_.fault(launch_.key(plan::Kind::Deadlock, first.pc), kTrue, [&] {
    ReplayedFault result = launch_.faultAt(first.id, first.pc,
                                           "deadlock: no schedule can end this wait", "waits here");
    for (const State::Slot& slot : state.slots) {
      if (slot.item->stop == Stop::Ended || slot.item->pc == first.pc) continue;
      result.finding.labels.push_back(
          {launch_.code.siteOf(slot.item->pc), launch_.nameOf(slot.item->id) + " waits here"});
      result.workItems.push_back(slot.item->id);
      return result;
    }
    result.finding.notes.emplace_back(
        "every other work-item has ended, or waits at the same place");
    return result;
  });
}

}  // namespace clprove::explore
