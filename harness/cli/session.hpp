#pragma once

#include <memory>
#include <string>
#include <vector>

#include "cli/options.hpp"
#include "driver/pipeline.hpp"
#include "report/outputs.hpp"

namespace clprove::cli {

/// The flags that decide how one check is made. They write to `settings`.
OptionGroup proofOptions(plan::Settings& settings);

/// One run of a proving command: the flags that all of them share, and the way from results to the
/// terminal, the report files and the exit code.
class Session {
 public:
  Session();
  ~Session();

  plan::Settings settings;  ///< For the command to copy into its jobs.
  driver::Options pipeline;
  report::Outputs outputs;
  bool printsToStandardError = false;  ///< Implied when a report takes standard output.

  /// The flags of every proving command, after the command's `own`.
  std::vector<OptionGroup> withProvingOptions(OptionGroup own);
  OptionGroup reportOptions();
  Option deviceOption();  ///< --device D|none
  Option exportOption();  ///< --export DIR

  /// Throws an Error if a report cannot be written, or would replace one of `inputs`.
  void prepare(const std::vector<std::string>& inputs);
  /// Runs the jobs and adds their results. It may be called more than once.
  void prove(const std::vector<driver::Job>& jobs);
  /// Prints a result, and keeps it for the reports.
  void add(const plan::Result& result);
  /// Prints text where the results go.
  void print(const std::string& text);
  [[nodiscard]] const std::vector<plan::Result>& results() const { return results_; }

  /// Prints the totals, writes the reports and returns the exit code.
  int finish();
  /// Like `finish`, after adding the exception being handled. Call it inside a `catch`.
  int fail(const std::string& program);

 private:
  struct Screen;
  Screen& screen();

  std::unique_ptr<Screen> screen_;
  std::vector<plan::Result> results_;
  bool reported_ = false;  ///< Standard output can take a report only once.
};

}  // namespace clprove::cli
