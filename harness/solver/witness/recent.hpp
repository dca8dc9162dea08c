#pragma once

#include <list>

#include "solver/core/question.hpp"
#include "term/evaluate.hpp"

namespace clprove::solver {

/// The last few witnesses, each with what has been evaluated under it. The next guard of a loop
/// mostly holds under the witness of the one before, and only its new part needs evaluating.
class RecentWitnesses {
 public:
  explicit RecentWitnesses(const term::Store& store) : store_(store) {}

  void remember(term::Assignment witness);
  /// One under which the question holds in the IEEE view, or null.
  const term::Assignment* find(const Question& question);

 private:
  struct Entry {
    Entry(const term::Store& store, term::Assignment assignment)
        : witness(std::move(assignment)), evaluate(store, witness) {}
    term::Assignment witness;
    term::Evaluator evaluate;
  };

  const term::Store& store_;
  std::list<Entry> entries_;  ///< The last used first.
};

}  // namespace clprove::solver
