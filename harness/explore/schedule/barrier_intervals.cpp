#include "explore/schedule/barrier_intervals.hpp"

#include <fmt/core.h>

#include <bit>
#include <deque>

#include "explore/ordering/atomic_uses.hpp"
#include "explore/races/any_two_groups.hpp"
#include "explore/races/interval_races.hpp"
#include "explore/schedule/convergent_operations.hpp"
#include "explore/schedule/lock_step.hpp"
#include "explore/schedule/unordered_atomics.hpp"
#include "explore/schedule/weak_meetings.hpp"
#include "explore/schedule/weak_swaps.hpp"
#include "support/error.hpp"

namespace clprove::explore {

namespace {

/// Once a launch is refuted, only so many more work-items are searched for other faults.
constexpr std::uint64_t kItemsAfterFault = 1 << 14;
constexpr unsigned kMostPolls = 4096;
constexpr std::uint64_t kItemsBetweenReports = 1 << 12;

class IntervalScheduler final : private RaceDetector {
 public:
  IntervalScheduler(Launch& launch, const GroupChoice& choice)
      : launch_(launch),
        context_(launch.context),
        choice_(choice),
        races_(launch),
        interpreter_(launch, Interpreter::Grain::Intervals),
        convergent_(launch, interpreter_),
        unordered_(launch, interpreter_) {
    launch.races = this;
    if (context_.session.settings.lockStep > 1 && launch.grid.groupSize() > 1) {
      lockStep_.emplace(launch, interpreter_,
                        [this](WorkItem& item) { interpreter_.pass(item, atomic(item)); });
      launch.warps = &lockStep_->order;
    }
    const bool runsOne = choice.leaders.size() == 1 && !takesTurns();
    if (!choice.isSample && !runsOne) watchSharedMemory();
  }

  bool run() {
    if (choice_.symbolic) {
      const std::array<Value, 3> id = anyGroupId(launch_);
      runGroup(0, id);
      unordered_.endLaunch();
      checkAnyTwoGroups(launch_, races_.globalAccesses(), id);
      return false;
    }
    const bool complete = runGroups();
    unordered_.endLaunch();
    races_.endLaunch();
    for (const Binding& binding : launch_.bindings) {
      if (choice_.partition == nullptr || binding.shadow == nullptr ||
          binding.space == ir::Space::Local)
        continue;
      choice_.partition->modes[binding.slot] = binding.shadow->summary();
    }
    return complete;
  }

 private:
  /// Whether the work-items of a group are under way at the same time.
  [[nodiscard]] bool takesTurns() const { return launch_.code.facts.meets || lockStep_; }

  void record(const Access& access) override { races_.record(access); }
  void synchronise(const Sync& sync) override {
    unordered_.synchronise(sync);
    races_.synchronise(sync);
  }

  /// Memory that nobody writes cannot be raced on, and needs no watching.
  void watchSharedMemory() {
    const std::set<std::uint32_t> written = launch_.regionsOf(launch_.code.facts.written);
    std::set<std::uint32_t> logged = launch_.regionsOf(launch_.code.facts.needsLog);
    logged.insert(launch_.precision.logged.begin(), launch_.precision.logged.end());
    // A shadow knows only the barriers for buffers.
    for (const Binding& binding : launch_.bindings) {
      if (binding.isImage && launch_.code.facts.ordersGlobalMemory) logged.insert(binding.region);
    }
    std::map<std::uint32_t, Shadow*> shadows;
    for (Binding& binding : launch_.bindings) {
      if (binding.isNull || !binding.isShared() || !written.contains(binding.region)) continue;
      const bool isLocal = binding.space == ir::Space::Local;
      if (logged.contains(binding.region) || (choice_.symbolic && !isLocal)) {
        if (choice_.partition != nullptr && !isLocal) {
          throw GaveUp(GaveUp::Reason::Limit,
                       "accesses must be compared with those of all other groups");
        }
        binding.isLogged = true;
        binding.fastLimit = 0;
      } else if (launch_.grid.itemCount() > 1) {
        Shadow*& shadow = shadows[binding.region];
        if (shadow == nullptr) {
          shadow =
              &shadows_.emplace_back(std::countr_zero(binding.object->element.cell().type.bytes()),
                                     isLocal ? races_.localClock : races_.globalClock, isLocal,
                                     !isLocal && !choice_.only.empty());
        }
        binding.shadow = shadow;
      }
    }
  }

