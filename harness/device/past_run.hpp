#pragma once

#include <optional>
#include <string>
#include <vector>

#include "device/run_file.hpp"
#include "device/runner.hpp"
#include "plan/evidence.hpp"

namespace clprove::device {

/// The buffers of a plan around a run that somebody else made.
struct PastRun {
  std::string device;
  std::vector<Bytes> before;
  std::vector<Bytes> after;
};

/// Compares what the run wrote with the proven terms of a plan that has one launch, no claims and
/// no inputs but its buffers. Nothing if the run's input is not among those of the case.
std::optional<Outcome> comparePastRun(const plan::Plan& plan, const plan::Evidence& evidence,
                                      PastRun run);

}  // namespace clprove::device
