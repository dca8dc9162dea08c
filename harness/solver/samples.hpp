#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "solver/question.hpp"
#include "support/budget.hpp"

namespace clprove::solver {

struct Sampling {
  term::View view = term::View::Ieee;
  std::uint64_t seed = 0;
  unsigned count = 0;  ///< The most inputs to try; large questions get fewer.
  /// Meets the assumptions, which random inputs seldom do. Some samples keep its cells.
  const term::Assignment* anchor = nullptr;
};

/// Looks for a witness of any question among plain inputs, edge values, the constants that occur in
/// the questions and random values.
std::optional<term::Assignment> findBySampling(const term::Store& store, const Budget& budget,
                                               std::span<const Question> questions,
                                               const Sampling& sampling);

}  // namespace clprove::solver
