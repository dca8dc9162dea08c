#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <memory>

#include "cli/commands.hpp"
#include "cli/numbers.hpp"
#include "driver/application/application.hpp"
#include "support/descriptor.hpp"
#include "support/error.hpp"
#include "support/foreground.hpp"
#include "support/text.hpp"
#include "support/utf8.hpp"

namespace clprove::cli {
namespace {

using Value = const std::string&;

constexpr std::uint64_t kMostCaptureMib = ~std::uint64_t{0} >> 21;

struct RunFlags {
  capture::Request request;
  driver::Trust trust;
  std::string saveFolder;
};

/// While it lives, what a child writes to standard output goes to standard error.
class DivertedOutput {
 public:
  DivertedOutput() : original_(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)) {
    dup2(STDERR_FILENO, STDOUT_FILENO);
  }
  ~DivertedOutput() { dup2(original_.number(), STDOUT_FILENO); }

 private:
  Descriptor original_;
};

int runApplication(Session& session, const RunFlags& flags,
                   const std::vector<std::string>& command) {
  reserveStandardStreams();
  session.printsToStandardError = true;
  if (command.empty()) throw Error("name the program to run: clprove run -- PROGRAM ARG...");
  if (!flags.saveFolder.empty()) {
    makeDirectories(flags.saveFolder);
    requireWritable(joinPath(flags.saveFolder, "launch.cl"));
  }

  std::optional<DivertedOutput> diverted;
  if (session.outputs.usesStandardOutput()) diverted.emplace();
  const driver::Application application(command, flags.request, flags.trust);
  diverted.reset();
  silenceBrokenStandardError();

  const auto note = [&](Value text) { session.print("note: " + printableLines(text) + "\n"); };
  for (Value remark : application.remarks()) note(remark);
  std::vector<driver::Job> jobs = application.jobs(session.settings);
  // A kernel that is in no file of its own is in the program, or in the script that it runs.
  if (const auto file = std::ranges::find_if(command, pathExists); file != command.end()) {
    for (driver::Job& job : jobs) job.origin = {*file, 1};
  }
  if (!jobs.empty()) session.prove(jobs);
  if (!flags.saveFolder.empty()) {
    const std::size_t saved = application.save(flags.saveFolder, session.results());
    note(fmt::format("saved {} launch{} in {}", saved, saved == 1 ? "" : "es", flags.saveFolder));
  }
  for (const plan::Result& failure : application.failures()) session.add(failure);
  return session.finish();
}

}  // namespace

Subcommand runApplicationCommand(Session& session) {
  const auto flags = std::make_shared<RunFlags>();
  OptionGroup own{
      "Application",
      {{"--kernel", "PATTERN", "check only the kernels that match; * and ? are wildcards",
        [flags](Value pattern) { flags->request.kernels.push_back(pattern); }},
       {"--trust-contents", "NAME|all",
        "let a proof rest on what the program put in this parameter's buffer",
        [flags](Value names) {
          for (const std::string_view name : split(names, ',')) flags->trust.emplace(trim(name));
          flags->request.trustsContents = true;
        }},
       {"--save", "DIR", "write each launch as a .cl file with its // check: line",
        [flags](Value folder) { flags->saveFolder = folder; }},
       {"--max-capture", "MIB", "copy at most this much of buffers in each process (default 256)",
        [flags](Value size) {
          flags->request.maxBytes = std::min(parseMebibytes(size), kMostCaptureMib) << 20;
        }},
       {"--rebuild", "",
        "refuse program binaries from earlier runs, so that a cache builds from source",
        [flags](Value) { flags->request.refusesBinaries = true; }},
       {"--device", "none", "only prove; do not compare with what the program's device wrote",
        [flags](Value device) {
          if (device != "none") throw Error("expected 'none'; the program chooses its own device");
          flags->request.copiesResults = false;
        }}}};
  return {.name = "run",
          .usage = "[flags] -- PROGRAM ARG...",
          .summary = "Prove every launch that an unmodified application makes.",
          .options = session.withProvingOptions(std::move(own)),
          .run = [&session, flags](const std::vector<std::string>& command) {
            return runApplication(session, *flags, command);
          }};
}

}  // namespace clprove::cli
