#pragma once

#include "summary/facts/knowledge.hpp"

namespace clprove::summary {

/// The work that a contract must leave possible, so that it hides no fault: each access and each
/// barrier, each store by the last work-item of a later group, a further round of each loop, and
/// the far side of each guard. All of it is read as if nothing wrapped around.
class Workload {
 public:
  explicit Workload(Knowledge& knowledge);

  Polynomial unwrapped(const Polynomial& a) { return unwrap_(a); }
  Formula unwrapped(Formula formula) { return unwrap_(formula); }
  /// With all that has been assumed.
  Context contextOf(PathId path) { return assuming(plainContextOf(path)); }

  /// Takes a condition on the inputs for granted, unless some work would be lost.
  bool assume(Formula condition);
  /// For each of these scalars, a value up to which all the work can be done.
  std::vector<Int> reachOf(const std::vector<Polynomial>& scalars);

 private:
  struct Goal {
    Context context = arith::kEverywhere;
    bool isFirm = true;  ///< Else it counts only for the reach.
  };

  Context plainContextOf(PathId path);
  Context assuming(Context context);
  void add(Context context, const std::vector<Formula>& wishes, bool isFirm);
  void addAccess(const Access& access);
  void addLoop(LoopId id);
  bool hasInput(Formula formula);
  bool isImpossible(Context context, arith::Effort effort);

  Knowledge& knowledge_;
  arith::Algebra& algebra_ = knowledge_.algebra;
  const Trace& trace_ = knowledge_.trace;
  arith::Substitution unwrap_{algebra_};
  std::vector<Goal> goals_;
  std::set<std::vector<Formula>> known_;  ///< Of each goal, the formulas that have inputs.
  std::vector<Formula> assumed_;
};

}  // namespace clprove::summary
