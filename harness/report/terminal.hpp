#pragma once

#include <array>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "plan/result.hpp"

namespace clprove::report {

/// Whether the descriptor is a terminal that takes colour, and NO_COLOR does not forbid it.
bool wantsColour(int descriptor);

/// Prints results as they arrive. Consecutive results named `NAME[...]` are one sweep: they are
/// held back until it ends. Then the failing ones come first, in their order, and the proved ones
/// share one verdict.
class Terminal {
 public:
  using Sink = std::function<void(const std::string&)>;
  Terminal(Sink sink, bool colour);

  void add(const plan::Result& result);
  /// Prints what is held back, how to replay the saved counterexamples, and the totals.
  void finish(std::span<const std::string> counterexamples = {});

 private:
  void flush();

  Sink sink_;
  bool colour_;
  bool printed_ = false;
  std::vector<plan::Result> sweep_;
  std::array<std::size_t, 4> totals_{};  ///< By verdict.
};

}  // namespace clprove::report
