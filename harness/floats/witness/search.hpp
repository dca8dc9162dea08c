#pragma once

#include "floats/floats.hpp"
#include "floats/witness/pattern.hpp"
#include "floats/witness/trace.hpp"

namespace clprove::floats {

struct Witness {
  std::size_t goal = 0;
  term::Assignment inputs;
};

/// Looks for an input that meets the assumptions and on which one of some goals fails.
struct Search {
  const Problem& problem;
  Pattern::Reach reach = Pattern::Reach::Modest;
  /// Judges a goal after a run.
  std::function<bool(const Trace&, std::size_t goal)> fails;
  /// If set, may correct an input before it is run, or reject it.
  std::function<bool(term::Assignment&)> admit;
  /// If set, has the last word on a witness.
  std::function<bool(const Witness&)> confirm;
  std::uint64_t steps = 1 << 20;  ///< Roughly; each style is tried however long the terms are.

  /// Tries a few of the goals, and first the hints.
  [[nodiscard]] std::optional<Witness> run(std::span<const std::size_t> goals,
                                           std::span<const term::Assignment> hints = {}) const;
};

}  // namespace clprove::floats
