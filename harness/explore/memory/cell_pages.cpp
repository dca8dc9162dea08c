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
    for (; at < pages_[page].size; ++at) {
      if (pages_[page].cells[at] != kUnset) return page << kPageBits | at;
    }
  }
  return end;
}

void CellPages::clear() {
  for (Page& page : pages_) page.size = page.writable = 0;
  pageCount_ = writes_ = 0;
  if (!scattered_.empty()) scattered_.clear();
  if (!boxed_.empty()) boxed_.clear();
}

std::uint64_t& CellPages::makeRoom(std::uint64_t index, std::uint64_t count) {
  if (index >= kEnd)
    throw GaveUp(GaveUp::Reason::Limit, "a write lies more than 2^34 elements into its buffer");
  const std::uint64_t page = index >> kPageBits;
  const std::uint64_t first = page << kPageBits;
  if (page >= pages_.size() || pages_[page].size == 0) {
    if (pageCount_ > kFreePages + writes_ * kCellsPerWrite / kPageSize) return scattered_[index];
    ++pageCount_;
  }
  if (page >= pages_.size()) pages_.resize(page + 1);
  const std::uint64_t wanted = page == 0 ? std::bit_ceil(index + 16) : kPageSize;
  Page& own = pages_[page];
  if (own.block.use_count() != 1)
    own.block = std::make_shared<Block>(Block{{own.cells, own.cells + own.size}});
  own.block->name = 0;
  std::vector<std::uint64_t>& cells = own.block->cells;
  cells.resize(own.size);
  const std::uint64_t size = std::min({std::max(count, index + 1) - first, wanted, kPageSize});
  cells.resize(std::max<std::uint64_t>(own.size, size), kUnset);
  for (auto loose = scattered_.lower_bound(first);
       loose != scattered_.end() && loose->first < first + kPageSize;
       loose = scattered_.erase(loose)) {
    cells.resize(std::max(cells.size(), loose->first - first + 1), kUnset);
    cells[loose->first - first] = loose->second;
  }
  own.cells = cells.data();
  own.size = own.writable = cells.size();
  return cells[index - first];
}

void CellPages::describe(Names& names, Words& words) const {
  const auto canonical = [&](std::uint64_t word) {
    const bool isTerm = word > kUnset && word < kBoxed;
    return isTerm ? kUnset + names.representative(static_cast<term::Term>(word)) : word;
  };
  for (std::uint64_t number = 0; number < pages_.size(); ++number) {
    const Page& page = pages_[number];
    if (page.size == 0) continue;
    if (page.block->name == 0) {
      Words cells(page.size);
      std::transform(page.cells, page.cells + page.size, cells.begin(), canonical);
      while (!cells.empty() && cells.back() == kUnset) cells.pop_back();
      page.block->name = names.of(cells);
      page.writable = 0;
    }
    words.push_back(number << 32 | page.block->name);
  }
  words.insert(words.end(), {0, scattered_.size(), boxed_.size()});
  for (const auto& [index, word] : scattered_) words.insert(words.end(), {index, canonical(word)});
  for (const auto& [index, bits] : boxed_) words.insert(words.end(), {index, bits});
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
