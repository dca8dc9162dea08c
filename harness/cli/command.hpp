#pragma once

#include <functional>
#include <string>
#include <vector>

#include "cli/options.hpp"
#include "cli/session.hpp"

namespace clprove::cli {

struct Subcommand {
  std::string name;
  std::string usage;    ///< What follows the name: "FILE.cl... [flags]".
  std::string summary;  ///< One line.
  std::vector<OptionGroup> options;
  /// Returns the exit code, usually `session.finish()`. The report paths have been checked by now,
  /// and whatever it throws is printed and goes into the reports.
  std::function<int(const std::vector<std::string>& operands)> run;
};

/// The whole of `main` for a program that is one command; `command.name` is the program's.
int runCommand(const Subcommand& command, Session& session, int argc, const char* const* argv);

/// The whole of `main` for a program whose first argument picks one of `commands`.
int runProgram(const std::string& name, const std::string& summary,
               const std::vector<Subcommand>& commands, Session& session, int argc,
               const char* const* argv);

}  // namespace clprove::cli
