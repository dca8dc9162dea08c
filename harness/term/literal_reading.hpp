#pragma once

#include <map>
#include <vector>

#include "term/store.hpp"
#include "term/term_map.hpp"

namespace clprove::term {

/// How far from a finite constant the number may be that it is read as, here or by normal forms.
double roundingOfLiteral(Type type, std::uint64_t bits);

/// Restates terms for the real view, with each constant that is added, multiplied or divided by,
/// at once or after it is chosen, read as the short fraction or decimal that rounds to it.
///
/// That moves a value by less than the compiler's rounding did. Where so little can change a result
/// by much, as under a conversion to an integer or in most comparisons, constants keep their bits.
class LiteralReading {
 public:
  /// With `formulas`, only those constants are restated, each by its formula.
  explicit LiteralReading(Store& store, std::map<Term, Term> formulas = {})
      : store_(store), formulas_(std::move(formulas)) {}

  Term operator()(Term term);

 private:
  Term literal(Term constant);
  /// A constant, or a choice with constants among its arms, as an operand of arithmetic.
  Term asOperand(Term root);
  /// These two give kNone when they are done, or else a term to restate first.
  Term step(Term term);
  Term restateTest(const Node& choice, Term& test);

  Store& store_;
  std::map<Term, Term> formulas_;
  TermMap<Term> images_;
  TermMap<Term> operands_;
  std::vector<Term> stack_;
};

}  // namespace clprove::term
