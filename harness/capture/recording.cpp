#include "capture/recording.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <fstream>

#include "support/error.hpp"
#include "support/foreground.hpp"

namespace clprove::capture {
namespace {

/// The loader calls the last of its layers first, so ours sees what the program sees.
std::string layerList() {
  const std::string layer = joinPath(programDirectory(), "../lib/clprove/capture.so");
  if (!pathExists(layer)) throw Error("the OpenCL layer " + layer + " is missing");
  const char* others = std::getenv("OPENCL_LAYERS");
  return others != nullptr && *others != '\0' ? others + (":" + layer) : layer;
}

/// A binary from an earlier run has no source, so the libraries that can be told to keep no cache
/// of binaries are told so.
std::vector<std::string> cacheSwitches() {
  std::vector<std::string> switches;
  for (const auto& [name, value] :
       {std::pair("OPENCV_OPENCL_CACHE_ENABLE", "0"), std::pair("PYOPENCL_NO_CACHE", "1")})
    if (std::getenv(name) == nullptr) switches.push_back(fmt::format("{}={}", name, value));
  return switches;
}

bool usesOpenCl(const Descendant& process) {
  std::ifstream mappings(fmt::format("/proc/{}/maps", process.id));
  for (std::string line; std::getline(mappings, line);)
    if (line.find("/libOpenCL.") != std::string::npos) return true;
  return false;
}

/// A script may still be on its way to a launch, but a server never ends.
double secondsToWaitFor(const Descendant& process) { return usesOpenCl(process) ? 30 : 5; }

void addOnce(std::vector<std::string>& texts, const std::string& text) {
  if (std::find(texts.begin(), texts.end(), text) == texts.end()) texts.push_back(text);
}

}  // namespace

Recording::Recording(const std::vector<std::string>& command, const Request& request) {
  journal_.setRequest(request);
  std::vector<std::string> environment = cacheSwitches();
  environment.push_back("OPENCL_LAYERS=" + layerList());
  environment.push_back(fmt::format("{}={}", kJournalVariable, folder_.path()));
  const ForegroundRun run =
      runInForeground({.arguments = command, .environment = environment}, secondsToWaitFor);
  interruption = run.interruption;
  if (run.signal != 0)
    failure = fmt::format("was killed by signal {} ({})", run.signal, strsignal(run.signal));
  else if (run.exitCode != 0)
    failure = fmt::format("failed with exit status {}", run.exitCode);
  for (const Descendant& process : run.survivors) {
    const std::string name = fmt::format("'{}' (process {})", process.name, process.id);
    if (usesOpenCl(process))
      stragglers.push_back(name);
    else
      remarks.push_back(name +
                        " outlives the program; what it launches from now on is not checked");
  }
  read();
}

void Recording::read() {
  const auto load = [this](const BlobName& build) {
    if (!builds.contains(build)) builds[build] = decode<Build>(journal_.get(build));
  };
  std::map<std::string, std::size_t> seen;
  for (const Event& event : journal_.events()) {
    switch (event.kind) {
      case Event::Kind::Launched: {
        const auto [place, isNew] = seen.try_emplace(event.text, launches.size());
        if (isNew) launches.push_back({decode<Launch>(event.text), {}});
        DistinctLaunch& distinct = launches[place->second];
        load(distinct.launch.build);
        distinct.contents.push_back(event.contents);
        break;
      }
      case Event::Kind::BuildFailed:
        if (!seen.try_emplace(event.subject, 0).second) break;
        load(event.subject);
        failedBuilds.push_back({event.subject, event.text});
        break;
      case Event::Kind::Remark: addOnce(remarks, event.text); break;
      case Event::Kind::Lost: addOnce(losses, event.text); break;
      case Event::Kind::Hazard: hazards.push_back(event.hazard.value()); break;
    }
  }
  if (journal_.isIncomplete()) losses.push_back("the program could not write to " + folder_.path());
}

}  // namespace clprove::capture
