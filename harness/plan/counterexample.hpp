#pragma once

#include <string>
#include <string_view>

#include "plan/finding.hpp"
#include "plan/plan.hpp"
#include "plan/result.hpp"
#include "plan/settings.hpp"

namespace clprove::plan {

/// All that it takes to show a fault again, on any machine.
struct Counterexample {
  Plan plan;
  Settings settings;
  Finding finding;  ///< Has a witness.
};

/// Fills `Finding::counterexample` of each error that has a witness. The plan's programs must
/// carry their `includes`.
void attachCounterexamples(Result& result, const Plan& plan, const Settings& settings);

/// Throws an Error that says what is wrong with a damaged or newer file.
Counterexample parseCounterexample(std::string_view text);

}  // namespace clprove::plan
