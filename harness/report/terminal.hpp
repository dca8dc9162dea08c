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
/// held back until it ends, and then shown together with the smallest failing one first.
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
  std::vector<plan::Result> sweep_;
  std::array<std::size_t, 4> totals_{};  ///< By verdict.
};

}  // namespace clprove::report
