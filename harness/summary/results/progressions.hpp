#pragma once

#include "summary/results/parts.hpp"

namespace clprove::summary {

/// With one part, and one more variable, for each long row of parts that differ only in constants
/// that go up in equal steps.
Parts rolledUp(Values& values, const Parts& parts);

/// The value of the row at an index that lies within it, if its two or more values differ only in
/// such constants. Else kNone.
Term inProgression(Values& values, std::span<const Term> row, const Polynomial& index);

}  // namespace clprove::summary
