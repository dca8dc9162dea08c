#include "explore/ordering/total_order.hpp"

namespace clprove::explore {

std::uint64_t instanceOf(const Grid& grid, ir::Scope scope, std::uint64_t item) {
  switch (scope) {
    case ir::Scope::WorkItem: return item;
    case ir::Scope::SubGroup: return grid.subGroupOf(item);
    case ir::Scope::Group: return grid.groupOf(item) * grid.groupSize();
    case ir::Scope::Device: break;
  }
  return 0;
}

void TotalOrder::precede(const Grid& grid, const BitSet& earlier, std::uint32_t later) {
  Event& second = events_.at(later);
  for (const std::uint64_t event : earlier.members()) {
    const Event& first = events_.at(event);
    const ir::Scope scope = std::min(first.scope, second.scope);
    if (event != later &&
        instanceOf(grid, scope, first.item) == instanceOf(grid, scope, second.item))
      second.after.add(event);
  }
}

bool TotalOrder::isOnCycle(std::uint32_t event) const {
  BitSet seen;
  for (std::vector<std::uint64_t> open{event}; !open.empty() && !seen.has(event);) {
    const BitSet& after = events_.at(open.back()).after;
    open.pop_back();
    for (const std::uint64_t earlier : after.members()) {
      if (seen.add(earlier)) open.push_back(earlier);
    }
  }
  return seen.has(event);
}

void TotalOrder::describe(std::vector<std::uint64_t>& key) const {
  key.push_back(events_.size());
  for (const auto& [number, event] : events_) {
    key.push_back(std::uint64_t{number} << 8 | static_cast<unsigned>(event.scope));
    event.after.describe(key);
  }
}

}  // namespace clprove::explore
