#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "support/error.hpp"
#include "support/usage.hpp"

namespace clprove {

/// The time and memory that one check may spend, and the account of what it has spent them on.
/// Long loops call `check` now and then, so that a check ends with what it has found; the driver
/// kills a check that overruns all the same.
///
/// Only the deadline is a time. All other limits are counted work, so load cannot change a verdict
/// that comes before the deadline. A unit of work is one of Z3's resource count, or as much of
/// anything else as takes about as long: a fifth of a microsecond.
class Budget {
 public:
  static constexpr std::uint64_t kUnlimited = std::uint64_t{1} << 62;

  /// Zero means no limit.
  explicit Budget(double seconds = 0, std::uint64_t memoryMib = 0);

  /// Throws GaveUp when the time or the memory is spent. Costs a clock read.
  void check() const;
  /// Never negative; very large, but finite, without a limit.
  [[nodiscard]] double secondsLeft() const;
  [[nodiscard]] double secondsSpent() const;
  [[nodiscard]] std::uint64_t memoryMib() const { return memoryMib_; }

  /// Counts work against the Fuel in force.
  void spend(std::uint64_t work) const { work_ += work; }
  [[nodiscard]] std::uint64_t workSpent() const { return work_; }
  /// With none left, the solver answers Unknown to all that needs a search.
  [[nodiscard]] std::uint64_t fuelLeft() const { return work_ < fuelEnd_ ? fuelEnd_ - work_ : 0; }
  /// For steps, whose number grows with the launch, as opposed to a search; see Fuel.
  void spendOnSteps(std::uint64_t work) const {
    if (stepsAreFree_ && fuelLeft() != 0) fuelEnd_ += 2 * work;
    spend(work);
  }
  /// That and `check`, for work that cannot return early: also throws GaveUp if no fuel is left.
  void burn(std::uint64_t work) const;

  /// Notes the line of the kernel that the work is for; line 0 if it is for none.
  void workOn(const SourceLocation& location) const;
  /// What a check reports that has spent its time or its memory: the limit, and the phase and the
  /// line that it was at. They are right even if a forked copy of this budget did the work.
  [[nodiscard]] GaveUp outOfTime() const;
  [[nodiscard]] GaveUp outOfMemory() const;

  /// Of each Activity so far, in the order of their first calls.
  [[nodiscard]] const std::vector<Usage>& usage() const { return usage_; }

  /// Says what the check is doing; passed to `onProgress` a few times a second at most.
  void progress(const std::string& text) const;
  std::function<void(const std::string&)> onProgress;

 private:
  friend class Activity;
  friend class Fuel;
  using Clock = std::chrono::steady_clock;
  struct Position;

  [[nodiscard]] GaveUp overrun(const std::string& limit, const char* flag) const;

  Clock::time_point start_;
  double seconds_;
  std::uint64_t memoryMib_;
  std::shared_ptr<Position> position_;
  mutable Clock::time_point lastMemoryCheck_;
  mutable Clock::time_point lastProgress_;
  mutable std::uint64_t work_ = 0;
  mutable std::uint64_t fuelEnd_ = kUnlimited;
  mutable bool stepsAreFree_ = false;
  mutable std::vector<Usage> usage_;
  /// By row: its Activities that have not ended, since a tactic may call itself.
  mutable std::vector<unsigned> open_;
};

/// While it lives, the budget allows only so much more work. It cannot widen an outer Fuel.
class Fuel {
 public:
  /// With `stepsAreFree`, steps take no fuel, and earn as much for searches.
  Fuel(const Budget& budget, std::uint64_t work, bool stepsAreFree = false);
  ~Fuel() {
    budget_.fuelEnd_ = outerEnd_;
    budget_.stepsAreFree_ = outerStepsAreFree_;
  }
  Fuel(const Fuel&) = delete;
  Fuel& operator=(const Fuel&) = delete;

  [[nodiscard]] std::uint64_t left() const { return budget_.fuelLeft(); }
  [[nodiscard]] std::uint64_t spent() const { return budget_.work_ - start_; }
  [[nodiscard]] bool ranOut() const { return left() == 0; }

 private:
  const Budget& budget_;
  std::uint64_t start_;
  std::uint64_t outerEnd_;
  bool outerStepsAreFree_;
};

/// One call of a phase, method or tactic. While it lives, time and work are booked to that name.
class Activity {
 public:
  Activity(const Budget& budget, Level level, std::string_view name);
  ~Activity();
  Activity(const Activity&) = delete;
  Activity& operator=(const Activity&) = delete;

  void succeed() const { ++budget_.usage_[row_].successes; }

 private:
  const Budget& budget_;
  std::size_t row_;
  std::string outer_;  ///< The name that was current at this level.
  Budget::Clock::time_point start_;
  std::uint64_t workBefore_;
};

/// What a process holds in RAM; 0 if it is gone.
std::uint64_t residentMib(int process);

}  // namespace clprove
