#include "explore/memory/cell_pages.hpp"

#include <algorithm>
#include <bit>

#include "support/error.hpp"

namespace clprove::explore {

std::uint64_t CellPages::next(std::uint64_t from) const {
  std::uint64_t at = from % kPageSize;
  for (std::uint64_t page = from >> kPageBits; page < pages_.size(); ++page, at = 0) {
    for (; at < pages_[page].size(); ++at) {
      if (pages_[page][at] != kUnset) return page << kPageBits | at;
    }
  }
  return kEnd;
}

void CellPages::clear() {
  for (std::vector<std::uint64_t>& page : pages_) page.clear();
  if (!boxed_.empty()) boxed_.clear();
}

void CellPages::grow(std::uint64_t index, std::uint64_t count) {
  if (index >= kEnd)
    throw GaveUp(GaveUp::Reason::Limit, "a write lies more than 2^34 elements into its buffer");
  const std::uint64_t page = index >> kPageBits;
  if (page >= pages_.size()) pages_.resize(page + 1);
  const std::uint64_t left = std::max(count, index + 1) - (page << kPageBits);
  const std::uint64_t wanted = page == 0 ? std::bit_ceil(index + 16) : kPageSize;
  pages_[page].resize(std::min({left, wanted, kPageSize}), kUnset);
}

std::uint64_t CellPages::box(std::uint64_t index, std::uint64_t bits) {
  boxed_[index] = bits;
  return kBoxed;
}

std::uint64_t CellPages::unbox(std::uint64_t index) const { return boxed_.at(index); }

}  // namespace clprove::explore
