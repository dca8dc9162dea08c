#pragma once

#include "plan/result.hpp"
#include "prove/prove.hpp"

namespace clprove::driver {

/// Looks for the weakest memory orders, scopes and fences with which a refuted plan is proved, and
/// makes them the `help` of its errors. It spends a small part of the budget, and returns whether
/// it changed the result.
///
/// From the strongest of all, each place in turn is weakened as far as the counterexamples so far
/// stay away. Then the plan is checked again, which gives a proof or another counterexample.
bool suggestOrders(plan::Result& result, const prove::Task& task);

}  // namespace clprove::driver
