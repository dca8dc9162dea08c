#pragma once

#include <vector>

#include "driver/application/contents.hpp"

/// A family is many launches that differ only in their scalars.
namespace clprove::driver {

/// The scalars that differ are inputs of this plan, so a witness for any of the launches fits it.
plan::Plan planFamily(const std::vector<Recorded>& family, const Program& program,
                      const ir::Function& kernel);

/// Decides the first launch as any other, and proves the rest over ranges of their scalars. A range
/// that fails is halved, since it also holds values that no launch had; only a single launch can be
/// refuted. The task has the plan of `planFamily`, and the time of capture::kLeastFamily checks.
plan::Result decideFamily(const prove::Task& task, const std::vector<Recorded>& family,
                          const Trust& trust);

}  // namespace clprove::driver
