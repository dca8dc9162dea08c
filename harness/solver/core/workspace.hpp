#pragma once

#include "solver/smt/session.hpp"
#include "solver/solver.hpp"
#include "term/intervals.hpp"

namespace clprove::solver {

/// What the parts of a Solver share.
struct Workspace {
  term::Store& store;
  const Budget& budget;
  Options options;
  term::Intervals intervals{store};
  smt::Session session{budget, options.dumpDirectory};
  /// The assumptions under which guarded values have just served, in either view.
  term::Term suitsGuardedValues = term::kNone;
};

}  // namespace clprove::solver
