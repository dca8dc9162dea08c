#pragma once

#include <set>
#include <string>
#include <vector>

#include "prove/warp_kernels.hpp"

namespace clprove::testing {

struct WarpOutcome {
  std::set<std::string> faults;  ///< "data-race" and "barrier-divergence".
  std::vector<unsigned> values;  ///< Each thread's last `v`, if absent lanes give 0.
  /// The threads that come to the end with a `v` that rests on a shuffle from an absent lane.
  std::uint64_t arbitrary = 0;
};

/// Runs one block on one input, by the rules in docs/cuda-library.md and those for lock step in
/// docs/schedules.md. It shares nothing with the prover.
WarpOutcome runWarpKernel(const WarpKernel& kernel, WarpInput input);

}  // namespace clprove::testing
