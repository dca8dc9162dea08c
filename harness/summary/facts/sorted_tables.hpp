#pragma once

#include "summary/facts/knowledge.hpp"

namespace clprove::summary {

/// What each work-item assumes holds of all. If that makes each cell of an input at most the next,
/// then any cell is at most any later one, as with the row starts of a sparse matrix.
class SortedTables {
 public:
  explicit SortedTables(Knowledge& knowledge) : knowledge_(knowledge) {}

  /// The order of each two cells that the formulas read of such an input.
  std::vector<Formula> factsOf(const std::vector<Formula>& formulas);

 private:
  /// The number of cells, if it is sorted.
  std::optional<Polynomial> sortedLength(Atom cell);

  Knowledge& knowledge_;
  std::map<arith::FunctionId, std::optional<Polynomial>> lengths_;
};

}  // namespace clprove::summary
