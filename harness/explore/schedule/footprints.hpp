#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <optional>
#include <vector>

#include "explore/schedule/state.hpp"

namespace clprove::explore {

/// Partial-order reduction from what the search itself has seen.
///
/// For each place at which a work-item has stopped, this keeps the atomics that it was seen to do
/// from there on. A state then needs only a set of work-items whose next steps are independent of
/// all that the others can do first. The search is repeated until it sees nothing new. That is
/// sound: the first unseen operation of any schedule follows only seen ones, so the reduced search
/// reaches it too.
class Footprints {
 public:
  explicit Footprints(const Launch& launch) : launch_(launch) {}

  /// Notes where a work-item has stopped and where it stopped last, and names the new place.
  std::uint32_t visit(std::uint32_t slot, const WorkItem& item, std::optional<std::uint32_t> last);
  /// Changes whenever something new is seen.
  [[nodiscard]] std::uint64_t version() const { return version_; }
  /// Work-items that can step, and whose steps stand for those of all.
  std::vector<std::uint32_t> persistentSet(const State& state);

 private:
  static constexpr std::uint32_t kAnyRegion = ~std::uint32_t{0};

  struct Operation {
    std::uint32_t region = kAnyRegion;
    bool isLocal = false;
    std::optional<std::uint64_t> word;  ///< Its offset in units of 4 bytes, if that is known.
    bool isWide = false;
    Use use;
    friend bool operator==(const Operation&, const Operation&) = default;
  };
  struct Node {
    std::vector<Operation> operations;
    std::vector<std::uint32_t> next;
    bool isGroupMeeting = false;
    std::uint64_t summarisedAt = 0;
    std::vector<Operation> beforeMeeting;  ///< From here until its group next meets.
    std::vector<Operation> ever;
  };

  [[nodiscard]] Operation operationOf(const WorkItem& item) const;
  [[nodiscard]] bool dependent(const Operation& a, const Operation& b, bool sameGroup) const;
  const Node& summary(std::uint32_t node);
  [[nodiscard]] std::vector<Operation> reach(std::uint32_t node, bool pastMeetings) const;
  std::vector<std::uint32_t> closure(const State& state, std::uint32_t seed, std::size_t fewerThan);

  const Launch& launch_;
  absl::flat_hash_map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> numbers_;
  std::vector<Node> nodes_;
  std::uint64_t version_ = 1;
};

}  // namespace clprove::explore
