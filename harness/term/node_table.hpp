#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "term/huge_pages.hpp"
#include "term/store.hpp"

namespace clprove::term {

/// Flags follow from the rest, so they take no part.
inline bool sameOperation(const Node& x, const Node& y) {
  return x.a == y.a && x.b == y.b && x.c == y.c && x.op == y.op && x.type == y.type &&
         x.aux == y.aux;
}

inline std::uint64_t mixHash(std::uint64_t a, std::uint64_t b) {
  const __uint128_t product = __uint128_t{a ^ 0x2d358dccaa6c78a5} * (b ^ 0x8bb84b93962eacc9);
  return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64);
}

inline std::uint32_t hashOf(const Node& node) {
  const std::uint32_t head =
      static_cast<unsigned>(node.op) | node.type.code() << 8 | node.aux << 16;
  return static_cast<std::uint32_t>(
      mixHash(node.a | std::uint64_t{node.b} << 32, node.c | std::uint64_t{head} << 32));
}

/// An open-addressing set of non-zero indices to things kept elsewhere. Each entry keeps its hash,
/// so neither a miss nor growth touches the things themselves.
class IndexTable {
 public:
  /// The index for which `matches` holds, or else the one that `create` gives.
  template <typename Matches, typename Create>
  std::uint32_t findOrAdd(std::uint32_t hash, Matches matches, Create create) {
    if (3 * used_ >= 2 * entries_.size()) grow();
    const std::size_t mask = entries_.size() - 1;
    std::size_t slot = hash & mask;
    for (; entries_[slot].index != 0; slot = (slot + 1) & mask) {
      if (entries_[slot].hash == hash && matches(entries_[slot].index)) return entries_[slot].index;
    }
    entries_[slot] = {hash, create()};
    ++used_;
    return entries_[slot].index;
  }

 private:
  struct Entry {
    std::uint32_t hash = 0;
    std::uint32_t index = 0;
  };

  void grow() {
    constexpr std::size_t kSmall = 1024;
    LargeVector<Entry> larger(entries_.size() < kSmall
                                  ? std::max<std::size_t>(64, 4 * entries_.size())
                                  : 2 * entries_.size());
    const std::size_t mask = larger.size() - 1;
    for (const Entry& entry : entries_) {
      if (entry.index == 0) continue;
      std::size_t slot = entry.hash & mask;
      while (larger[slot].index != 0) slot = (slot + 1) & mask;
      larger[slot] = entry;
    }
    entries_.swap(larger);
  }

  LargeVector<Entry> entries_;
  std::size_t used_ = 0;
};

/// A table for each stretch of some ordering of the things. Work moves along that ordering, so the
/// table in use is small and stays in the cache.
class IndexTables {
 public:
  IndexTable& near(std::uint32_t position) {
    const std::size_t stretch = position >> kStretchBits;
    if (stretch >= tables_.size()) tables_.resize(stretch + 1);
    return tables_[stretch];
  }

 private:
  static constexpr unsigned kStretchBits = 10;
  std::vector<IndexTable> tables_;
};

}  // namespace clprove::term
