#pragma once

#include <vector>

#include "cli/check/request.hpp"
#include "ir/function.hpp"
#include "plan/plan.hpp"

namespace clprove::cli {

/// The kernel's parameters, and those that only the reference may have: local memory, variables,
/// and beside CUDA a scalar with an --arg. Throws an Error unless the reference's other parameters
/// are the kernel's, by name and type, and it has a buffer to compare.
std::vector<ir::Parameter> mergeParameters(const Request& request, const ir::Function& kernel,
                                           const ir::Function& reference);

/// The function with the kernel's names for the variables that both use, and others for the rest.
ir::Function withVariablesOf(const ir::Function& kernel, ir::Function function);

/// The reference with the kernel's names for its parameters. Beside a CUDA kernel they may differ:
/// `h_out` stands for `d_out`, and the rest pair up in order. The plan lists that as an assumption.
ir::Function withNamesOf(const Request& request, const ir::Function& kernel,
                         const ir::Function& reference, plan::Plan& plan);

}  // namespace clprove::cli
