#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <string>

namespace clprove {

/// The time and memory that one check may spend. Long loops call `check` now and then, so that a
/// check ends with what it has found; the driver kills a check that overruns all the same.
class Budget {
 public:
  /// Zero means no limit.
  explicit Budget(double seconds = 0, std::uint64_t memoryMib = 0);

  /// Throws GaveUp when the time or the memory is spent. Costs a clock read.
  void check() const;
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

}  // namespace clprove
