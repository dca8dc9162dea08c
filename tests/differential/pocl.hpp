#pragma once

#include <memory>
#include <string>

#include "launch.hpp"

namespace clprove::test {

/// A program built for PoCL. Throws Error if PoCL is missing or rejects it.
class PoclProgram {
 public:
  explicit PoclProgram(const std::string& source, const std::string& options = {});
  ~PoclProgram();
  /// Runs the kernel of this program that the launch names.
  Memory run(const Launch& launch, const Memory& initial);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace clprove::test
