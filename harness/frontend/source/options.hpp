#pragma once

#include <string>
#include <vector>

namespace clprove::frontend {

/// What the build options of a program mean for us.
struct BuildOptions {
  unsigned version = 120;              ///< Of OpenCL C, as its macros write it.
  std::vector<std::string> arguments;  ///< For `clang -cc1`.
  std::vector<std::string> assumptions;
};

/// Throws an Error for an option that OpenCL does not have.
BuildOptions parseOptions(const std::vector<std::string>& words);

struct CudaOptions {
  std::string standard = "-std=c++17";
  unsigned architecture = 80;
  std::vector<std::string> preprocessing;  ///< For Clang's driver.
  std::vector<std::string> arguments;      ///< For `clang -cc1`.
  std::vector<std::string> assumptions;
};

/// Throws an Error for an option that is not one for CUDA.
CudaOptions parseCudaOptions(const std::vector<std::string>& words);

}  // namespace clprove::frontend
