#pragma once

#include <map>
#include <vector>

#include "explore/races/conflict.hpp"

namespace clprove::explore {

/// The race detector for groups that run one after another, from barrier to barrier. Only barriers
/// and waits order accesses.
///
/// A barrier may itself be under a guard, the same for all who meet at it. It then orders two
/// accesses where the guard holds. One that some miss orders only those who come, and then order
/// may also pass from one work-item to the next along several meetings.
class IntervalRaces final : public RaceDetector {
 public:
  using Logs = std::map<std::uint32_t, std::vector<Access>>;  ///< By region.

  explicit IntervalRaces(Launch& launch);

  void record(const Access& access) override;
  void synchronise(const Sync& sync) override;
  void endGroup();
  /// Compares the accesses of different groups.
  void endLaunch();
  [[nodiscard]] const Logs& globalAccesses() const { return global_; }

  IntervalClock localClock;
  IntervalClock globalClock;

 private:
  struct Open {
    std::vector<Access> accesses;  ///< Those that a later one of the group may still race with.
    std::size_t compared = 0;      ///< The first so many have been compared with each other.
  };

  void compare(Open& open);
  term::Term unordered(const Access& a, const Access& b) const;
  [[nodiscard]] bool isOrderedThroughOthers(const Access& a, const Access& b) const;

  Launch& launch_;
  Conflicts conflicts_;
  std::vector<Sync> syncs_;
  bool hasPartialSync_ = false;  ///< Among those: one that left out some of a group or sub-group.
  bool hasNarrowSync_ = false;   ///< And one that was not for the whole group.
  std::map<std::uint32_t, Open> open_;
  Logs global_;
};

}  // namespace clprove::explore
