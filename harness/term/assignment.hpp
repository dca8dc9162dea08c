#pragma once

#include <cstdint>
#include <map>
#include <utility>

#include "term/store.hpp"

namespace clprove::term {

/// Concrete bits for every cell of every symbol.
struct Assignment {
  using Cell = std::pair<SymbolId, std::uint64_t>;
  std::map<Cell, std::uint64_t> cells;
  /// For cells not listed. With no entry here either, the value in range that is nearest to 0.
  std::map<SymbolId, std::uint64_t> rest;

  [[nodiscard]] std::uint64_t get(const Store& store, SymbolId symbol, std::uint64_t index) const;
};

}  // namespace clprove::term
