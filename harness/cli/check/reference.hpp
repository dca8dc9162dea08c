#pragma once

#include <vector>

#include "ir/function.hpp"
#include "plan/plan.hpp"

namespace clprove::cli {

/// The kernel's parameters, and the local ones that only a reference kernel has. Throws an Error
/// unless the reference's other parameters are the kernel's, by name and type, and it has a buffer
/// to compare.
std::vector<ir::Parameter> mergeParameters(const ir::Function& kernel,
                                           const ir::Function& reference);

/// The reference with the kernel's names for its parameters. Beside a CUDA kernel they may differ:
/// `h_out` stands for `d_out`, and the rest pair up in order. The plan lists that as an assumption.
ir::Function withNamesOf(const ir::Function& kernel, const ir::Function& reference,
                         plan::Plan& plan);

}  // namespace clprove::cli
