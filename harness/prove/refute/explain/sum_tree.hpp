#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "plan/explanation.hpp"
#include "plan/plan.hpp"
#include "term/assignment.hpp"

namespace clprove::prove {

/// What is wrong with a sum, by product name.
struct Faults {
  std::vector<std::pair<std::string, term::Term>> missing;
  std::map<std::string, plan::SumTree::Mark> surplus;
};

/// Draws the additions that make `sum`, in detail where they are wrong. Nothing if it has none.
std::optional<plan::SumTree> drawSum(const plan::Plan& plan, term::Term sum, bool isSigned,
                                     const Faults& faults, const term::Assignment& inputs);

}  // namespace clprove::prove
