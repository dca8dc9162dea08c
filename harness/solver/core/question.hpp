#pragma once

#include <array>

#include "term/assignment.hpp"
#include "term/evaluate.hpp"

namespace clprove::solver {

/// Can `condition` hold where the assumptions `given` do?
struct Question {
  term::Term condition = term::kTrue;
  term::Term given = term::kTrue;

  [[nodiscard]] std::array<term::Term, 2> roots() const { return {condition, given}; }
  [[nodiscard]] std::uint64_t key() const { return std::uint64_t{given} << 32 | condition; }
};

/// An assumption about inputs picks among real floats, so it is read with rounding even when the
/// claim is over the reals. One about choices describes the execution, and is read as that is.
inline term::View viewOfAssumption(const term::Store& store, term::Term assumption,
                                   term::View view) {
  return store.has(assumption, term::kHasChoice) ? view : term::View::Ieee;
}

/// Whether evaluation shows that the assignment answers the question.
bool holds(const term::Store& store, const Question& question, term::View view,
           const term::Assignment& assignment);

/// Lists the value of every cell that the question reads.
term::Assignment cellsRead(const term::Store& store, const Question& question,
                           const term::CellReader& read);
term::Assignment cellsRead(const term::Store& store, const Question& question,
                           const term::Assignment& assignment);

}  // namespace clprove::solver
