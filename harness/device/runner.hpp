#pragma once

#include <string>
#include <vector>

#include "plan/finding.hpp"
#include "plan/result.hpp"
#include "support/program.hpp"

namespace clprove::device {

struct RunnerOptions {
  /// A number from `listDevices`, "cpu", "gpu", or a part of a device's or a platform's name.
  /// Empty for the first GPU, or else the first device. Each file gets one for its language.
  std::string device;
  std::string program;          ///< Empty for the clprove-runner beside the running program.
  double timeoutSeconds = 120;  ///< For each run file; zero for none.
};

/// What a device did with one run file.
struct Outcome {
  /// Failed if the file is damaged or has no device, or the runner crashed, hung or met a driver's
  /// error on it.
  plan::DeviceCheck check;
  std::vector<plan::Finding> findings;  ///< Of kind DeviceMismatch; some if it is Mismatched.
  bool lacksCuda = false;               ///< It failed for want of a CUDA device, or of NVRTC.
};

/// Runs the files in a child process and gives an outcome for each. Files of one call share their
/// built programs, so batches should be large. Throws Error if there is no such device for any
/// language.
std::vector<Outcome> checkOnDevice(const std::vector<std::string>& runFiles,
                                   const RunnerOptions& options);

struct Description {
  std::string name;
  std::string platform;
  std::string type;  ///< "cpu", "gpu" or "accelerator".
  std::string version;
  bool hasDoubles = false;
  std::uint64_t maxGroupSize = 0;
  std::string language = kOpenCl;
};

/// Every OpenCL device and then every CUDA device, in the order of their numbers; there may be
/// none.
std::vector<Description> listDevices(const RunnerOptions& options = {});

/// The number of the device that `choice` names, as RunnerOptions::device does, among those for the
/// language if one is given. Throws an Error that lists the devices, or says how to get one.
std::size_t chooseDevice(const std::vector<Description>& devices, const std::string& choice,
                         const std::string& language = {});

/// One line for each device, with its number.
std::string formatDevices(const std::vector<Description>& devices);

}  // namespace clprove::device
