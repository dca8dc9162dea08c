#pragma once

#include "summary/facts/knowledge.hpp"
#include "summary/summary.hpp"

namespace clprove::summary {

/// Finds the invariants of a launch, and adds to `result` what it assumes and cannot rule out.
/// False if that is an error.
bool proveSafety(Knowledge& knowledge, Safety& result);

/// Makes what the preconditions assume premises of the kernel. False if one may be unsafe itself.
bool addPreconditions(Setting& kernel, const std::vector<const ir::Function*>& code,
                      const Pins& pins, Safety& result);

}  // namespace clprove::summary
