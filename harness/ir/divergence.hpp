#pragma once

#include <cstdint>
#include <vector>

#include "ir/function.hpp"

namespace clprove::ir {

/// What work-items that take different ways at a branch are sure to do.
enum class Reconvergence : std::uint8_t {
  /// All that OpenCL promises: they run together again where the whole sub-group does.
  WhereUniform,
  /// They wait for each other at the branch's post-dominator.
  AtPostDominator,
};

/// By instruction: its immediate post-dominator, which lies further on. Going round a loop counts
/// as leaving it by any of its exits.
std::vector<std::uint32_t> postDominators(const Function& function);

/// By instruction: whether work-items of one sub-group may come to it by different ways, and so
/// need not be active together there. It errs on the side of "may".
std::vector<bool> mayComeApart(const Function& function, Reconvergence rule);

}  // namespace clprove::ir
