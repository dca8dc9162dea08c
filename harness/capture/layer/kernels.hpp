#pragma once

#include <vector>

#include "capture/layer/memory.hpp"

namespace clprove::capture {

/// Fills in the arguments and regions of a launch of `kernel`, and returns where each region lies.
std::vector<Span> describeArguments(cl_kernel kernel, Launch& launch);

}  // namespace clprove::capture
