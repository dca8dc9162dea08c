#pragma once

#include <functional>
#include <span>
#include <vector>

#include "solver/witness/samples.hpp"

namespace clprove::solver {

/// Equivalent conditions in which inner terms that are equal have become one term. Terms that agree
/// on samples are put to `areEqual` from the bottom up, so two ways to compute one element are
/// compared by themselves, and not inside a sum of many.
std::vector<term::Term> mergeEqualTerms(
    term::Store& store, std::span<const term::Term> conditions, const Sampling& sampling,
    const std::function<bool(term::Term, term::Term)>& areEqual);

}  // namespace clprove::solver
