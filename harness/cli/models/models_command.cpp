#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <map>
#include <set>

#include "cli/command.hpp"
#include "clprove/main.hpp"
#include "model/jobs.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "support/utf8.hpp"

namespace clprove::cli {
namespace {

class ModelsCommand {
 public:
  ModelsCommand(const ModelsProgram& program, Session& session)
      : program_(program), session_(session) {}

  Subcommand describe() {
    OptionGroup own{
        "Models",
        {{"--list", "", "print the models' names", [this](const auto&) { lists_ = true; }},
         {"--kernels", "DIR", "look for the kernels here instead; may be repeated",
          [this](const std::string& folder) { addFolder(folder); }},
         {"--faulty", "", "take the faulty models, and succeed if each gets its finding",
          [this](const auto&) { faulty_ = true; }},
         session_.deviceOption(),
         session_.exportOption()}};
    return {.name = program_.name,
            .usage = "[MODEL...] [flags]",
            .summary = "Prove models and check them on a device. 'MODEL[n=3]' picks points of one.",
            .options = session_.withProvingOptions(std::move(own)),
            .run = [this](const std::vector<std::string>& operands) { return run(operands); }};
  }

 private:
  void addFolder(const std::string& folder) {
    if (!isDirectory(folder)) throw Error(fmt::format("'{}' is not a folder", folder));
    folders_.push_back(folder);
  }

  /// An installed program has its own copy of the kernels, and may have left its sources behind.
  [[nodiscard]] std::vector<std::string> kernelFolders() const {
    if (!folders_.empty()) return folders_;
    const std::string installed =
        joinPath(parentPath(programDirectory()), "share/" + program_.name + "/kernels");
    return isDirectory(installed) ? std::vector{installed} : program_.kernelFolders;
  }

  int run(std::vector<std::string> selectors) {
    const std::vector<model::Definition> models = model::catalog();
    const bool takesAll = selectors.empty() && !faulty_;
    if (selectors.empty()) {
      for (const model::Definition& model : models) {
        if (model.finding.empty() != faulty_) selectors.push_back(model.name);
      }
    }
    const auto modelOf = [&](const std::string& selector) -> const model::Definition& {
      return model::findModel(models, selector.substr(0, selector.find('[')));
    };
    if (lists_) {
      for (const std::string& selector : selectors) std::puts(modelOf(selector).name.c_str());
      return 0;
    }
    if (selectors.empty()) {
      throw Error(faulty_ ? "this program has no CLPROVE_FAULTY_MODEL"
                          : "this program has no CLPROVE_MODEL, so there is nothing to check");
    }
    if (faulty_ && session_.pipeline.shard.count > 1) {
      throw Error("--faulty needs every point of a model, so it cannot be used with --shard");
    }

    const model::KernelLoader load = model::loadFrom(kernelFolders());
    std::vector<driver::Job> jobs;
    std::set<std::string> taken;
    for (const std::string& selector : selectors) {
      if (faulty_ && modelOf(selector).finding.empty()) {
        throw Error(fmt::format("'{}' is not a faulty model", selector));
      }
      for (driver::Job& job : model::selectJobs(models, selector, load, session_.settings)) {
        if (taken.insert(job.name).second) jobs.push_back(std::move(job));
      }
    }
    if (faulty_) session_.pipeline.device.reset();
    if (takesAll && session_.pipeline.shard.index == 1) {
      for (const std::string& kernel :
           model::kernelsWithoutModel(kernelFolders(), model::launchedKernels(models)))
        std::fputs(("warning: " + printable(kernel) + " has no model\n").c_str(), stderr);
    }
    session_.prove(jobs);
    const int exitCode = session_.finish();
    warnOfMissingDevice();
    if (!faulty_) return exitCode;

    bool allFound = true;
    for (const std::string& selector : selectors) allFound &= reportExpectation(modelOf(selector));
    return allFound ? 0 : 1;
  }

  /// Names the models that were proved, but that no device ran, though one was asked for.
  void warnOfMissingDevice() const {
    std::map<std::string, std::set<std::string>> byReason;
    for (const plan::Result& result : session_.results()) {
      const auto& checks = result.deviceChecks;
      if (session_.pipeline.device && result.verdict == plan::Verdict::Proved &&
          checks.size() == 1 && checks[0].status == plan::DeviceCheck::Status::Skipped)
        byReason[checks[0].detail].insert(result.name.substr(0, result.name.find('[')));
    }
    for (const auto& [reason, names] : byReason) {
      fmt::print(stderr, "warning: no device checked {}: {}\n",
                 printable(join(std::vector(names.begin(), names.end()), ", ")),
                 printableLines(reason, "  "));
    }
  }

  bool reportExpectation(const model::Definition& model) {
    const auto isExpected = [&](const plan::Finding& finding) {
      return plan::name(finding.kind) == model.finding && finding.severity != plan::Severity::Note;
    };
    const auto& results = session_.results();
    const bool found = std::any_of(results.begin(), results.end(), [&](const plan::Result& result) {
      return result.name.substr(0, result.name.find('[')) == model.name &&
             std::any_of(result.findings.begin(), result.findings.end(), isExpected);
    });
    session_.print(fmt::format("{}: {} the expected {}\n", model.name,
                               found ? "got" : "DID NOT GET", model.finding));
    return found;
  }

  const ModelsProgram& program_;
  Session& session_;
  std::vector<std::string> folders_;
  bool lists_ = false;
  bool faulty_ = false;
};

}  // namespace
}  // namespace clprove::cli

int clprove::runModels(const ModelsProgram& program, int argc, const char* const* argv) {
  cli::Session session;
  session.pipeline.device = "";
  session.pipeline.isCudaOptional = program.isCudaOptional;
  if (!pathExists(joinPath(programDirectory(), "clprove-runner"))) {
    session.pipeline.runner = program.runner;
    const std::string headers =
        joinPath(parentPath(parentPath(program.runner)), "lib/clprove/cuda");
    ::setenv("CLPROVE_CUDA_HEADERS", headers.c_str(), 0);
  }
  cli::ModelsCommand command(program, session);
  return cli::runCommand(command.describe(), session, argc, argv);
}
