#pragma once

#include "prove/refute/findings.hpp"

namespace clprove::prove {

inline constexpr Technique kNonFiniteTrials{Level::Phase, "non-finite",
                                            "warns if modest inputs give NaN or an infinity"};

/// Runs the kernels on a few finite inputs of modest size. `example` meets the assumptions.
void lookForNonFinite(const Subject& plan, const term::Assignment& example, Findings& findings);

}  // namespace clprove::prove
