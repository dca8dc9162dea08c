#pragma once

#include <algorithm>
#include <utility>

#include "term/term_map.hpp"

namespace clprove::solver {

/// Disjoint sets of terms; each starts in a set of its own.
class Partition {
 public:
  term::Term find(term::Term term) {
    term::Term root = term;
    while (parent_.get(root) != term::kNone) root = parent_.get(root);
    while (term != root) term = std::exchange(parent_[term], root);
    return root;
  }

  void join(term::Term a, term::Term b) {
    a = find(a);
    b = find(b);
    if (a != b) parent_[std::max(a, b)] = std::min(a, b);
  }

 private:
  term::TermMap<term::Term> parent_;
};

}  // namespace clprove::solver
