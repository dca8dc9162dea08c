#pragma once

#include <memory>
#include <vector>

#include "explore/search/stepper.hpp"
#include "explore/symmetry/roles.hpp"

namespace clprove::explore {

/// Symmetry reduction for groups that differ only in their ids and their data.
///
/// Each group has run up to its first steps. Of those that stand alike, whatever differs is
/// replaced by the parameters of Roles, in registers, private and local memory, and in the accesses
/// that may still race. Any of them can then play any role, so the search lets the fresh ones start
/// in one order. That the ranks differ is used only to keep their slices of an object apart.
///
/// Side conditions: the groups are of one size, have evenly spaced ids, stand at the same
/// instructions in the same iterations, have written the same cells of their own memory, and know
/// the same of their own accesses; the kernel has no `__assume`; and no parameter decides whether
/// or where an atomic or a meeting happens. If one does, the search starts again with only the
/// largest set, and then with none.
struct Symmetry {
  /// Gives one for each set of groups that are alike, and changes the state, in which no step may
  /// have been taken.
  static std::vector<Symmetry> impose(Stepper& stepper, State& state);

  /// Throws Restart.
  [[noreturn]] void abandon() const;

  const Launch* launch = nullptr;
  Peers fallback = Peers::None;
  std::shared_ptr<Roles> roles;
  std::vector<std::uint64_t> groups;  ///< Their ids, by rank.
};

}  // namespace clprove::explore
