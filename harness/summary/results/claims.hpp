#pragma once

#include "summary/trace/trace.hpp"

namespace clprove::summary {

/// The loops of a model as a trace with no accesses, and its claims in the terms of that trace.
struct ClaimTrace {
  struct Claim {
    PathId path = 0;
    Term actual = kNone;
    Term expected = kNone;
  };
  Trace trace;
  std::vector<Claim> claims;  ///< One for each of the plan's.
};

ClaimTrace traceOfClaims(Setting& setting);

}  // namespace clprove::summary
