#include "device/worker/worker.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <map>

#include "device/protocol.hpp"
#include "device/worker/device.hpp"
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

/// The devices of this machine. For each language, the chosen one is opened when a file needs it.
class Bench {
 public:
  explicit Bench(std::string choice) : choice_(std::move(choice)), all_(findOpenClDevices()) {
    firstOfCuda_ = all_.size();
    try {
      for (Description& device : findCudaDevices()) all_.push_back(std::move(device));
    } catch (const Error& error) {
      withoutCuda_ = error.what();
    }
  }

  [[nodiscard]] const std::vector<Description>& devices() const { return all_; }

  Outcome check(const std::string& path) {
    std::string name;
    try {
      const RunFile file = readRunFile(path);
      const std::size_t number = choose(file.language);
      name = all_[number].name;
      if (!file.skip.empty()) throw Unsuitable(file.skip);
      if (!open_.contains(number))
        open_.emplace(number, number < firstOfCuda_ ? openOpenClDevice(number)
                                                    : openCudaDevice(number - firstOfCuda_));
      Comparison comparison(file, name);
      for (const Trial& trial : file.trials) comparison.add(trial, open_[number]->run(file, trial));
      return comparison.outcome();
    } catch (const Unsuitable& reason) {
      return {{Status::Skipped, name, 0, reason.what()}, {}};
    } catch (const NoCuda& reason) {
      return {{Status::Failed, name, 0, reason.what()}, {}, true};
    } catch (const Error& error) {
      return {{Status::Failed, name, 0, error.what()}, {}};
    }
  }

  [[nodiscard]] bool hasLostOne() const {
    return std::ranges::any_of(open_, [](const auto& entry) { return entry.second->isLost(); });
  }

 private:
  [[nodiscard]] std::size_t choose(const std::string& language) const {
    if (language != kOpenCl && language != kCuda)
      throw Unsuitable("the runner does not know the language '" + language + "'");
    if (language == kOpenCl) return chooseDevice(all_, choice_, language);
    if (!withoutCuda_.empty()) throw NoCuda(withoutCuda_);
    try {
      return chooseDevice(all_, choice_, language);
    } catch (const Error& error) {
      throw NoCuda(error.what());
    }
  }

  std::string choice_;
  std::vector<Description> all_;
  std::size_t firstOfCuda_ = 0;
  std::string withoutCuda_;  ///< Why there is no CUDA device.
  std::map<std::size_t, std::unique_ptr<Device>> open_;
};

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
  Bench bench(request.device);
  reply(encodeMessage(bench.devices()));
  for (const std::string& path : request.files) {
    alarm(seconds);
    reply(encodeMessage(bench.check(path)));
    if (bench.hasLostOne()) return;  // A fresh worker takes the other files.
  }
}

}  // namespace clprove::device
