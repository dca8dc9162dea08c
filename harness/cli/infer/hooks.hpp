#pragma once

#include "cli/infer/inference.hpp"
#include "driver/job.hpp"

namespace clprove::cli {

/// The plan of a check under its inferred contract.
driver::Inferred planInferred(const Stated& check, driver::Compiler& compiler,
                              const Budget& budget);

/// Says which scalars lack a range, if that is why the result is no proof. Returns whether it has
/// changed the result.
bool suggestRanges(plan::Result& result, const Stated& check, driver::Compiler& compiler,
                   const Budget& budget);

}  // namespace clprove::cli
