#pragma once

#include <vector>

#include "cli/check/arguments.hpp"
#include "cli/check/bindings.hpp"

namespace clprove::cli {

/// The arguments of the parameters that are passed by value. The integers join the draft's names.
Arguments bindScalars(Draft& draft, const std::vector<ir::Parameter>& parameters);

}  // namespace clprove::cli
