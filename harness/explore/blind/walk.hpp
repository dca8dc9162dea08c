#pragma once

#include <cstdint>
#include <optional>

#include "ir/function.hpp"
#include "plan/plan.hpp"
#include "support/budget.hpp"

namespace clprove::explore::blind {

/// Proves a launch safe whose data steers its cursors, as in a merge, an insertion or a binary
/// search. Merged paths make such cursors terms that no solver can bound, yet they take few values.
///
/// The walk knows nothing of what is loaded, follows both answers to each comparison of it, and
/// visits each state of a work-item's registers once. That covers more paths than any input has, so
/// it can prove but never refute.
///
/// Returns the number of states, or nothing if there may be a fault or a warning, or if the kernel
/// is of another kind: one with barriers, atomics, arrays of its own, or no loop that data steers.
std::optional<std::uint64_t> walk(const plan::Plan& plan, const plan::Launch& launch,
                                  const ir::Function& function, const Budget& budget);

}  // namespace clprove::explore::blind
