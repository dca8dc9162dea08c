#pragma once

#include "explore/execution.hpp"
#include "prove/findings.hpp"

namespace clprove::prove {

/// Runs a case on a few seeded inputs, forward and in reverse, and adds the first fault that shows.
/// A fault that takes a crowd of work-items, such as a full bucket, is far easier to meet this way
/// than to solve for while the order of atomics is open.
void runTrials(const Task& task, explore::Session& session, const explore::Case& chosen,
               Findings& findings);

}  // namespace clprove::prove
