#include "device/runner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <csignal>
#include <cstring>

#include "device/protocol.hpp"
#include "device/run_file.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace clprove::device {
namespace {

/// What one worker reported before it ended.
struct Batch {
  std::vector<Description> devices;
  std::vector<Outcome> outcomes;
  std::string ending;  ///< How it ended, for when that was too early.
};

std::string describeEnding(const Completion& completion, double timeoutSeconds) {
  // The worker's own alarm ends it when a file takes too long.
  if (completion.timedOut || completion.signal == SIGALRM)
    return fmt::format("the runner hung and was stopped after {:g} s", timeoutSeconds);
  std::string text = completion.signal != 0
                         ? fmt::format("the runner crashed ({})", strsignal(completion.signal))
                         : fmt::format("the runner ended with status {}", completion.exitCode);
  const std::string_view lastWords = split(trim(completion.errors), '\n').back();
  if (!lastWords.empty()) text += fmt::format(": {}", lastWords.substr(0, 300));
  return text;
}

Batch runWorker(std::vector<std::string> files, const RunnerOptions& options) {
  Command command;
  command.arguments = {
      options.program.empty() ? joinPath(programDirectory(), "clprove-runner") : options.program,
      std::string(kWorkerFlag)};
  command.timeoutSeconds = options.timeoutSeconds * static_cast<double>(files.size() + 1);
  command.input = encodeMessage(Request{options.device, options.timeoutSeconds, std::move(files)});
  const Completion completion = runProcess(command);

  Batch batch{.ending = describeEnding(completion, options.timeoutSeconds)};
  std::vector<std::string_view> replies = split(completion.output, '\0');
  replies.pop_back();  // Empty, or cut short.
  if (replies.empty()) throw Error("cannot list the devices: " + batch.ending);
  batch.devices = decodeDevices(replies.front());
  for (std::size_t i = 1; i < replies.size(); ++i)
    batch.outcomes.push_back(decodeOutcome(replies[i]));
  return batch;
}

std::string lowerCase(std::string text) {
  for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return text;
}

std::string deviceFor(const std::string& path, const std::vector<Description>& devices,
                      const std::string& choice) {
  try {
    return devices[chooseDevice(devices, choice, decodeRunFile(readFile(path)).language)].name;
  } catch (const Error&) {
    return {};
  }
}

std::string describeAbsence(const std::vector<Description>& devices, const std::string& choice,
                            const std::string& language) {
  const auto lack = [&](const char* own, const char* name, const char* remedy) {
    const bool hasOthers = std::ranges::count(devices, own, &Description::language) != 0;
    return hasOthers ? fmt::format("no {} device '{}'", name, choice)
                     : fmt::format("no {} device ({})", name, remedy);
  };
  std::vector<std::string> lacks;
  if (language != kCuda)
    lacks.push_back(
        lack(kOpenCl, "OpenCL", "install a driver, such as Debian's pocl-opencl-icd for the CPU"));
  if (language != kOpenCl)
    lacks.push_back(lack(kCuda, "CUDA", "that takes an NVIDIA GPU and its driver"));
  return fmt::format("there is {}{}{}", join(lacks, ", and "),
                     devices.empty() ? "" : ". The devices are:\n", trim(formatDevices(devices)));
}

}  // namespace

std::vector<Outcome> checkOnDevice(const std::vector<std::string>& runFiles,
                                   const RunnerOptions& options) {
  std::vector<Outcome> outcomes;
  while (outcomes.size() < runFiles.size()) {
    const Batch batch = runWorker({runFiles.begin() + outcomes.size(), runFiles.end()}, options);
    chooseDevice(batch.devices, options.device);
    outcomes.insert(outcomes.end(), batch.outcomes.begin(), batch.outcomes.end());
    // An earlier kernel may have damaged the worker, so only a file that ends a fresh one is
    // blamed.
    if (batch.outcomes.empty())
      outcomes.push_back(
          {{plan::DeviceCheck::Status::Failed,
            deviceFor(runFiles[outcomes.size()], batch.devices, options.device), 0, batch.ending}});
  }
  return outcomes;
}

std::vector<Description> listDevices(const RunnerOptions& options) {
  return runWorker({}, options).devices;
}

std::size_t chooseDevice(const std::vector<Description>& devices, const std::string& choice,
                         const std::string& language) {
  std::vector<std::size_t> numbers;
  for (std::size_t i = 0; i < devices.size(); ++i)
    if (language.empty() || devices[i].language == language) numbers.push_back(i);
  const std::string wanted = choice.empty() ? "gpu" : lowerCase(choice);
  const bool isNumber = wanted.find_first_not_of("0123456789") == std::string::npos;
  for (const std::size_t i : numbers)
    if (wanted == std::to_string(i) || wanted == devices[i].type) return i;
  if (choice.empty() && !numbers.empty()) return numbers[0];
  const bool isName = wanted != "gpu" && wanted != "cpu" && !(isNumber && wanted.size() < 3);
  // PoCL's platform goes by its long name, and its version has the short one.
  for (const std::size_t i : numbers)
    for (const std::string& text : {devices[i].name, devices[i].platform, devices[i].version})
      if (isName && lowerCase(text).find(wanted) != std::string::npos) return i;
  throw Error(describeAbsence(devices, choice, language));
}

std::string formatDevices(const std::vector<Description>& devices) {
  std::string text;
  for (std::size_t i = 0; i < devices.size(); ++i) {
    const Description& device = devices[i];
    if (device.language == kCuda) {
      text += fmt::format("{}: {} ({}; {}; {}; blocks of up to {})\n", i, device.name, device.type,
                          device.platform, device.version, device.maxGroupSize);
      continue;
    }
    text += fmt::format("{}: {} ({}; {}; {}; groups of up to {})\n", i, device.name, device.type,
                        device.platform, device.hasDoubles ? "doubles" : "no doubles",
                        device.maxGroupSize);
  }
  return text;
}

}  // namespace clprove::device
