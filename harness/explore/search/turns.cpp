// The part of the Stepper that carries out the atomic of a turn, and says what the step has
// changed.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "explore/search/stepper.hpp"
#include "support/error.hpp"

namespace clprove::explore {

using term::kTrue;
using term::Term;

namespace {

constexpr std::uint64_t kWorkOfStep = 24;

}  // namespace

std::vector<State> Stepper::pinDown(State state, Slot slot) {
  term::Store& terms = context_.terms;
  std::vector<State> pinned;
  std::vector<Moving> open;
  for (open.push_back({std::move(state), slot.group}); !open.empty();) {
    Moving moving = std::move(open.back());
    open.pop_back();
    const ir::Instruction& instruction = launch.code.at(moving.state.itemAt(slot).pc);
    for (const ir::Reg reg : {instruction.operands[0], instruction.operands[1]}) {
      const Value part = moving.state.itemAt(slot).registers[reg];
      if (part.isConcrete()) continue;
      enter(moving.state, slot.group);
      context_.session.budget.burn(kWorkOfStep);
      launch.requireDefined(moving.state.itemAt(slot), part, kTrue,
                            [] { return "is used in an address"; });
      const solver::Answer any = context_.solver().check(moving.state.path, term::View::Ieee);
      const Value sample{term::Evaluator(terms, any.witness)(part.term)};
      const Term isSample = terms.eq(part.term, context_.term(sample, terms.type(part.term)));
      if (split(moving, isSample, [&](Moving& other) { open.push_back(std::move(other)); }) !=
          true) {
        throw GaveUp(GaveUp::Reason::Limit, "the address of this atomic could not be worked out",
                     {}, launch.code.function.sites[instruction.site].location);
      }
      moving.state.ownMember(slot).item.registers[reg] = sample;
    }
    pinned.push_back(std::move(moving.state));
  }
  return pinned;
}

std::vector<Successor> Stepper::step(State state, Slot slot, plan::Turn turn) {
  const std::shared_ptr<const Member> before = state.groups[slot.group]->members[slot.index];
  const Term path = state.path;
  const bool mayWaitTogether =
      footprints && !context_.isReplay() && !launch.code.tripCounters().empty();
  const std::shared_ptr<const Group> group = mayWaitTogether ? state.groups[slot.group] : nullptr;
  const BitSet bundles = mayWaitTogether ? state.ordering.bundles : BitSet();
  const auto [changes, additions, lessons, globalAccesses] = std::tuple(
      launch.sharedChanges, history.additions, happensBefore.lessons, history.globalAccesses);
  launch.workOn(before->item.pc);
  context_.session.budget.burn(kWorkOfStep + (context_.isReplay() ? 0 : state.groups.size() / 8));
  context_.checkpoint();
  state.trail.add(turn);
  state.ownGroup(slot.group).peers = 0;

  bool writes = false;
  std::vector<Moving> cases;
  cases.push_back({.state = std::move(state), .group = slot.group, .hasStepped = true});
  while (!cases.empty()) {
    Moving moving = std::move(cases.back());
    cases.pop_back();
    enter(moving.state, slot.group);
    if (before->item.stop == Stop::Access) {
      interpreter.access(moving.state.ownMember(slot).item);
    } else if (!performTurn(moving, slot, turn, cases, writes)) {
      continue;
    }
    history.flush();
    moving_.push_back(std::move(moving));
  }

  std::vector<Successor> results = drain();
  for (Successor& result : results) {
    using enum Successor::Change;
    const State& after = result.state;
    const WorkItem* item =
        after.isBroken || !after.groups[slot.group] ? nullptr : &after.itemAt(slot);
    result.mayCycle |= item != nullptr && item->pc <= before->item.pc;
    result.hasLearnt = happensBefore.lessons != lessons;
    result.isLatest = turn.age == 0;
    result.isSpurious = turn.fails;
    result.isOfGroup = history.globalAccesses == globalAccesses;
    const bool records = history.additions != additions;
    if (item == nullptr || writes || after.path != path || !isStep(item->stop)) {
      result.change = More;
    } else if (mayWaitTogether && result.hasMetAll && result.isOfGroup &&
               leavesNoTrace(after, slot.group, bundles) &&
               isAsItWas(launch, *group, *after.groups[slot.group])) {
      result.change = None;
    } else if (launch.sharedChanges != changes) {
      result.change = More;
    } else if (result.change == Item && isAsItWas(launch.code, before->item, *item)) {
      result.change = records ? Records : None;
    } else if (records) {
      result.change = More;
    }
  }
  return results;
}

/// Whether all accesses that may still race were there before, and no less ordered than now.
bool Stepper::leavesNoTrace(const State& state, std::uint32_t group, const BitSet& before) {
  const GroupOrder* order = state.ordering.groups[group].get();
  const auto mayBeKnown = [&](std::uint32_t number) {
    return history.bundles[number].space == kLocalSpace &&
           !history.bundles[number].marksInUse.empty();
  };
  return before.includes(state.ordering.bundles) &&
         (order == nullptr || std::ranges::none_of(order->open, mayBeKnown));
}

bool Stepper::hasLocalAccesses(const State& state, std::uint32_t group) {
  const GroupOrder* order = state.ordering.groups[group].get();
  const auto isLocal = [&](std::uint32_t one) { return history.bundles[one].space == kLocalSpace; };
  return order != nullptr && std::ranges::any_of(order->open, isLocal);
}

bool Stepper::fits(const Operation& operation, std::uint32_t age) const {
  const bool hasPlace = cells.fits(operation);
  if (age != 0) earlyLoads.judgeStale(operation);
  return hasPlace;
}

/// False if the turn cannot be taken in this case. Other cases go to `cases`.
bool Stepper::performTurn(Moving& moving, Slot slot, plan::Turn turn, std::vector<Moving>& cases,
                          bool& writes) {
  WorkItem* item = &moving.state.ownMember(slot).item;
  const bool isWeak = AtomicCall(launch, *item).mayFailSpuriously();
  if (isWeak) resolveSpuriousFailure(launch, *item, turn.fails ? kTrue : term::kFalse);
  std::optional<Target> target = atomics.locate(*item);
  if (!target) {
    atomics.performAtOnce(*item);
    return turn.age == 0;
  }
  if (turn.age >= atomics.agesOpenTo(*item, *target)) return false;
  if (!context_.isReplay())
    context_.session.budget.spendOnSteps(
        cells.messagesOf(moving.state.ordering, target->cell).size() / 4);
  weakMeetings.note(*item, target->place, target->call.use);
  bool swaps = false;
  if (target->call.instruction.atomic == ir::AtomicOp::CompareExchange) {
    const term::Type type = target->call.type;
    const Term matches = context_.terms.eq(context_.term(atomics.valueAt(*target, turn.age), type),
                                           context_.term(target->call.expected, type));
    const std::optional<bool> isEqual =
        split(moving, matches, [&](Moving& other) { cases.push_back(std::move(other)); });
    // Where the values differ, a spurious failure is an ordinary one.
    if (!isEqual || (turn.fails && !(*isEqual && isWeak))) return false;
    swaps = *isEqual && !turn.fails;
    item = &moving.state.ownMember(slot).item;
    target.emplace(atomics.locate(*item).value());
  }
  const Operation operation = atomics.describe(*item, *target, turn.age, swaps);
  const std::uint32_t pc = item->pc;
  const bool leavesMessage = cells.leavesMessage(operation);
  if (!fits(operation, turn.age) || !atomics.perform(*item, *target, operation)) return false;
  if (leavesMessage) earlyLoads.judge(operation);
  writes |= operation.stored && !operation.keepsValue;
  if (turn.fails && context_.isReplay()) {
    context_.replay.weakSteps.push_back(
        fmt::format("at line {}, the weak compare-exchange of {} fails spuriously",
                    launch.code.siteOf(pc).location.line, launch.nameOf(item->id)));
  }
  return true;
}

}  // namespace clprove::explore
