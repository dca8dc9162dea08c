#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "explore/ordering/knowledge.hpp"
#include "explore/races/access_index.hpp"
#include "explore/races/conflict.hpp"

namespace clprove::explore {

/// The reads, or the writes, that a group has made of one region without synchronising in between.
/// Knowledge holds *marks*: one for all of a bundle, and one for each work-item's part of it.
struct Bundle {
  std::size_t first = 0;  ///< In the index.
  std::size_t count = 0;
  std::uint64_t group = 0;
  SpaceIndex space = 0;
  /// It does not say who made it, so nothing orders it. Otherwise each way to share out a queue of
  /// tasks would be a state of its own.
  bool isAnonymous = false;
  std::vector<std::uint64_t> items;  ///< Rising.
  std::uint32_t mark = 0;
  BitSet marksInUse;
  BitSet rivals;  ///< Its own group, and those that any schedule has shown in conflict with it.
  /// Those of them that were known when this pass of the search began. If it learnt of more as it
  /// went, equal states would drop different bundles.
  BitSet settledRivals;
  bool wasDropped = false;
};

/// All bundles of all states of a search, each once.
class Bundles {
 public:
  Bundles(Launch& launch, bool learnsRivals)
      : spots(launch), conflicts(launch, false), launch_(launch), learnsRivals_(learnsRivals) {}

  /// They must be of one group, region and asynchronous copy. The same accesses make the same
  /// bundle, unless they are of another `instance`.
  std::uint32_t numberOf(std::vector<Access> accesses, bool isAnonymous,
                         std::uint32_t instance = 0);
  Bundle& operator[](std::uint32_t number) { return bundles_[number]; }
  [[nodiscard]] std::span<const Access> accessesOf(std::uint32_t number) const {
    return std::span(index.accesses()).subspan(bundles_[number].first, bundles_[number].count);
  }
  /// The mark of a work-item's part, or of all of it, for Knowledge to hold.
  std::uint32_t useMark(std::uint32_t number, std::optional<std::uint64_t> item);
  /// One that stands for no bundle.
  std::uint32_t newMark() { return markCount_++; }
  [[nodiscard]] std::optional<std::uint32_t> findMark(std::uint32_t number,
                                                      std::uint64_t item) const;

  /// Whether this pass has dropped a bundle that has turned out to have more rivals.
  [[nodiscard]] bool hasMissedRivals() const;
  /// For the start of a pass.
  void settleRivals();

  /// Whether accesses by these instructions, with these uses, may race or fail to commute.
  [[nodiscard]] bool canMatter(const Access& a, const Access& b) const {
    return conflicts.canMatter(a, b) || mayContend(a, b);
  }
  [[nodiscard]] bool mayContend(const Access& a, const Access& b) const {
    return a.use.isAtomic && b.use.isAtomic && runsAtOnce[a.region] && orderMatters(a.use, b.use);
  }

  Spots spots;
  AccessIndex index;  ///< Tagged with the bundle.
  Conflicts conflicts;
  std::vector<bool> runsAtOnce;  ///< By region: one order of its atomics must stand for all.

 private:
  void learnRivals(std::uint32_t number, const Access& access, const Spot& spot);

  Launch& launch_;
  bool learnsRivals_;
  std::deque<Bundle> bundles_;
  absl::flat_hash_map<Words, std::uint32_t> numbers_;
  absl::flat_hash_map<std::pair<std::uint32_t, std::uint64_t>, std::uint32_t> marks_;
  std::uint32_t markCount_ = 0;
};

}  // namespace clprove::explore
