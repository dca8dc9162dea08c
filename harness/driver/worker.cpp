#include "driver/worker.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "driver/failure.hpp"
#include "driver/sources.hpp"
#include "plan/json/forms.hpp"
#include "support/files.hpp"
#include "support/heap.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace clprove::driver {
namespace {

// A check that notices its own limit reports what it has found, so it gets a margin to do that in.
constexpr double kGraceShare = 0.1;
constexpr double kLeastGraceSeconds = 1;
constexpr double kMostGraceSeconds = 10;

}  // namespace

Worker::Worker(std::string name, const std::string& folder, const plan::Settings& limits,
               const Work& work)
    : name_(std::move(name)),
      resultPath_(joinPath(folder, "result")),
      namePath_(joinPath(folder, "name")),
      timeoutSeconds_(limits.timeoutSeconds),
      budget_(limits.timeoutSeconds, limits.maxMemoryMib) {
  // Neither side may wait for the other; progress that does not fit the pipe is dropped.
  ::fcntl(news_.reader.number(), F_SETFL, O_NONBLOCK);
  ::fcntl(news_.writer.number(), F_SETFL, O_NONBLOCK);
  process_ = forkBoundChild();
  if (process_ == 0) {
    ::setenv("TMPDIR", folder.c_str(), 1);
    useHugePagesForHeap();
    budget_.onProgress = [this](const std::string& text) {
      static_cast<void>(news_.writer.writeAll("\n" + text));
    };
    workAndExit(work);
  }
  guard_.emplace(process_);
  news_.writer.close();
}

/// Runs no destructor: the objects around it belong to the parent.
void Worker::workAndExit(const Work& work) noexcept {
  const Channel channel{
      [&](const plan::Result& result) { writeFileAtomically(resultPath_, plan::encode(result)); },
      [&](const std::string& name) {
        if (std::exchange(name_, name) != name) writeFileAtomically(namePath_, name);
      }};
  try {
    try {
      work(budget_, channel);
    } catch (...) {
      if (!pathExists(resultPath_)) channel.deliver(resultOfException(name_));
    }
  } catch (const Error& error) {
    fmt::print(stderr, "error: {}\n", error.what());
    ::_exit(1);
  }
  ::_exit(0);
}

Worker::~Worker() {
  if (guard_) stop();
}

std::optional<plan::Result> Worker::poll() {
  std::optional<GaveUp> cause;
  if (!hasEnded()) {
    cause = overrun();
    if (!cause) return std::nullopt;
  }
  const double seconds = budget_.secondsSpent();
  const int status = stop();
  if (pathExists(namePath_)) name_ = readFile(namePath_);
  plan::Result result = pathExists(resultPath_) ? plan::decode<plan::Result>(readFile(resultPath_))
                                                : resultOfSilence(status, cause);
  attachSources(result, {});
  if (result.seconds == 0) result.seconds = seconds;
  return result;
}

std::string Worker::status() const {
  return progress_.empty() ? name_ : fmt::format("{}: {}", name_, progress_);
}

bool Worker::hasEnded() {
  std::string news;
  long count = 0;
  while ((count = news_.reader.readSome(news)) > 0) {
  }
  if (!news.empty()) progress_ = split(news, '\n').back();
  return count == 0;
}

std::optional<GaveUp> Worker::overrun() const {
  const double grace =
      std::clamp(timeoutSeconds_ * kGraceShare, kLeastGraceSeconds, kMostGraceSeconds);
  if (timeoutSeconds_ > 0 && budget_.secondsSpent() > timeoutSeconds_ + grace) {
    return budget_.outOfTime();
  }
  const std::uint64_t limit = budget_.memoryMib();
  if (limit > 0 && residentMib(process_) > limit * (1 + kGraceShare)) return budget_.outOfMemory();
  return std::nullopt;
}

int Worker::stop() {
  ::kill(process_, SIGKILL);  // A process that is already exiting keeps its status.
  guard_.reset();
  int status = 0;
  while (::waitpid(process_, &status, 0) < 0 && errno == EINTR) {
  }
  return status;
}

plan::Result Worker::resultOfSilence(int status, const std::optional<GaveUp>& cause) const {
  if (cause) return unknownResult(name_, *cause);
  if (!WIFSIGNALED(status)) {
    return errorResult(name_,
                       fmt::format("the check ended with status {} and handed over no result",
                                   WEXITSTATUS(status)));
  }
  if (WTERMSIG(status) == SIGKILL) {
    return unknownResult(
        name_, {GaveUp::Reason::Limit, "the system killed the check, probably for lack of memory",
                "check a smaller launch, or lower --jobs"});
  }
  return internalErrorResult(name_,
                             fmt::format("the check crashed ({})", ::strsignal(WTERMSIG(status))));
}

}  // namespace clprove::driver
