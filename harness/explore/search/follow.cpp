// One schedule on concrete values, for a replay.
#include <algorithm>
#include <utility>

#include "explore/run/override.hpp"
#include "explore/search/search.hpp"
#include "explore/search/state_search.hpp"

namespace clprove::explore {

namespace {

/// Groups start while fewer work-items than this are under way, or when those all wait.
constexpr std::uint64_t kResidentItems = 4096;

class Follower {
 public:
  Follower(Stepper& stepper, std::vector<Storage> buffers)
      : stepper_(stepper),
        launch_(stepper.launch),
        witness_(*launch_.context.witness),
        state_(stepper.blank(std::move(buffers))),
        hasStarted_(state_.groups.size()),
        room_(std::max<std::uint64_t>(kResidentItems / launch_.grid.groupSize(), 1)) {}

  bool run(std::vector<Storage>& buffers) {
    startGroups();
    for (const plan::Turn& turn : witness_.schedule) {
      const auto group = stepper_.positionOf(launch_.grid.groupOf(turn.workItem));
      if (turn.launch != launch_.index || !group) continue;
      start(*group);
      take({*group, static_cast<std::uint32_t>(turn.workItem % launch_.grid.groupSize())}, turn);
    }
    stepper_.keepOnlyLatest(state_);
    for (startGroups(); !state_.isBroken && !state_.running.empty(); startGroups()) {
      if (takeTurns()) continue;
      if (next_ == hasStarted_.size()) return searchForEnd(buffers);
      room_ *= 2;
    }
    buffers = std::move(state_.buffers);
    return !state_.isBroken;
  }

 private:
  void start(std::uint32_t group) {
    if (hasStarted_[group] || state_.isBroken) return;
    hasStarted_[group] = true;
    state_ = std::move(stepper_.start(std::move(state_), group).front());
    launch_.context.checkpoint();
    if (state_.groups[group]) ++resident_;
  }

  void startGroups() {
    const std::size_t count = hasStarted_.size();
    for (; next_ < count && resident_ < room_; ++next_)
      start(startsLast_ ? count - 1 - next_ : next_);
  }

  /// A choice that the memory model does not allow gives way to the latest store.
  Successor::Change take(Slot slot, const plan::Turn& turn) {
    const Group* group = state_.groups[slot.group].get();
    if (state_.isBroken || group == nullptr || slot.index >= group->members.size() ||
        !isStep(state_.itemAt(slot).stop))
      return Successor::Change::None;
    std::vector<Successor> next;
    if (turn.age != 0 || turn.fails) next = stepper_.step(state_, slot, turn);
    if (next.empty()) next = stepper_.step(std::move(state_), slot, {turn.launch, turn.workItem});
    state_ = std::move(next.front().state);
    if (!state_.isBroken && !state_.groups[slot.group]) --resident_;
    const bool waits = next.front().change == Successor::Change::None;
    goesForward_ |= !waits && !next.front().mayCycle;
    return next.front().change;
  }

  /// One round. False if taking turns leads nowhere.
  bool takeTurns() {
    std::vector<Slot> slots;
    for (const std::uint64_t id : state_.running.members()) {
      const std::uint32_t group = stepper_.positionOf(id).value();
      for (const std::uint32_t index : state_.groups[group]->ready) slots.push_back({group, index});
    }
    if (witness_.reversed) std::reverse(slots.begin(), slots.end());
    goesForward_ = false;
    bool hasMoved = false;
    for (const Slot slot : slots) hasMoved |= take(slot, {}) != Successor::Change::None;
    return goesForward_ || state_.isBroken ||
           (hasMoved && seen_.insert(nameOf(launch_, state_).whole).second);
  }

  /// Only a search can tell whether any other schedule would end.
  bool searchForEnd(std::vector<Storage>& buffers) {
    bool ends = false;
    StateSearch(stepper_, [&](State& end) {
      buffers = end.buffers;
      ends = true;
      return false;
    }).run({state_});
    if (!ends) buffers = std::move(state_.buffers);
    return ends;
  }

  Stepper& stepper_;
  Launch& launch_;
  const plan::Witness& witness_;
  State state_;
  std::vector<bool> hasStarted_;
  std::uint64_t room_;  ///< In groups.
  std::uint64_t resident_ = 0;
  std::size_t next_ = 0;
  bool startsLast_ = witness_.reversed && hasStarted_.size() > room_;
  bool goesForward_ = false;
  absl::flat_hash_set<std::uint32_t> seen_;
};

}  // namespace

bool followSchedule(Launch& launch, std::vector<Storage>& buffers,
                    std::vector<std::uint64_t> groups) {
  using Grain = Interpreter::Grain;
  const Override searching(launch.context.isSearching, true);
  const bool everyAccess = launch.context.witness->grain == plan::Witness::Grain::Accesses &&
                           launch.code.function.isKernel;
  std::sort(groups.begin(), groups.end());
  groups.erase(std::unique(groups.begin(), groups.end()), groups.end());
  Stepper stepper(launch, everyAccess ? Grain::Accesses : Grain::Fences, false, std::move(groups));
  return Follower(stepper, buffers).run(buffers) && stepper.runsAll();
}

}  // namespace clprove::explore
