#include "capture/recording.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "support/error.hpp"
#include "support/process.hpp"

namespace clprove::capture {
namespace {

/// The loader calls the last of its layers first, so ours sees what the program sees.
std::string layerList() {
  const std::string layer = joinPath(programDirectory(), "../lib/clprove/capture.so");
  if (!pathExists(layer)) throw Error("the OpenCL layer " + layer + " is missing");
  const char* others = std::getenv("OPENCL_LAYERS");
  return others != nullptr && *others != '\0' ? others + (":" + layer) : layer;
}

void addOnce(std::vector<std::string>& texts, const std::string& text) {
  if (std::find(texts.begin(), texts.end(), text) == texts.end()) texts.push_back(text);
}

}  // namespace

Recording::Recording(const std::vector<std::string>& command, const Request& request) {
  journal_.setRequest(request);
  const Completion completion =
      runProcess({.arguments = command,
                  .environment = {"OPENCL_LAYERS=" + layerList(),
                                  fmt::format("{}={}", kJournalVariable, folder_.path())},
                  .inheritStreams = true});
  if (completion.signal != 0)
    failure = fmt::format("was killed by signal {} ({})", completion.signal,
                          strsignal(completion.signal));
  else if (completion.exitCode != 0)
    failure = fmt::format("failed with exit status {}", completion.exitCode);
  read();
}

void Recording::read() {
  const auto load = [this](const BlobName& build) {
    if (!builds.contains(build)) builds[build] = decode<Build>(journal_.get(build));
  };
  std::map<BlobName, std::size_t> seen;
  for (const Event& event : journal_.events()) {
    switch (event.kind) {
      case Event::Kind::Launched: {
        const auto [place, isNew] = seen.try_emplace(event.subject, launches.size());
        if (isNew) launches.push_back({decode<Launch>(journal_.get(event.subject)), {}});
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
    }
  }
  if (journal_.isIncomplete()) losses.push_back("the program could not write to " + folder_.path());
}

}  // namespace clprove::capture
