#pragma once

#include "summary/contract/contract.hpp"
#include "summary/contract/workload.hpp"

namespace clprove::summary {

/// Turns inequalities into clauses on the open inputs, and keeps those that the workload allows.
class Clauses {
 public:
  Clauses(Knowledge& knowledge, Workload& workload, const std::set<std::string>& open)
      : knowledge_(knowledge), workload_(workload), open_(open) {}

  /// The name of the open scalar or table that an atom is read from; else empty.
  [[nodiscard]] std::string inputOf(Atom atom) const;
  /// Polynomials over the scalars that are at least `a` on the path, the tightest first.
  std::vector<Polynomial> ceilingsOf(PathId path, const Polynomial& a);
  /// Makes `a` at least 0 by a bound on the input `atom`. All else in it must be scalars.
  bool bound(Atom atom, const Polynomial& a);
  void align(Atom scalar, Int multiple);

  std::vector<Clause> take() { return std::move(clauses_); }

 private:
  [[nodiscard]] bool dependsOn(const std::set<std::string>& names, const std::string& name) const;

  Knowledge& knowledge_;
  Workload& workload_;
  const std::set<std::string>& open_;
  arith::Algebra& algebra_ = knowledge_.algebra;
  std::vector<Clause> clauses_;
};

/// An assertion on the scalars alone is the author's word on what the host passes.
inline bool isPrecondition(const Setting& setting, const Check& check) {
  return check.kind == plan::Kind::Assertion && check.path == 0 &&
         setting.symbols.dependenceOf(check.holds).isFixed();
}

/// What a polynomial is on each side of its choices.
std::vector<Polynomial> armsOf(arith::Algebra& algebra, const Polynomial& a);

/// Has each stride of a store cover all that lies within it.
void coverRows(Knowledge& knowledge, Workload& workload, Clauses& clauses);

}  // namespace clprove::summary
