#pragma once

#include <functional>
#include <string>

#include "driver/compiler.hpp"
#include "plan/plan.hpp"
#include "plan/settings.hpp"

namespace clprove::driver {

/// One check that is waiting to run.
struct Job {
  std::string name;
  /// An Error or BuildError that it throws becomes the result.
  std::function<plan::Plan(Compiler&)> makePlan;
  plan::Settings settings;
  bool onDevice = true;  ///< Whether a proof goes on to the device, when one is in use.
};

}  // namespace clprove::driver
