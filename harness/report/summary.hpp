#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "plan/result.hpp"

namespace clprove::report {

/// NAME, for a result called `NAME[...]`; otherwise empty.
std::string_view sweepOf(const plan::Result& result);

/// What stands with the verdict of one result, or with the common verdict of several of a sweep.
/// All of it is printable.
struct Summary {
  struct Fact {
    std::string topic;  ///< "sweep", "assumes", "bound", "covers" or "device".
    std::string text;
  };
  explicit Summary(std::span<const plan::Result* const> results);
  std::string title;
  std::vector<Fact> facts;
};

/// "12 checks: 11 proved, 1 refuted", from the count of each verdict.
std::string formatTotals(const std::array<std::size_t, 4>& totals);

/// Whether a finding says why a check could not be finished, rather than what is wrong.
bool isGivingUp(const plan::Finding& finding);

/// The same for the same fault in two checks of one file.
std::string identify(const plan::Finding& finding);

}  // namespace clprove::report
