#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace clprove {

struct Command {
  std::vector<std::string> arguments;    ///< The first is the program, looked up on PATH.
  std::string input;                     ///< Its standard input.
  std::vector<std::string> environment;  ///< NAME=VALUE, added to ours.
  std::string directory;                 ///< Empty for ours.
  double timeoutSeconds = 0;             ///< Zero for none.
  std::uint64_t maxMemoryMib = 0;        ///< Zero for no limit.
};

struct Completion {
  int exitCode = 0;  ///< Meaningful when `signal` is 0.
  int signal = 0;
  bool timedOut = false;
  bool outgrewMemory = false;
  std::string output;
  std::string errors;
  [[nodiscard]] bool succeeded() const { return exitCode == 0 && signal == 0 && !timedOut; }
};

/// Runs a program without a shell. The child dies with us. Throws Error if it cannot start.
Completion runProcess(const Command& command);

/// Only starts it, with our streams, and returns its id. `prepare` runs in the child first.
int startProcess(const Command& command, const std::function<void()>& prepare);

/// As fork(2), but the child is killed when the calling thread ends. Throws Error.
int forkBoundChild();

}  // namespace clprove
