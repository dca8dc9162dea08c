#include "support/budget.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "support/descriptor.hpp"

namespace clprove {
namespace {

constexpr std::chrono::milliseconds memoryInterval{50};
constexpr std::chrono::milliseconds progressInterval{200};
/// Small enough to fit 32 bits as milliseconds, which is how solvers take their limits.
constexpr double unlimitedSeconds = 2e6;

}  // namespace

Budget::Budget(double seconds, std::uint64_t memoryMib)
    : start_(Clock::now()),
      seconds_(seconds),
      memoryMib_(memoryMib),
      lastMemoryCheck_(start_ - memoryInterval),
      lastProgress_(start_ - progressInterval) {}

void Budget::check() const {
  const auto now = Clock::now();
  if (seconds_ > 0 && now - start_ >= std::chrono::duration<double>(seconds_)) {
    throw outOfTime(seconds_);
  }
  if (memoryMib_ == 0 || now - lastMemoryCheck_ < memoryInterval) return;
  lastMemoryCheck_ = now;
  if (residentMib(::getpid()) > memoryMib_) throw outOfMemory(memoryMib_);
}

double Budget::secondsLeft() const {
  return seconds_ > 0 ? std::clamp(seconds_ - secondsSpent(), 0.0, unlimitedSeconds)
                      : unlimitedSeconds;
}

double Budget::secondsSpent() const {
  return std::chrono::duration<double>(Clock::now() - start_).count();
}

void Budget::progress(const std::string& text) const {
  const auto now = Clock::now();
  if (!onProgress || now - lastProgress_ < progressInterval) return;
  lastProgress_ = now;
  onProgress(text);
}

GaveUp outOfTime(double seconds) {
  return {GaveUp::Reason::Limit, fmt::format("the check ran out of time after {:g} s", seconds),
          "raise --timeout, check a smaller launch, or bound more scalars with --arg"};
}

GaveUp outOfMemory(std::uint64_t mib) {
  return {GaveUp::Reason::Limit, fmt::format("the check needs more than {} MiB of memory", mib),
          "raise --max-memory, check a smaller launch, or bound more scalars with --arg"};
}

std::uint64_t residentMib(int process) {
  const std::string path = fmt::format("/proc/{}/statm", process);
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::string fields;
  if (!file.isOpen() || file.readSome(fields) <= 0) return 0;
  // The second field is the resident size in pages.
  const std::uint64_t pages = std::strtoull(fields.c_str() + fields.find(' ') + 1, nullptr, 10);
  return (pages * ::sysconf(_SC_PAGESIZE)) >> 20;
}

}  // namespace clprove
