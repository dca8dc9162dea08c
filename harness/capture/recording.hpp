#pragma once

#include <map>
#include <string>
#include <vector>

#include "capture/journal.hpp"
#include "support/files.hpp"

namespace clprove::capture {

/// A launch, however often it was made.
struct DistinctLaunch {
  Launch launch;
  std::vector<Contents> contents;  ///< One for each time that they were new; at least one.
};

struct FailedBuild {
  BlobName build;
  std::string log;
};

/// What a program and its children did with OpenCL.
class Recording {
 public:
  /// Runs the program with the layer in its OpenCL loader and with our standard streams, to its
  /// end and that of its children; see runInForeground. Throws Error if it cannot be started.
  Recording(const std::vector<std::string>& command, const Request& request);

  [[nodiscard]] const Journal& journal() const { return journal_; }

  std::string failure;   ///< How the program ended, unless it succeeded.
  int interruption = 0;  ///< The signal that we got meanwhile.
  std::map<BlobName, Build> builds;
  std::vector<FailedBuild> failedBuilds;
  std::vector<DistinctLaunch> launches;  ///< In the order in which they were first made.
  std::vector<Hazard> hazards;
  /// Processes that use OpenCL, and still ran when the recording ended.
  std::vector<std::string> stragglers;
  std::vector<std::string> remarks;
  std::vector<std::string> losses;  ///< Why the recording is not complete.

 private:
  void read();

  TemporaryDirectory folder_;
  Journal journal_{folder_.path()};
};

}  // namespace clprove::capture
