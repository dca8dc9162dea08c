#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "support/budget.hpp"
#include "term/intervals.hpp"
#include "term/store.hpp"

namespace clprove::solver {

/// Guarded value sets: rules out conditions that rest on counting and on permutations, as tickets
/// and compaction do, and that take Z3 a pigeonhole argument.
///
/// Each term is listed as the few values that it can take, each with a decision diagram of when it
/// does. A value is a constant, or a term that is not looked into. What is asked about those is a
/// free variable, so a condition that is left over may still be impossible.
class GuardedValues {
 public:
  GuardedValues(term::Store& store, term::Intervals& intervals, const Budget& budget,
                term::View view);
  ~GuardedValues();

  /// How many of the first conditions are shown impossible. A call with the same `given` as the
  /// last goes on from where that one stopped.
  std::size_t exclude(std::span<const term::Term> conditions, term::Term given,
                      std::uint64_t steps);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace clprove::solver
