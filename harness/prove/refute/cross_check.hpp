#pragma once

#include "prove/refute/findings.hpp"

namespace clprove::prove {

inline constexpr Technique kCrossCheck{Level::Phase, "cross-check",
                                       "tries to break each proof on concrete inputs"};

/// Runs trials of a few cases of a plan that has just been proved, for a small share of the proof's
/// work. A fault that shows is real, and also a fault of ours.
void crossCheck(const Subject& plan, const term::Assignment& example, std::uint64_t workOfProof,
                Findings& findings);

}  // namespace clprove::prove
