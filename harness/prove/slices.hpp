#pragma once

#include <optional>

#include "prove/attempt.hpp"

namespace clprove::prove {

/// Tries to prove a large case on several cores, each with a share of the groups and of the
/// results. It gives only a proof with nothing to report, and then the one that a single process
/// would have given, so no output depends on the number of cores.
std::optional<Attempt> proveInSlices(const Task& task, explore::Session& session,
                                     const explore::Case& chosen);

}  // namespace clprove::prove
