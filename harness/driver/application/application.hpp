#pragma once

#include <map>
#include <string>
#include <vector>

#include "capture/recording.hpp"
#include "driver/application/contents.hpp"
#include "driver/job.hpp"

namespace clprove::driver {

/// An application that has been run, and the checks of what it did.
class Application {
 public:
  /// Runs it; see capture::Recording.
  Application(const std::vector<std::string>& command, const capture::Request& request,
              Trust trust);

  /// One for each build that failed and each distinct launch, or family of them, that was asked
  /// for, and one for the order of commands if that is in doubt. They refer to this object.
  [[nodiscard]] std::vector<Job> jobs(const plan::Settings& settings) const;

  /// What went wrong with the run as a whole, or was left out of it.
  [[nodiscard]] std::vector<plan::Result> failures() const;
  [[nodiscard]] const std::vector<std::string>& remarks() const { return recording_.remarks; }

  /// Writes each launch that has a source to `folder`, with the contents that its result, if it is
  /// among `results`, took for granted. Returns how many there were.
  std::size_t save(const std::string& folder, const std::vector<plan::Result>& results) const;

 private:
  struct Named {
    std::string name;
    std::string fileStem;
    std::vector<Recorded> launches;  ///< One, or a family.
  };

  void gatherLaunches();
  [[nodiscard]] const Program* programOf(const capture::BlobName& build) const;
  [[nodiscard]] plan::Plan makePlan(const Named& named, Compiler& compiler) const;
  [[nodiscard]] Job launchJob(const Named& named, const plan::Settings& settings) const;
  [[nodiscard]] std::vector<std::string> errors() const;
  /// We were told to end, and not just to stop the program.
  [[nodiscard]] bool mustEnd() const;

  std::string program_;
  capture::Request request_;
  Trust trust_;
  capture::Recording recording_;
  std::map<capture::BlobName, Program> programs_;
  std::vector<Named> launches_;
};

}  // namespace clprove::driver
