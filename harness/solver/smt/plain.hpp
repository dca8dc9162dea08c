#pragma once

#include <memory>

#include "solver/solver.hpp"

namespace clprove::solver {

/// Z3 on the direct encoding, with no rewrite, interval, normal form or sample on the way: the
/// oracle against which those are tested.
class PlainSolver {
 public:
  PlainSolver();
  ~PlainSolver();

  /// The witness is Z3's model, unchecked; on floats it may need a device's freedom. Unknown after
  /// some tens of seconds.
  Answer check(const term::Store& store, term::Term condition, term::View view);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace clprove::solver
