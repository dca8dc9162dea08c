#include "explore/run/premises.hpp"

#include <utility>

namespace clprove::explore {

void Premises::assume(term::Term condition) {
  if (!assumptions_.empty() && assumptions_.back() == condition) return;
  assumptions_.push_back(condition);
  solverIsStale_ = true;
}

void Premises::addAxiom(term::Term condition) {
  axioms_.push_back(condition);
  solverIsStale_ = true;
}

void Premises::dropAxioms() { solverIsStale_ |= std::exchange(usesAxioms_, false); }

solver::Solver& Premises::solver() {
  if (std::exchange(solverIsStale_, false)) {
    std::vector<term::Term> all = assumptions_;
    if (usesAxioms_) all.insert(all.end(), axioms_.begin(), axioms_.end());
    solver_.setAssumptions(std::move(all));
  }
  return solver_;
}

solver::Answer Premises::checkAssumptions(term::View view) {
  if (assumptions_.empty()) return {.status = solver::Answer::Status::Sat};
  solver_.setAssumptions(assumptions_);
  solverIsStale_ = true;
  return solver_.check(term::kTrue, view);
}

}  // namespace clprove::explore
