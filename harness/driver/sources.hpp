#pragma once

#include <span>

#include "plan/result.hpp"
#include "support/program.hpp"

namespace clprove::driver {

/// Fills `result.sources` for the files that its findings name: from the programs, or else from the
/// disk, as for a claim in a model.
void attachSources(plan::Result& result, std::span<const Program> programs);

}  // namespace clprove::driver
