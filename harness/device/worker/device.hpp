#pragma once

#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "device/compare.hpp"
#include "device/run_file.hpp"
#include "device/runner.hpp"
#include "support/error.hpp"

namespace clprove::device {

/// The device lacks something that a run needs; `what()` names it.
class Unsuitable : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The machine has no driver, GPU or compiler for CUDA; `what()` says which.
class NoCuda : public Error {
 public:
  using Error::Error;
};

/// An open device, with the programs that it has built.
class Device {
 public:
  virtual ~Device() = default;

  /// Throws Unsuitable, or Error if the driver reports one.
  Observation run(const RunFile& file, const Trial& trial);
  /// Whether a fault has left it of no use to this process.
  [[nodiscard]] virtual bool isLost() const { return false; }

 protected:
  /// Before and after each buffer. It keeps the alignment of an allocation.
  static constexpr std::size_t kGuardBytes = 4096;
  using BytesOf = std::function<Bytes(const RunFile::Value&)>;

 private:
  /// Replaces the buffers. These and `read` have the guard zones too.
  virtual void allocate(std::vector<Bytes> contents) = 0;
  virtual void start(const RunFile& file, const RunFile::Launch& launch,
                     const BytesOf& bytesOf) = 0;
  /// Once all launches so far have ended.
  virtual void read(std::uint32_t buffer, Bytes& contents) = 0;
  virtual void finish() = 0;
};

/// The devices of all platforms, in this process.
std::vector<Description> findOpenClDevices();
/// `number` is a place among those.
std::unique_ptr<Device> openOpenClDevice(std::size_t number);

/// Likewise. These throw NoCuda, the first if there are none.
std::vector<Description> findCudaDevices();
std::unique_ptr<Device> openCudaDevice(std::size_t number);

}  // namespace clprove::device
