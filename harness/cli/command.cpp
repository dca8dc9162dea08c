#include "cli/command.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <csignal>
#include <cstdio>

#include "support/descriptor.hpp"
#include "support/error.hpp"
#include "support/interrupt.hpp"
#include "support/text.hpp"
#include "support/version.hpp"

namespace clprove::cli {
namespace {

constexpr const char* kExitCodes = "\nExit codes: 0 proved, 1 refuted, 2 error, 3 unknown.\n";

using Words = std::vector<std::string>;

int showHelp(const std::string& invocation, const Subcommand& command) {
  fmt::print("Usage: {} {}\n\n{}\n{}{}", invocation, command.usage, command.summary,
             describeOptions(command.options), command.options.empty() ? "" : kExitCodes);
  return 0;
}

std::string programHelp(const std::string& name, const std::string& summary,
                        const std::vector<Subcommand>& commands) {
  std::string text = fmt::format("Usage: {} COMMAND ...\n\n{}\n\nCommands:\n", name, summary);
  for (const Subcommand& command : commands) {
    text += fmt::format("  {:10}{}\n", command.name, command.summary);
  }
  return text + fmt::format(
                    "\n'{0} COMMAND --help' lists a command's flags, and '{0} --version' "
                    "gives the release.\n{1}",
                    name, kExitCodes);
}

int execute(const std::string& invocation, const Subcommand& command, Session& session,
            const Words& words) {
  const ParsedWords parsed = parseWords(words, command.options);
  if (parsed.wantsHelp) return showHelp(invocation, command);
  session.prepare(parsed.operands);
  return command.run(parsed.operands);
}

const Subcommand& findCommand(const std::vector<Subcommand>& commands, const std::string& name) {
  Words names;
  for (const Subcommand& command : commands) {
    if (names.emplace_back(command.name) == name) return command;
  }
  throw Error(fmt::format("unknown command '{}'; {}", name, suggestNames(name, names, "commands")));
}

/// What every `main` does around its work.
int guarded(const std::string& name, Session& session, const Words& words,
            const std::function<int()>& work) {
  cleanUpOnInterrupt();
  std::signal(SIGCHLD, SIG_DFL);  // If it came in ignored, children could not be waited for.
  try {
    const bool wantsVersion = !words.empty() && words.front() == "--version";
    if (wantsVersion) fmt::print("{} {}\n", name, version());
    const int status = wantsVersion ? 0 : work();
    if (std::fflush(stdout) != 0) throwSystemError("cannot write to standard output");
    return status;
  } catch (const Listing& listing) {
    fmt::print("{}", listing.text);
    return 0;
  } catch (...) {
    return session.fail(name);
  }
}

}  // namespace

int runCommand(const Subcommand& command, Session& session, int argc, const char* const* argv) {
  const Words words(argv + std::min(argc, 1), argv + argc);
  return guarded(command.name, session, words,
                 [&] { return execute(command.name, command, session, words); });
}

int runProgram(const std::string& name, const std::string& summary,
               const std::vector<Subcommand>& commands, Session& session, int argc,
               const char* const* argv) {
  const Words words(argv + std::min(argc, 1), argv + argc);
  return guarded(name, session, words, [&] {
    if (words.empty()) {
      fmt::print(stderr, "{}\n", programHelp(name, summary, commands));
      throw Error("no command was given");
    }
    const bool wantsHelp = words[0] == "help" || words[0] == "--help" || words[0] == "-h";
    if (wantsHelp && words.size() == 1) {
      fmt::print("{}", programHelp(name, summary, commands));
      return 0;
    }
    const Subcommand& command = findCommand(commands, words[wantsHelp ? 1 : 0]);
    const std::string invocation = name + " " + command.name;
    if (wantsHelp) return showHelp(invocation, command);
    return execute(invocation, command, session, {words.begin() + 1, words.end()});
  });
}

}  // namespace clprove::cli
