#pragma once

#include <vector>

#include "capture/layer/memory.hpp"

namespace clprove::capture {

/// The memory that a launch is given.
struct GivenMemory {
  std::vector<Span> regions;  ///< Where each of the launch's lies.
  std::vector<Use> uses;
  /// The kernel may see what the host writes while it runs, and so may wait for that.
  bool isFineGrained = false;
};

/// Fills in the arguments and regions of a launch of `kernel`.
GivenMemory describeArguments(cl_kernel kernel, Launch& launch);

}  // namespace clprove::capture
