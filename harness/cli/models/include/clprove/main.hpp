#pragma once

#include <string>
#include <vector>

namespace clprove {
inline namespace v1 {

/// What the build knows of a models program. clprove_add_verify fills it in.
struct ModelsProgram {
  std::string name;
  std::vector<std::string> kernelFolders;
  std::string runner;           ///< Used unless there is a clprove-runner beside the program.
  bool isCudaOptional = false;  ///< A CUDA check that has no device says so, and is no error.
};

/// The whole of `main` for a program that has models linked into it.
int runModels(const ModelsProgram& program, int argc, const char* const* argv);

}  // namespace v1
}  // namespace clprove
