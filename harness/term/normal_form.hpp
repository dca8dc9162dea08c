#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "support/budget.hpp"
#include "term/store.hpp"

namespace clprove::term {

/// A product whose count differs between two sums. Counts are written as "0", "-2" or "1/3".
struct Discrepancy {
  Term monomial = kNone;  ///< kNone for the constant part.
  std::string actual;
  std::string expected;
};

/// Decides equalities by algebra. Integers become polynomials modulo 2^n and, in the real view,
/// floats become polynomials over the rationals; minima, maxima and bitwise operators become sets.
/// Their atoms are normalised in turn. In the IEEE view float operations keep their shape.
///
/// In the real view a sum or product that may be infinite keeps its shape.
///
/// The compiler rounds `1.0f / 3` and `0.1f` before we see them. So `equal` and `residuals` also
/// try reading a constant in real arithmetic as the short fraction or decimal that rounds to it.
///
/// One object should serve all the equations of a claim: it remembers what they share. The store
/// may grow between calls.
class NormalForms {
 public:
  NormalForms(Store& store, View view, const Budget& budget);
  ~NormalForms();

  /// Tells of a term that will be asked about. Announcing all the sides of a claim first keeps the
  /// work linear where they are parts of one another, in whatever order they come.
  void announce(Term term);

  /// True is a proof that two terms of one type are equal under every assignment. False says
  /// nothing.
  bool equal(Term a, Term b);

  /// For terms that `equal` cannot prove: small conditions such that, if none of them can hold, the
  /// terms are equal. One that holds shows nothing. They may mention new symbols.
  std::optional<std::vector<Term>> residuals(Term a, Term b);

  /// A term that equals `term` in the view, built from its normal form; so a condition may come
  /// back as kTrue or kFalse, and what two terms have in common comes back as one shared term.
  Term normalize(Term term);

  /// Where two sums, or two minima or maxima, differ, oldest term first. Nothing if they have no
  /// part in common to speak of.
  std::optional<std::vector<Discrepancy>> difference(Term actual, Term expected);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace clprove::term
