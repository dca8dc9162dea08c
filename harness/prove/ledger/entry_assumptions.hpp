#pragma once

#include "explore/session.hpp"
#include "prove/task.hpp"

namespace clprove::prove {

/// A condition that follows from what the plan assumes and from what its first kernel requires on
/// entry, whichever choices the runtime makes. It often bounds a scalar that has no range.
term::Term entryAssumptions(const Task& task, explore::Session& session);

}  // namespace clprove::prove
