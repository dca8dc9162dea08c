#pragma once

#include <cstdint>

#include "support/budget.hpp"

namespace clprove::explore {

/// Charges an interpreter's steps to the budget. They are far smaller than a unit of its work, and
/// a look at the clock costs many of them, so they are counted in ticks and paid in batches.
class Meter {
 public:
  /// What things cost, in ticks. One tick is a step on concrete values.
  static constexpr std::uint64_t kTerm = 24;
  static constexpr std::uint64_t kGeneralStep = 48;
  static constexpr std::uint64_t kUnitOfWork = 64;

  explicit Meter(const Budget& budget) : budget_(budget) {}

  /// `where` gives the line at which the work is done. Says whether a batch was paid. Throws GaveUp
  /// as Budget::burn does.
  template <typename Where>
  bool charge(std::uint64_t ticks, const Where& where) {
    ticks_ += ticks;
    if (ticks_ < kBatch) [[likely]]
      return false;
    const std::uint64_t work = ticks_ / kUnitOfWork;
    ticks_ = 0;
    budget_.workOn(where());
    budget_.burn(work);
    return true;
  }

 private:
  static constexpr std::uint64_t kBatch = 1024 * kUnitOfWork;

  const Budget& budget_;
  std::uint64_t ticks_ = 0;
};

}  // namespace clprove::explore
