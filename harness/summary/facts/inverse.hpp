#pragma once

#include <map>

#include "arith/algebra.hpp"

namespace clprove::summary {

/// Guesses values of some variables at which an index reaches a target, by reading the index as a
/// mixed-radix number. Whoever uses the guess proves what it needs of it.
class Inverse {
 public:
  /// How `2 * size * y + x + 1` is read.
  enum class Reading : std::uint8_t {
    Flat,    ///< `x` is below `2 * size`, and all is moved by 1.
    Matrix,  ///< `x + 1` is a column below `size`.
  };

  Inverse(arith::Algebra& algebra, std::vector<arith::Atom> unknowns,
          Reading reading = Reading::Flat)
      : algebra_(algebra), unknowns_(std::move(unknowns)), reading_(reading) {}

  /// Aims for the greatest `index` that is at most `target`. It leaves alone what has a value.
  void solve(const arith::Polynomial& index, const arith::Polynomial& target);
  /// Notes the remainders that the conjuncts fix, as `lane == 31` does, for an index that has only
  /// the quotient.
  void expect(arith::Formula condition);
  /// Solves the equations among the conjuncts.
  void solveWithin(arith::Formula condition);
  /// Those that have no value get their least.
  std::map<arith::Atom, arith::Polynomial> finish();

 private:
  struct Digit {
    arith::Atom atom;
    arith::Polynomial radix;
  };
  /// What the conjuncts make zero.
  std::vector<arith::Polynomial> zerosOf(arith::Formula condition);
  /// An index with the open operand of an exclusive or in its place, and the target for that.
  std::pair<arith::Polynomial, arith::Polynomial> unswizzled(const arith::Polynomial& index,
                                                             const arith::Polynomial& target,
                                                             const Digit& digit,
                                                             const arith::Polynomial& value);
  bool isUnknown(arith::Atom atom);
  arith::Polynomial withDigits(arith::Polynomial index);
  std::pair<arith::Polynomial, arith::Polynomial> divide(const arith::Polynomial& a,
                                                         const arith::Polynomial& b);

  arith::Algebra& algebra_;
  std::vector<arith::Atom> unknowns_;
  Reading reading_;
  std::map<arith::Atom, arith::Polynomial> values_;
  std::map<arith::Atom, arith::Int> remainders_;
  unsigned depth_ = 0;
};

}  // namespace clprove::summary
