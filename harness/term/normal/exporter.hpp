#pragma once

#include <utility>
#include <vector>

#include "term/normal/algebra.hpp"
#include "term/term_map.hpp"

namespace clprove::term::normal {

/// Writes normal forms as terms again. In the real view every float comes out as a double.
class Exporter {
 public:
  /// Given intervals, it writes each large collection as a new symbol within its bounds.
  Exporter(Store& store, Algebra& algebra, View view, Intervals* intervals = nullptr)
      : store_(store),
        algebra_(algebra),
        table_(algebra.table()),
        view_(view),
        intervals_(intervals) {}

  Term operator()(Expr expr);
  /// Spells out the expression itself even if it is large.
  Term inFull(Expr expr);

 private:
  [[nodiscard]] bool hides(Expr expr) const;
  Term standIn(Expr expr);
  Term write(Expr expr);
  Term writeNumber(Type type, Coefficient value);
  Term writeOperation(const Expression& e);
  Term writeSet(Expr set);
  Term writeRange(const Expression& range);
  /// What a sum adds and what it takes away; kNone for nothing.
  std::pair<Term, Term> writeSides(Expr sum, Coefficient offset);
  Term orZero(Term term, Type type) { return term != kNone ? term : store_.constant(type, 0); }

  Store& store_;
  Algebra& algebra_;
  Expressions& table_;
  View view_;
  Intervals* intervals_;
  TermMap<Term> terms_;
};

}  // namespace clprove::term::normal
