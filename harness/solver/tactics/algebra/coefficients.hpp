#pragma once

#include <optional>

#include "term/store.hpp"

namespace clprove::solver {

/// For a condition that two guarded sums differ, the weaker one that some summand is counted a
/// different number of times in them. It speaks of the guards alone, which spares Z3 a search
/// through all their combinations. Nothing for conditions of another kind.
std::optional<term::Term> coefficientsDiffer(term::Store& store, term::Term condition,
                                             term::View view);

}  // namespace clprove::solver
