#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

namespace clprove::explore {

/// A set of numbers that come in runs, as the words of a bit vector that are not 0.
class BitSet {
 public:
  BitSet() = default;
  explicit BitSet(std::uint64_t only) { add(only); }

  [[nodiscard]] bool empty() const { return words_.empty(); }
  [[nodiscard]] bool has(std::uint64_t number) const {
    return (wordAt(number / 64) >> number % 64 & 1) != 0;
  }
  /// False if it was there already.
  bool add(std::uint64_t number);
  void remove(std::uint64_t number);
  void unite(const BitSet& other);
  void intersect(const BitSet& other) {
    BitSet rest = *this;
    rest.subtract(other);
    subtract(rest);
  }
  void subtract(const BitSet& other);
  [[nodiscard]] bool includes(const BitSet& other) const;
  [[nodiscard]] bool intersects(const BitSet& other) const;

  /// Whether the test holds for each member, in rising order.
  template <typename Test>
  [[nodiscard]] bool all(const Test& test) const {
    for (const Word& word : words_) {
      for (std::uint64_t rest = word.bits; rest != 0; rest &= rest - 1) {
        if (!test(word.index * 64 + std::countr_zero(rest))) return false;
      }
    }
    return true;
  }
  [[nodiscard]] std::vector<std::uint64_t> members() const;
  void describe(std::vector<std::uint64_t>& key) const;

 private:
  struct Word {
    std::uint64_t index;
    std::uint64_t bits;
  };

  [[nodiscard]] std::size_t placeOf(std::uint64_t index) const {
    return std::ranges::lower_bound(words_, index, {}, &Word::index) - words_.begin();
  }
  [[nodiscard]] std::uint64_t wordAt(std::uint64_t index) const {
    const std::size_t place = placeOf(index);
    return place < words_.size() && words_[place].index == index ? words_[place].bits : 0;
  }

  std::vector<Word> words_;
};

}  // namespace clprove::explore
