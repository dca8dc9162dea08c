#pragma once

#include <string>
#include <vector>

#include "launch.hpp"

namespace clprove::test {

struct Simulation {
  std::vector<std::string> faults;  ///< The first line of each report.
  Memory final;
};

/// Runs a launch over buffers of `uint` in Oclgrind, with its race and initialisation checks.
Simulation simulate(const Launch& launch, const Memory& initial);

}  // namespace clprove::test
