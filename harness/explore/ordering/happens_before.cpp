#include "explore/ordering/happens_before.hpp"

#include <algorithm>

namespace clprove::explore {

using ir::Order;
using ir::Scope;

namespace {

bool namesSpace(const Synchroniser& one, SpaceIndex space) {
  return (one.spaces >> space & 1) != 0;
}

bool meetsNeeds(const Synchroniser& one, Handover::Needs needs) {
  const bool namesBoth = namesSpace(one, kLocalSpace) && namesSpace(one, kGlobalSpace);
  switch (needs) {
    case Handover::Needs::FencesOfBothSpaces: return namesBoth;
    case Handover::Needs::Sequential:
      return one.order == Order::Sequential && (namesBoth || !one.isFence);
    case Handover::Needs::Nothing:
    case Handover::Needs::Reading: break;
  }
  return true;
}

}  // namespace

HappensBefore::HappensBefore(const Launch& launch) : launch_(launch) {
  for (const ir::Instruction& one : launch.code.function.code) {
    const bool isFence = one.opcode == ir::Opcode::Fence;
    const bool reads = one.opcode == ir::Opcode::Atomic && one.atomic != ir::AtomicOp::Store;
    const bool acquires = Synchroniser{.order = one.order}.acquires() ||
                          Synchroniser{.order = one.failureOrder}.acquires();
    if ((!isFence && !reads) || !acquires || one.scope == Scope::WorkItem) continue;
    acquiringScopes_.insert(one.scope);
    hasAcquireFences_ |= isFence;
  }
}

const GroupOrder& HappensBefore::group() const {
  static const GroupOrder nothing;
  return ordering_->groups[group_] ? *ordering_->groups[group_] : nothing;
}

const ItemOrder& HappensBefore::of(std::uint64_t item) const {
  static const ItemOrder nothing;
  const auto& items = group().items;
  const auto found = items.empty() ? items.end() : items.find(indexOf(item));
  return found == items.end() ? nothing : found->second;
}

Knowledge HappensBefore::knownBy(std::uint64_t item, SpaceIndex space) const {
  Knowledge all = group().known[space];
  all.unite(of(item).known[space]);
  return all;
}

void HappensBefore::learn(std::uint64_t item, SpaceIndex space, const Knowledge& knowledge) {
  if (of(item).known[space].includes(knowledge) || group().known[space].includes(knowledge)) return;
  ownItem(item).known[space].unite(knowledge);
  ++lessons;
}

void HappensBefore::meet(const Sync& sync, SpaceIndex space, Knowledge more) {
  const std::uint64_t base = sync.firstItem - indexOf(sync.firstItem);
  const auto pools = [&](std::uint64_t index) {
    return (sync.spaces >> space & 1) != 0 && sync.arrivalOf(base + index) == term::kTrue;
  };
  for (const auto& [index, item] : group().items) {
    if (pools(index)) more.unite(item.known[space]);
  }
  if (more.empty()) return;
  if (!sync.wholeGroup) {
    for (std::uint64_t item = sync.firstItem; item < sync.firstItem + sync.itemCount; ++item) {
      if (pools(item - base)) ownItem(item).known[space] = more;
    }
    return;
  }
  GroupOrder& all = ownGroup();
  all.known[space].unite(more);
  for (auto& [index, item] : all.items) {
    if (pools(index)) item.known[space] = {};
  }
}

bool HappensBefore::isWithinScope(const Handover& handover, std::uint64_t item) const {
  return handover.instance == instanceOf(launch_.grid, handover.scope, item);
}

bool HappensBefore::accepts(const Synchroniser& acquirer, const Handover& handover) const {
  return (acquirer.acquires() || handover.needs == Handover::Needs::Reading) &&
         namesSpace(acquirer, handover.through) && handover.scope <= acquirer.scope &&
         meetsNeeds(acquirer, handover.needs);
}

void HappensBefore::acquire(const Synchroniser& reader, const Handovers& handovers) {
  for (const Handover& handover : handovers) {
    if (!isWithinScope(handover, reader.item)) continue;
    if (accepts(reader, handover)) {
      learn(reader.item, handover.space, handover.knowledge);
    } else if (hasAcquireFences_) {
      Handover pending = handover;
      pending.head = Handover::kNoHead;
      unite(ownItem(reader.item).pending, pending);
      ++lessons;
    }
  }
}

void HappensBefore::acquireAtFence(const Synchroniser& fence) {
  const auto isAccepted = [&](const Handover& one) { return accepts(fence, one); };
  if (std::ranges::none_of(of(fence.item).pending, isAccepted)) return;
  Handovers& pending = ownItem(fence.item).pending;
  for (const Handover& handover : pending) {
    if (isAccepted(handover)) learn(fence.item, handover.space, handover.knowledge);
  }
  std::erase_if(pending, isAccepted);
}

/// Two sides synchronise within the narrower of their scopes, and local memory ends at the group.
void HappensBefore::offer(const Synchroniser& releaser, std::uint64_t head, Handovers& into) const {
  using enum Handover::Needs;
  if (!releaser.releases() || releaser.scope == Scope::WorkItem) return;
  for (const SpaceIndex space : {kLocalSpace, kGlobalSpace}) {
    const Knowledge known = knownBy(releaser.item, space);
    for (const Handover::Needs needs : {Nothing, FencesOfBothSpaces, Sequential}) {
      const SpaceIndex through = needs == Nothing ? space : 1 - space;
      if (known.empty() || !namesSpace(releaser, through) || !meetsNeeds(releaser, needs)) continue;
      const bool isLocal = space == kLocalSpace || through == kLocalSpace;
      for (const Scope acquiring : acquiringScopes_) {
        const Scope scope =
            std::min({releaser.scope, acquiring, isLocal ? Scope::Group : Scope::Device});
        unite(into, {space, through, needs, scope, instanceOf(launch_.grid, scope, releaser.item),
                     head, known});
      }
    }
  }
}

void HappensBefore::releaseAtFence(const Synchroniser& fence) {
  if (fence.releases()) offer(fence, Handover::kNoHead, ownItem(fence.item).fenced);
}

Handovers HappensBefore::release(const Synchroniser& writer, bool namesHead) const {
  Handovers all = of(writer.item).fenced;
  std::erase_if(all, [&](const Handover& one) { return !namesSpace(writer, one.through); });
  offer(writer, namesHead ? writer.item : Handover::kNoHead, all);
  return all;
}

std::optional<Scope> HappensBefore::reachOf(const Synchroniser& writer) const {
  std::optional<Scope> reach;
  if (acquiringScopes_.empty()) return reach;
  if (writer.releases()) reach = std::min(writer.scope, *acquiringScopes_.rbegin());
  for (const Handover& one : of(writer.item).fenced) {
    if (namesSpace(writer, one.through)) reach = std::max(reach.value_or(one.scope), one.scope);
  }
  return reach;
}

void HappensBefore::retire(std::uint64_t item) {
  if (group().items.contains(indexOf(item))) ownGroup().items.erase(indexOf(item));
}

void HappensBefore::retireGroup(std::uint64_t id) {
  ordering_->groups[group_].reset();
  const auto isForIt = [&](const Handover& one) {
    return one.scope != Scope::Device && one.instance / groupSize_ == id;
  };
  for (std::shared_ptr<Messages>& cell : ordering_->cells) {
    for (std::size_t at = 0; cell && at < cell->size(); ++at) {
      if (std::ranges::none_of((*cell)[at]->handovers, isForIt)) continue;
      Message& message = own(own(cell)[at]);
      std::erase_if(message.released, isForIt);
      std::erase_if(message.handovers, isForIt);
    }
  }
}

}  // namespace clprove::explore
