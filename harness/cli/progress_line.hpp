#pragma once

#include <chrono>
#include <string>

namespace clprove::cli {

/// A line on standard error that is rewritten in place. It shows only on a terminal, and only once
/// there has been a wait.
class ProgressLine {
 public:
  ProgressLine();
  void show(const std::string& text);
  /// Call it before anything else is printed.
  void clear();

 private:
  using Clock = std::chrono::steady_clock;
  bool enabled_;
  bool visible_ = false;
  Clock::time_point start_ = Clock::now();
  Clock::time_point next_;
};

}  // namespace clprove::cli
