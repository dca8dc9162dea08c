#pragma once

#include "floats/bounds/analysis.hpp"
#include "floats/specials/footprint.hpp"

/// The stages of `decide`. Each is given the numbers of some goals.
namespace clprove::floats {

using Status = solver::Answer::Status;
using GoalNumbers = std::span<const std::size_t>;

/// What they share.
struct Knowledge {
  explicit Knowledge(const Problem& of) : problem(of), footprint(of), analysis(of, options()) {}

  [[nodiscard]] Analysis::Options options() const {
    return {[this](Term cell) { return footprint.isOpen(cell); }};
  }
  /// Whether a range or an assumption bounds a term of which `isFloatCell` holds.
  bool isBounded(Term cell) {
    const Type type = problem.store.type(cell);
    return problem.store.symbol(symbolOf(problem.store, problem.store.node(cell))).range ||
           analysis.of(cell).exact.numbers.magnitude() < term::Format(type).largest;
  }

  const Problem& problem;
  Footprint footprint;
  Analysis analysis;
};

/// Whether the sides are equal over the reals, with IEEE's special values.
Ruling decideEquality(Knowledge& knowledge, GoalNumbers goals);
/// Sat if overflow spoils a goal; otherwise the caveats of a proof over the reals.
Ruling lookForOverflow(Knowledge& knowledge, GoalNumbers goals);
/// Whether each goal is within its tolerance on every device.
Ruling decideAccuracy(Knowledge& knowledge, GoalNumbers goals);

}  // namespace clprove::floats
