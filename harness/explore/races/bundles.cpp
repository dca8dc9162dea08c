#include "explore/races/bundles.hpp"

#include <algorithm>

namespace clprove::explore {

std::uint32_t Bundles::numberOf(std::vector<Access> accesses, bool isAnonymous,
                                std::uint32_t instance) {
  const Grid& grid = launch_.grid;
  const bool keepsGroup = !isAnonymous || accesses[0].isLocal;
  const std::uint64_t group = keepsGroup ? grid.groupOf(accesses[0].item) : 0;
  for (Access& access : accesses) {
    if (isAnonymous) access.item = group * grid.groupSize();
  }
  const auto identity = [](const Access& a) {
    return std::tuple(a.item, a.pc, a.offset.term, a.offset.bits, a.size, a.guard, a.value.term,
                      a.value.bits, a.use.family, a.use.modifies);
  };
  std::ranges::sort(accesses, {}, identity);
  const auto isSame = [&](const Access& a, const Access& b) { return identity(a) == identity(b); };
  accesses.erase(std::unique(accesses.begin(), accesses.end(), isSame), accesses.end());

  const Access& first = accesses[0];
  Words key{instance, first.region, first.copy, first.event, first.use.writes ? 1U : 0U};
  for (const Access& a : accesses) {
    key.insert(key.end(), {a.item, std::uint64_t{a.pc} << 32 | a.guard, a.offset.bits,
                           std::uint64_t{a.offset.term} << 32 | a.size << 16 | a.use.family << 1 |
                               (a.use.modifies ? 1 : 0)});
    launch_.context.names.append(key, launch_.context.isReplay() ? Value{} : a.value);
    if (launch_.context.isReplay()) key.insert(key.end(), {a.value.bits, a.value.term});
  }
  const auto [entry, isNew] = numbers_.try_emplace(std::move(key), bundles_.size());
  const std::uint32_t number = entry->second;
  if (!isNew) return number;

  Bundle& bundle = bundles_.emplace_back(
      Bundle{.first = index.accesses().size(),
             .count = accesses.size(),
             .group = group,
             .space = static_cast<SpaceIndex>(std::countr_zero(first.space())),
             .isAnonymous = isAnonymous,
             .mark = markCount_++});
  bundle.rivals.add(group);
  for (const Access& access : accesses) {
    if (!isAnonymous && access.copy == 0 &&
        (bundle.items.empty() || bundle.items.back() != access.item))
      bundle.items.push_back(access.item);
    const Spot spot = spots.of(access);
    if (learnsRivals_ && !isAnonymous && !access.isLocal) learnRivals(number, access, spot);
    index.add(access, spot, number);
  }
  bundle.settledRivals = bundle.rivals;
  return number;
}

bool Bundles::hasMissedRivals() const {
  return std::ranges::any_of(bundles_, [](const Bundle& bundle) {
    return bundle.wasDropped && !bundle.settledRivals.includes(bundle.rivals);
  });
}

void Bundles::settleRivals() {
  for (Bundle& bundle : bundles_) {
    bundle.settledRivals = bundle.rivals;
    bundle.wasDropped = false;
  }
}

void Bundles::learnRivals(std::uint32_t number, const Access& access, const Spot& spot) {
  Bundle& own = bundles_[number];
  const auto isKnown = [&](std::uint32_t other) {
    return own.rivals.has(bundles_[other].group) && bundles_[other].rivals.has(own.group);
  };
  const std::uint64_t work = index.search(
      access, spot, [&](const Access& earlier) { return canMatter(earlier, access); }, isKnown,
      [&](const Access&, std::uint32_t tag) {
        Bundle& other = bundles_[tag];
        own.rivals.add(other.group);
        other.rivals.add(own.group);
        return false;
      });
  launch_.charge(4 * work, access.pc);
}

std::uint32_t Bundles::useMark(std::uint32_t number, std::optional<std::uint64_t> item) {
  Bundle& bundle = bundles_[number];
  std::uint32_t mark = bundle.mark;
  if (item && bundle.items.size() > 1) {
    const auto [entry, isNew] = marks_.try_emplace({number, *item}, markCount_);
    if (isNew) ++markCount_;
    mark = entry->second;
  }
  bundle.marksInUse.add(mark);
  return mark;
}

std::optional<std::uint32_t> Bundles::findMark(std::uint32_t number, std::uint64_t item) const {
  if (bundles_[number].items.size() <= 1) return bundles_[number].mark;
  const auto found = marks_.find({number, item});
  return found == marks_.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace clprove::explore
