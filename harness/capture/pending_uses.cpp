#include "capture/pending_uses.hpp"

#include <fmt/core.h>

namespace clprove::capture {
namespace {

constexpr std::size_t kMostHazardsOfPairing = 4096;
/// A use is compared with so many before it, to see whether it repeats one.
constexpr std::size_t kLongestPeriod = 8;

/// Leaves out which memory it is, since a program may repeat a step with new buffers.
std::string identify(const PendingUses::Entry& entry, std::uint64_t base) {
  const Area& area = entry.use.area;
  return fmt::format("{} {} {} {} {} {} {};", entry.party->launch, area.offset - base, area.size[0],
                     area.size[1], area.size[2], area.rowPitch, area.slicePitch);
}

}  // namespace

/// Uses of one kind differ at most in their areas and in a launch's scalars and sizes.
std::size_t PendingUses::kindOf(const Entry& entry) {
  const std::string key = fmt::format("{} {} {} {}", entry.party->name, entry.party->build,
                                      entry.use.argument, entry.use.writes);
  return kinds_.try_emplace(key, kinds_.size()).first->second;
}

void PendingUses::report(Hazard::Kind kind, const Entry& first, const Entry& second) {
  Pairing& pairing = pairings_[{kindOf(first), kindOf(second)}];
  const std::uint64_t base = std::min(first.use.area.offset, second.use.area.offset);
  if (pairing.isFull || !pairing.seen
                             .insert(fmt::format("{} {} {}", static_cast<int>(kind),
                                                 identify(first, base), identify(second, base)))
                             .second)
    return;
  pairing.isFull = pairing.seen.size() == kMostHazardsOfPairing;
  hazards_.push_back(
      {kind, {*first.party, *second.party}, {first.use, second.use}, pairing.isFull});
}

void PendingUses::reportUnawaited(const Entry& entry, const Clock& known) {
  Entry writer{std::make_shared<Party>(), entry.use};
  for (const auto& [queue, uses] : kept_[entry.use.area.memory]) {
    for (const auto& [other, kind] : uses) {
      if (other.use.writes && other.use.area.mayOverlap(entry.use.area) && !known.has(other.tick) &&
          other.party->number < entry.party->number && other.party->number > writer.party->number)
        writer = other;
    }
  }
  report(Hazard::Kind::Unawaited, writer, entry);
}

void PendingUses::compare(const Entry& entry, const Clock& before) {
  const std::size_t kind = kindOf(entry);
  for (const auto& [queue, uses] : kept_[entry.use.area.memory]) {
    const std::uint64_t ordered = before.prefix(queue);
    for (auto other = uses.rbegin(); other != uses.rend() && other->entry.tick.place > ordered;
         ++other) {
      const Entry& earlier = other->entry;
      if ((earlier.use.writes || entry.use.writes) && earlier.party != entry.party &&
          earlier.use.area.mayOverlap(entry.use.area) && !pairings_[{other->kind, kind}].isFull &&
          !before.has(earlier.tick))
        report(Hazard::Kind::Unordered, earlier, entry);
    }
  }
}

void PendingUses::keep(const Entry& entry, const Clock& before, const Clock& known) {
  const std::size_t kind = kindOf(entry);
  // Whatever is not after the earlier of two equal uses is not after the later one either.
  std::deque<Kept>& own = kept_[entry.use.area.memory][entry.tick.queue];
  const auto repeated = std::find_if(
      own.end() - std::min(own.size(), kLongestPeriod), own.end(), [&](const Kept& other) {
        return other.kind == kind && other.entry.use == entry.use &&
               other.entry.party->launch == entry.party->launch && before.has(other.entry.tick);
      });
  if (repeated != own.end()) own.erase(repeated);
  own.push_back({entry, kind});
  if (++count_ > countToForgetAt_) forget(known);
}

void PendingUses::forget(const Clock& known) {
  constexpr std::size_t kFewUses = 64;
  count_ = 0;
  for (auto& [memory, byQueue] : kept_) {
    for (auto& [queue, uses] : byQueue) {
      std::erase_if(uses, [&](const Kept& kept) { return known.has(kept.entry.tick); });
      count_ += uses.size();
    }
    std::erase_if(byQueue, [](const auto& entry) { return entry.second.empty(); });
  }
  std::erase_if(kept_, [](const auto& entry) { return entry.second.empty(); });
  countToForgetAt_ = 2 * count_ + kFewUses;
}

}  // namespace clprove::capture
