#pragma once

#include <optional>

#include "prove/prove.hpp"

namespace clprove::prove {

/// The result, if the plan asks only for the safety of one launch and explore::blind::walk proves
/// that. There is no evidence of such a proof.
std::optional<plan::Result> proveByBlindWalk(const Task& task);

}  // namespace clprove::prove
