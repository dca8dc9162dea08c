#include "explore/ordering/knowledge.hpp"

#include <algorithm>

namespace clprove::explore {

Knowledge::Knowledge(Contents contents) {
  if (!contents.accesses.empty() || !contents.events.empty() || !contents.view.empty())
    shared_ = std::make_shared<Shared>(Shared{std::move(contents)});
}

const Knowledge::Contents& Knowledge::nothing() {
  static const Contents empty;
  return empty;
}

std::uint32_t Knowledge::positionOn(std::uint32_t cell) const {
  const auto& view = (*this)->view;
  const auto found = std::lower_bound(view.begin(), view.end(), std::pair(cell, 0U));
  return found != view.end() && found->first == cell ? found->second : 0;
}

bool Knowledge::includes(const Knowledge& other) const {
  if (other.empty() || shared_ == other.shared_) return true;
  const auto isSeen = [&](const auto& sight) { return positionOn(sight.first) >= sight.second; };
  return (*this)->accesses.includes(other->accesses) && (*this)->events.includes(other->events) &&
         std::ranges::all_of(other->view, isSeen);
}

void Knowledge::unite(const Knowledge& other) {
  if (includes(other)) return;
  if (other.includes(*this)) {
    *this = other;
    return;
  }
  Contents both{(*this)->accesses, (*this)->events, {}};
  both.accesses.unite(other->accesses);
  both.events.unite(other->events);
  decltype(both.view) sights;
  std::ranges::merge((*this)->view, other->view, std::back_inserter(sights));
  for (const auto& sight : sights) {
    if (!both.view.empty() && both.view.back().first == sight.first) both.view.pop_back();
    both.view.push_back(sight);
  }
  *this = Knowledge(std::move(both));
}

std::uint32_t Knowledge::name(Names& names) const {
  if (shared_->name == 0) {
    Words words;
    (*this)->accesses.describe(words);
    (*this)->events.describe(words);
    for (const auto& [cell, position] : (*this)->view)
      words.push_back(std::uint64_t{cell} << 32 | position);
    shared_->name = names.of(words);
  }
  return shared_->name;
}

void unite(Handovers& into, const Handover& more) {
  const auto place = std::ranges::lower_bound(into, more.key(), {}, &Handover::key);
  if (place != into.end() && place->key() == more.key()) {
    place->knowledge.unite(more.knowledge);
  } else {
    into.insert(place, more);
  }
}

bool handsOverNoMore(const Handovers& less, const Handovers& more) {
  return std::ranges::all_of(less, [&](const Handover& one) {
    const auto other = std::ranges::lower_bound(more, one.key(), {}, &Handover::key);
    return other != more.end() && other->key() == one.key() &&
           other->knowledge.includes(one.knowledge);
  });
}

}  // namespace clprove::explore
