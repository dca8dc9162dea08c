#pragma once

#include "explore/launch.hpp"

namespace clprove::explore {

/// The Compute at the work-item's `pc`, on any values, with its checks for division by zero and
/// signed overflow.
Value compute(Launch& launch, WorkItem& item);

/// The answer to an Id instruction.
Value identify(const Launch& launch, const WorkItem& item, ir::Query query,
               std::uint64_t dimension);

}  // namespace clprove::explore
