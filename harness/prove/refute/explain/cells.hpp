#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "plan/explanation.hpp"
#include "plan/plan.hpp"
#include "term/assignment.hpp"

namespace clprove::prove {

/// A cell of a symbol as the author would write it: "n", "in[3]", "points[1].y".
std::string cellName(const plan::Plan& plan, term::SymbolId symbol, std::uint64_t index);

/// The given cells of the inputs as the author would write them, scalars first. The cells of a
/// struct are put together to its fields.
std::vector<plan::NamedValue> describeInputs(const plan::Plan& plan,
                                             const term::Assignment& inputs);

/// "in[3]" or "a[1] * b[1]", if the product of the terms is one of inputs, converted or not. The
/// order of the factors makes no difference.
std::optional<std::string> productName(const plan::Plan& plan, std::vector<term::Term> factors);

}  // namespace clprove::prove
