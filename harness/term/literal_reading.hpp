#pragma once

#include <vector>

#include "term/store.hpp"
#include "term/term_map.hpp"

namespace clprove::term {

/// Restates terms for the real view, with each constant that is added, multiplied or divided by,
/// at once or after it is chosen, read as the short fraction or decimal that rounds to it.
///
/// That moves a value by less than the compiler's rounding did. Where so little can change a result
/// by much, as under a conversion to an integer or in most comparisons, constants keep their bits.
class LiteralReading {
 public:
  explicit LiteralReading(Store& store) : store_(store) {}

  Term operator()(Term term);

 private:
  Term literal(Term constant);
  /// A constant, or a choice with constants among its arms, as an operand of arithmetic.
  Term asOperand(Term root);
  /// These two give kNone when they are done, or else a term to restate first.
  Term step(Term term);
  Term restateTest(const Node& choice, Term& test);

  Store& store_;
  TermMap<Term> images_;
  TermMap<Term> operands_;
  std::vector<Term> stack_;
};

}  // namespace clprove::term
