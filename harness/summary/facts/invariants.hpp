#pragma once

#include "summary/facts/knowledge.hpp"

namespace clprove::summary {

/// Houdini: takes all candidates for granted, drops each that does not follow from the others, and
/// repeats until none is dropped. One of a loop must hold on entry and be kept by an iteration. One
/// of a region must hold of what it starts with and of all that anybody stores in it.
void findInvariants(Knowledge& knowledge);

}  // namespace clprove::summary
