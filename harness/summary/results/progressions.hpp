#pragma once

#include "summary/results/parts.hpp"

namespace clprove::summary {

/// With one part, and one more variable, for each long row of parts that differ only in constants
/// that go up in equal steps.
Parts rolledUp(Values& values, const Parts& parts);

}  // namespace clprove::summary
