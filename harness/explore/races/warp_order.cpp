#include "explore/races/warp_order.hpp"

#include <algorithm>

namespace clprove::explore {

void WarpOrder::startGroup() {
  partings_.clear();
  instants_.clear();
  open_.assign((groupSize_ + width_ - 1) / width_, {});
}

void WarpOrder::tick(std::uint32_t warp, bool continues) {
  instants_.push_back({open_[warp].empty() ? kNever : open_[warp].back(),
                       continues ? instants_.back().first : now()});
}

void WarpOrder::part(std::uint32_t warp, std::vector<Ways> ways, std::uint32_t rejoin) {
  partings_.push_back({std::move(ways), rejoin, open_[warp].empty() ? kNever : open_[warp].back()});
  open_[warp].push_back(partings_.size() - 1);
}

void WarpOrder::reach(std::uint32_t warp, std::uint32_t pc) {
  std::erase_if(open_[warp], [&](std::uint32_t number) {
    if (partings_[number].rejoin > pc) return false;
    partings_[number].lastInstant = now();
    return true;
  });
}

term::Term WarpOrder::unordered(const Access& a, const Access& b) const {
  // Images and asynchronous copies go their own ways to memory. Two atomics get no order, since a
  // retry loop is not followed trip by trip.
  if (!shareWarp(a, b) || a.isImage || b.isImage || a.copy != 0 || b.copy != 0 ||
      (a.use.isAtomic && b.use.isAtomic) || areSimultaneous(a, b))
    return term::kTrue;
  term::Store& terms = context_.terms;
  term::Term apart = term::kFalse;
  for (std::uint32_t at = instants_[a.instant - 1].parting; at != kNever;
       at = partings_[at].outer) {
    if (partings_[at].lastInstant < b.instant) continue;
    const Ways& first = partings_[at].ways[a.item % groupSize_ % width_];
    const Ways& second = partings_[at].ways[b.item % groupSize_ % width_];
    apart = terms.either(
        apart, terms.either(terms.both(first[0], second[1]), terms.both(first[1], second[0])));
  }
  return apart;
}

}  // namespace clprove::explore
