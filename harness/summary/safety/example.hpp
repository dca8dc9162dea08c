#pragma once

#include "summary/safety/doubt.hpp"
#include "summary/summary.hpp"

namespace clprove::summary {

/// With the smallest sizes that a short search finds.
std::optional<Example> exampleOf(Knowledge& knowledge, const std::vector<Formula>& formulas,
                                 const std::optional<std::array<Polynomial, 6>>& otherIds = {});

}  // namespace clprove::summary
