#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "frontend/cuda/slice.hpp"

namespace clprove::frontend::cuda {

/// Whether the name is of a kind that the headers of well-known libraries define.
bool isLibraryMacro(std::string_view name);

/// Throws a BuildError if a header that was not found could change the slice. Returns what a proof
/// then takes for granted.
std::vector<std::string> judgeMissingHeaders(const Expansion& expansion,
                                             const std::vector<Declaration>& declarations,
                                             const Slice& slice);

}  // namespace clprove::frontend::cuda
