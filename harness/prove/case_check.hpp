#pragma once

#include "prove/attempt.hpp"
#include "prove/findings.hpp"

namespace clprove::prove {

/// Decides one case with the cheapest method that can: one arbitrary group, then one schedule with
/// the order of atomics left open, then a search of schedules. What replays goes into `findings`.
/// Unless that refutes the case, the attempt returned is a proof or says why it is none.
Attempt checkCase(const Task& task, explore::Session& session, const explore::Case& chosen,
                  bool wantsEvidence, Findings& findings);

}  // namespace clprove::prove
