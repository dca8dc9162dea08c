#pragma once

#include <functional>
#include <span>
#include <vector>

#include "explore/session.hpp"

namespace clprove::explore {

/// Terms with some of their parts replaced by numbered variables, which keep only the parts'
/// ranges. What holds for all values of the variables holds of the terms. Work-items that run the
/// same code give the same pattern, so one question about it serves them all.
struct Pattern {
  std::vector<term::Term> roots;
  std::vector<term::Term> parts;
  std::vector<term::Term> variables;  ///< One for each part.
};

/// The parts are the cells, the terms that `isOpaque` picks, and the oldest subterms of a large
/// term.
Pattern generalise(Session& session, std::span<const term::Term> roots,
                   const std::function<bool(term::Term)>& isOpaque);

/// A variable of the same range that no pattern uses.
term::Term twinOf(term::Store& terms, term::Term variable);

}  // namespace clprove::explore
