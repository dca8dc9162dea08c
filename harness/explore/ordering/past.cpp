// The part of the ModificationOrder that forgets the order of stale messages.
#include <algorithm>
#include <utility>

#include "explore/ordering/modification_order.hpp"

namespace clprove::explore {

namespace {

auto keyOfPast(const std::shared_ptr<Message>& message) {
  return std::tuple(message->value.term, message->value.bits, message->past);
}

/// The latest message, once no store can come before it.
std::shared_ptr<Message> stripped(const std::shared_ptr<Message>& latest,
                                  const std::function<bool(std::uint64_t)>& keepsHead) {
  Message message{.author = latest->author};
  bool hasMerged = false;
  for (Handover one : latest->handovers) {
    if (one.head < Handover::kPastHeads && !keepsHead(one.head)) {
      one.head = Handover::kPastHeads;
      hasMerged = true;
    }
    unite(message.handovers, one);
  }
  const bool wasBare = !hasMerged && !latest->isUpdate && latest->released.empty() &&
                       latest->acquirers == Message::kNobody && latest->writer == Message::kNobody;
  return wasBare ? latest : std::make_shared<Message>(std::move(message));
}

}  // namespace

void ModificationOrder::summarisePast(Ordering& ordering,
                                      const std::function<bool(std::uint64_t)>& keepsHead) {
  for (std::uint32_t cell = 0; cell < ordering.cells.size() && !uses_.keepsTotalOrder; ++cell) {
    if (!ordering.cells[cell] || launch_.precision.recalled.contains(cells_[cell].region)) continue;
    const Messages& old = *ordering.cells[cell];
    const std::uint32_t latest = old.size() - 1;
    std::shared_ptr<Message> last = stripped(old[latest], keepsHead);
    if (latest == 0 || old[latest - 1]->past) {
      if (last != old[latest]) own(ordering.cells[cell]).back() = std::move(last);
      continue;
    }
    Messages all;
    for (std::uint32_t at = 0; at < latest; ++at) {
      const Message& next = *old[at + 1];
      all.push_back(old[at]->past ? old[at]
                                  : std::make_shared<Message>(
                                        Message{.past = Message::Sequel{next.isUpdate, next.redo},
                                                .value = old[at]->value}));
    }
    std::ranges::stable_sort(all, {}, keyOfPast);
    const auto isSame = [](const auto& a, const auto& b) { return keyOfPast(a) == keyOfPast(b); };
    all.erase(std::unique(all.begin(), all.end(), isSame), all.end());
    const std::uint32_t position = all.size();
    all.push_back(std::move(last));
    ordering.cells[cell] = std::make_shared<Messages>(std::move(all));

    context_.session.budget.spendOnSteps((ordering.groups.size() + ordering.cells.size()) / 8);
    ordering.edit(
        [&](const Knowledge::Contents& known) {
          const auto sight = std::ranges::lower_bound(known.view, std::pair(cell, 0U));
          return sight != known.view.end() && sight->first == cell &&
                 (sight->second != latest || position != latest);
        },
        [&](Knowledge::Contents& known) {
          const auto sight = std::ranges::lower_bound(known.view, std::pair(cell, 0U));
          if (std::exchange(sight->second, position) != latest) known.view.erase(sight);
        });
  }
}

void ModificationOrder::requireOwnHeads(const Message& store, const Message& before,
                                        std::uint32_t cell) const {
  for (Handover one : before.handovers) {
    if (std::exchange(one.head, store.writer) != Handover::kPastHeads) continue;
    // A later release of the writer's hands over all that one among those did.
    if (!std::ranges::binary_search(store.handovers, one.key(), {}, &Handover::key))
      recallPast(cell);
  }
}

void ModificationOrder::recallPast(std::uint32_t cell) const {
  launch_.precision.recalled.insert(cells_[cell].region);
  throw Restart{};
}

}  // namespace clprove::explore
