#pragma once

#include <functional>

#include "plan/plan.hpp"
#include "support/budget.hpp"

namespace clprove::plan {

/// The claims of a plan with its loops unrolled. `resolve` gives a constant for each scalar input
/// that has one value. Throws GaveUp if a count is left open.
std::vector<Claim> unrolledClaims(const Plan& plan,
                                  const std::function<term::Term(term::Term)>& resolve,
                                  const Budget& budget);

/// Names a term that is one cell, perhaps converted, as "out[3]"; any other by its formula.
std::string labelOf(const term::Store& terms, term::Term term);

}  // namespace clprove::plan
