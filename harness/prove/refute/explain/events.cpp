#include "prove/refute/explain/events.hpp"

#include <algorithm>

namespace clprove::prove {

void Events::access(const Access& access) {
  if (access.launch != focus.launch) return;
  const Action action = access.kind == Access::Kind::Read    ? Action::Read
                        : access.kind == Access::Kind::Write ? Action::Write
                                                             : Action::Atomic;
  take({next_++, action, access.workItem, access.site, &access});
}

void Events::barrier(std::uint32_t launch, const std::vector<std::uint64_t>& workItems,
                     const Site& site, bool released) {
  if (launch != focus.launch) return;
  for (const std::uint64_t workItem : focus.workItems) {
    if (std::find(workItems.begin(), workItems.end(), workItem) == workItems.end()) continue;
    const plan::Extent size = focus.grid.sizeOf(focus.grid.groupOf(workItem));
    // The barrier of a sub-group orders only a part of the group, so it gets no line.
    const bool wholeGroup = released && workItems.size() == size[0] * size[1] * size[2];
    take({next_++, wholeGroup ? Action::Barrier : Action::Wait, workItem, &site});
    if (wholeGroup) return;
  }
}

void Events::finish(std::uint32_t launch, std::uint64_t workItem) {
  if (launch == focus.launch) take({next_++, Action::Finish, workItem});
}

void Events::fault(const explore::FaultKey& key) {
  if (key == focus.key) take({next_++, Action::Fault, focus.faulty});
}

std::optional<std::uint32_t> Events::laneOf(std::uint64_t workItem) const {
  const auto found = std::find(focus.workItems.begin(), focus.workItems.end(), workItem);
  if (found == focus.workItems.end()) return std::nullopt;
  return found - focus.workItems.begin();
}

CellKey Events::cellOf(const Access& access) const {
  CellKey cell{access.object, std::nullopt, access.offset, access.size};
  if (access.isLocal) cell.group = focus.grid.groupOf(access.workItem);
  return cell;
}

}  // namespace clprove::prove
