#pragma once

#include <absl/container/flat_hash_map.h>

#include <array>
#include <compare>
#include <cstdint>
#include <map>
#include <set>
#include <vector>

#include "explore/ordering/atomic_uses.hpp"
#include "explore/search/state.hpp"

namespace clprove::explore {

/// Partial-order reduction from what the search itself has seen.
///
/// For each place at which a work-item has stopped, this keeps the atomics that it was seen to do
/// from there on. A state then needs only a set of work-items whose next steps are independent of
/// all that the others can do first. The search is repeated until it sees nothing new. That is
/// sound: the first unseen operation of any schedule follows only seen ones, so the reduced search
/// reaches it too.
///
/// Where loads may be stale, a step loses nothing by going before the loads of others, and a store
/// nothing by going before their stores either. So only what reads waits for what writes.
class Footprints {
 public:
  Footprints(const Launch& launch, const AtomicUses& uses) : launch_(launch), uses_(uses) {}

  /// Notes where a work-item has stopped and where it stopped last, and names the new place. The
  /// places of fresh peers are shared.
  std::uint32_t visit(const Group& group, const WorkItem& item, std::uint32_t last, bool hasMet);
  /// Changes whenever something new is seen.
  [[nodiscard]] std::uint64_t version() const { return version_; }
  /// Work-items that can step and are not `blocked`, and whose steps stand for those of all.
  std::vector<Slot> persistentSet(const State& state, const std::set<Slot>& blocked);

 private:
  static constexpr std::uint32_t kAnyRegion = ~std::uint32_t{0};
  static constexpr std::uint64_t kAnyWord = ~std::uint64_t{0};

  struct Effect {
    std::uint32_t region = kAnyRegion;
    bool isLocal = false;
    std::uint64_t word = kAnyWord;  ///< Its offset in units of 4 bytes.
    bool isWide = false;
    bool reads = true;
    bool writes = false;
    bool modifies = false;
    std::uint8_t family = 0;
    friend auto operator<=>(const Effect&, const Effect&) = default;  // NOLINT
  };
  struct Dependence {
    Effect effect;
    BitSet on;  ///< The effects that it must not be put before, among the first `known`.
    std::size_t known = 0;
  };
  enum Horizon : std::uint8_t { kUntilMeeting, kEver };
  struct Node {
    std::array<BitSet, 2> effects;                    ///< By Horizon.
    std::array<std::set<std::uint32_t>, 2> previous;  ///< By Horizon.
  };
  /// A work-item that can step, or those that wait at one meeting.
  struct Party {
    Slot slot;
    std::uint32_t node;
    bool isReady;
    bool isBlocked;
    bool isFresh;
  };

  std::uint32_t effectOf(const WorkItem& item);
  [[nodiscard]] bool dependsOn(const Effect& next, const Effect& other) const;
  const BitSet& dependencesOf(std::uint32_t effect);
  void spread(std::uint32_t node, Horizon horizon, const BitSet& effects);
  std::vector<Slot> closure(const State& state, const std::vector<Party>& parties, std::size_t seed,
                            std::size_t fewerThan);

  const Launch& launch_;
  const AtomicUses& uses_;
  std::map<Effect, std::uint32_t> effectNumbers_;
  std::vector<Dependence> effects_;
  absl::flat_hash_map<std::tuple<std::uint64_t, std::uint32_t, std::uint32_t>, std::uint32_t>
      numbers_;
  std::vector<Node> nodes_;
  std::uint64_t version_ = 1;
};

}  // namespace clprove::explore
