#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "frontend/cuda/slice.hpp"

namespace clprove::frontend::cuda {

/// Whether a well-known library, such as cuBLAS or PyTorch, has the header or its folder.
bool isLibraryHeader(std::string_view name, bool isQuoted);
bool isLibraryMacro(std::string_view name);

/// Those of the toolkit and of C++ that such a header includes, and that code may use through it.
std::vector<std::string_view> headersBroughtBy(std::string_view header);

/// Throws a BuildError if a header that was not found could change the slice. Returns what a proof
/// then takes for granted, of such headers and of conditionals that tell Clang from nvcc.
std::vector<std::string> judgeMissingHeaders(const Expansion& expansion,
                                             const std::vector<Declaration>& declarations,
                                             const Slice& slice);

}  // namespace clprove::frontend::cuda
