#pragma once

#include <string>
#include <vector>

#include "driver/compiler.hpp"
#include "ir/function.hpp"
#include "support/program.hpp"

namespace clprove::cli {

/// A C++ file with a model for each kernel that launches it and claims nothing yet.
std::string starterModels(const Program& program, const std::vector<const ir::Function*>& kernels,
                          driver::Compiler& compiler);

}  // namespace clprove::cli
