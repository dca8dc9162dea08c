#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "explore/schedule/convergent_operations.hpp"
#include "explore/schedule/weak_meetings.hpp"
#include "explore/search/atomic_steps.hpp"
#include "explore/search/early_loads.hpp"
#include "explore/search/footprints.hpp"
#include "explore/search/state.hpp"

namespace clprove::explore {

/// Where a step has led.
struct Successor {
  enum class Change : std::uint8_t {
    None,     ///< It or its whole group is as it was, and has at most learnt something: it waits.
    Records,  ///< Likewise, but it has made reads that may race.
    Item,     ///< It has only read, and stands at another step.
    More,
  };
  State state;
  Change change = Change::More;
  bool mayCycle = false;    ///< A work-item has gone back in the code.
  bool hasMetAll = false;   ///< The whole group has run on.
  bool hasLearnt = false;   ///< See HappensBefore::lessons.
  bool isLatest = true;     ///< It has read nothing stale.
  bool isSpurious = false;  ///< A weak compare-exchange has failed for no reason.
  bool isOfGroup = false;   ///< It has read no memory of other groups, but for its atomic.
};

/// The steps of a launch whose schedule is chosen from outside. A step is one work-item's scheduled
/// atomic (or, in the finest grain, any access to shared memory), and all that its group can do
/// after it until each work-item stands at another or waits at a meeting.
///
/// Data stays symbolic. Where it decides whether a step or a meeting happens, the state splits into
/// cases, each with its own path condition.
class Stepper {
 public:
  /// With `only`, which must be sorted, no other groups run. One that `reduces` has Footprints.
  Stepper(Launch& launch, Interpreter::Grain grain, bool reduces, std::vector<std::uint64_t> only);

  /// No group has started in it.
  [[nodiscard]] State blank(std::vector<Storage> buffers) const;
  std::vector<State> start(State state, std::uint32_t group);
  /// The cases of a state in which the address of the work-item's atomic is concrete.
  std::vector<State> pinDown(State state, Slot slot);
  /// One for each case in which the memory model allows the turn. Its address must be concrete.
  std::vector<Successor> step(State state, Slot slot, plan::Turn turn);
  /// Whether the memory model has a place for an operation of that age. May throw Restart.
  [[nodiscard]] bool fits(const Operation& operation, std::uint32_t age) const;
  /// Whether some of the group's accesses to local memory may still race.
  bool hasLocalAccesses(const State& state, std::uint32_t group);
  /// Makes the launch work on this state, for one group, which it may only look at.
  void look(State& state, std::uint32_t group);
  /// Tells the footprints where a group's work-items are.
  void noteStops(State& state, std::uint32_t group, bool hasMet);
  /// Forgets the messages that nobody can read any more, and what a reduced search need not know
  /// of the other stale ones.
  void forgetOld(State& state);
  /// For a replay that will read nothing stale from now on.
  void keepOnlyLatest(State& state);
  void reportDeadlock(const State& state);

  [[nodiscard]] std::optional<std::uint32_t> positionOf(std::uint64_t group) const;
  [[nodiscard]] bool runsAll() const { return only_.empty(); }

  Launch& launch;
  AtomicUses uses;
  HappensBefore happensBefore;
  ModificationOrder cells;
  History history;
  std::optional<Footprints> footprints;
  WeakMeetings weakMeetings;
  Interpreter interpreter;
  AtomicSteps atomics;
  EarlyLoads earlyLoads;
  /// Is shown each condition before a state splits on it.
  std::function<void(term::Term)> onSplit;

 private:
  /// A state in which one group has yet to come to rest.
  struct Moving {
    State state;
    std::uint32_t group = 0;
    bool hasMet = false;     ///< At any meeting,
    bool hasMetAll = false;  ///< and at one of the whole group.
    bool hasStepped = false;
  };

  void enter(State& state, std::uint32_t group);
  std::optional<bool> split(Moving& moving, term::Term condition,
                            const std::function<void(Moving&)>& otherwise);
  [[nodiscard]] bool isScheduled(const WorkItem& item) const;
  void performInReplay(WorkItem& item);
  void advance(Moving& moving, std::uint32_t index);
  bool passFences(Moving& moving);
  bool meet(Moving& moving);
  void rest(Moving& moving, Successor& result);
  std::vector<Successor> drain();
  bool leavesNoTrace(const State& state, std::uint32_t group, const BitSet& before);
  bool performTurn(Moving& moving, Slot slot, plan::Turn turn, std::vector<Moving>& cases,
                   bool& writes);

  Context& context_;
  ConvergentOperations convergent_;
  std::vector<std::uint64_t> only_;
  std::vector<Moving> moving_;
  std::vector<WorkItem*> members_;
};

}  // namespace clprove::explore
