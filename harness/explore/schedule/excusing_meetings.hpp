#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "explore/schedule/collectives.hpp"

namespace clprove::explore {

/// CUDA's meetings, which may have a mask, and as a rule do not wait for those that end instead.
///
/// A masked meeting is *ready* once each lane of its mask has ended or stands at a matching one.
/// Holding the ready ones, and else the earliest, is exact where no guard or mask rests on data,
/// and so in every replay. Where one does, a work-item that may miss a meeting is *excused*: it is
/// taken to end without coming to any other, and it is a fault if it does come. That can suspect a
/// kernel that is right, which its replay then shows, but never misses one that waits for ever.
class ExcusingMeetings {
 public:
  ExcusingMeetings(Launch& launch, Interpreter& interpreter);

  void startGroup() { excuses_.clear(); }
  [[nodiscard]] bool hasExcused() const { return !excuses_.empty(); }

  /// `members` are consecutive, and lack no lane that a mask among them names.
  [[nodiscard]] WorkItem* firstReady(Members members) const;
  /// For a masked meeting, its sub-group. A search must wait for no other lane, so there it is from
  /// the first to the last that comes if the meeting is ready, and else the group.
  [[nodiscard]] Members scopeOf(Members group, const WorkItem& item) const;
  /// As ConvergentOperations::hold.
  bool hold(Members members, WorkItem& leader);

 private:
  struct Excuse {
    term::Term missed = term::kFalse;  ///< That it has missed the meeting.
    term::Term came = term::kFalse;    ///< A guard under which it has not.
  };
  class Holding;

  [[nodiscard]] bool isReady(Members members, const WorkItem& item) const;

  Launch& launch_;
  Interpreter& interpreter_;
  bool hasMasks_;
  /// By the work-item's index, and then by the meeting's instruction.
  std::map<std::uint32_t, std::map<std::uint32_t, Excuse>> excuses_;
};

}  // namespace clprove::explore
