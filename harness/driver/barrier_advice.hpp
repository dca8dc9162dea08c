#pragma once

#include "plan/result.hpp"
#include "prove/prove.hpp"

namespace clprove::driver {

/// Tries barriers near each race, by compiling and checking the kernel with them, and sets the
/// race's `help` if one removes it and brings no new race or divergence. It spends a small part of
/// the budget, and returns whether it changed the result.
bool suggestBarriers(plan::Result& result, const prove::Task& task);

}  // namespace clprove::driver
