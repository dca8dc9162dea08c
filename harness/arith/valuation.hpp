#pragma once

#include "arith/algebra.hpp"

namespace clprove::arith {

/// Values for some atoms and products. Any other has the value that its definition gives, or the
/// one nearest to zero. Evaluation may throw TooLarge.
class Valuation {
 public:
  explicit Valuation(const Algebra& algebra) : algebra_(&algebra) {}

  /// All of these come before the first evaluation.
  void set(const Monomial& monomial, Int value);
  Int operator()(const Polynomial& a);
  bool holds(Formula formula);
  /// The atoms that were set or have been evaluated, in ascending order.
  [[nodiscard]] std::vector<Atom> atoms() const;

 private:
  Int of(const Monomial& monomial);
  Int define(Atom atom);
  Int ofCall(Atom atom);

  const Algebra* algebra_;
  absl::flat_hash_map<Monomial, Int> values_;
  absl::flat_hash_map<Formula, bool> truths_;
  std::vector<Atom> calls_;  ///< Those with operands that were set.
};

}  // namespace clprove::arith
