#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string_view>
#include <vector>

#include "device/export.hpp"
#include "device/run_file.hpp"

namespace clprove::device {

enum class Flavour : std::uint8_t {
  SmallIntegers,  ///< Float sums of these are exact, so the bounds are 0.
  Random,
  Edges,
  Given,  ///< ProvedCase::inputs.
};

std::string_view name(Flavour flavour);

/// A seeded value for every cell of every symbol, within its range and as the case pins it.
class Inputs {
 public:
  Inputs(const ProvedCase& proved, Flavour flavour);

  /// Changes the cells that the assumptions read until they hold; false if that fails.
  bool meetAssumptions();

  /// Uninitialised cells hold poison.
  [[nodiscard]] std::uint64_t get(term::SymbolId symbol, std::uint64_t index) const;
  [[nodiscard]] Bytes contents(std::uint32_t buffer) const;

 private:
  /// Before the bounds on a buffer's fields are applied.
  [[nodiscard]] std::uint64_t unbounded(term::SymbolId id, std::uint64_t index) const;
  [[nodiscard]] bool hold(const std::vector<term::Term>& conditions) const;
  /// The type that the kernel sees in a cell, which for a struct may not be the cell's.
  [[nodiscard]] term::Scalar meaning(term::SymbolId symbol, std::uint64_t index) const;
  [[nodiscard]] bool isBool(term::SymbolId symbol, std::uint64_t index) const;

  const ProvedCase& proved_;
  const term::Store& store_;
  Flavour flavour_;
  term::Assignment pinned_;
  std::vector<std::optional<std::uint32_t>> bufferOf_;  ///< By symbol.
  std::set<term::Assignment::Cell> boolArguments_;
};

}  // namespace clprove::device
