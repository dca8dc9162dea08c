#pragma once

#include <vector>

#include "solver/solver.hpp"

namespace clprove::explore {

/// What every question of a symbolic run takes for granted.
class Premises {
 public:
  explicit Premises(solver::Solver& solver) : solver_(solver) {}

  /// A restriction of the inputs that the author asked for.
  void assume(term::Term condition);
  /// A fact about unknowns that the run itself introduced.
  void addAxiom(term::Term condition);
  /// Later questions go without them.
  void dropAxioms();

  [[nodiscard]] const std::vector<term::Term>& assumptions() const { return assumptions_; }
  [[nodiscard]] bool hasAxioms() const { return !axioms_.empty(); }

  /// The solver, with all that is taken for granted so far.
  solver::Solver& solver();
  /// Whether any input meets the author's assumptions.
  solver::Answer checkAssumptions(term::View view);

 private:
  solver::Solver& solver_;
  std::vector<term::Term> assumptions_;
  std::vector<term::Term> axioms_;
  bool usesAxioms_ = true;
  bool solverIsStale_ = true;
};

}  // namespace clprove::explore
