#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "device/runner.hpp"

/// What passes between a program and the runner that it starts as `clprove-runner --worker`: a
/// request on standard input, and replies, each ended by a zero byte, on standard output.
namespace clprove::device {

inline constexpr std::string_view kWorkerFlag = "--worker";

struct Request {
  std::string device;
  double timeoutSeconds = 0;
  std::vector<std::string> files;
};

/// The first reply is the list of devices; then comes the outcome of each file.
std::string encodeMessage(const Request& request);
std::string encodeMessage(const std::vector<Description>& devices);
std::string encodeMessage(const Outcome& outcome);

/// These throw Error.
Request decodeRequest(std::string_view text);
std::vector<Description> decodeDevices(std::string_view text);
Outcome decodeOutcome(std::string_view text);

}  // namespace clprove::device
