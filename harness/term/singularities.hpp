#pragma once

#include <optional>
#include <vector>

#include "term/store.hpp"
#include "term/term_map.hpp"

namespace clprove::term {

/// The exponent of a call that raises to a constant power.
std::optional<double> constantExponent(const Store& store, const Node& call);

/// Whether the integer is only bits of cells, cut and joined, as a float in a struct is.
bool isReadFromInput(const Store& store, Term integer);

/// Finds where a term has no value over the reals. Algebra that takes x / 0 for some number would
/// prove a mean that lacks its test for no elements equal to one that has it.
class Singularities {
 public:
  explicit Singularities(Store& store) : store_(store) {}

  /// The condition under which evaluating the term divides by zero or leaves the domain of a root
  /// or a logarithm. An `Ite` evaluates only the arm that it takes.
  Term when(Term term);

  /// Whether the float rests on computed bits, or on a value that is left to the device. Either may
  /// be an infinity or NaN although every input is finite.
  bool restsOnBits(Term term);

 private:
  [[nodiscard]] Term known(Term term) const {
    return store_.has(term, kHasPartial) ? conditions_.get(term) : kFalse;
  }
  Term isZero(Term divisor);
  bool isMadeOfSquares(Term root);
  Term outsideDomain(const Node& call);
  Term ownCondition(const Node& node);
  Term step(Term term);

  Store& store_;
  TermMap<Term> conditions_;
  TermMap<std::optional<bool>> restsOnBits_;
  TermMap<std::optional<bool>> isMadeOfSquares_;
  std::vector<Term> stack_;
};

}  // namespace clprove::term
