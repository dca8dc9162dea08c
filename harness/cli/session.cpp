#include "cli/session.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "cli/progress_line.hpp"
#include "driver/failure.hpp"
#include "report/summary.hpp"
#include "report/terminal.hpp"
#include "support/descriptor.hpp"
#include "support/files.hpp"
#include "support/utf8.hpp"

namespace clprove::cli {

struct Session::Screen {
  explicit Screen(std::FILE* output)
      : stream(output),
        terminal([this](const std::string& text) { print(text); },
                 report::wantsColour(::fileno(output))) {}

  void print(const std::string& text) {
    progress.clear();
    if (std::fwrite(text.data(), 1, text.size(), stream) != text.size() ||
        std::fflush(stream) != 0) {
      throwSystemError("cannot print the results");
    }
  }

  std::FILE* stream;
  ProgressLine progress;
  report::Terminal terminal;
};

Session::Session() = default;
Session::~Session() = default;

Session::Screen& Session::screen() {
  if (!screen_) {
    const bool aside = printsToStandardError || outputs.usesStandardOutput();
    screen_ = std::make_unique<Screen>(aside ? stderr : stdout);
  }
  return *screen_;
}

void Session::prepare(const std::vector<std::string>& inputs) {
  for (std::string* path : {&outputs.json, &outputs.html, &outputs.sarif, &outputs.junit}) {
    for (const std::string& input : inputs) {
      if (!isSameFile(*path, input)) continue;
      path->clear();  // Or the report of this error would replace it.
      throw Error(fmt::format("a report would replace the input '{}'", input));
    }
  }
  report::prepare(outputs);
}

void Session::prove(const std::vector<driver::Job>& jobs) {
  driver::Options options = pipeline;
  options.keepCounterexamples = !outputs.directory.empty();
  options.onResult = [this](const plan::Result& result) { add(result); };
  options.onProgress = [&line = screen().progress](const std::string& text) { line.show(text); };
  driver::run(jobs, options);
}

void Session::add(const plan::Result& result) {
  // An error is a diagnostic, unless it is printed along with the results of a sweep.
  const bool isDiagnostic = result.verdict == plan::Verdict::Error &&
                            report::sweepOf(result).empty() &&
                            (results_.empty() || report::sweepOf(results_.back()).empty());
  results_.push_back(result);
  Screen& shown = screen();
  std::FILE* const usual = shown.stream;
  if (isDiagnostic) shown.stream = stderr;
  shown.terminal.add(result);
  shown.stream = usual;
}

void Session::print(const std::string& text) { screen().print(text); }

int Session::finish() {
  if (results_.empty()) throw Error("there is nothing to check");
  reported_ = true;
  // With nothing but errors, a report's flag may have taken the name of an input.
  const bool hasChecked = std::ranges::any_of(
      results_, [](const plan::Result& result) { return result.verdict != plan::Verdict::Error; });
  screen().terminal.finish(
      report::write(hasChecked ? outputs : report::sparingOtherFiles(outputs), results_));
  return plan::exitCode(report::overallVerdict(results_));
}

int Session::fail(const std::string& program) {
  const plan::Result failure = driver::resultOfException(program);
  const auto complain = [&](const std::string& message) {
    std::fputs(fmt::format("{}: error: {}\n", program, printableLines(message)).c_str(), stderr);
  };
  if (screen_ && !results_.empty()) {
    screen_->stream = stderr;  // The usual stream may be what failed.
    try {
      screen_->terminal.finish();
    } catch (const Error&) {
      // So may this one, and the report files are still to be written.
    }
  }
  if (screen_) screen_->progress.clear();
  complain(failure.findings.empty() ? failure.error : failure.findings.front().message);

  results_.push_back(failure);
  try {
    if (!reported_) report::write(report::sparingOtherFiles(outputs), results_);
  } catch (const Error& error) {
    if (error.what() != failure.error) complain(error.what());
  }
  return plan::exitCode(report::overallVerdict(results_));
}

}  // namespace clprove::cli
