#include "explore/memory/cell_pages.hpp"

#include <algorithm>
#include <bit>

#include "support/error.hpp"

namespace clprove::explore {

namespace {

/// Past so many pages, another must be earned by writes to a quarter of the cells.
constexpr std::uint64_t kFreePages = 1 << 13;
constexpr std::uint64_t kCellsPerWrite = 4;

}  // namespace

std::uint64_t CellPages::next(std::uint64_t from) const {
  const auto loose = scattered_.lower_bound(from);
  const std::uint64_t end = loose == scattered_.end() ? kEnd : loose->first;
  std::uint64_t at = from % kPageSize;
  for (std::uint64_t page = from >> kPageBits; page < pages_.size() && page << kPageBits < end;
       ++page, at = 0) {
    for (; at < pages_[page].size(); ++at) {
      if (pages_[page][at] != kUnset) return page << kPageBits | at;
    }
  }
  return end;
}

void CellPages::clear() {
  for (std::vector<std::uint64_t>& page : pages_) page.clear();
  pageCount_ = writes_ = 0;
  if (!scattered_.empty()) scattered_.clear();
  if (!boxed_.empty()) boxed_.clear();
}

std::uint64_t& CellPages::makeRoom(std::uint64_t index, std::uint64_t count) {
  if (index >= kEnd)
    throw GaveUp(GaveUp::Reason::Limit, "a write lies more than 2^34 elements into its buffer");
  const std::uint64_t page = index >> kPageBits;
  const std::uint64_t first = page << kPageBits;
  if (page >= pages_.size() || pages_[page].empty()) {
    if (pageCount_ > kFreePages + writes_ * kCellsPerWrite / kPageSize) return scattered_[index];
    ++pageCount_;
  }
  if (page >= pages_.size()) pages_.resize(page + 1);
  const std::uint64_t wanted = page == 0 ? std::bit_ceil(index + 16) : kPageSize;
  std::vector<std::uint64_t>& cells = pages_[page];
  cells.resize(std::min({std::max(count, index + 1) - first, wanted, kPageSize}), kUnset);
  for (auto loose = scattered_.lower_bound(first);
       loose != scattered_.end() && loose->first < first + kPageSize;
       loose = scattered_.erase(loose)) {
    cells.resize(std::max(cells.size(), loose->first - first + 1), kUnset);
    cells[loose->first - first] = loose->second;
  }
  return cells[index - first];
}

std::uint64_t CellPages::scatteredAt(std::uint64_t index) const {
  const auto found = scattered_.find(index);
  return found == scattered_.end() ? kUnset : found->second;
}

std::uint64_t CellPages::box(std::uint64_t index, std::uint64_t bits) {
  boxed_[index] = bits;
  return kBoxed;
}

std::uint64_t CellPages::unbox(std::uint64_t index) const { return boxed_.at(index); }

}  // namespace clprove::explore
