#pragma once

#include <cstdint>
#include <memory>

#include "solver/core/goal.hpp"
#include "solver/core/workspace.hpp"
#include "term/normal_form.hpp"

namespace clprove::solver {

enum class TacticId : std::uint8_t {
  Renaming,
  Intervals,
  NormalForm,
  Residuals,
  IteLifting,
  CompareExchange,
  Argmin,
  IteCases,
  MtbddEquality,
  GuardedValues,
  Orderings,
  Coefficients,
  ZeroOne,
  CaseSplit,
  Sweeping,
  Sampling,
  Z3,
};

std::string_view name(TacticId id);

/// The tactics for one view, with what they remember from query to query.
class Tactics {
 public:
  /// `isAudit` leaves out those that would keep a claim from Z3.
  Tactics(Workspace& workspace, term::View view, bool isAudit, Subsolver solve);
  ~Tactics();

  [[nodiscard]] bool has(TacticId id) const;
  /// One that is left out changes nothing. Calls are booked to the budget.
  const Tactic& operator[](TacticId id) const;
  /// Forgets which have paid, which holds only among the conditions of one question.
  void startOver();
  term::NormalForms& normalForms();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace clprove::solver
