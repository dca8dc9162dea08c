#pragma once

#include <set>

#include "explore/launch.hpp"
#include "explore/ordering/ordering.hpp"

namespace clprove::explore {

/// An atomic or a fence, as far as it synchronises.
struct Synchroniser {
  std::uint64_t item = 0;
  std::uint8_t spaces = 0;  ///< The fence's flags, or that of the atomic's cell.
  ir::Order order = ir::Order::Relaxed;
  ir::Scope scope = ir::Scope::Device;
  bool isFence = false;

  [[nodiscard]] bool acquires() const {
    return order != ir::Order::Relaxed && order != ir::Order::Release;
  }
  [[nodiscard]] bool releases() const {
    return order != ir::Order::Relaxed && order != ir::Order::Acquire;
  }
};

/// Local-happens-before and global-happens-before: how barriers, fences, releases and acquires pass
/// Knowledge on. It works on one group of one Ordering at a time.
class HappensBefore {
 public:
  explicit HappensBefore(const Launch& launch);

  void enter(Ordering& ordering, std::uint32_t group) {
    ordering_ = &ordering;
    group_ = group;
  }
  Ordering& ordering() { return *ordering_; }
  [[nodiscard]] const Ordering& ordering() const { return *ordering_; }
  [[nodiscard]] const GroupOrder& group() const;
  GroupOrder& ownGroup() { return own(ordering_->groups[group_]); }
  [[nodiscard]] const ItemOrder& of(std::uint64_t item) const;
  ItemOrder& ownItem(std::uint64_t item) { return ownGroup().items[indexOf(item)]; }
  [[nodiscard]] Knowledge knownBy(std::uint64_t item, SpaceIndex space) const;
  [[nodiscard]] bool hasAcquireFences() const { return hasAcquireFences_; }

  void learn(std::uint64_t item, SpaceIndex space, const Knowledge& knowledge);
  /// Those who have come pool what they know of a space, and `more`.
  void meet(const Sync& sync, SpaceIndex space, Knowledge more);
  /// For an atomic that has read a message with these.
  void acquire(const Synchroniser& reader, const Handovers& handovers);
  void acquireAtFence(const Synchroniser& fence);
  void releaseAtFence(const Synchroniser& fence);
  /// What an atomic leaves with its store. With `namesHead`, the work-item's later stores may
  /// continue the sequence.
  [[nodiscard]] Handovers release(const Synchroniser& writer, bool namesHead) const;
  /// The widest scope in which that may reach anybody.
  [[nodiscard]] std::optional<ir::Scope> reachOf(const Synchroniser& writer) const;
  void retire(std::uint64_t item);
  void retireGroup(std::uint64_t id);

  /// Counts the changes to the Ordering that may rule something out later.
  std::uint64_t lessons = 0;

 private:
  [[nodiscard]] std::uint32_t indexOf(std::uint64_t item) const { return item % groupSize_; }
  void offer(const Synchroniser& releaser, std::uint64_t head, Handovers& into) const;
  [[nodiscard]] bool isWithinScope(const Handover& handover, std::uint64_t item) const;
  [[nodiscard]] bool accepts(const Synchroniser& acquirer, const Handover& handover) const;

  const Launch& launch_;
  std::uint64_t groupSize_ = launch_.grid.groupSize();
  std::set<ir::Scope> acquiringScopes_;
  bool hasAcquireFences_ = false;
  Ordering* ordering_ = nullptr;
  std::uint32_t group_ = 0;
};

}  // namespace clprove::explore
