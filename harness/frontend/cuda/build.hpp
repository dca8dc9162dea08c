#pragma once

#include <exception>
#include <map>
#include <string>

#include "frontend/cuda/slice.hpp"
#include "frontend/source/options.hpp"
#include "support/error.hpp"

namespace clprove::frontend::cuda {

struct Build {
  std::string bitcode;
  bool dividesByZero = false;
  /// By the number that kUnbuilt is given: what to throw if the function is needed after all.
  std::map<std::size_t, std::exception_ptr> unbuilt;
};

/// Compiles a slice. What does not build is taken out of it, if that cannot go unnoticed by code
/// that uses it; otherwise this throws a BuildError.
Build build(Slice& slice, const Expansion& expansion, const std::vector<Declaration>& declarations,
            const Program& program, const Toolchain& toolchain);

/// The mangled names of the functions that have `name` in theirs, with the instances that the file
/// makes, as far as errors let Clang see them.
std::vector<std::string> findSymbols(const std::string& name, const Expansion& expansion,
                                     const std::vector<Declaration>& declarations,
                                     const Program& program, const Toolchain& toolchain);

}  // namespace clprove::frontend::cuda
