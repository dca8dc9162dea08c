#pragma once

#include <span>
#include <string>
#include <vector>

#include "plan/result.hpp"

namespace clprove::report {

/// Where reports go. An empty path is not written, and "-" is standard output.
struct Outputs {
  std::string json;
  std::string html;
  std::string sarif;
  std::string junit;
  std::string directory;  ///< Gets all four, and the counterexamples that the results carry.

  [[nodiscard]] bool usesStandardOutput() const;
};

/// Makes the directory, and throws the Error that `write` would for a path. Also refuses to replace
/// a program, a counterexample or a run file: their names follow a flag whose value was forgotten.
void prepare(const Outputs& outputs);

/// Drops the paths at which there is a file that is neither empty nor a report.
Outputs sparingOtherFiles(Outputs outputs);

/// Writes each file atomically, and returns the paths of the counterexamples. If one file fails,
/// the others are still written before its Error is thrown.
std::vector<std::string> write(const Outputs& outputs, std::span<const plan::Result> results);

/// The worst verdict; Error if there are no results.
plan::Verdict overallVerdict(std::span<const plan::Result> results);

}  // namespace clprove::report
