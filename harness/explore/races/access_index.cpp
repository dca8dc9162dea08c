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

Spots::Slice Spots::sliceOf(Term base) {
  if (const auto known = slices_.find(base); known != slices_.end()) return known->second;
  term::Store& terms = launch_.context.terms;
  Slice slice;
  const std::vector<Term> parts = term::reachable(terms, {&base, 1});
  const auto rank = std::ranges::find_first_of(ranks_, parts);
  if (rank != ranks_.end() && rank != ranks_.begin()) {
    slice = sliceOf(replaceLeaf(terms, base, *rank, ranks_[0]));
    slice.role = rank - ranks_.begin();
    if (std::find_first_of(rank + 1, ranks_.end(), parts.begin(), parts.end()) != ranks_.end() ||
        std::ranges::count(parts, ranks_[0]) != 0)
      slice = {};
  } else if (rank != ranks_.end()) {
    const auto at = [&](std::uint64_t value) {
      return valueOf(terms, replaceLeaf(terms, base, *rank, launch_.context.number(value)));
    };
    const std::uint64_t start = at(0).bits;
    const std::uint64_t stride = at(1).bits - start;
    bool isAffine = stride < Backing::kLargest / ranks_.size() && start < Backing::kLargest;
    for (std::uint64_t value = 0; isAffine && value < ranks_.size(); ++value)
      isAffine = at(value) == Value{start + stride * value};
    if (isAffine) slice = {static_cast<std::int64_t>(stride), static_cast<std::int64_t>(start)};
  }
  return slices_[base] = slice;
}

Spot Spots::of(const Access& access) {
  const std::uint64_t group = access.isLocal ? launch_.grid.groupOf(access.item) : 0;
  const AddressForm form = splitAddress(launch_.context.session, access.offset);
  Spot spot{group << 24 | access.region, form.base, form.position};
  if (form.base == term::kNone || ranks_.empty() || access.isLocal) return spot;
  const Slice slice = sliceOf(form.base);
  if (slice.stride == 0 || std::abs(form.position / 2) > std::int64_t{Backing::kLargest})
    return spot;
  const std::int64_t offset = slice.start + form.position;
  const std::int64_t within = modulo(offset, slice.stride);
  if (within + access.size > slice.stride) return spot;
  // Slices that are a whole round of the groups apart cannot meet either.
  const std::int64_t shift = modulo((offset - within) / slice.stride, std::ssize(ranks_));
  const auto lane = lanes_.try_emplace({slice.stride, shift}, (lanes_.size() + 1) << 32).first;
  return {spot.area, lane->second, offset + slice.stride * slice.role};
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
      runs.push_back({spot.lane, tags_[sorted_], {}});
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
