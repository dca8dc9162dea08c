#pragma once

#include <cstdint>
#include <set>
#include <vector>

#include "explore/launch.hpp"

namespace clprove::explore {

/// What the atomics of a launch may do to one region, read off the code.
struct AtomicUse {
  bool isUsed = false;
  /// Its atomics are steps of a search. The others run as plain accesses do, for as long as no two
  /// that happens-before leaves unordered fail to commute.
  bool isScheduled = false;
  bool hasLoadsOrStores = false;  ///< A compare-exchange that fails is a load.
  /// It has updates that others may precede after they have run: with no result, or no effect.
  bool hasLooseUpdates = false;
  bool hasWeakStores = false;  ///< They may continue a release sequence without heading one.
};

/// Whether a work-item may stay at the atomic until another has done something.
bool mayWaitAt(const Code& code, std::uint32_t pc);
/// Whether it may do so in a loop whose only atomics are loads.
bool waitsByLoads(const Code& code);

/// How a launch is run one step at a time.
struct AtomicUses {
  AtomicUses(Launch& launch, bool everyAccess);

  /// Whether the code from an instruction on has an atomic that may be on the region.
  [[nodiscard]] bool mayFollow(std::uint32_t pc, std::uint32_t region) const {
    return pc < reachEnd_[region];
  }

  /// Otherwise each cell of the region keeps only its latest message.
  [[nodiscard]] bool keepsMessages(std::uint32_t region) const {
    return readsStale && (regions[region].hasLoadsOrStores || regions[region].hasLooseUpdates);
  }

  std::vector<AtomicUse> regions;
  /// The atomics that an acquire fence follows before any meeting or atomic that writes.
  std::set<std::uint32_t> fencesAtOnce;
  bool takesEveryAccess;  ///< As a step, with no reduction.
  bool readsStale = false;
  bool areSequential = true;  ///< All that are scheduled, so that interleavings say all.
  bool meetsWeakly = false;   ///< A meeting that does not order them comes between two of them.
  bool keepsTotalOrder = false;

 private:
  std::vector<std::uint32_t> reachEnd_;  ///< By region.
};

}  // namespace clprove::explore
