#include "support/foreground.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <map>
#include <optional>
#include <set>
#include <sstream>
#include <utility>

#include "support/budget.hpp"
#include "support/descriptor.hpp"

namespace clprove {
namespace {

constexpr double kSecondsToCleanUp = 3;

/// Those that have not ended, but for the ones left out and what descends from them.
std::vector<Descendant> findDescendants(const std::set<int>& leftOut) {
  std::multimap<int, Descendant> byParent;
  std::error_code failure;
  for (std::filesystem::directory_iterator entry("/proc", failure);
       entry != std::filesystem::directory_iterator(); entry.increment(failure)) {
    // "ID (NAME) STATE PARENT GROUP ...", where the name may hold anything.
    std::string line;
    std::getline(std::ifstream(entry->path() / "stat"), line, '\0');
    const std::size_t open = line.find('(');
    const std::size_t close = line.rfind(')');
    if (entry->is_symlink(failure) || open == std::string::npos || close == std::string::npos)
      continue;
    Descendant process{.name = line.substr(open + 1, close - open - 1)};
    char state = 0;
    int parent = 0;
    std::istringstream(line.erase(open, close - open + 1)) >> process.id >> state >> parent >>
        process.group;
    if (state != 'Z' && !leftOut.contains(process.id)) byParent.emplace(parent, std::move(process));
  }
  std::vector<Descendant> found;
  for (std::vector<int> parents{::getpid()}; !parents.empty();) {
    auto child = byParent.extract(parents.back());
    if (child.empty())
      parents.pop_back();
    else
      parents.push_back(found.emplace_back(std::move(child.mapped())).id);
  }
  return found;
}

/// While it lives, the signals that would end us wait to be asked for, and orphans become ours.
class Custody {
 public:
  Custody() {
    ::sigemptyset(&held_);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGCHLD}) {
      struct sigaction action {};
      ::sigaction(signal, nullptr, &action);
      if (action.sa_handler != SIG_IGN) ::sigaddset(&held_, signal);
    }
    ::sigprocmask(SIG_BLOCK, &held_, &original_);
    ::prctl(PR_SET_CHILD_SUBREAPER, 1);
  }
  ~Custody() {
    ::prctl(PR_SET_CHILD_SUBREAPER, 0);
    releaseSignals();
  }
  Custody(const Custody&) = delete;
  Custody& operator=(const Custody&) = delete;

  void releaseSignals() const { ::sigprocmask(SIG_SETMASK, &original_, nullptr); }

  /// 0 if none comes for a moment, or a child has ended.
  [[nodiscard]] int nextSignal() const {
    const timespec moment{0, 200'000'000};
    const int signal = ::sigtimedwait(&held_, nullptr, &moment);
    return signal < 0 || signal == SIGCHLD ? 0 : signal;
  }

 private:
  sigset_t held_{};
  sigset_t original_{};
};

/// A child that tells whether a signal went to our whole process group, as Ctrl-C does. Passing
/// such a one on would look like a second Ctrl-C.
class Sentinel {
 public:
  explicit Sentinel(const Custody& custody) : id_(forkBoundChild()) {
    if (id_ != 0) return;
    while (custody.nextSignal() == 0) {
    }
    ::_exit(news_.writer.writeAll("!") ? 0 : 1);
  }
  ~Sentinel() {
    if (::waitpid(id_, nullptr, WNOHANG) != 0) return;
    ::kill(id_, SIGKILL);
    ::waitpid(id_, nullptr, 0);
  }
  Sentinel(const Sentinel&) = delete;
  Sentinel& operator=(const Sentinel&) = delete;

  [[nodiscard]] int id() const { return id_; }
  [[nodiscard]] bool gotSignal() const {
    constexpr int kMilliseconds = 300;
    pollfd wait{news_.reader.number(), POLLIN, 0};
    return ::poll(&wait, 1, kMilliseconds) > 0;
  }

 private:
  Pipe news_;
  int id_;
};

class Supervisor {
 public:
  explicit Supervisor(const Command& command) {
    // Our own sentinel, and what a shell had started before it became us.
    for (const Descendant& other : findDescendants({})) strangers_.insert(other.id);
    program_ = startProcess(command, [this] { custody_.releaseSignals(); });
  }

  ForegroundRun run(const std::function<double(const Descendant&)>& patience) && {
    for (;; onSignal(custody_.nextSignal())) {
      reapChildren();
      if (killAt_ && clock_.secondsSpent() >= *killAt_)
        for (const Descendant& process : findDescendants(strangers_)) ::kill(process.id, SIGKILL);
      if (!endedAt_) continue;
      run_.survivors = findDescendants(strangers_);
      const bool waits = std::ranges::any_of(run_.survivors, [&](const Descendant& process) {
        return clock_.secondsSpent() <
               (killAt_ ? *killAt_ + kSecondsToCleanUp : *endedAt_ + patience(process));
      });
      if (!waits) return std::move(run_);
    }
  }

 private:
  void killIn(double seconds) {
    const double time = clock_.secondsSpent() + seconds;
    killAt_ = std::min(killAt_.value_or(time), time);
  }

  void reapChildren() {
    int status = 0;
    for (int child = 0; (child = ::waitpid(-1, &status, WNOHANG)) > 0;) {
      if (child != program_) continue;
      if (WIFSIGNALED(status)) run_.signal = WTERMSIG(status);
      if (WIFEXITED(status)) run_.exitCode = WEXITSTATUS(status);
      endedAt_ = clock_.secondsSpent();
    }
    if (endedAt_ && run_.interruption != 0) killIn(kSecondsToCleanUp);
  }

  void onSignal(int signal) {
    if (signal == 0) return;
    if (std::exchange(run_.interruption, signal) != 0) return killIn(0);
    const bool reachedGroup = sentinel_.gotSignal();
    // A sender such as timeout(1) signals both us and the group.
    if (reachedGroup) discardPending(signal);
    for (const Descendant& process : findDescendants(strangers_))
      if (process.group == ::getpgrp() ? !reachedGroup : process.id == program_)
        ::kill(process.id, signal);
    if (signal != SIGINT) killIn(kSecondsToCleanUp);
  }

  static void discardPending(int signal) {
    sigset_t one;
    ::sigemptyset(&one);
    ::sigaddset(&one, signal);
    const timespec now{};
    ::sigtimedwait(&one, nullptr, &now);
  }

  Custody custody_;
  Sentinel sentinel_{custody_};
  Budget clock_;
  std::set<int> strangers_{sentinel_.id()};
  int program_ = 0;
  std::optional<double> endedAt_;
  std::optional<double> killAt_;
  ForegroundRun run_;
};

}  // namespace

ForegroundRun runInForeground(const Command& command,
                              const std::function<double(const Descendant&)>& patience) {
  return Supervisor(command).run(patience);
}

void reserveStandardStreams() {
  // A new descriptor takes the lowest free number.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    if (::fcntl(stream, F_GETFD) < 0)
      ::open("/dev/null", (stream == STDERR_FILENO ? O_WRONLY : O_RDONLY) | O_CLOEXEC);
}

void silenceBrokenStandardError() {
  pollfd state{STDERR_FILENO, POLLOUT, 0};
  if (::poll(&state, 1, 0) > 0 && (state.revents & (POLLERR | POLLHUP)) != 0)
    ::dup2(Descriptor(::open("/dev/null", O_WRONLY | O_CLOEXEC)).number(), STDERR_FILENO);
}

}  // namespace clprove
