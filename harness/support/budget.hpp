#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <string>

#include "support/error.hpp"

namespace clprove {

/// The time and memory that one check may spend. Long loops call `check` now and then, so that a
/// check ends with what it has found; the driver kills a check that overruns all the same.
class Budget {
 public:
  /// Zero means no limit.
  explicit Budget(double seconds = 0, std::uint64_t memoryMib = 0);

  /// Throws GaveUp when the time or the memory is spent. Costs a clock read.
  void check() const;
  /// Never negative; very large, but finite, without a limit.
  [[nodiscard]] double secondsLeft() const;
  [[nodiscard]] double secondsSpent() const;
  [[nodiscard]] std::uint64_t memoryMib() const { return memoryMib_; }

  /// Says what the check is doing; passed to `onProgress` a few times a second at most.
  void progress(const std::string& text) const;
  std::function<void(const std::string&)> onProgress;

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_;
  double seconds_;
  std::uint64_t memoryMib_;
  mutable Clock::time_point lastMemoryCheck_;
  mutable Clock::time_point lastProgress_;
};

/// What a check that has spent its time, or its memory, reports.
GaveUp outOfTime(double seconds);
GaveUp outOfMemory(std::uint64_t mib);

/// What a process holds in RAM; 0 if it is gone.
std::uint64_t residentMib(int process);

}  // namespace clprove
