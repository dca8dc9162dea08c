#pragma once

#include <vector>

#include "ir/function.hpp"

namespace clprove::cli {

/// The kernel's parameters, and the local ones that only a reference kernel has. Throws an Error
/// unless the reference's other parameters are the kernel's, by name and type, and it has a buffer
/// to compare.
std::vector<ir::Parameter> mergeParameters(const ir::Function& kernel,
                                           const ir::Function& reference);

}  // namespace clprove::cli
