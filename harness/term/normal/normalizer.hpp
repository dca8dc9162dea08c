#pragma once

#include <vector>

#include "term/normal/algebra.hpp"
#include "term/normal/unfolder.hpp"

namespace clprove::term::normal {

/// Takes terms to normal forms. A tree of sums, or of one set operator, is collected in a single
/// walk; only the terms that are used twice get a normal form of their own.
class Normalizer {
 public:
  Normalizer(const Store& store, Unfolder& unfolder, Intervals& intervals, const Budget& budget,
             View view, Strength strength)
      : store_(store),
        unfolder_(unfolder),
        view_(view),
        algebra_(store, intervals, unfolder.finiteness(), budget, view, strength) {}

  /// The uses of these terms must have been counted.
  Expr operator()(Term term);
  bool equal(Term a, Term b);

  Algebra& algebra() { return algebra_; }
  struct Formed {
    Term term;
    std::uint32_t steps;  ///< Spent on it, beyond its operands.
  };
  /// The terms that have a form, but for constants.
  [[nodiscard]] const std::vector<Formed>& formed() const { return formed_; }

 private:
  /// coefficient * x * y; y may be kNone. In a conjunction, a coefficient of 0 negates x.
  struct Part {
    Part(Term first, Term second = kNone, Coefficient factor = 1)
        : x(first), y(second), coefficient(factor) {}
    Term x;
    Term y;
    Coefficient coefficient;
  };

  /// The normal form of an unfolded term, or kNoExpr once it is noted as missing.
  Expr need(Term term) {
    const Expr known = forms_.get(term);
    return known != kNoExpr ? known : needFirst(term);
  }
  Expr needFirst(Term term);
  /// For an operand of arithmetic.
  Expr needOperand(Term term) {
    return store_.isConstant(term) ? algebra_.literal(term) : need(term);
  }
  void finishMissing();
  /// kNoExpr if operands are missing.
  Expr attempt(Term term);
  Expr attemptOperation(Term term);
  Expr choose(const Node& node, Expr condition, Expr yes, Expr no);

  bool isNumeric(Term term);
  bool isSum(Term term);
  bool isSet(Term term);
  [[nodiscard]] bool isOpen(Term term) const {
    return !unfolder_.isShared(term) && forms_.get(term) == kNoExpr;
  }
  void openSum(Term term, Coefficient coefficient, const Ring& ring);
  /// Opens the pending parts as far as they go, and adds what is left to `parts_`.
  void walkSum(const Ring& ring);
  void cancelParts(const Ring& ring);
  Expr collectSum(Type type);
  Expr collectSet(Term root);
  Expr collectConjunction(Term root);

  const Store& store_;
  Unfolder& unfolder_;
  View view_;
  Algebra algebra_;
  TermMap<Expr> forms_;
  std::vector<Formed> formed_;
  std::vector<Term> missing_;
  std::vector<Term> stack_;
  std::vector<Part> pending_;
  std::vector<Part> parts_;
  std::vector<Expr> operands_;
  std::vector<Algebra::Product> products_;
};

}  // namespace clprove::term::normal
