#include "explore/search/state_search.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "support/error.hpp"

namespace clprove::explore {

namespace {

constexpr std::uint64_t kMostStates = 2'000'000;
/// A schedule longer than this for each work-item comes from a loop with no bound.
constexpr std::uint64_t kMostStepsEach = 512;
/// Once a launch is refuted, only so many more states are searched for other faults.
constexpr std::uint64_t kStatesAfterFault = 256;
constexpr std::size_t kMostFinishedOfShape = 4;

}  // namespace

bool StateSearch::run(const std::vector<State>& initial) {
  Bundles& bundles = stepper_.history.bundles;
  const auto learnt = [&] { return stepper_.footprints ? stepper_.footprints->version() : 0; };
  for (bool repeats = true; repeats && !ended_;) {
    const std::uint64_t seen = learnt();
    bundles.settleRivals();
    makePass(initial);
    repeats = bundles.hasMissedRivals() || seen != learnt();
  }
  return !ended_;
}

/// A pass that is blind to some races should not go on for long, since it will be repeated.
bool StateSearch::isOutdated() {
  if (schedules == 0 || states < nextLook_) return false;
  nextLook_ = 2 * states;
  return stepper_.history.bundles.hasMissedRivals();
}

void StateSearch::makePass(const std::vector<State>& initial) {
  frames_.clear();
  open_.clear();
  numbers_.clear();
  finished_.clear();
  isOpen_.clear();
  states = schedules = 0;
  const auto lengthOf = [](const State& state) { return state.trail.size(); };
  const State& longest = *std::ranges::max_element(initial, {}, lengthOf);
  mostTurns_ =
      lengthOf(longest) + kMostStepsEach * longest.groups.size() * stepper_.launch.grid.groupSize();
  roots_.assign(initial.rbegin(), initial.rend());
  for (bool isFirst = true; !roots_.empty(); isFirst = false) {
    State root = std::move(roots_.back());
    roots_.pop_back();
    visit(std::move(root), !isFirst || !stepper_.footprints);
    while (!frames_.empty() && !ended_) {
      if (isOutdated()) return;
      Frame& frame = frames_.back();
      fill(frame);
      if (frame.successors.empty()) {
        leave();
        continue;
      }
      Successor next = std::move(frame.successors.back());
      frame.successors.pop_back();
      visit(std::move(next.state), isWorthRemembering(next) || frame.branches || frame.isExpanded);
    }
    if (ended_) break;
  }
}

bool StateSearch::takesEarlyLoad(Frame& frame) {
  if (std::exchange(frame.hasSoughtEarlyLoad, true)) return false;
  for (const Slot slot : frame.state.enabled()) {
    frame.successors = moves.early(frame.state, slot);
    if (frame.successors.empty()) continue;
    std::reverse(frame.successors.begin(), frame.successors.end());
    frame.choices = {slot};
    frame.taken = 1;
    return true;
  }
  return false;
}

/// Gets the frame its next successors, if it has more.
void StateSearch::fill(Frame& frame) {
  while (frame.successors.empty()) {
    if (frame.taken == frame.choices.size()) {
      if (frame.hasMoved || frame.isExpanded) return;
      frame.isExpanded = !stepper_.footprints;
      frame.choices = frame.isExpanded
                          ? frame.state.enabled()
                          : stepper_.footprints->persistentSet(frame.state, frame.blocked);
      frame.taken = 0;
      if (frame.choices.empty()) return;
      // It stays in the state, so it is worth taking only where it saves a choice.
      if (!frame.isExpanded && frame.choices.size() > 1 && takesEarlyLoad(frame)) break;
    }
    const Slot slot = frame.choices[frame.taken++];
    frame.successors = moves.of(frame.state, slot);
    for (Successor& one : frame.successors) {
      if (one.isSpurious) roots_.push_back(std::move(one.state));
    }
    std::erase_if(frame.successors, [](const Successor& one) { return one.isSpurious; });
    if (frame.successors.empty()) frame.blocked.insert(slot);
    // A state that has only gained reads can do all that this one can, and race with more.
    const auto includes = std::ranges::find_if(frame.successors, [&](const Successor& one) {
      return one.change == Successor::Change::Records && !one.hasLearnt && stepper_.footprints;
    });
    if (includes != frame.successors.end()) {
      Successor only = std::move(*includes);
      frame.successors.clear();
      frame.successors.push_back(std::move(only));
      frame.choices.resize(frame.taken);
    }
    std::reverse(frame.successors.begin(), frame.successors.end());
  }
  frame.hasMoved = true;
  frame.branches |= frame.successors.size() > 1 || frame.choices.size() > 1;
  hasBranched_ |= frame.branches;
}

/// In a cycle, a reduced set of choices could put a work-item off for ever.
void StateSearch::joinCycle(Frame& frame, std::uint32_t lowest) {
  sawCycle = true;
  frame.lowest = std::min(frame.lowest, lowest);
  if (std::exchange(frame.isExpanded, true)) return;
  const std::set<Slot> chosen(frame.choices.begin(), frame.choices.end());
  for (const Slot slot : frame.state.enabled()) {
    if (!chosen.contains(slot) && !frame.blocked.contains(slot)) frame.choices.push_back(slot);
  }
}

void StateSearch::escape() {
  if (!frames_.empty()) frames_.back().escapes = true;
}

bool StateSearch::isKnown(const StateName& name) {
  const auto same = numbers_.find(name.whole);
  if (same != numbers_.end() && isOpen_[same->second]) {
    joinCycle(frames_.back(), same->second);
    return true;
  }
  const auto alike = finished_.find(name.shape);
  const auto knowsLess = [&](const auto& other) { return knowsNoMore(other, name.holdings); };
  if (same == numbers_.end() &&
      (alike == finished_.end() || std::ranges::none_of(alike->second, knowsLess)))
    return false;
  escape();
  return true;
}

/// Orders of arrival leave each waiting work-item with other knowledge, which it seldom needs. What
/// is common to them makes one state that stands for all, unless it leads to a race.
bool StateSearch::sharesKnowledge(Frame& frame) {
  const auto alike = finished_.find(frame.name.shape);
  if (alike == finished_.end() || !stepper_.launch.precision.mergesKnowledge || context_.isReplay())
    return false;
  bool hasChanged = false;
  for (const std::vector<Ordering::Holding>& other : alike->second)
    hasChanged |= frame.state.ordering.knowNoMoreThan(context_.names, other);
  if (!hasChanged) return false;
  stepper_.history.mayKnowTooLittle = true;
  frame.name = nameOf(stepper_.launch, frame.state);
  return true;
}

/// Counts a state that is new, and deals with it if no step follows.
bool StateSearch::isOver(State& state) {
  if (context_.isDoomed() && !context_.isReplay() && ++sinceFault_ > kStatesAfterFault)
    ended_ = true;
  if (++states % 1024 == 0) context_.session.budget.progress(fmt::format("{} states", states));
  const Code& code = stepper_.launch.code;
  if (numbers_.size() >= kMostStates) {
    throw GaveUp(GaveUp::Reason::Limit,
                 fmt::format("the search of schedules stopped at {} states", kMostStates),
                 "check a launch with fewer work-items", code.function.location);
  }
  if (state.isBroken || state.running.empty()) {
    ++schedules;
    if (!state.isBroken && outcomes_.insert(nameOfOutcome(stepper_.launch, state)).second)
      ended_ |= !sink_(state);
  } else if (state.trail.size() < mostTurns_) {
    return ended_;
  } else if (!std::exchange(wasCut_, true)) {
    context_.gaps.push_back(
        {.kind = plan::Kind::Limit,
         .message =
             fmt::format("a schedule has no known end; {} steps were searched", state.trail.size()),
         .labels = {{code.siteOf(state.itemAt(state.enabled()[0]).pc),
                     "a work-item keeps coming back here"}},
         .help = "bound the inputs that the loop rests on, with --arg"});
  }
  escape();
  return true;
}

void StateSearch::visit(State state, bool remembers) {
  while (true) {
    Frame frame{std::move(state)};
    const auto isNamedAndKnown = [&] {
      if (frame.state.isBroken) return false;
      frame.name = nameOf(stepper_.launch, frame.state);
      if (isKnown(frame.name)) return true;
      return remembers && sharesKnowledge(frame) && isKnown(frame.name);
    };
    if (remembers) stepper_.forgetOld(frame.state);
    if (remembers && isNamedAndKnown()) return;
    if (isOver(frame.state)) {
      if (frame.name.whole != 0 && numbers_.try_emplace(frame.name.whole, isOpen_.size()).second)
        isOpen_.push_back(false);
      return;
    }
    fill(frame);
    if (!remembers && frame.successors.size() == 1 && frame.taken == frame.choices.size()) {
      remembers = isWorthRemembering(frame.successors[0]);
      state = std::move(frame.successors[0].state);
      continue;
    }
    if (!remembers && isNamedAndKnown()) return;
    frame.number = frame.lowest = isOpen_.size();
    numbers_[frame.name.whole] = frame.number;
    isOpen_.push_back(true);
    open_.push_back(frame.number);
    frames_.push_back(std::move(frame));
    return;
  }
}

void StateSearch::leave() {
  Frame frame = std::move(frames_.back());
  frames_.pop_back();
  const bool isRoot = frame.lowest == frame.number;
  if (isRoot) {
    if (!frame.escapes) stepper_.reportDeadlock(frame.state);
    for (; !open_.empty() && open_.back() >= frame.number; open_.pop_back())
      isOpen_[open_.back()] = false;
    if (stepper_.footprints) {
      auto& alike = finished_[frame.name.shape];
      std::erase_if(alike,
                    [&](const auto& other) { return knowsNoMore(frame.name.holdings, other); });
      if (alike.size() < kMostFinishedOfShape) alike.push_back(std::move(frame.name.holdings));
    }
  }
  if (frames_.empty()) return;
  frames_.back().escapes |= isRoot || frame.escapes;
  if (!isRoot) joinCycle(frames_.back(), frame.lowest);
}

}  // namespace clprove::explore
