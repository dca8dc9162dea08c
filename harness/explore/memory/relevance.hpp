#pragma once

#include <cstdint>
#include <vector>

#include "explore/value.hpp"

namespace clprove::explore {

/// Spares a partition of a launch the reference's terms for the results of the other partitions.
///
/// The kernel runs first, and the input cells that it reads are noted. In the reference every other
/// cell is then one placeholder, and so is whatever is computed from it. The placeholder stands for
/// many values, so no term may be built on it: it is only copied, and anything more ends the
/// skipping.
class Relevance {
 public:
  /// Thrown where a skipped value may be needed after all.
  struct Needed {};

  void startNoting() { phase_ = Phase::Noting; }
  void startSkipping(term::Term placeholder) {
    phase_ = Phase::Skipping;
    placeholder_ = placeholder;
  }
  /// From here on every value is exact. Throws Needed if an earlier one was not; the run must then
  /// start again.
  void stopSkipping() {
    const bool hasSkipped = hasSkipped_;
    *this = {};
    if (hasSkipped) throw Needed{};
  }
  /// The reference has ended, and its results may hold the placeholder.
  void finish() { phase_ = Phase::Off; }

  [[nodiscard]] bool isSkipping() const { return phase_ == Phase::Skipping; }
  [[nodiscard]] bool hasSkipped() const { return hasSkipped_; }
  [[nodiscard]] bool isPlaceholder(Value value) const { return value.term == placeholder_; }
  [[nodiscard]] Value placeholder() const { return {0, placeholder_}; }

  /// Told of each read of an input cell. True if it is to give the placeholder.
  bool skips(term::SymbolId symbol, std::uint64_t index) {
    if (phase_ == Phase::Off || index >= kMostCells) return false;
    const std::uint64_t block = index / kBlockCells;
    if (symbol >= read_.size() || block >= read_[symbol].size()) grow(symbol, block);
    std::uint8_t& isRead = read_[symbol][block];
    if (phase_ == Phase::Noting) isRead = 1;
    if (isRead == 0) hasSkipped_ = true;
    return isRead == 0;
  }

 private:
  enum class Phase : std::uint8_t { Off, Noting, Skipping };
  static constexpr std::uint64_t kBlockCells = 8;
  static constexpr std::uint64_t kMostCells = std::uint64_t{1} << 28;

  [[gnu::noinline]] void grow(term::SymbolId symbol, std::uint64_t block) {
    if (symbol >= read_.size()) read_.resize(symbol + 1);
    read_[symbol].resize(2 * block + 1);
  }

  Phase phase_ = Phase::Off;
  bool hasSkipped_ = false;
  term::Term placeholder_ = ~term::Term{0};      ///< No term, until skipping starts.
  std::vector<std::vector<std::uint8_t>> read_;  ///< By symbol and block of cells.
};

}  // namespace clprove::explore
