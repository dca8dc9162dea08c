#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "explore/machine/interpreter.hpp"
#include "explore/schedule/collectives.hpp"
#include "explore/schedule/copies.hpp"
#include "explore/schedule/excusing_meetings.hpp"

namespace clprove::explore {

/// The instructions that the work-items of a group or sub-group carry out together. One is known
/// by its place in the inlined code and the trips of the loops around it.
class ConvergentOperations {
 public:
  ConvergentOperations(Launch& launch, Interpreter& interpreter)
      : launch_(launch),
        context_(launch.context),
        interpreter_(interpreter),
        excusing_(launch, interpreter) {}

  void startGroup() { excusing_.startGroup(); }

  /// The first work-item at a masked meeting that lacks nobody; null if there is none.
  [[nodiscard]] WorkItem* firstReady(Members members) const {
    return excusing_.firstReady(members);
  }
  /// That one, or else the one whose meeting comes first in the program; null if none is at one.
  [[nodiscard]] WorkItem* earliest(Members members) const;
  /// Those of a group whom the work-item's meeting concerns.
  [[nodiscard]] Members scopeOf(Members group, const WorkItem& item) const;
  /// Carries out the leader's meeting. No member may be able to run, or be at an earlier meeting.
  /// False if they are certain to have diverged, after which the group has no meaning.
  bool hold(Members members, WorkItem& leader, Copies& copies);
  /// The common case of `hold`, when all of a group are at one unguarded barrier; else false.
  bool holdPlainBarrier(Members group);

 private:
  [[nodiscard]] std::vector<ir::Reg> uniformRegisters(const ir::Instruction& instruction) const;
  term::Term disagreement(Members present, const WorkItem& leader);
  [[nodiscard]] ReplayedFault describeDivergence(Members members, const WorkItem& leader) const;
  void barrier(Sync sync, const WorkItem& leader);

  Launch& launch_;
  Context& context_;
  Interpreter& interpreter_;
  ExcusingMeetings excusing_;
};

}  // namespace clprove::explore
