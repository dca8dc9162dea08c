#pragma once

#include <absl/container/flat_hash_set.h>

#include <compare>
#include <cstdint>
#include <memory>
#include <tuple>
#include <vector>

#include "explore/ordering/ordering.hpp"
#include "explore/schedule/copies.hpp"

namespace clprove::explore {

inline bool isStep(Stop stop) { return stop == Stop::Atomic || stop == Stop::Access; }

/// A work-item of a State.
struct Slot {
  std::uint32_t group = 0;  ///< In State::groups.
  std::uint32_t index = 0;
  friend auto operator<=>(const Slot&, const Slot&) = default;  // NOLINT
};

inline constexpr std::uint32_t kNoNode = ~std::uint32_t{0};

struct Member {
  WorkItem item;
  std::uint32_t restedAt = 0;    ///< Its instruction between the last two steps.
  std::uint32_t node = kNoNode;  ///< That place, as Footprints knows it.
  std::uint32_t name = 0;        ///< Once it is known.
};

/// A group between two steps. Only its `ready` work-items take part in the search.
struct Group {
  std::uint64_t id = 0;
  std::vector<std::shared_ptr<Member>> members;
  std::vector<Storage> local;
  Copies copies;
  std::vector<std::uint32_t> ready;    ///< The indices of those that can take a step.
  std::vector<std::uint32_t> waiting;  ///< One index for each meeting at which some wait.
  /// It is *fresh* until it takes a step: interchangeable with the others that Symmetry has given
  /// this number. Otherwise 0.
  std::uint32_t peers = 0;

  // What has been worked out about it, until it changes.
  std::uint32_t name = 0;
  /// A work-item's index, a path and a value: reading that leaves it where it was.
  absl::flat_hash_set<std::tuple<std::uint32_t, term::Term, term::Term, std::uint64_t>> waits;
  /// On this path, none of the messages from `oldest` on lets a work-item move.
  struct Blocker {
    term::Term path;
    std::shared_ptr<const Messages> messages;
    std::uint32_t oldest;
  };
  std::map<std::uint32_t, Blocker> blockers;  ///< By index.
};

/// A whole launch between two steps. States share the parts in which they agree.
struct State {
  // Parts that are made this state's own, so that they may change.
  Group& ownGroup(std::uint32_t position);
  Member& ownMember(Slot slot);

  [[nodiscard]] const WorkItem& itemAt(Slot slot) const {
    return groups[slot.group]->members[slot.index]->item;
  }
  /// The positions of the running groups. The first of fresh peers stands for all.
  [[nodiscard]] std::vector<std::uint32_t> distinctGroups() const;
  /// Their work-items that can take a step.
  [[nodiscard]] std::vector<Slot> enabled() const;

  std::vector<std::shared_ptr<Group>> groups;  ///< Null before the start and after the end.
  BitSet running;                              ///< Their ids.
  std::vector<Storage> buffers;
  Ordering ordering;
  term::Term path = term::kTrue;
  Trail trail;
  bool isBroken = false;  ///< A fault has left it without meaning.
};

struct StateName {
  std::uint32_t shape = 0;  ///< Of all but knowledge.
  std::uint32_t whole = 0;
  std::vector<Ordering::Holding> holdings;
};

std::uint32_t nameOfMember(const Launch& launch, Member& member);
/// Whether a group has come back to where it was, but for its trips and memory that it has filled.
bool isAsItWas(const Launch& launch, const Group& before, const Group& after);
StateName nameOf(const Launch& launch, const State& state);
/// Of what a finished launch leaves behind.
std::uint32_t nameOfOutcome(const Launch& launch, const State& state);
/// Of two states with one shape, the one that knows less can do all that the other can.
bool knowsNoMore(const std::vector<Ordering::Holding>& less,
                 const std::vector<Ordering::Holding>& more);

}  // namespace clprove::explore
