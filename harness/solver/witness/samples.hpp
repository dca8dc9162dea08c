#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "solver/core/question.hpp"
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

/// Goes on from there for about `steps` operations, with values that are seldom needed but often to
/// blame: of any magnitude, next to a whole number, or next to another cell. `count` is not used.
std::optional<term::Assignment> findByLongSampling(const term::Store& store, const Budget& budget,
                                                   std::span<const Question> questions,
                                                   const Sampling& sampling, std::uint64_t steps);

/// Every term below the roots, operands first, with a hash of its values on the samples: 0 if they
/// are all the same. Over the reals, values that differ by rounding mostly hash alike.
std::vector<std::pair<term::Term, std::uint64_t>> signaturesOf(const term::Store& store,
                                                               std::span<const term::Term> roots,
                                                               const Sampling& sampling);

/// Finds a witness for each part of a conjunction that shares no cell with the others.
std::optional<term::Assignment> sampleInParts(term::Store& store, const Budget& budget,
                                              const Question& question, const Sampling& sampling);

}  // namespace clprove::solver
