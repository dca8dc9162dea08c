#include "explore/schedule/state.hpp"

#include <algorithm>

namespace clprove::explore {

WorkItem& State::own(std::uint32_t slot) {
  Slot& entry = slots[slot];
  if (entry.item.use_count() > 1) entry.item = std::make_shared<WorkItem>(*entry.item);
  entry.number = 0;
  return *entry.item;
}

std::vector<std::uint32_t> State::enabled() const {
  std::vector<std::uint32_t> result;
  for (std::uint32_t slot = 0; slot < slots.size() && !isBroken; ++slot) {
    if (isStep(slots[slot].item->stop)) result.push_back(slot);
  }
  return result;
}

std::uint32_t StateKeys::intern() {
  const std::uint32_t number = numbers_.try_emplace(words_, numbers_.size() + 1).first->second;
  words_.clear();
  return number;
}

StateKey StateKeys::ofOutcome(const State& state) {
  const term::Store& terms = launch_.context.terms;
  term::Term path = state.path;
  for (; terms.node(path).op == term::Op::And; path = terms.node(path).a)
    words_.push_back(terms.node(path).b);
  words_.push_back(path);
  std::sort(words_.begin(), words_.end());
  words_.erase(std::unique(words_.begin(), words_.end()), words_.end());
  StateKey key{state.isBroken ? 1U : 0U, intern()};
  for (const Storage& storage : state.buffers) {
    storage.describe(words_);
    key.push_back(intern());
  }
  return key;
}

StateKey StateKeys::of(State& state) {
  StateKey key = ofOutcome(state);
  for (State::Slot& slot : state.slots) {
    const WorkItem& item = *slot.item;
    if (slot.number == 0) {
      words_ = {item.pc, item.hangs ? 1U : 0U};
      if (item.stop != Stop::Ended) {
        for (const ir::Reg reg : launch_.code.liveBefore(item.pc)) {
          words_.insert(words_.end(), {item.registers[reg].bits, item.registers[reg].term});
        }
        for (const Storage& storage : item.memory) storage.describe(words_);
      }
      slot.number = intern();
    }
    key.push_back(slot.number);
  }
  for (const State::Group& group : state.groups) {
    group.copies.describe(words_);
    for (const Storage& storage : group.local) storage.describe(words_);
    key.push_back(intern());
  }
  state.history.describe(words_);
  key.push_back(intern());
  return key;
}

}  // namespace clprove::explore
