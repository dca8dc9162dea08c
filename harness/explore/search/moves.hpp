#pragma once

#include <vector>

#include "explore/search/stepper.hpp"

namespace clprove::explore {

/// All that one work-item can do next, with each choice that the memory model leaves it.
///
/// An attempt that leaves it waiting is no move: all that can follow it can follow the state before
/// it too. The exception is an attempt that reads the latest store where a stale one would have let
/// the work-item go on, since it may then wait for ever.
class Moves {
 public:
  explicit Moves(Stepper& stepper) : stepper_(stepper), context_(stepper.launch.context) {}

  /// Those that read the oldest stores come first. None if it is blocked.
  std::vector<Successor> of(State& state, Slot slot);
  /// The same, if they can stand for the moves of all as those of one of the EarlyLoads; else none.
  std::vector<Successor> early(State& state, Slot slot);

  bool sawWait = false;

 private:
  struct Attempts {
    std::vector<Successor> all;
    bool waits = false;  ///< In some of them, or in one that was known to and was left out.
  };

  [[nodiscard]] std::vector<plan::Turn> turnsOf(const WorkItem& item, const Target& target,
                                                std::uint32_t ages, bool reduces) const;
  Attempts attempt(State& state, Slot slot);
  Attempts attemptPinned(State& state, Slot slot);
  static std::vector<Successor> withoutWaits(Attempts attempts);
  void fuse(const State& state, Slot slot, std::vector<Successor>& all);

  Stepper& stepper_;
  Context& context_;
};

}  // namespace clprove::explore
