#include "explore/ordering/ordering.hpp"

#include <algorithm>

namespace clprove::explore {

namespace {

/// Calls `onKnowledge(knowledge, index, space)` and `onHandovers(handovers, index, list)`.
template <typename Group, typename OnKnowledge, typename OnHandovers>
void visitGroup(Group& group, const OnKnowledge& onKnowledge, const OnHandovers& onHandovers) {
  for (SpaceIndex space = 0; space < kSpaceCount; ++space)
    onKnowledge(group.known[space], ~std::uint32_t{0}, space);
  for (auto& [index, item] : group.items) {
    for (SpaceIndex space = 0; space < kSpaceCount; ++space)
      onKnowledge(item.known[space], index, space);
    onHandovers(item.fenced, index, 0);
    onHandovers(item.pending, index, 1);
  }
}

std::uint32_t holderOf(Names& names, std::uint64_t position, std::uint64_t index,
                       SpaceIndex space) {
  return names.of({position, index, space});
}

std::uint32_t holderOf(Names& names, std::uint64_t owner, std::uint64_t index, unsigned list,
                       const Handover& one) {
  return names.of({owner, index, list, one.space, one.through, static_cast<unsigned>(one.needs),
                   static_cast<unsigned>(one.scope), one.instance, one.head});
}

void describeMessage(Names& names, Words& shape, const Message& message) {
  names.append(shape, message.value);
  names.append(shape, message.operand);
  shape.insert(shape.end(),
               {(message.redo ? static_cast<unsigned>(*message.redo) + 1 : 0) << 2 |
                    (message.isUpdate ? 2U : 0U) | (message.continuesOwn ? 1U : 0U),
                message.acquirers, message.isAcquiredAtOnce ? 1U : 0U, message.writer});
  const Message::Sequel past = message.past.value_or(Message::Sequel{});
  shape.push_back((past.redo ? static_cast<unsigned>(*past.redo) + 1 : 0) << 2 |
                  (past.isUpdate ? 2U : 0U) | (message.past ? 1U : 0U));
  message.sources.describe(shape);
  message.targets.describe(shape);
}

}  // namespace

bool Ordering::edit(const std::function<bool(const Knowledge::Contents&)>& concerns,
                    const std::function<void(Knowledge::Contents&)>& change) {
  const auto isConcerned = [&](const Handovers& all) {
    return std::ranges::any_of(all, [&](const Handover& one) { return concerns(*one.knowledge); });
  };
  bool hasEdited = false;
  const auto editOne = [&](Knowledge& knowledge, auto...) {
    if (!concerns(*knowledge)) return;
    hasEdited = true;
    Knowledge::Contents contents = *knowledge;
    change(contents);
    knowledge = Knowledge(std::move(contents));
  };
  const auto editAll = [&](Handovers& all, auto...) {
    for (Handover& one : all) editOne(one.knowledge);
    std::erase_if(all, [](const Handover& one) { return one.knowledge.empty(); });
  };
  for (std::shared_ptr<GroupOrder>& group : groups) {
    if (!group) continue;
    bool changes = false;
    visitGroup(
        *group, [&](const Knowledge& one, auto...) { changes = changes || concerns(*one); },
        [&](const Handovers& all, auto...) { changes = changes || isConcerned(all); });
    if (changes) visitGroup(own(group), editOne, editAll);
  }
  for (std::shared_ptr<Messages>& cell : cells) {
    for (std::size_t at = 0; cell && at < cell->size(); ++at) {
      if (!isConcerned((*cell)[at]->handovers) && !isConcerned((*cell)[at]->released)) continue;
      Message& message = own(own(cell)[at]);
      editAll(message.released);
      editAll(message.handovers);
    }
  }
  return hasEdited;
}

bool Ordering::forget(const BitSet& marks) {
  return edit([&](const Knowledge::Contents& known) { return known.accesses.intersects(marks); },
              [&](Knowledge::Contents& known) { known.accesses.subtract(marks); });
}

bool Ordering::knowNoMoreThan(Names& names, const std::vector<Holding>& other) {
  bool hasChanged = false;
  const auto narrow = [&](Knowledge& known, std::uint32_t holder) {
    const auto found = std::ranges::lower_bound(other, holder, {}, &Holding::holder);
    const Knowledge theirs =
        found != other.end() && found->holder == holder ? found->knowledge : Knowledge();
    const auto isExtra = [&](const auto& sight) {
      const Messages& messages = *cells[sight.first];
      return messages[sight.second - 1]->past && theirs.positionOn(sight.first) == 0;
    };
    if (theirs->accesses.includes(known->accesses) && std::ranges::none_of(known->view, isExtra))
      return;
    Knowledge::Contents common = *known;
    common.accesses.intersect(theirs->accesses);
    std::erase_if(common.view, isExtra);
    known = Knowledge(std::move(common));
    hasChanged = true;
  };
  for (std::uint64_t position = 0; position < groups.size(); ++position) {
    if (!groups[position]) continue;
    visitGroup(
        own(groups[position]),
        [&](Knowledge& one, std::uint32_t index, SpaceIndex space) {
          if (!one.empty()) narrow(one, holderOf(names, position, index, space));
        },
        [&](Handovers& all, std::uint32_t index, unsigned list) {
          for (Handover& one : all)
            narrow(one.knowledge, holderOf(names, position, index, list, one));
          std::erase_if(all, [](const Handover& one) { return one.knowledge.empty(); });
        });
  }
  return hasChanged;
}

std::vector<Ordering::Holding> Ordering::describe(Names& names, Words& shape) const {
  std::vector<Holding> holdings;
  const auto holdAll = [&](const Handovers& all, std::uint64_t owner, std::uint64_t index,
                           unsigned list) {
    for (const Handover& one : all)
      holdings.push_back({holderOf(names, owner, index, list, one), one.knowledge});
  };
  for (std::uint64_t position = 0; position < groups.size(); ++position) {
    if (!groups[position]) continue;
    const GroupOrder& group = *groups[position];
    for (const std::uint32_t bundle : group.open) shape.insert(shape.end(), {1, position, bundle});
    for (const auto& [index, item] : group.items) {
      if (item.lastEvent == 0) continue;
      shape.insert(shape.end(), {2, item.lastEvent});
      for (const BitSet& fences : item.fences) fences.describe(shape);
    }
    visitGroup(
        group,
        [&](const Knowledge& one, std::uint32_t index, SpaceIndex space) {
          if (!one.empty()) holdings.push_back({holderOf(names, position, index, space), one});
        },
        [&](const Handovers& all, std::uint32_t index, unsigned list) {
          holdAll(all, position, index, list);
        });
  }
  for (std::uint64_t cell = 0; cell < cells.size(); ++cell) {
    for (std::uint64_t at = 0; cells[cell] && at < cells[cell]->size(); ++at) {
      const Message& message = *(*cells[cell])[at];
      holdAll(message.released, cell, at, 2);
      holdAll(message.handovers, cell, at, 3);
      // One message says no more than the cell's storage.
      if (cells[cell]->size() == 1 && message.sources.empty() && message.targets.empty()) continue;
      shape.insert(shape.end(), {3, cell});
      describeMessage(names, shape, message);
    }
  }
  shape.push_back(0);
  bundles.describe(shape);
  earlyLoads.describe(shape);
  if (totalOrder) totalOrder->describe(shape);
  std::ranges::sort(holdings, {}, &Holding::holder);
  return holdings;
}

}  // namespace clprove::explore
