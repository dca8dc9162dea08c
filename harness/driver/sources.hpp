#pragma once

#include <initializer_list>
#include <span>

#include "plan/result.hpp"
#include "support/program.hpp"

namespace clprove::driver {

/// Fills `result.sources` for the files that its findings name: from the programs, or else from the
/// disk, as for a claim in a model.
void attachSources(plan::Result& result, std::span<const Program> programs);

/// Fills `result.standIns` with the first of the `origins` that is in a file on disk.
void attachStandIns(plan::Result& result, std::initializer_list<SourceLocation> origins);

}  // namespace clprove::driver
