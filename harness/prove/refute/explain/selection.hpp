#pragma once

#include <map>
#include <set>

#include "prove/refute/explain/events.hpp"
#include "prove/refute/explain/explain.hpp"

namespace clprove::prove {

/// The few events of an execution that a timeline shows: the faulty ones, and what each lane did
/// last before them.
struct Selection {
  std::map<std::uint64_t, bool> events;  ///< By number: whether it is faulty.
  std::set<CellKey> cells;
  std::optional<std::uint64_t> firstCulprit;  ///< The work-item, if all culprits were seen.
};

Selection selectEvents(const Focus& focus, const plan::Witness& witness, const Replayer& replay);

}  // namespace clprove::prove
