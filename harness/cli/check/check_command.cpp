#include <memory>

#include "cli/build_options.hpp"
#include "cli/check/jobs.hpp"
#include "cli/commands.hpp"
#include "support/error.hpp"

namespace clprove::cli {
namespace {

/// The command line's flags, kept so that they can be applied on top of each check line's.
class CommandLine {
 public:
  /// Makes the options remember their uses.
  void record(std::vector<OptionGroup>& groups) {
    for (OptionGroup& group : groups) {
      for (Option& option : group.options) {
        option.apply = [this, original = option](const std::string& value) {
          original.apply(value);
          uses_.push_back({original.names, value});
        };
      }
    }
  }

  void applyTo(Flags& flags) const {
    const std::vector<OptionGroup> groups = flags.options();
    for (const Binding& use : uses_) {
      for (const OptionGroup& group : groups) {
        for (const Option& option : group.options) {
          if (option.names == use.name) option.apply(use.value);
        }
      }
    }
  }

  Request request;

 private:
  std::vector<Binding> uses_;
};

}  // namespace

Subcommand checkCommand(Session& session) {
  const auto commandLine = std::make_shared<CommandLine>();
  OptionGroup own = requestOptions(commandLine->request);
  own.options.push_back(session.deviceOption());
  own.options.push_back(session.exportOption());
  std::vector<OptionGroup> options = session.withProvingOptions(own);
  options.insert(options.begin() + 1, buildOptions(commandLine->request.buildOptions));
  commandLine->record(options);

  return {.name = "check",
          .usage = "FILE.cl|FILE.cu|FOLDER... [flags]",
          .summary = "Prove a kernel for every input and schedule, or show what breaks it.",
          .options = options,
          .run = [&session, commandLine](const std::vector<std::string>& operands) {
            if (operands.empty()) throw Error("no file was given; see 'clprove check --help'");
            session.prove(makeJobs(operands, {commandLine->request, session.settings},
                                   [&](Flags& flags) { commandLine->applyTo(flags); }));
            return session.finish();
          }};
}

}  // namespace clprove::cli
