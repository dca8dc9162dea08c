#pragma once

#include <cstdint>
#include <map>

#include "explore/grid.hpp"
#include "explore/ordering/bit_set.hpp"
#include "ir/instruction.hpp"

namespace clprove::explore {

/// What is known of the single order of sequentially consistent atomics and fences. It need not be
/// the order in which they ran, so it is kept as constraints, which must have no cycle.
class TotalOrder {
 public:
  void addEvent(std::uint32_t event, std::uint64_t item, ir::Scope scope) {
    events_[event] = {item, scope, {}};
  }
  /// Only events whose scopes include each other are constrained.
  void precede(const Grid& grid, const BitSet& earlier, std::uint32_t later);
  [[nodiscard]] bool isOnCycle(std::uint32_t event) const;
  void describe(std::vector<std::uint64_t>& key) const;

 private:
  struct Event {
    std::uint64_t item = 0;
    ir::Scope scope = ir::Scope::Device;
    BitSet after;
  };
  std::map<std::uint32_t, Event> events_;
};

/// The first work-item of those that share a scope with this one.
std::uint64_t instanceOf(const Grid& grid, ir::Scope scope, std::uint64_t item);

}  // namespace clprove::explore
