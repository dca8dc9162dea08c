#pragma once

#include <absl/container/flat_hash_map.h>

#include "explore/launch.hpp"

namespace clprove::explore {

/// Control flow that depends on data. A work-item takes both sides of such a branch, each under a
/// guard; the path that is further back in the code always runs first, and paths that meet at an
/// instruction are joined into one.
class Paths {
 public:
  explicit Paths(Launch& launch) : launch_(launch), context_(launch.context) {}

  /// The Branch at the work-item's `pc`.
  void branch(WorkItem& item, term::Term condition);
  /// For a running path at or past the horizon: joins the paths there, and runs the result.
  void join(WorkItem& item);
  /// The backward Jump at the work-item's `pc`.
  void repeat(WorkItem& item);
  /// Ends the running path, which cannot occur or is not to be followed.
  void drop(WorkItem& item);
  /// Makes the running path the only one, in the case where its guard holds.
  static void commit(WorkItem& item);

 private:
  void park(WorkItem& item, std::uint32_t pc, term::Term guard) const;
  void resume(WorkItem& item) const;
  bool canHappen(std::uint32_t pc, term::Term guard, std::uint32_t trips);
  bool waitsForAtomic(const WorkItem& item, LoopCount& count) const;
  bool isUnbounded(const WorkItem& item, std::uint32_t trips);
  [[nodiscard]] bool staysNarrow(const WorkItem& item) const;
  [[nodiscard]] std::optional<term::Term> distantBound(term::Term guard) const;
  void cut(WorkItem& item, std::uint32_t trips);

  Launch& launch_;
  Context& context_;
  absl::flat_hash_map<std::uint32_t, std::uint32_t>
      fruitless_;  ///< Questions in a row that ended no trip.
  absl::flat_hash_map<std::uint32_t, std::uint32_t> cutAt_;  ///< Trips, by the loop's jump.
};

}  // namespace clprove::explore
