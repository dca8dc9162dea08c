#pragma once

#include <span>
#include <vector>

#include "explore/machine/interpreter.hpp"

namespace clprove::explore {

using Members = std::span<WorkItem* const>;

/// Where a work-item is in the run. Positions compare as meetings follow each other in time.
std::vector<std::uint64_t> positionOf(const Launch& launch, const WorkItem& item);

/// Tells the observer, if there is one, who has come to the leader's barrier.
void tellOfBarrier(const Launch& launch, Members present, const WorkItem& leader, bool released);

/// The mask of the masked instruction at which the work-item stands.
inline Value maskOf(const Launch& launch, const WorkItem& item) {
  return launch.context.nominal(item.registers[launch.code.at(item.pc).operands.back()]);
}

/// Carries out the Collective at which those `present` of the `members` stand, and gives a result
/// for each of them. Only one that is non-uniform or excuses the ended may lack some.
std::vector<Value> collective(Launch& launch, const Interpreter& interpreter, Members members,
                              Members present);

}  // namespace clprove::explore
