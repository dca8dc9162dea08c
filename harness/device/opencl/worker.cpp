#include "device/opencl/worker.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "device/opencl/device.hpp"
#include "device/protocol.hpp"
#include "support/descriptor.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace clprove::device {
namespace {

using Status = plan::DeviceCheck::Status;

/// Takes standard output for the replies, and sends what kernels print nowhere.
Descriptor claimOutput() {
  Descriptor replies(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0));
  const Descriptor nowhere(open("/dev/null", O_WRONLY | O_CLOEXEC));
  if (!replies.isOpen() || dup2(nowhere.number(), STDOUT_FILENO) < 0)
    throwSystemError("cannot set aside standard output");
  return replies;
}

RunFile readRunFile(const std::string& path) {
  const std::string text = readFile(path);
  try {
    return decodeRunFile(text);
  } catch (const Error& error) {
    throw Error("cannot read the run file " + path + ": " + error.what());
  }
}

Outcome check(Device& device, const std::string& deviceName, const std::string& path) {
  try {
    const RunFile file = readRunFile(path);
    if (!file.skip.empty()) throw Unsuitable(file.skip);
    Comparison comparison(file, deviceName);
    for (const Trial& trial : file.trials) comparison.add(trial, device.run(file, trial));
    return comparison.outcome();
  } catch (const Unsuitable& reason) {
    return {{Status::Skipped, deviceName, 0, reason.what()}, {}};
  } catch (const Error& error) {
    return {{Status::Failed, deviceName, 0, error.what()}, {}};
  }
}

}  // namespace

void serveRequest() {
  std::string text;
  for (const Descriptor input(dup(STDIN_FILENO)); input.readSome(text) > 0;) continue;
  const Request request = decodeRequest(text);
  const Descriptor replies = claimOutput();
  const auto reply = [&](const std::string& message) {
    if (!replies.writeAll(message + '\0')) throwSystemError("cannot reply");
  };
  const auto seconds = static_cast<unsigned>(std::min(std::ceil(request.timeoutSeconds), 1e9));

  // PoCL otherwise compiles each kernel anew for each local size.
  setenv("POCL_WORK_GROUP_SPECIALIZATION", "0", 0);
  alarm(seconds);
  const std::vector<Description> devices = findDevices();
  reply(encodeMessage(devices));
  if (request.files.empty()) return;

  const std::size_t number = chooseDevice(devices, request.device);
  Device device(number);
  for (const std::string& path : request.files) {
    alarm(seconds);
    reply(encodeMessage(check(device, devices[number].name, path)));
  }
}

}  // namespace clprove::device
