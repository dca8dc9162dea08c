#pragma once

#include <memory>
#include <vector>

#include "solver/prover.hpp"

namespace clprove::solver {

/// Decides questions in one view, in rounds that give every strategy more work than the last.
class Portfolio {
 public:
  /// `isAudit` leaves out the intervals and the normal forms.
  Portfolio(Workspace& workspace, term::View view, bool isAudit);
  ~Portfolio();

  /// Can any question be answered yes? A witness covers only that question's cells. Samples start
  /// from `anchor`, which should meet the assumptions.
  Answer decide(std::vector<Question> questions, Effort effort, const term::Assignment& anchor);

  term::NormalForms& normalForms();

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace clprove::solver
