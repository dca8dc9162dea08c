#pragma once

#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "device/compare.hpp"
#include "device/run_file.hpp"
#include "device/runner.hpp"

namespace clprove::device {

/// The device lacks something that a run needs; `what()` names it.
class Unsuitable : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The devices of all platforms, in this process.
std::vector<Description> findDevices();

/// An open device, with the programs that it has built.
class Device {
 public:
  /// `number` is a place in `findDevices`.
  explicit Device(std::size_t number);
  ~Device();

  /// Throws Unsuitable, or Error if OpenCL reports one.
  Observation run(const RunFile& file, const Trial& trial);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace clprove::device
