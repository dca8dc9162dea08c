#pragma once

#include <cstdint>
#include <vector>

#include "plan/plan.hpp"
#include "plan/witness.hpp"

namespace clprove::plan {

/// A cell of a buffer, in units of its `element.cell()`, after the last launch.
struct FinalCell {
  std::uint32_t buffer = 0;
  std::uint64_t index = 0;
  /// The kernels' own operations. Where the schedule or the device decides, it has kHasChoice or
  /// is kNone.
  term::Term actual = term::kNone;
  term::Term expected = term::kNone;  ///< The reference's, if it has one for this buffer.
};

/// What a proof of one case of a plan established, for checking a device against it.
struct Evidence {
  Dispatch dispatch;
  std::vector<bool> anyLocalSize;          ///< By launch: the case stands for every local size.
  term::Assignment fixed;                  ///< The scalars that this case pins.
  std::vector<term::Term> assumptions;     ///< On inputs, beyond the ranges of their symbols.
  std::vector<std::uint64_t> bufferBytes;  ///< Given or inferred; one for each buffer.
  std::vector<std::vector<std::uint64_t>> localBytes;  ///< By launch and parameter.
  std::vector<FinalCell> cells;  ///< Each cell that a kernel or the reference may have written.
  std::vector<Claim> unrolled;   ///< If the plan has loops, these take the place of its claims.
  /// For each claim, `actual` with the kernels' operations in place of snapshots.
  std::vector<term::Term> claimed;
};

}  // namespace clprove::plan
