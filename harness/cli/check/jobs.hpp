#pragma once

#include <functional>
#include <string>
#include <vector>

#include "cli/check/request.hpp"
#include "driver/job.hpp"

namespace clprove::cli {

/// The flags that may differ from one check to the next.
struct Flags {
  Request request;
  plan::Settings settings;

  /// They write to this object.
  std::vector<OptionGroup> options();
};

/// One job for each file if `given` has a global size, or else for each check line, with the
/// command line's flags applied on top of the line's by `applyGiven`. What is wrong with a file or
/// a line becomes a job that fails, so that the others are still checked.
std::vector<driver::Job> makeJobs(const std::vector<std::string>& paths, const Flags& given,
                                  const std::function<void(Flags&)>& applyGiven);

}  // namespace clprove::cli
