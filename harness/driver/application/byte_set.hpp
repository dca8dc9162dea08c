#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

namespace clprove::driver {

/// A set of offsets, as runs of them.
class ByteSet {
 public:
  struct Run {
    std::uint64_t first = 0;
    std::uint64_t end = 0;
  };

  void add(Run run) {
    if (!runs_.empty() && runs_.back().first <= run.first && run.first <= runs_.back().end) {
      runs_.back().end = std::max(runs_.back().end, run.end);
      settled_ = std::min(settled_, runs_.size() - 1);
    } else {
      runs_.push_back(run);
    }
    if (runs_.size() > 2 * settled_ + kFewRuns) settle();
  }

  /// Sorted, with gaps between them.
  [[nodiscard]] const std::vector<Run>& runs() const {
    if (settled_ != runs_.size()) settle();
    return runs_;
  }

  [[nodiscard]] std::optional<std::uint64_t> firstInCommon(const ByteSet& other) const {
    for (const Run& run : runs()) {
      const auto found = std::ranges::upper_bound(other.runs(), run.first, {}, &Run::end);
      if (found != other.runs().end() && found->first < run.end)
        return std::max(run.first, found->first);
    }
    return std::nullopt;
  }

 private:
  static constexpr std::size_t kFewRuns = 1024;

  void settle() const {
    std::ranges::sort(runs_, {}, &Run::first);
    std::vector<Run> joined;
    for (const Run& run : runs_) {
      if (joined.empty() || joined.back().end < run.first) joined.push_back(run);
      joined.back().end = std::max(joined.back().end, run.end);
    }
    runs_ = std::move(joined);
    settled_ = runs_.size();
  }

  mutable std::vector<Run> runs_;
  mutable std::size_t settled_ = 0;  ///< So many of the first runs are in their final form.
};

}  // namespace clprove::driver
