#pragma once

#include <vector>

#include "prove/cases.hpp"

namespace clprove::prove {

/// Runs a case on a few seeded inputs, forward and in reverse, and gives what the first run with an
/// error shows. A fault that takes a crowd of work-items, such as a full bucket, is far easier to
/// meet this way than to solve for while the order of atomics is open.
std::vector<explore::ReplayedFault> runTrials(const Task& task, explore::Session& session,
                                              const explore::Case& chosen);

/// Trials of a few of the cases from `from` on, so that one hard question does not keep a plain
/// fault waiting. It has a session of its own, and may be called in the middle of a question.
std::vector<explore::ReplayedFault> scoutCases(const Task& task, const Cases& cases,
                                               std::uint64_t from);

}  // namespace clprove::prove
