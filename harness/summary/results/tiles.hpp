#pragma once

#include "summary/results/stage.hpp"

namespace clprove::summary {

/// The cells that a work-item writes by stores at equal distances, as unrolled loops leave them.
/// Those loops are put back, so that an address is taken apart once and not once for each store.
struct Tile {
  struct Cell {
    std::size_t store;
    std::size_t lane;
  };
  /// A cell for each value of the variables, which count from 0. The first runs fastest.
  std::vector<Cell> cells;
  std::vector<Atom> variables;
  Polynomial address;  ///< In terms of those.
};

/// In units of so many bytes. Nothing unless the stores lie in one loop and make a tile.
std::optional<Tile> tileOf(Stage& stage, std::span<const std::size_t> stores, unsigned unit);

/// Whether the address is shown to lie in a tile that some of the stores make. No data may decide
/// whether they are made.
bool areSureToWrite(Stage& stage, const std::vector<std::size_t>& stores, unsigned unit,
                    const Polynomial& address, Context context);

}  // namespace clprove::summary
