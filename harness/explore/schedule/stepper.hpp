#pragma once

#include <cstdint>
#include <tuple>
#include <vector>

#include "explore/schedule/convergent_operations.hpp"
#include "explore/schedule/footprints.hpp"
#include "explore/schedule/state.hpp"
#include "explore/schedule/weak_meetings.hpp"

namespace clprove::explore {

/// The steps of a launch whose schedule is chosen from outside. A step is one work-item's atomic
/// (or, in the finest grain, any access to shared memory) and all that follows up to its next.
///
/// Data stays symbolic. Where it decides whether a step or a meeting happens, the state splits into
/// cases, each with its own path condition.
class Stepper {
 public:
  Stepper(Launch& launch, Interpreter::Grain grain, Footprints* footprints);

  std::vector<State> start(std::vector<Storage> buffers);
  std::vector<State> step(State state, std::uint32_t slot);
  /// Reports that the work-items of this state wait for ever.
  void reportDeadlock(const State& state);

  /// Whether the steps so far relied on one order of atomics that promise none, across cells.
  [[nodiscard]] bool assumesConsistency() const { return hasWeakOrder_ && hasSeveralCells_; }

  StateKeys keys;
  WeakMeetings weakMeetings;

 private:
  void enter(State& state, std::uint32_t slot);
  std::optional<bool> split(State& state, term::Term condition,
                            const std::function<void(State&)>& otherwise);
  void settle(State state);
  void advance(State& state, std::uint32_t slot);
  bool meet(State& state, State::Group& group);
  void perform(State state, std::uint32_t slot);
  void pinDown(State& state, std::uint32_t slot);
  void atomic(State& state, std::uint32_t slot);
  std::vector<State> drain();

  Launch& launch_;
  Context& context_;
  Interpreter interpreter_;
  ConvergentOperations convergent_;
  History::Holders holders_;
  Footprints* footprints_;

  std::vector<State> unsettled_;
  std::vector<std::pair<State, std::uint32_t>> unperformed_;
  std::vector<State> settled_;
  std::optional<std::pair<std::uint32_t, std::uint64_t>> lastCell_;
  bool hasSeveralCells_ = false;
  bool hasWeakOrder_ = false;
};

}  // namespace clprove::explore
