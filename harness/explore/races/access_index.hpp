#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include <array>
#include <cstdint>
#include <limits>
#include <map>
#include <tuple>
#include <vector>

#include "explore/launch.hpp"
#include "explore/races/access.hpp"

namespace clprove::explore {

/// The bytes from `first` up to `end`; at first, all.
struct Reach {
  std::int64_t first = std::numeric_limits<std::int64_t>::min();
  std::int64_t end = std::numeric_limits<std::int64_t>::max();

  [[nodiscard]] bool meets(const Reach& other) const {
    return first < other.end && other.first < end;
  }
};

/// Where an access is. Two in one area and lane overlap only if their positions say so.
struct Spot {
  std::uint64_t area = 0;  ///< A region, and the group if it is local.
  std::uint64_t lane = 0;  ///< 0 for concrete offsets.
  std::int64_t position = 0;
  Reach reach;  ///< Whatever its unknowns are.
};

/// Finds Spots. An offset's lane is its base, unless that is a multiple of a group's unknown rank.
/// Ranks differ, so groups that each keep to their own slice of an object share a lane, in which
/// they lie as if their ranks were in order. Several sets of groups share it where they use
/// different parts of it.
class Spots {
 public:
  explicit Spots(const Launch& launch) : launch_(launch) {}

  /// They must be a permutation of the numbers below their count.
  void addRanks(const std::vector<term::Term>& ranks);
  Spot of(const Access& access);

 private:
  /// `stride * rank + start`; the stride is 0 for any other base.
  struct Slice {
    std::int64_t stride = 0;
    std::int64_t start = 0;
    std::int64_t role = 0;
    std::size_t set = 0;
  };
  Slice sliceOf(term::Term base);

  const Launch& launch_;
  std::vector<std::vector<term::Term>> ranks_;                                   ///< By set.
  absl::flat_hash_map<term::Term, std::pair<std::size_t, std::int64_t>> roles_;  ///< By rank.
  absl::flat_hash_map<term::Term, Slice> slices_;
  /// By stride, count of ranks, shift, and the set that has it to itself, if any.
  std::map<std::array<std::int64_t, 4>, std::uint64_t> lanes_;
  /// The set that came first, by area, lane and the word that rank 0 uses.
  absl::flat_hash_map<std::tuple<std::uint64_t, std::uint64_t, std::int64_t>, std::size_t> owners_;
};

/// Accesses, each with a tag, by the cells that they may touch.
class AccessIndex {
 public:
  void add(const Access& access, const Spot& spot, std::uint32_t tag);
  void clear();
  [[nodiscard]] const std::vector<Access>& accesses() const { return accesses_; }
  [[nodiscard]] const Spot& spotAt(std::size_t number) const { return spots_[number]; }

  /// Calls `visit(earlier, tag)`, perhaps twice, for each that may overlap `access`. It leaves out
  /// the tags that `skips`, and all that share their instruction and use with one for which
  /// `matters` is false. `visit` may end a tag's turn by returning false. Gives the work done.
  template <typename Matters, typename Skips, typename Visit>
  std::uint64_t search(const Access& access, const Spot& spot, const Matters& matters,
                       const Skips& skips, const Visit& visit) {
    std::uint64_t work = 1;
    for (std::int64_t word = spot.position >> 2; word <= lastWordOf(access, spot); ++word) {
      const auto found = cells_.find({spot.area, spot.lane, word});
      if (found == cells_.end()) continue;
      for (const std::uint32_t head : found->second) {
        if (!matters(accesses_[links_[head].access])) continue;
        for (std::uint32_t at = head; at != kEnd; at = links_[at].next, ++work) {
          const std::uint32_t number = links_[at].access;
          if (!skips(tags_[number])) visit(accesses_[number], tags_[number]);
        }
      }
    }
    if (spot.lane == 0 && !hasLanes_) return work;
    for (const Kind& kind : kindsIn(spot.area)) {
      if ((!kind.isMixed && kind.runs[0].lane == spot.lane) ||
          !matters(accesses_[kind.runs[0].accesses[0]]))
        continue;
      for (const Run& run : kind.runs) {
        ++work;
        if (run.lane == spot.lane || !run.reach.meets(spot.reach) || skips(run.tag)) continue;
        for (const std::uint32_t number : run.accesses) {
          ++work;
          if (!visit(accesses_[number], run.tag)) break;
        }
      }
    }
    return work;
  }

 private:
  static constexpr std::uint32_t kEnd = ~std::uint32_t{0};
  struct Link {
    std::uint32_t access;
    std::uint32_t next;
  };
  struct Run {
    std::uint64_t lane;
    std::uint32_t tag;
    Reach reach;
    std::vector<std::uint32_t> accesses;
  };
  /// The accesses of one instruction and use.
  struct Kind {
    bool isMixed = false;
    std::vector<Run> runs;
  };

  static std::int64_t lastWordOf(const Access& access, const Spot& spot) {
    return static_cast<std::int64_t>(static_cast<std::uint64_t>(spot.position) + access.size - 1) >>
           2;
  }
  const std::vector<Kind>& kindsIn(std::uint64_t area);

  std::vector<Access> accesses_;
  std::vector<Spot> spots_;
  std::vector<std::uint32_t> tags_;
  std::vector<Link> links_;
  /// For each word of 4 bytes, a chain of links for each kind.
  absl::flat_hash_map<std::tuple<std::uint64_t, std::uint64_t, std::int64_t>,
                      absl::InlinedVector<std::uint32_t, 4>>
      cells_;
  bool hasLanes_ = false;
  std::map<std::uint64_t, std::vector<Kind>> kinds_;  ///< By area; made only once lanes need it.
  std::size_t sorted_ = 0;                            ///< So many accesses are in `kinds_`.
};

}  // namespace clprove::explore
