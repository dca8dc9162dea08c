#pragma once

#include <vector>

#include "cli/check/arguments.hpp"
#include "cli/check/bindings.hpp"

namespace clprove::cli {

/// The argument of a pointer or an image, whose memory holds `element`s. --buffer counts in those
/// of the parameter. The sides of an image with no size are added to `sides`.
plan::Argument bindMemory(Draft& draft, const ir::Parameter& parameter, const term::Layout& element,
                          std::vector<OpenSide>& sides);

/// For a parameter of origin Variable. An --arg takes the place of its initialiser.
plan::Argument bindVariable(Draft& draft, const ir::Function& function,
                            const ir::Parameter& parameter);

}  // namespace clprove::cli
