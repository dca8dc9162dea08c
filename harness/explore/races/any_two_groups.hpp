#pragma once

#include <array>

#include "explore/races/interval_races.hpp"

namespace clprove::explore {

/// The id of an arbitrary group of the launch.
std::array<Value, 3> anyGroupId(const Launch& launch);

/// The linear ids of the two arbitrary groups under an assignment, without repeats.
std::vector<std::uint64_t> groupsIn(Session& session, const Grid& grid,
                                    const term::Assignment& witness);

/// Given the global accesses of the group with that id, notes a race wherever they may
/// conflict with those of another group. The cost does not depend on the number of groups.
void checkAnyTwoGroups(Launch& launch, const IntervalRaces::Logs& logs,
                       const std::array<Value, 3>& id);

}  // namespace clprove::explore
