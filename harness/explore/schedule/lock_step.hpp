#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "explore/races/warp_order.hpp"
#include "explore/schedule/collectives.hpp"

namespace clprove::explore {

/// Runs the warps of a group, each in lock step: of its work-items, those that are furthest back in
/// the code go on, by one instruction that another could notice. The code is laid out so that this
/// makes them finish each trip of a loop together, and wait where their ways join.
class LockStep {
 public:
  using Atomic = std::function<void(WorkItem&)>;

  /// `atomic` carries out the one at which a work-item has stopped, and goes past it.
  LockStep(Launch& launch, Interpreter& interpreter, Atomic atomic);

  /// Runs each warp until it has ended, or must wait at a meeting.
  void advance(Members group, bool reversed);

  WarpOrder order;

 private:
  [[nodiscard]] std::vector<bool> findPauses() const;
  void advanceWarp(Members warp, bool reversed);
  void notePartings(Members warp, Members running);
  [[nodiscard]] bool continuesStore(std::uint32_t pc) const;

  Launch& launch_;
  Interpreter& interpreter_;
  Atomic atomic_;
  std::uint32_t width_;
  std::vector<std::uint32_t> rejoins_;
  std::optional<std::uint32_t> lastStore_;  ///< If that is what the running warp did last.
};

}  // namespace clprove::explore
