#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include <absl/container/btree_map.h>
#include "explore/value.hpp"

namespace clprove::explore {

/// A sparse array of values, at a word for each.
class CellPages {
 public:
  /// Larger than every index.
  static constexpr std::uint64_t kEnd = std::uint64_t{1} << 34;

  [[nodiscard, gnu::always_inline]] std::optional<Value> find(std::uint64_t index) const {
    const std::uint64_t page = index >> kPageBits;
    const bool isPaged = page < pages_.size() && index % kPageSize < pages_[page].size();
    if (!isPaged && scattered_.empty()) return std::nullopt;
    const std::uint64_t word = isPaged ? pages_[page][index % kPageSize] : scatteredAt(index);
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
    const bool isPaged = page < pages_.size() && index % kPageSize < pages_[page].size();
    (isPaged ? pages_[page][index % kPageSize] : makeRoom(index, count)) = word;
  }

  /// The lowest index from `from` on that has a value, or kEnd.
  [[nodiscard]] std::uint64_t next(std::uint64_t from) const;
  void clear();

 private:
  static constexpr unsigned kPageBits = 10;
  static constexpr std::uint64_t kPageSize = 1U << kPageBits;
  /// The words between these two are terms. The rare number that looks like one is kept aside.
  static constexpr std::uint64_t kUnset = std::uint64_t{0x7ff5'c3a9} << 32;
  static constexpr std::uint64_t kBoxed = kUnset + ~term::Term{0};

  std::uint64_t& makeRoom(std::uint64_t index, std::uint64_t count);
  [[nodiscard]] std::uint64_t scatteredAt(std::uint64_t index) const;
  std::uint64_t box(std::uint64_t index, std::uint64_t bits);
  [[nodiscard]] std::uint64_t unbox(std::uint64_t index) const;

  std::vector<std::vector<std::uint64_t>> pages_;
  std::uint64_t pageCount_ = 0;
  std::uint64_t writes_ = 0;
  /// Cells with no page, so that a long stride costs no page for each step.
  absl::btree_map<std::uint64_t, std::uint64_t> scattered_;
  std::map<std::uint64_t, std::uint64_t> boxed_;
};

}  // namespace clprove::explore
