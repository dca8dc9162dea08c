#include "explore/races/access_index.hpp"

#include <algorithm>

#include "explore/memory/address_form.hpp"
#include "explore/substitute.hpp"

namespace clprove::explore {

using term::Term;

namespace {

bool areOfOneKind(const Access& a, const Access& b) { return a.pc == b.pc && a.use == b.use; }

std::int64_t modulo(std::int64_t number, std::int64_t modulus) {
  return (number % modulus + modulus) % modulus;
}

}  // namespace

void Spots::addRanks(const std::vector<Term>& ranks) {
  for (std::int64_t role = 0; role < std::ssize(ranks); ++role)
    roles_[ranks[role]] = {ranks_.size(), role};
  ranks_.push_back(ranks);
}

Spots::Slice Spots::sliceOf(Term base) {
  if (const auto known = slices_.find(base); known != slices_.end()) return known->second;
  term::Store& terms = launch_.context.terms;
  Slice slice;
  std::vector<Term> used = term::reachable(terms, {&base, 1});
  std::erase_if(used, [&](Term part) { return !roles_.contains(part); });
  if (used.size() != 1) return slices_[base] = slice;
  const auto [set, role] = roles_.at(used[0]);
  const std::uint64_t count = ranks_[set].size();
  if (role != 0) {
    slice = sliceOf(replaceLeaf(terms, base, used[0], ranks_[set][0]));
    slice.role = role;
  } else {
    const auto at = [&](std::uint64_t value) {
      return valueOf(terms, replaceLeaf(terms, base, used[0], launch_.context.number(value)));
    };
    const std::uint64_t start = at(0).bits;
    const std::uint64_t stride = at(1).bits - start;
    bool isAffine = stride < Backing::kLargest / count && start < Backing::kLargest;
    for (std::uint64_t value = 0; isAffine && value < count; ++value)
      isAffine = at(value) == Value{start + stride * value};
    if (isAffine)
      slice = {static_cast<std::int64_t>(stride), static_cast<std::int64_t>(start), 0, set};
  }
  return slices_[base] = slice;
}

Spot Spots::of(const Access& access) {
  const std::uint64_t group = access.isLocal ? launch_.grid.groupOf(access.item) : 0;
  const AddressForm form = splitAddress(launch_.context.session, access.offset);
  Spot spot{group << 24 | access.region, form.base, form.position};
  if (std::abs(form.position / 2) > std::int64_t{Backing::kLargest}) return spot;
  if (form.base == term::kNone) spot.reach = {form.position, form.position + access.size};
  if (form.base == term::kNone || ranks_.empty() || access.isLocal) return spot;
  const Slice slice = sliceOf(form.base);
  if (slice.stride == 0) return spot;
  const std::int64_t offset = slice.start + form.position;
  const std::int64_t within = modulo(offset, slice.stride);
  if (within + access.size > slice.stride) return spot;
  // Slices that are a whole round of the groups apart cannot meet either.
  const std::int64_t count = std::ssize(ranks_[slice.set]);
  const std::int64_t shift = modulo((offset - within) / slice.stride, count);
  const auto laneOf = [&](std::int64_t set) {
    return lanes_.try_emplace({slice.stride, count, shift, set}, (lanes_.size() + 1) << 32)
        .first->second;
  };
  const std::uint64_t common = laneOf(-1);
  bool isOwn = true;
  for (std::int64_t word = offset >> 2; ranks_.size() > 1 && word * 4 < offset + access.size;
       ++word)
    isOwn &= owners_.try_emplace({spot.area, common, word}, slice.set).first->second == slice.set;
  return {spot.area,
          isOwn ? common : laneOf(static_cast<std::int64_t>(slice.set)),
          offset + slice.stride * slice.role,
          {offset, offset + slice.stride * (count - 1) + access.size}};
}

void AccessIndex::add(const Access& access, const Spot& spot, std::uint32_t tag) {
  const std::uint32_t number = accesses_.size();
  accesses_.push_back(access);
  spots_.push_back(spot);
  tags_.push_back(tag);
  hasLanes_ |= spot.lane != 0;
  for (std::int64_t word = spot.position >> 2; word <= lastWordOf(access, spot); ++word) {
    auto& heads = cells_[{spot.area, spot.lane, word}];
    auto* head = std::ranges::find_if(heads, [&](std::uint32_t link) {
      return areOfOneKind(accesses_[links_[link].access], access);
    });
    if (head == heads.end()) head = &heads.emplace_back(kEnd);
    links_.push_back({number, *head});
    *head = links_.size() - 1;
  }
}

const std::vector<AccessIndex::Kind>& AccessIndex::kindsIn(std::uint64_t area) {
  for (; sorted_ < accesses_.size(); ++sorted_) {
    const Spot& spot = spots_[sorted_];
    std::vector<Kind>& kinds = kinds_[spot.area];
    auto kind = std::ranges::find_if(kinds, [&](const Kind& one) {
      return areOfOneKind(accesses_[one.runs[0].accesses[0]], accesses_[sorted_]);
    });
    if (kind == kinds.end()) kind = kinds.emplace(kind);
    std::vector<Run>& runs = kind->runs;
    if (runs.empty() || runs.back().lane != spot.lane || runs.back().tag != tags_[sorted_])
      runs.push_back({spot.lane, tags_[sorted_], spot.reach, {}});
    Reach& reach = runs.back().reach;
    reach = {std::min(reach.first, spot.reach.first), std::max(reach.end, spot.reach.end)};
    runs.back().accesses.push_back(sorted_);
    kind->isMixed |= spot.lane != runs[0].lane;
  }
  return kinds_[area];
}

void AccessIndex::clear() {
  if (accesses_.empty()) return;
  accesses_.clear();
  spots_.clear();
  tags_.clear();
  links_.clear();
  cells_.clear();
  kinds_.clear();
  hasLanes_ = false;
  sorted_ = 0;
}

}  // namespace clprove::explore
