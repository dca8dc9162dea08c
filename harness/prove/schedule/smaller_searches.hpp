#pragma once

#include "prove/methods/method.hpp"

// Searches of less than a launch. They cover nothing.
namespace clprove::prove {

/// Searches two and three of the last kernel's groups while the others have not started. Such a
/// schedule is the start of a real one, so its faults replay at any size.
const Method& fewGroups();
/// Proves the safety of ever larger launches, to say how far a search gets that does not end.
const Method& smallerLaunches();

}  // namespace clprove::prove
