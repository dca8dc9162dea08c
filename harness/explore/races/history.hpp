#pragma once

#include <array>
#include <cstdint>
#include <functional>

#include "explore/ordering/modification_order.hpp"
#include "explore/races/bundles.hpp"

namespace clprove::explore {

/// The race detector for any schedule. It works on the state that HappensBefore has entered.
///
/// A step's accesses are logged, and become Bundles of the state when the step ends or a work-item
/// releases them. Two conflicting accesses race unless the later one's work-item knows the other.
class History final : public RaceDetector {
 public:
  /// One that `reduces` forgets what no later access can race with, as far as the search has seen.
  History(Launch& launch, const AtomicUses& uses, HappensBefore& happensBefore,
          ModificationOrder& cells, bool reduces);

  void record(const Access& access) override;
  void synchronise(const Sync& sync) override;

  /// Whether a work-item's access may race with the past, if it acquires nothing first.
  bool isExposed(const Access& access);
  /// Moves the log into the state, which must be done before that is copied or left.
  void flush();
  /// Flushes a log that holds one access, and gives the knowledge of that alone.
  Knowledge flushAlone();
  /// Lets a work-item pass its own accesses on.
  void publish(std::uint64_t item);
  void endGroup(std::uint64_t id);
  /// Forgets each bundle that is known to all of its rivals among the `running` groups.
  void dropSettled(const BitSet& running,
                   const std::function<const GroupOrder*(std::uint64_t)>& orderOf);

  Bundles bundles;
  bool mayKnowTooLittle = false;  ///< Some state has been made to forget what it knew.
  std::uint64_t additions = 0;    ///< Counts those of bundles that change what may race.
  /// Counts accesses to memory that other groups can change, scheduled atomics aside.
  std::uint64_t globalAccesses = 0;

 private:
  [[nodiscard]] bool isAnonymous(const Access& access) const;
  /// Bundles that kept what they have stored would tell in which order a lock was taken.
  [[nodiscard]] bool dropsValues(std::uint32_t region) const {
    return reduces_ && !launch_.precision.rewritten.contains(region);
  }
  [[nodiscard]] bool isScheduled(const Access& access) const {
    return access.use.isAtomic && uses_.regions[access.region].isScheduled;
  }
  void compare(const Access& earlier, const Access& access);
  template <typename Visit>
  void forEachUnordered(const Access& access, const Spot& spot, const Visit& visit);
  void compareWithPast(const Access& access, const Spot& spot);
  void flush(AccessIndex& log);
  void add(std::uint32_t number, bool matters);
  bool forget(const BitSet& marks);

  Launch& launch_;
  const AtomicUses& uses_;
  HappensBefore& happensBefore_;
  ModificationOrder& cells_;
  bool reduces_;
  std::uint32_t latest_ = 0;  ///< The bundle that was flushed last.
  AccessIndex localLog_;
  AccessIndex globalLog_;
};

}  // namespace clprove::explore
