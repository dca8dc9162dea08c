#include "explore/schedule/footprints.hpp"

#include <algorithm>

#include "explore/schedule/atomics.hpp"

namespace clprove::explore {

namespace {

/// So many work-items are tried as the start of a set, in the hope of a small one.
constexpr std::size_t kMostSeeds = 8;

template <typename T>
bool addOnce(std::vector<T>& list, const T& value) {
  const bool isNew = std::find(list.begin(), list.end(), value) == list.end();
  if (isNew) list.push_back(value);
  return isNew;
}

}  // namespace

Footprints::Operation Footprints::operationOf(const WorkItem& item) const {
  const AtomicCall call(launch_, item);
  Operation operation{.isWide = call.type.bytes() > 4, .use = call.use};
  if (!call.pointer.object.isConcrete()) return operation;
  const Binding& binding = launch_.bindings[call.pointer.object.bits];
  operation.region = binding.region;
  operation.isLocal = binding.space == ir::Space::Local;
  const std::uint64_t offset = call.pointer.offset.bits + binding.start;
  if (call.pointer.offset.isConcrete() && offset % call.type.bytes() == 0)
    operation.word = offset / 4;
  return operation;
}

std::uint32_t Footprints::visit(std::uint32_t slot, const WorkItem& item,
                                std::optional<std::uint32_t> last) {
  const auto [entry, isNew] = numbers_.try_emplace({slot, item.pc}, nodes_.size());
  const std::uint32_t number = entry->second;
  if (isNew) {
    nodes_.emplace_back().isGroupMeeting =
        item.stop == Stop::Convergent && launch_.code.at(item.pc).scope != ir::Scope::SubGroup;
  }
  if (item.stop == Stop::Atomic && addOnce(nodes_[number].operations, operationOf(item)))
    ++version_;
  if (last && addOnce(nodes_[*last].next, number)) ++version_;
  return number;
}

bool Footprints::dependent(const Operation& a, const Operation& b, bool sameGroup) const {
  if (a.region != kAnyRegion && b.region != kAnyRegion) {
    if (a.region != b.region || (a.isLocal && !sameGroup)) return false;
    const unsigned shift = a.isWide || b.isWide ? 1 : 0;
    if (a.word && b.word && *a.word >> shift != *b.word >> shift) return false;
  }
  // Where atomics acquire and release, their order also decides what happens before what.
  return orderMatters(a.use, b.use) ||
         (launch_.code.facts.synchronises && (a.use.writes || b.use.writes));
}

std::vector<Footprints::Operation> Footprints::reach(std::uint32_t node, bool pastMeetings) const {
  std::vector<Operation> operations;
  std::vector<std::uint32_t> seen{node};
  for (std::size_t at = 0; at < seen.size(); ++at) {
    const Node& here = nodes_[seen[at]];
    for (const Operation& operation : here.operations) addOnce(operations, operation);
    if (here.isGroupMeeting && !pastMeetings) continue;
    for (const std::uint32_t next : here.next) addOnce(seen, next);
  }
  return operations;
}

const Footprints::Node& Footprints::summary(std::uint32_t node) {
  Node& here = nodes_[node];
  if (here.summarisedAt != version_) {
    here.beforeMeeting = reach(node, false);
    here.ever = reach(node, true);
    here.summarisedAt = version_;
  }
  return here;
}

/// The work-items that can step among all whom `seed` draws in; empty if they are too many.
std::vector<std::uint32_t> Footprints::closure(const State& state, std::uint32_t seed,
                                               std::size_t fewerThan) {
  std::vector<bool> isIn(state.slots.size());
  std::vector<std::uint32_t> open{seed};
  std::vector<std::uint32_t> result;
  isIn[seed] = true;
  while (!open.empty()) {
    const std::uint32_t slot = open.back();
    open.pop_back();
    const WorkItem& item = *state.slots[slot].item;
    const bool canStep = item.stop == Stop::Atomic;
    if (canStep) result.push_back(slot);
    if (result.size() >= fewerThan) return {};
    const Operation next = canStep ? operationOf(item) : Operation{};
    for (std::uint32_t other = 0; other < state.slots.size(); ++other) {
      const State::Slot& rival = state.slots[other];
      if (isIn[other] || rival.item->stop == Stop::Ended) continue;
      const bool sameGroup = launch_.grid.groupOf(rival.item->id) == launch_.grid.groupOf(item.id);
      // One who waits at a meeting needs the others of its group. One who can step keeps them
      // from passing their next meeting.
      bool isDrawn = sameGroup;
      if (canStep) {
        const Node& future = summary(*rival.lastStop);
        const std::vector<Operation>& operations = sameGroup ? future.beforeMeeting : future.ever;
        isDrawn = std::any_of(
            operations.begin(), operations.end(),
            [&](const Operation& operation) { return dependent(next, operation, sameGroup); });
      }
      if (isDrawn) open.push_back(other);
      isIn[other] = isDrawn;
    }
  }
  std::sort(result.begin(), result.end());
  return result;
}

std::vector<std::uint32_t> Footprints::persistentSet(const State& state) {
  const std::vector<std::uint32_t> enabled = state.enabled();
  std::vector<std::uint32_t> best = enabled;
  for (std::size_t at = 0; at < std::min(enabled.size(), kMostSeeds) && best.size() > 1; ++at) {
    std::vector<std::uint32_t> smaller = closure(state, enabled[at], best.size());
    if (!smaller.empty()) best = std::move(smaller);
  }
  return best;
}

}  // namespace clprove::explore