  bool runGroups() {
    const Grid& grid = launch_.grid;
    const std::uint64_t count = choice_.only.empty() ? grid.groupCount() : choice_.only.size();
    std::uint64_t sinceFault = 0;
    std::uint64_t sinceReport = 0;
    bool complete = choice_.only.empty();
    const GroupPartition whole;
    const GroupPartition& partition = choice_.partition != nullptr ? *choice_.partition : whole;
    const std::uint64_t end = count * (partition.number + 1) / partition.count;
    for (std::uint64_t turn = count * partition.number / partition.count; turn < end; ++turn) {
      const std::uint64_t number = choice_.reversed ? count - 1 - turn : turn;
      const std::uint64_t group = choice_.only.empty() ? number : choice_.only[number];
      const plan::Extent id = grid.groupId(group);
      complete &= runGroup(group, {Value{id[0]}, Value{id[1]}, Value{id[2]}});
      if (context_.isDoomed()) sinceFault += grid.groupSize();
      if (sinceFault > kItemsAfterFault) return false;
      sinceReport += grid.groupSize();
      if (sinceReport >= kItemsBetweenReports) {
        sinceReport = 0;
        context_.session.budget.progress(fmt::format("group {} of {}", turn + 1, count));
      }
    }
    return complete;
  }

  /// Makes the work-items fit a group. Those that never meet can share one state.
  void prepare(std::uint64_t group) {
    if (!items_.empty() && (isUniform_ || launch_.grid.sizeOf(group) == size_)) return;
    size_ = launch_.grid.sizeOf(group);
    items_.resize(takesTurns() ? size_[0] * size_[1] * size_[2] : 1);
    members_.clear();
    for (WorkItem& item : items_) {
      launch_.start(item, group, members_.size());
      members_.push_back(&item);
    }
  }

  bool runGroup(std::uint64_t group, const std::array<Value, 3>& id) {
    prepare(group);
    delayed_.clear();
    polls_.clear();
    if (local_.size() != launch_.localBackings.size()) {
      local_ = launch_.newLocalMemory();
      launch_.bind(local_, true);
    }
    for (Storage& storage : local_) storage.reset(context_.unknowns.uniqueIndex());
    bool complete = true;
    if (lockStep_) lockStep_->order.startGroup();
    if (takesTurns()) {
      for (WorkItem& item : items_) launch_.restart(item, group, id);
      complete = runTogether();
    } else {
      const std::uint32_t count = size_[0] * size_[1] * size_[2];
      for (std::uint32_t turn = 0; turn < count; ++turn) {
        Launch::place(items_[0], choice_.reversed ? count - 1 - turn : turn);
        launch_.restart(items_[0], group, id);
        if (choice_.leaders.empty() || isLeader(items_[0])) advance(items_[0]);
      }
    }
    unordered_.endGroup();
    races_.endGroup();
    return complete;
  }

  [[nodiscard]] bool isLeader(const WorkItem& item) const {
    return std::ranges::count(choice_.leaders, item.id) != 0;
  }

  bool runTogether() {
    Copies copies;
    convergent_.startGroup();
    while (true) {
      if (lockStep_) {
        lockStep_->advance(members_, choice_.reversed);
      } else if (!advanceInTurn()) {
        return false;
      }
      if (!delayed_.empty()) performDelayedBefore(convergent_.earliest(members_));
      if (convergent_.holdPlainBarrier(members_)) continue;
      WorkItem* leader = convergent_.earliest(members_);
      if (leader == nullptr) break;
      // The sub-groups that are ready go on in one round.
      while (leader != nullptr) {
        if (!convergent_.hold(convergent_.scopeOf(members_, *leader), *leader, copies))
          return false;
        const std::size_t first = leader->index - leader->index % ir::kMaskLanes;
        leader =
            delayed_.empty() ? convergent_.firstReady(Members(members_).subspan(first)) : nullptr;
      }
    }
    copies.end(launch_, items_[0].id);
    return true;
  }

