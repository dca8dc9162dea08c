#include "support/process.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>

#include "support/budget.hpp"
#include "support/descriptor.hpp"
#include "support/interrupt.hpp"

namespace clprove {
namespace {

std::vector<char*> nullTerminated(const std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> environmentWith(const std::vector<std::string>& additions) {
  std::vector<std::string> variables;
  for (char** entry = environ; *entry != nullptr; ++entry) variables.emplace_back(*entry);
  for (const std::string& addition : additions) {
    const std::string prefix = addition.substr(0, addition.find('=')) + "=";
    std::erase_if(variables, [&](const std::string& old) { return old.starts_with(prefix); });
    variables.push_back(addition);
  }
  return variables;
}

/// Unlike a pipe, a file in memory neither blocks us nor raises SIGPIPE if the child ignores it.
Descriptor inputFile(const std::string& contents) {
  Descriptor file(::memfd_create("input", MFD_CLOEXEC));
  if (!file.isOpen() || !file.writeAll(contents) || ::lseek(file.number(), 0, SEEK_SET) != 0) {
    throwSystemError("cannot pass input to a child process");
  }
  return file;
}

/// Reads until both pipes end or the time or the child's memory is spent.
void drain(int child, Pipe& output, Pipe& errors, const Budget& budget, Completion& completion) {
  constexpr double kWatchSeconds = 0.02;
  const std::array sources{&output.reader, &errors.reader};
  const std::array sinks{&completion.output, &completion.errors};
  while ((output.reader.isOpen() || errors.reader.isOpen()) && budget.secondsLeft() > 0) {
    std::array<pollfd, 2> waits{
        {{output.reader.number(), POLLIN, 0}, {errors.reader.number(), POLLIN, 0}}};
    const bool isWatched = budget.memoryMib() != 0;
    const double seconds = isWatched ? kWatchSeconds : budget.secondsLeft();
    if (::poll(waits.data(), waits.size(), static_cast<int>(seconds * 1000) + 1) == 0 &&
        isWatched && residentMib(child) > budget.memoryMib()) {
      completion.outgrewMemory = true;
      ::kill(-child, SIGKILL);
    }
    for (std::size_t index = 0; index < waits.size(); ++index) {
      if (waits[index].revents != 0 && sources[index]->readSome(*sinks[index]) <= 0) {
        sources[index]->close();
      }
    }
  }
}

/// Whether the child ended in time. It is left to be reaped.
bool endsInTime(int child, const Budget& budget) {
  for (useconds_t pause = 100;; pause = std::min<useconds_t>(pause * 2, 20'000)) {
    siginfo_t info{};
    if (::waitid(P_PID, child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0) {
      return true;
    }
    if (budget.secondsLeft() == 0) return false;
    ::usleep(pause);
  }
}

int reap(int child) {
  int status = 0;
  while (::waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) throwSystemError("lost track of a child process");
  }
  return status;
}

}  // namespace

int forkBoundChild() {
  const int parent = ::getpid();
  const int child = ::fork();
  if (child < 0) throwSystemError("cannot start a process");
  if (child == 0) {
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (::getppid() != parent) ::_exit(1);
  }
  return child;
}

int startProcess(const Command& command, const std::function<void()>& prepare) {
  if (command.arguments.empty()) throw Error("there is no program to run");
  const std::vector<std::string> variables = environmentWith(command.environment);
  const std::vector<char*> arguments = nullTerminated(command.arguments);
  const std::vector<char*> environment = nullTerminated(variables);
  Pipe startFailure;

  const int child = forkBoundChild();
  if (child == 0) {
    prepare();
    if (command.directory.empty() || ::chdir(command.directory.c_str()) == 0) {
      ::execvpe(arguments[0], arguments.data(), environment.data());
    }
    const char cause = static_cast<char>(errno);
    ::_exit(startFailure.writer.writeAll({&cause, 1}) ? 127 : 126);
  }
  startFailure.writer.close();
  std::string cause;
  if (startFailure.reader.readSome(cause) <= 0) return child;
  reap(child);
  throw Error(fmt::format("cannot run '{}': {}", arguments[0], std::strerror(cause[0])));
}

Completion runProcess(const Command& command) {
  const Descriptor input = inputFile(command.input);
  Pipe output;
  Pipe errors;
  const int child = startProcess(command, [&] {
    ::setpgid(0, 0);  // So that a timeout reaches its children too.
    ::dup2(input.number(), STDIN_FILENO);
    ::dup2(output.writer.number(), STDOUT_FILENO);
    ::dup2(errors.writer.number(), STDERR_FILENO);
  });
  const InterruptGuard guard(-child);
  output.writer.close();
  errors.writer.close();

  Completion completion;
  const Budget budget(command.timeoutSeconds, command.maxMemoryMib);
  drain(child, output, errors, budget, completion);
  completion.timedOut = command.timeoutSeconds > 0 && !endsInTime(child, budget);
  if (budget.secondsLeft() == 0) ::kill(-child, SIGKILL);
  const int status = reap(child);
  if (WIFSIGNALED(status)) completion.signal = WTERMSIG(status);
  if (WIFEXITED(status)) completion.exitCode = WEXITSTATUS(status);
  return completion;
}

}  // namespace clprove
