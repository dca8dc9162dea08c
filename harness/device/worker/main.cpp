#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "device/export.hpp"
#include "device/protocol.hpp"
#include "device/runner.hpp"
#include "device/worker/worker.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/interrupt.hpp"
#include "support/text.hpp"
#include "support/utf8.hpp"
#include "support/version.hpp"

namespace clprove::device {
namespace {

constexpr std::string_view kUsage = R"(Checks exported run files on an OpenCL or a CUDA device.

Usage: clprove-runner FILE_OR_DIR... [--device D] [--timeout SECONDS]
       clprove-runner --list | --version | --help

  --device D         a number from --list, cpu, gpu, or a part of a name; by default the first GPU
                     for a file's language, or else the first device
  --timeout SECONDS  for each file (default 120; 0 for none)

Exit codes: 0 all matched, 1 a mismatch, 2 an error, 3 some were skipped.
)";

struct Invocation {
  RunnerOptions options;
  std::vector<std::string> files;
};

double parseSeconds(const std::string& text) {
  char* end = nullptr;
  const double seconds = std::strtod(text.c_str(), &end);
  if (text.empty() || *end != '\0' || !(seconds >= 0 && seconds < 1e9))
    throw Error(fmt::format("--timeout needs a number of seconds, not '{}'", text));
  return seconds;
}

/// By hand, since a library would be most of this program.
Invocation parse(const std::vector<std::string>& words) {
  Invocation invocation;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    const std::string flag = word.substr(0, word.find('='));
    const auto value = [&] {
      if (flag != word) return word.substr(flag.size() + 1);
      if (++i == words.size()) throw Error(flag + " needs a value");
      return words[i];
    };
    if (flag == "--device") {
      invocation.options.device = value();
    } else if (flag == "--timeout") {
      invocation.options.timeoutSeconds = parseSeconds(value());
    } else if (word.starts_with('-')) {
      throw Error(fmt::format("there is no option {}; see --help", flag));
    } else if (isDirectory(word)) {
      const std::vector<std::string> found = findFiles(word, kRunFileSuffix);
      if (found.empty()) throw Error(fmt::format("there is no *{} in {}", kRunFileSuffix, word));
      invocation.files.insert(invocation.files.end(), found.begin(), found.end());
    } else {
      invocation.files.push_back(word);
    }
  }
  if (invocation.files.empty()) throw Error("name a run file or a folder of them; see --help");
  return invocation;
}

int checkFiles(Invocation invocation) {
  using Status = plan::DeviceCheck::Status;
  constexpr std::array<std::string_view, 4> kStatuses{"matched", "MISMATCH", "skipped", "FAILED"};
  cleanUpOnInterrupt();
  invocation.options.program = "/proc/self/exe";  // Under whatever name it was copied.
  const std::vector<Outcome> outcomes = checkOnDevice(invocation.files, invocation.options);

  std::array<std::size_t, 4> counts{};
  std::vector<std::string> devices;
  for (std::size_t i = 0; i < outcomes.size(); ++i) {
    const plan::DeviceCheck& check = outcomes[i].check;
    const auto status = static_cast<std::size_t>(check.status);
    ++counts[status];
    if (!check.device.empty() && std::ranges::count(devices, check.device) == 0)
      devices.push_back(check.device);
    fmt::print("{:9}{}\n", kStatuses[status], printable(invocation.files[i]));
    if (outcomes[i].findings.empty() && !check.detail.empty())
      fmt::print("  {}\n", printableLines(check.detail, "  "));
    for (const plan::Finding& finding : outcomes[i].findings)
      fmt::print("  {}: {}\n  note: {}\n", plan::name(finding.kind), printable(finding.message),
                 printable(join(finding.notes, "; ")));
  }
  const auto count = [&](Status status) { return counts[static_cast<std::size_t>(status)]; };
  fmt::print("{}: {} matched, {} mismatched, {} skipped, {} failed\n",
             devices.empty() ? "no device" : join(devices, ", "), count(Status::Matched),
             count(Status::Mismatched), count(Status::Skipped), count(Status::Failed));
  if (count(Status::Failed) > 0) return plan::exitCode(plan::Verdict::Error);
  if (count(Status::Mismatched) > 0) return plan::exitCode(plan::Verdict::Refuted);
  return count(Status::Skipped) > 0 ? plan::exitCode(plan::Verdict::Unknown) : 0;
}

int run(const std::vector<std::string>& words) {
  const std::string first = words.empty() ? "" : words[0];
  if (first == kWorkerFlag) {
    serveRequest();
  } else if (first == "-h" || std::find(words.begin(), words.end(), "--help") != words.end()) {
    fmt::print("{}", kUsage);
  } else if (first == "--version") {
    fmt::print("clprove-runner {}\n", version());
  } else if (first == "--list") {
    const std::vector<Description> devices = listDevices({.program = "/proc/self/exe"});
    chooseDevice(devices, "");  // Throws if there is none.
    fmt::print("{}", formatDevices(devices));
  } else {
    return checkFiles(parse(words));
  }
  return 0;
}

}  // namespace
}  // namespace clprove::device

int main(int argc, char** argv) {
  try {
    return clprove::device::run({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    fmt::print(stderr, "error: {}\n", clprove::printableLines(error.what()));
    return clprove::plan::exitCode(clprove::plan::Verdict::Error);
  }
}
