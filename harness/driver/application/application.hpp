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

  /// One for each build that failed and each distinct launch that was asked for. They refer to this
  /// object.
  [[nodiscard]] std::vector<Job> jobs(const plan::Settings& settings) const;

  /// What went wrong with the run as a whole.
  [[nodiscard]] std::vector<std::string> errors() const;
  [[nodiscard]] const std::vector<std::string>& remarks() const { return recording_.remarks; }

  /// Writes each launch that has a source to `folder`, with the contents that its result, if it is
  /// among `results`, took for granted. Returns how many there were.
  std::size_t save(const std::string& folder, const std::vector<plan::Result>& results) const;

 private:
  struct Named {
    std::string name;
    std::string fileStem;
    const capture::DistinctLaunch* distinct;
  };

  [[nodiscard]] Recorded recorded(const capture::DistinctLaunch& distinct) const;
  [[nodiscard]] plan::Plan makePlan(const Named& launch, Compiler& compiler) const;

  std::string program_;
  Trust trust_;
  capture::Recording recording_;
  std::map<capture::BlobName, Program> programs_;
  std::vector<Named> launches_;
};

}  // namespace clprove::driver
