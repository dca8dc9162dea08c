#pragma once

#include "summary/facts/knowledge.hpp"

namespace clprove::summary {

/// Questions about the indices of all launches of a plan.
class Indices {
 public:
  /// `factOf` gives what is known of the inputs.
  Indices(arith::Algebra& shared, const Budget& budget, std::function<Formula(Atom)> factOf);

  /// The first k from 0 on with `room < step * k`; 0 unless the step is positive.
  Polynomial tripCount(const Polynomial& room, const Polynomial& step);
  [[nodiscard]] bool isTripCount(Atom atom) const;
  /// Holds of the value of such an atom, and of no other natural number.
  Formula defines(Atom count, const Polynomial& value);

  /// Equal in the context, with fewer wrap-arounds and divisions.
  Polynomial simplify(Context context, const Polynomial& a);
  Formula simplify(Context context, Formula formula);
  /// Likewise, without the conjuncts that hold; kNever if it cannot.
  Formula decide(Context context, Formula formula);
  /// The fewest of its own inequalities that say the same, if some do.
  Formula shortened(Context context, Formula formula);
  Context assume(Context context, Formula formula);
  bool excludes(Context context, Formula formula, arith::Effort effort = arith::Effort::Full);
  bool areEqual(Context context, const Polynomial& a, const Polynomial& b);

  /// A variable that nothing has used yet.
  Atom fresh(arith::Range range);
  bool restsOnAny(const Polynomial& a, std::span<const Atom> atoms);

  arith::Algebra& algebra;
  arith::Prover prover;

 private:
  std::optional<std::pair<Polynomial, Polynomial>> rowAndColumn(Context context,
                                                                const Polynomial& index,
                                                                const Polynomial& pitch);
  Polynomial joined(Polynomial a);
  Polynomial withoutDivisions(Context context, const Polynomial& a);
  Polynomial withoutDivision(Context context, Atom atom);

  arith::FunctionId tripCount_;
  absl::flat_hash_map<std::pair<Context, Atom>, Polynomial> divisions_;
  unsigned variables_ = 0;
};

}  // namespace clprove::summary
