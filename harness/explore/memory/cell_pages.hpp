#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include <absl/container/btree_map.h>
#include "explore/run/names.hpp"
#include "explore/value.hpp"

namespace clprove::explore {

/// A sparse array of values, at a word for each. Copies share a page until one writes to it.
class CellPages {
 public:
  /// Larger than every index.
  static constexpr std::uint64_t kEnd = std::uint64_t{1} << 34;

  [[nodiscard, gnu::always_inline]] std::optional<Value> find(std::uint64_t index) const {
    const std::uint64_t page = index >> kPageBits;
    const bool isPaged = page < pages_.size() && index % kPageSize < pages_[page].size;
    if (!isPaged && scattered_.empty()) return std::nullopt;
    const std::uint64_t word = isPaged ? pages_[page].cells[index % kPageSize] : scatteredAt(index);
    if (word - kUnset > kBoxed - kUnset) return Value{word};
    if (word == kUnset) return std::nullopt;
    return word == kBoxed ? Value{unbox(index)} : Value{0, static_cast<term::Term>(word)};
  }

  /// `count` is the number of cells that there can be, which spares a small object a whole page.
  void set(std::uint64_t index, Value value, std::uint64_t count) {
    const std::uint64_t page = index >> kPageBits;
    std::uint64_t word = value.isConcrete() ? value.bits : kUnset + value.term;
    if (value.bits - kUnset <= kBoxed - kUnset) [[unlikely]]
      word = box(index, value.bits);
    ++writes_;
    const bool isPaged = page < pages_.size() && index % kPageSize < pages_[page].writable;
    (isPaged ? pages_[page].cells[index % kPageSize] : makeRoom(index, count)) = word;
  }

  /// The lowest index from `from` on that has a value, or kEnd.
  [[nodiscard]] std::uint64_t next(std::uint64_t from) const;
  void clear();
  void describe(Names& names, Words& words) const;

 private:
  static constexpr unsigned kPageBits = 10;
  static constexpr std::uint64_t kPageSize = 1U << kPageBits;
  /// The words between these two are terms. The rare number that looks like one is kept aside.
  static constexpr std::uint64_t kUnset = std::uint64_t{0x7ff5'c3a9} << 32;
  static constexpr std::uint64_t kBoxed = kUnset + ~term::Term{0};

  struct Block {
    std::vector<std::uint64_t> cells;
    std::uint32_t name = 0;  ///< Once it is known.
  };
  struct Page {
    Page() = default;
    Page(const Page& other) : cells(other.cells), size(other.size), block(other.block) {
      other.writable = 0;
    }
    Page(Page&&) = default;
    Page& operator=(const Page& other) { return *this = Page(other); }
    Page& operator=(Page&&) = default;

    std::uint64_t* cells = nullptr;  ///< Those of `block`.
    std::uint32_t size = 0;
    mutable std::uint32_t writable = 0;  ///< The size, or 0 if the block may be shared or named.
    std::shared_ptr<Block> block;
  };

  std::uint64_t& makeRoom(std::uint64_t index, std::uint64_t count);
  [[nodiscard]] std::uint64_t scatteredAt(std::uint64_t index) const;
  std::uint64_t box(std::uint64_t index, std::uint64_t bits);
  [[nodiscard]] std::uint64_t unbox(std::uint64_t index) const;

  std::vector<Page> pages_;
  std::uint64_t pageCount_ = 0;
  std::uint64_t writes_ = 0;
  /// Cells with no page, so that a long stride costs no page for each step.
  absl::btree_map<std::uint64_t, std::uint64_t> scattered_;
  std::map<std::uint64_t, std::uint64_t> boxed_;
};

}  // namespace clprove::explore
