#pragma once

#include <map>
#include <set>

#include "explore/memory/memory.hpp"

namespace clprove::explore {

// Work-items wait for each other at a collective, at a copy and at a barrier for other memory, but
// none of those orders their relaxed atomics: one from before may take effect after.

/// The atomics that can follow this one with a meeting between, but no barrier for its memory.
std::set<std::uint32_t> atomicsPastWeakMeetings(const Launch& launch, std::uint32_t atomic,
                                                bool stopsAtFences);

/// False if the meeting at `meeting` is sure not to order the atomic at `atomic`.
bool mayOrder(const Launch& launch, std::uint32_t meeting, std::uint32_t atomic);

/// Whether its own work-item could not tell if this atomic took effect only at its next one.
bool canBeDelayed(const Launch& launch, std::uint32_t atomic);

/// In a search, an atomic reads only what has run before the meetings that follow it. This tells
/// whether the search has relied on that: whether a work-item has read a cell that another of its
/// group changes later, with only such meetings between them.
class WeakMeetings {
 public:
  explicit WeakMeetings(Launch& launch) : launch_(launch) {}

  void note(const WorkItem& item, const Place& place, Use use);
  /// Adds a gap to the run if the search is no proof.
  void review() const;

 private:
  struct User {
    std::uint32_t pc;
    std::uint64_t item;
    std::uint64_t offset;  ///< kAnyOffset if it is symbolic.
    bool modifies;
    std::uint8_t family;
    friend auto operator<=>(const User&, const User&) = default;  // NOLINT
  };
  static constexpr std::uint64_t kAnyOffset = ~std::uint64_t{0};

  Launch& launch_;
  std::map<std::pair<std::uint64_t, std::uint32_t>, std::set<User>> users_;  ///< By group, region.
};

}  // namespace clprove::explore