  /// False if the leaders have shown their fault.
  bool advanceInTurn() {
    for (std::size_t at = 0; !choice_.leaders.empty() && at < items_.size(); ++at) {
      if (isLeader(items_[at])) advance(items_[at]);
    }
    if (!choice_.leaders.empty() && context_.replay.hasError) return false;
    if (choice_.reversed) {
      for (auto item = items_.rbegin(); item != items_.rend(); ++item) advance(*item);
    } else {
      for (WorkItem& item : items_) advance(item);
    }
    return true;
  }

  void advance(WorkItem& item) {
    for (interpreter_.run(item); item.stop == Stop::Atomic; interpreter_.run(item)) {
      if (auto earlier = delayed_.extract(item.index)) atomic(earlier.mapped());
      if (choice_.delaysAtomics && launch_.code.facts.meets && canBeDelayed(launch_, item.pc)) {
        delayed_.emplace(item.index, item);
        interpreter_.pass(item);
        continue;
      }
      const Value result = atomic(item);
      interpreter_.pass(item, result);
    }
  }

  /// Carries out the delayed atomics that this meeting orders; all of them at the group's end.
  void performDelayedBefore(const WorkItem* leader) {
    std::erase_if(delayed_, [&](auto& entry) {
      if (leader != nullptr && !mayOrder(launch_, leader->pc, entry.second.pc)) return false;
      WorkItem earlier = entry.second;
      atomic(earlier);
      return true;
    });
  }

  Value atomic(WorkItem& item) {
    settleWeakSwap(launch_, interpreter_, item);
    const AtomicCall call(launch_, item);
    const Places places = locateAtomic(interpreter_.memory, item, call);
    for (const Place& place : places) {
      if (context_.isReplay() || !place.binding->isShared()) continue;
      const auto model = launch_.precision.unordered.find(place.binding->region);
      if (model != launch_.precision.unordered.end()) {
        if (places.size() > 1 || (choice_.symbolic && place.binding->space != ir::Space::Local)) {
          launch_.restartSearching();
        }
        return unordered_.perform(item, place, model->second);
      }
      if (call.use.family == 0 && isContended(item, call, place))
        launch_.restartUnordered(*place.binding);
    }
    const Value result = performAtomic(launch_, interpreter_.memory, item, call, places);
    if (context_.isReplay() && launch_.code.facts.meets && !lockStep_) notePoll(item, result);
    return result;
  }

  /// A group that waits for another in a loop with barriers writes as it goes round, so it never
  /// looks stuck. Here the other would never get its turn.
  void notePoll(const WorkItem& item, Value result) {
    if (!mayWaitAt(launch_.code, item.pc)) return;
    auto& [last, repeats] = polls_[{item.index, item.pc}];
    repeats = std::exchange(last, result) == result ? repeats + 1 : 0;
    if (repeats == kMostPolls) launch_.restartSearching();
  }

  /// A quick sign that this order may not stand for all; the race detector has the last word.
  static bool isContended(const WorkItem& item, const AtomicCall& call, const Place& place) {
    Shadow* shadow = place.binding->shadow;
    return shadow != nullptr && call.use.modifies &&
           (!place.offset.isConcrete() ||
            !shadow->touch(place.offset.bits, call.type.bytes(), Shadow::kExclusive, item.index));
  }

  Launch& launch_;
  Context& context_;
  const GroupChoice& choice_;
  IntervalRaces races_;
  Interpreter interpreter_;
  ConvergentOperations convergent_;
  UnorderedAtomics unordered_;
  std::optional<LockStep> lockStep_;
  std::deque<Shadow> shadows_;

  bool isUniform_ = launch_.grid.isUniform();
  plan::Extent size_{};
  std::vector<WorkItem> items_;
  std::vector<WorkItem*> members_;
  std::vector<Storage> local_;
  std::map<std::uint32_t, WorkItem> delayed_;  ///< By index: as they were at their last atomic.
  /// By index and instruction: the latest result, and how often it has been repeated.
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::pair<Value, unsigned>> polls_;
};

}  // namespace

bool runBarrierIntervals(Launch& launch, const GroupChoice& choice) {
  return IntervalScheduler(launch, choice).run();
}

}  // namespace clprove::explore
