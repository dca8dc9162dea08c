#pragma once

#include "explore/schedule/atomics.hpp"

namespace clprove::explore {

/// For a run of one schedule, at an atomic. If it is a weak compare-and-swap, this lets it fail
/// spuriously unless that is *retried*: a trial failure leads back to the same state and changes
/// nothing shared. The trial may load the cell on its way, if a real failure comes to that load in
/// the same state. May throw Restart.
void settleWeakSwap(Launch& launch, Interpreter& interpreter, WorkItem& item);

}  // namespace clprove::explore
