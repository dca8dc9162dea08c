#pragma once

#include <cstdint>
#include <map>
#include <set>

#include "ir/function.hpp"

namespace clprove::explore {

/// How the order of atomics on one object is left open.
struct OrderModel {
  bool tickets = true;  ///< Constant additions return a permutation of a range, not just anything.
  /// Each global cell is used by one group alone, so that its barriers order the operations.
  bool ownedByGroups = true;
  bool scattered = false;      ///< All operations on the object count as unordered.
  bool lawful = true;          ///< The updates of each batch are alike enough to follow one Law.
  bool undisturbed = true;     ///< No plain write comes in the middle of a scattered batch.
  std::uint64_t capacity = 0;  ///< The most tickets drawn from one cell; 0 until it is known.
  unsigned growths = 0;
  bool wasTightened = false;
};

/// What a search makes of a release sequence that goes on through a store of its head's work-item.
/// Another work-item's store may come between the two after a reader has relied on it.
enum class Continuations : std::uint8_t {
  Unbroken,     ///< That has not been seen.
  Interleaved,  ///< All orders of the atomics on a cell are tried, to find the race.
  Ignored,      ///< The sequence ends at the store, which can only add faults.
};

/// Which sets of groups that stand alike an abstract search takes as interchangeable.
enum class Peers : std::uint8_t { All, Largest, None };

/// How a function is explored. A run starts with the cheapest methods; when one of them turns out
/// not to apply, it notes a stronger one here and throws Restart.
struct Precision {
  std::set<std::uint32_t> logged;  ///< Objects whose accesses are compared one by one.
  std::map<std::uint32_t, OrderModel> unordered;  ///< Objects where the order of atomics matters.
  std::set<std::uint32_t> plainSwaps;  ///< Compare-and-swaps in loops that are no mere retries.
  std::set<std::uint32_t> unretried;   ///< Weak ones whose spurious failure may have an effect.
  bool search = false;                 ///< Enumerate schedules.
  /// The search may allow more than can happen, to reach more groups: it takes them as symmetric,
  /// and ignores the single order of sequentially consistent atomics.
  bool isAbstract = false;
  bool isOutcomeUsed = true;  ///< Otherwise symmetric groups need not be put in order there.
  bool usedSymmetry = false;  ///< For the report.
  Peers peers = Peers::All;
  std::set<std::uint32_t> contended;  ///< Objects whose atomics a search must schedule.
  bool readsStale = false;            ///< The memory model allows more than the interleavings.
  Continuations continuations = Continuations::Unbroken;
  bool mergesKnowledge = true;       ///< No race has been suspected after two states shared theirs.
  std::set<std::uint32_t> recalled;  ///< Objects whose stale messages do more than keep a wait.
  std::set<std::uint32_t> overtaken;  ///< Loads that cannot be EarlyLoads.
  /// Objects with a cell that several steps of a schedule use, so that it matters who they are.
  std::set<std::uint32_t> revisited;
  /// Objects with writes that may race, so that it matters what each has stored.
  std::set<std::uint32_t> rewritten;
  std::set<std::uint32_t> arbitrary;  ///< Accesses in a waived race, whose values mean nothing.
  bool runsWhole = false;             ///< No step of a reference is skipped; see Relevance.

  /// Each Restart raises it, and it is bounded, so restarts come to an end.
  [[nodiscard]] std::uint64_t height() const {
    std::uint64_t sum =
        logged.size() + plainSwaps.size() + revisited.size() + rewritten.size() + arbitrary.size();
    for (const auto& [object, model] : unordered) {
      sum += 1 + model.growths;
      for (const bool isRaised : {!model.tickets, !model.ownedByGroups, model.scattered,
                                  !model.lawful, !model.undisturbed, model.wasTightened})
        sum += isRaised ? 1 : 0;
    }
    for (const bool isRaised : {search, runsWhole, readsStale, !mergesKnowledge})
      sum += isRaised ? 1 : 0;
    return sum + unretried.size() + contended.size() + recalled.size() + overtaken.size() +
           static_cast<unsigned>(peers) + static_cast<unsigned>(continuations);
  }
};

using Precisions = std::map<const ir::Function*, Precision>;

struct Restart {};

}  // namespace clprove::explore
