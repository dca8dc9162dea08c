#pragma once

#include <vector>

#include "floats/shapes.hpp"

namespace clprove::floats {

/// The inputs of one round of a search, drawn where floats fail: at the ends of their ranges, in
/// rows that are constant, nearly so or wholly masked, and at sizes far apart.
class Pattern {
 public:
  /// What floats with no range hold.
  enum class Reach : std::uint8_t { Modest, Finite, Anything };
  /// The first rounds are the simplest, and try each style on all symbols at once.
  static constexpr unsigned kStyles = 14;
  static constexpr unsigned kScattered = 10;  ///< The round whose floats are evenly spread.

  Pattern(const Store& store, Reach reach, std::uint64_t seed, unsigned round)
      : store_(store), reach_(reach), seed_(seed), round_(round) {}

  std::uint64_t operator()(term::SymbolId id, std::uint64_t index) const;

 private:
  [[nodiscard]] std::uint64_t drawFloat(term::SymbolId id, std::uint64_t index) const;
  [[nodiscard]] std::uint64_t drawInteger(term::SymbolId id, std::uint64_t index) const;
  [[nodiscard]] std::uint64_t noise(term::SymbolId id, std::uint64_t salt) const;

  const Store& store_;
  Reach reach_;
  std::uint64_t seed_;
  unsigned round_;
};

}  // namespace clprove::floats
