#pragma once

#include <span>

#include "term/op.hpp"
#include "term/type.hpp"

namespace clprove::plan {

/// Whether Store::make, which trusts its callers, may be given this operation. False for leaves.
bool isWellTyped(term::Op op, term::Type result, std::uint8_t aux,
                 std::span<const term::Type> operands);

}  // namespace clprove::plan
