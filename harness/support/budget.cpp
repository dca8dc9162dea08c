#include "support/budget.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <new>

#include "support/descriptor.hpp"

namespace clprove {
namespace {

constexpr std::chrono::milliseconds memoryInterval{50};
constexpr std::chrono::milliseconds progressInterval{200};
/// Small enough to fit 32 bits as milliseconds, which is how solvers take their limits.
constexpr double unlimitedSeconds = 2e6;

/// Text in memory that processes share. A reader may see a mix of two, but never overruns.
template <std::size_t Size>
class SharedText {
 public:
  void set(std::string_view text) { letters_[text.copy(letters_.data(), Size - 1)] = '\0'; }
  [[nodiscard]] std::string get() const {
    return {letters_.data(), ::strnlen(letters_.data(), Size)};
  }

 private:
  std::array<char, Size> letters_{};
};

}  // namespace

/// It outlives the process that wrote it, so the driver can say where it killed a check.
struct Budget::Position {
  std::array<SharedText<48>, 3> activities;  ///< By Level.
  SharedText<3900> file;
  std::uint32_t line = 0;
  std::uint32_t column = 0;
};

Budget::Budget(double seconds, std::uint64_t memoryMib)
    : start_(Clock::now()),
      seconds_(seconds),
      memoryMib_(memoryMib),
      lastMemoryCheck_(start_ - memoryInterval),
      lastProgress_(start_ - progressInterval) {
  void* const page =
      ::mmap(nullptr, sizeof(Position), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (page == MAP_FAILED) throw std::bad_alloc();
  position_.reset(new (page) Position, [](Position* old) { ::munmap(old, sizeof(Position)); });
}

void Budget::check() const {
  const auto now = Clock::now();
  if (seconds_ > 0 && now - start_ >= std::chrono::duration<double>(seconds_)) throw outOfTime();
  if (memoryMib_ == 0 || now - lastMemoryCheck_ < memoryInterval) return;
  lastMemoryCheck_ = now;
  if (residentMib(::getpid()) > memoryMib_) throw outOfMemory();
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

void Budget::burn(std::uint64_t work) const {
  spendOnSteps(work);
  check();
  if (fuelLeft() == 0) throw GaveUp(GaveUp::Reason::Limit, "a method used up its turn");
}

void Budget::workOn(const SourceLocation& location) const {
  position_->file.set(location.file);
  position_->line = location.line;
  position_->column = location.column;
}

GaveUp Budget::overrun(const std::string& limit, const char* flag) const {
  std::string where;
  for (const Level level : {Level::Phase, Level::Method, Level::Tactic}) {
    const std::string activity = position_->activities[static_cast<std::size_t>(level)].get();
    if (activity.empty()) continue;
    where += fmt::format(", {}{} {}", where.empty() ? "in " : "", name(level), activity);
  }
  return {GaveUp::Reason::Limit,
          limit + where,
          fmt::format("raise {}, check a smaller launch, or bound more scalars with --arg", flag),
          {position_->file.get(), position_->line, position_->column}};
}

GaveUp Budget::outOfTime() const {
  return overrun(fmt::format("the check ran out of time after {:g} s", seconds_), "--timeout");
}

GaveUp Budget::outOfMemory() const {
  return overrun(fmt::format("the check needs more than {} MiB of memory", memoryMib_),
                 "--max-memory");
}

Fuel::Fuel(const Budget& budget, std::uint64_t work, bool stepsAreFree)
    : budget_(budget),
      start_(budget.work_),
      outerEnd_(budget.fuelEnd_),
      outerStepsAreFree_(budget.stepsAreFree_) {
  budget.stepsAreFree_ = stepsAreFree && outerEnd_ >= Budget::kUnlimited;
  budget.fuelEnd_ = std::min(outerEnd_, start_ + std::min(work, Budget::kUnlimited));
}

Activity::Activity(const Budget& budget, Level level, std::string_view name)
    : budget_(budget),
      row_(rowOf(budget.usage_, level, name)),
      start_(Budget::Clock::now()),
      workBefore_(budget.work_) {
  budget.open_.resize(budget.usage_.size());
  ++budget.open_[row_];
  ++budget.usage_[row_].calls;
  auto& current = budget.position_->activities[static_cast<std::size_t>(level)];
  outer_ = current.get();
  current.set(name);
}

Activity::~Activity() {
  Usage& usage = budget_.usage_[row_];
  budget_.position_->activities[static_cast<std::size_t>(usage.level)].set(outer_);
  if (--budget_.open_[row_] != 0) return;
  usage.work += budget_.work_ - workBefore_;
  usage.seconds += std::chrono::duration<double>(Budget::Clock::now() - start_).count();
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
