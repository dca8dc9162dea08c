#pragma once

#include "arith/prover.hpp"

namespace clprove::arith {

/// A solution in which the `sizes` are as small as a short search finds, and then the `others`, in
/// that order. Both are variables. Nothing says that there is none.
std::optional<Valuation> smallSolution(Algebra& algebra, Prover& prover,
                                       std::vector<Formula> formulas,
                                       const std::vector<Atom>& sizes,
                                       const std::vector<Atom>& others);

}  // namespace clprove::arith
