#include "explore/ordering/bit_set.hpp"

#include <utility>

namespace clprove::explore {

bool BitSet::add(std::uint64_t number) {
  const std::size_t place = placeOf(number / 64);
  if (place == words_.size() || words_[place].index != number / 64)
    words_.insert(words_.begin() + place, {number / 64, 0});
  std::uint64_t& bits = words_[place].bits;
  const std::uint64_t bit = std::uint64_t{1} << number % 64;
  return (std::exchange(bits, bits | bit) & bit) == 0;
}

void BitSet::remove(std::uint64_t number) {
  if (!has(number)) return;
  const auto word = words_.begin() + placeOf(number / 64);
  word->bits ^= std::uint64_t{1} << number % 64;
  if (word->bits == 0) words_.erase(word);
}

void BitSet::unite(const BitSet& other) {
  std::vector<Word> both;
  both.reserve(std::max(words_.size(), other.words_.size()) + 1);
  auto mine = words_.cbegin();
  for (Word word : other.words_) {
    while (mine != words_.end() && mine->index < word.index) both.push_back(*mine++);
    if (mine != words_.end() && mine->index == word.index) word.bits |= mine++->bits;
    both.push_back(word);
  }
  both.insert(both.end(), mine, words_.cend());
  words_ = std::move(both);
}

void BitSet::subtract(const BitSet& other) {
  for (Word& word : words_) word.bits &= ~other.wordAt(word.index);
  const auto isEmpty = [](const Word& word) { return word.bits == 0; };
  words_.erase(std::remove_if(words_.begin(), words_.end(), isEmpty), words_.end());
}

bool BitSet::includes(const BitSet& other) const {
  return std::ranges::all_of(
      other.words_, [&](const Word& word) { return (word.bits & ~wordAt(word.index)) == 0; });
}

bool BitSet::intersects(const BitSet& other) const {
  if (words_.size() < other.words_.size()) return other.intersects(*this);
  return std::ranges::any_of(
      other.words_, [&](const Word& word) { return (word.bits & wordAt(word.index)) != 0; });
}

std::vector<std::uint64_t> BitSet::members() const {
  std::vector<std::uint64_t> numbers;
  (void)all([&](std::uint64_t number) {
    numbers.push_back(number);
    return true;
  });
  return numbers;
}

void BitSet::describe(std::vector<std::uint64_t>& key) const {
  key.push_back(words_.size());
  for (const Word& word : words_) key.insert(key.end(), {word.index, word.bits});
}

}  // namespace clprove::explore
