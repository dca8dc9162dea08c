#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <deque>
#include <functional>
#include <set>

#include "explore/search/moves.hpp"

namespace clprove::explore {

/// A depth-first search that finds strongly connected components as it goes (Tarjan). A deadlock is
/// a component with no way out.
///
/// A reduced search remembers only the states at or just after a choice, those after a step back in
/// the code, of which each cycle has one, and from its first choice on those after a barrier. It
/// also leaves out a state if it has finished one that differs only in knowing less.
class StateSearch {
 public:
  /// Is given each different end, and says whether to go on.
  using EndSink = std::function<bool(State&)>;

  StateSearch(Stepper& stepper, EndSink sink)
      : moves(stepper),
        stepper_(stepper),
        context_(stepper.launch.context),
        sink_(std::move(sink)) {}

  /// Makes passes until one has learnt nothing that it should have known. False if it was ended.
  bool run(const std::vector<State>& initial);

  Moves moves;
  std::uint64_t states = 0;
  std::uint64_t schedules = 0;
  bool sawCycle = false;

 private:
  struct Frame {
    State state;
    std::vector<Slot> choices;
    std::size_t taken = 0;
    std::set<Slot> blocked;
    std::vector<Successor> successors;  ///< Of the latest choice, yet to be visited; last first.
    bool hasMoved = false;
    bool hasSoughtEarlyLoad = false;
    bool branches = false;
    bool isExpanded = false;  ///< Its choices are all that there are.
    bool escapes = false;
    StateName name;
    std::uint32_t number = 0;
    std::uint32_t lowest = 0;  ///< The earliest open state that it is known to reach.
  };

  void makePass(const std::vector<State>& initial);
  bool isOutdated();
  [[nodiscard]] bool isWorthRemembering(const Successor& one) const {
    return one.mayCycle || (hasBranched_ && one.hasMetAll);
  }
  bool takesEarlyLoad(Frame& frame);
  void fill(Frame& frame);
  void joinCycle(Frame& frame, std::uint32_t lowest);
  void escape();
  bool isKnown(const StateName& name);
  bool sharesKnowledge(Frame& frame);
  bool isOver(State& state);
  void visit(State state, bool remembers);
  void leave();

  Stepper& stepper_;
  Context& context_;
  EndSink sink_;

  absl::flat_hash_map<std::uint32_t, std::uint32_t> numbers_;  ///< By name.
  /// By shape: what some finished states knew.
  absl::flat_hash_map<std::uint32_t, std::vector<std::vector<Ordering::Holding>>> finished_;
  absl::flat_hash_set<std::uint32_t> outcomes_;
  std::vector<bool> isOpen_;  ///< By number: its component is not complete yet.
  std::vector<std::uint32_t> open_;
  std::deque<Frame> frames_;
  /// Where a search has yet to start. A spurious failure leads to such a state, since it need never
  /// happen and so is no way out of a deadlock.
  std::vector<State> roots_;
  std::uint64_t mostTurns_ = 0;
  std::uint64_t nextLook_ = 0;  ///< At so many states, see whether the pass is worth finishing.
  std::uint64_t sinceFault_ = 0;
  bool hasBranched_ = false;
  bool ended_ = false;
  bool wasCut_ = false;
};

}  // namespace clprove::explore
