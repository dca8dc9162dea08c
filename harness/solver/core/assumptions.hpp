#pragma once

#include <map>
#include <vector>

#include "solver/core/question.hpp"
#include "term/term_map.hpp"

namespace clprove::solver {

/// The assumptions, in groups that share no cell. A question needs only the groups that it touches,
/// as long as the others can be met.
class Assumptions {
 public:
  Assumptions(term::Store& store, const std::vector<term::Term>& assumptions);

  /// Each is the conjunction of one group.
  [[nodiscard]] const std::vector<term::Term>& groups() const { return groups_; }
  Question about(term::Term condition);

 private:
  term::Term touchedByLeaf(term::Term leaf);
  term::Term unite(term::Term a, term::Term b);

  term::Store& store_;
  std::vector<term::Term> groups_;
  /// The groups that read a symbol; one, if they read it at an index that is not constant.
  std::map<term::SymbolId, term::Term> ofSymbol_;
  std::map<term::SymbolId, term::Term> ofIndexedSymbol_;
  std::map<term::Term, std::vector<term::Term>> members_;  ///< The groups in a conjunction.
  /// For each term, the conjunction of the groups that share a cell with it.
  term::TermMap<term::Term> touched_;
  std::vector<term::Term> stack_;
};

}  // namespace clprove::solver
