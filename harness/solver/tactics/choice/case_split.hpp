#pragma once

#include <absl/container/flat_hash_set.h>

#include "solver/core/goal.hpp"
#include "solver/core/workspace.hpp"

namespace clprove::solver {

/// Case splitting: `p(x)` is Unsat if `p(v)` is for each `v` of a cover of the integer cell `x`.
/// The cover has each value that the cell's range and `given` allow. If the cell is only compared
/// with constants, and no read at a computed index can reach it, one value for each gap will do.
///
/// Conditions are split on the cell that steers most of their branches and indices.
class CaseSplit {
 public:
  CaseSplit(Workspace& workspace, term::View view, const Subsolver& solve)
      : workspace_(workspace), view_(view), solve_(solve) {}

  Step apply(const Query& query, const QueryBudget& budget);

 private:
  Step decide(const Query& query, term::Term cell, const std::vector<std::uint64_t>& values,
              const QueryBudget& budget);

  Workspace& workspace_;
  term::View view_;
  const Subsolver& solve_;
  absl::flat_hash_set<std::uint64_t> closedCases_;
};

}  // namespace clprove::solver
