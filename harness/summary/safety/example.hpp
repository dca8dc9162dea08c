#pragma once

#include "summary/safety/doubt.hpp"
#include "summary/summary.hpp"

namespace clprove::summary {

/// With the smallest sizes that a short search finds. It says which `cells` are at those.
std::optional<Example> exampleOf(Knowledge& knowledge, const std::vector<Formula>& formulas,
                                 const std::optional<std::array<Polynomial, 6>>& otherIds = {},
                                 std::span<const std::pair<term::SymbolId, Polynomial>> cells = {});

}  // namespace clprove::summary
