#pragma once

#include <vector>

#include "term/term_map.hpp"

namespace clprove::solver {

/// Tells which terms are never NaN in the real view, so that their comparisons are a total order.
class Finiteness {
 public:
  explicit Finiteness(const term::Store& store) : store_(store) {}
  bool isOrdered(term::Term term);
  bool isFinite(term::Term term) { return isOrdered(term) && grades_.get(term) == Grade::Finite; }

 private:
  enum class Grade : std::uint8_t { Unvisited, Finite, Ordered, Arbitrary };
  [[nodiscard]] Grade gradeOf(term::Term term) const;

  const term::Store& store_;
  term::TermMap<Grade> grades_;
  std::vector<term::Term> stack_;
};

}  // namespace clprove::solver
