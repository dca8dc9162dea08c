#pragma once

#include "floats/bounds/analysis.hpp"

namespace clprove::floats {

/// `(x + c) - c` is `rint(x)` on a device, if the floats around `x + c` are one apart and `c` is
/// even. Gives the term with each such idiom replaced.
Term withoutMagicNumbers(Store& store, Analysis& analysis, Term root);

}  // namespace clprove::floats
