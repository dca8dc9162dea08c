#pragma once

#include <functional>
#include <string>
#include <vector>

#include "support/process.hpp"

namespace clprove {

struct Descendant {
  int id = 0;
  int group = 0;
  std::string name;
};

struct ForegroundRun {
  int exitCode = 0;  ///< Meaningful when `signal` is 0.
  int signal = 0;
  int interruption = 0;  ///< The last of SIGINT, SIGTERM and SIGHUP that we got meanwhile.
  std::vector<Descendant> survivors;  ///< They still run.
};

/// Runs a program with our streams and in our process group, as a shell would.
///
/// A signal that would end us reaches it and its descendants once, and they may handle it. They are
/// killed at a second one, and a few seconds after the program's end or a signal other than SIGINT.
/// With no signal, a descendant is waited for as many seconds after the program's end as `patience`
/// says, and then left alone. The process must have no other threads. Throws Error.
ForegroundRun runInForeground(const Command& command,
                              const std::function<double(const Descendant&)>& patience);

/// Gives each closed standard stream a stand-in that no child inherits, so that no file that is
/// opened later takes its number. Standard error then discards text; standard output still fails.
void reserveStandardStreams();

/// If standard error is a pipe that nobody reads, it discards text from now on.
void silenceBrokenStandardError();

}  // namespace clprove
