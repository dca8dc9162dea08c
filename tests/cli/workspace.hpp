#pragma once

#include <string>
#include <vector>

#include "support/files.hpp"
#include "support/process.hpp"

namespace clprove::test {

/// The exit status of a proving command, with its JSON report in brief.
struct Report {
  int status = 0;
  std::string verdict;
  std::string outline;  ///< "first:proved second:refuted"
  std::string kinds;    ///< Of all findings, between spaces.
  std::string json;
  std::string text;  ///< What the terminal got.
  std::vector<std::string> assumptions;
  unsigned cached = 0;

  [[nodiscard]] bool assumes(const std::string& assumption) const;
};

/// A folder in which the built `clprove` runs.
class Workspace {
 public:
  [[nodiscard]] std::string path(const std::string& name) const;
  void write(const std::string& name, const std::string& contents) const;

  /// The words are split as by a shell.
  [[nodiscard]] Completion run(const std::string& words) const;
  /// Runs `check WORDS --json -`, and requires the exit status to agree with the verdict.
  [[nodiscard]] Report check(const std::string& words) const;
  /// Requires an error whose message has `cause`, on the terminal and in the report.
  void refuses(const std::string& words, const std::string& cause) const;

  std::vector<std::string> environment;

 private:
  TemporaryDirectory folder_;
};

/// The value of a variable that CTest sets.
std::string setting(const char* name);

}  // namespace clprove::test
