#pragma once

#include "summary/facts/inverse.hpp"
#include "summary/results/tiles.hpp"

namespace clprove::summary {

/// Says which instance of a store writes an address, given some of its ids (a mask as in
/// Dependence) and the iterations of the outer loops.
class Writers {
 public:
  Writers(Stage& stage, Context premises) : stage_(stage), premises_(premises) {}

  /// An instance, with the condition that it exists and writes there, but for conditions on data.
  struct Writer {
    Coordinates at;
    Formula writes = kNever;
    Polynomial lane;                 ///< Which of its values.
    std::vector<Polynomial> digits;  ///< In place of that, the variables of a tile.
  };
  struct Question {
    std::size_t store;
    std::uint8_t knownIds;
    unsigned knownLoops;
    unsigned unit;          ///< The bytes that an address counts in.
    bool isOfTile = false;  ///< It is about the whole tile that ends with this store, if one does.
    friend auto operator<=>(const Question&, const Question&) = default;  // NOLINT
  };

  /// Like Stage::changesOf, but of the stores of a tile in local memory it has only the last. They
  /// lie on one path, and no other access to the region lies between them.
  const std::vector<std::size_t>& changesOf(std::uint32_t region, unsigned unit);
  /// Null if the question is about one store.
  [[nodiscard]] const Tile* tileIn(const Question& question) const;

  /// It may miss one that does write there.
  Writer guess(const Question& question, const Coordinates& known, const Polynomial& address,
               Context context);
  /// With all iterations known: whether the guess writes there if any instance does. Work-items
  /// that write one cell at once write one value, since the launch has no race.
  bool isComplete(const Question& question);
  /// With all iterations known: the ids, by their slot, that the address decides by itself.
  std::map<std::size_t, Polynomial> fixedIds(const Question& question, const Coordinates& known,
                                             const Polynomial& address, Context context);
  /// Whether these stores, which all lie in the next loop, write a cell only in one iteration of
  /// it, which is that of one of their guesses.
  bool tellIteration(const std::vector<Question>& questions, LoopId loop);

 private:
  struct Inversion {
    Coordinates at;  ///< In terms of `address_` and what is known.
    Polynomial start;
    Int lanes = 1;
    std::vector<Polynomial> digits;  ///< Of a tile, likewise. `start` then has its variables.
  };
  Inversion invert(const Question& question, Inverse::Reading reading);
  const Inversion& inversionOf(const Question& question);
  /// Any instance that agrees with `known`, an address that it writes, and what holds of them.
  std::tuple<Coordinates, Polynomial, Context> anyWrite(const Question& question,
                                                        const Coordinates* known, Context context);
  Coordinates guessAt(const Question& question, const Coordinates& known, const Polynomial& address,
                      Context context);
  /// Records the tile that these stores make, if the address tells who writes each of its cells.
  bool addTile(std::span<const std::size_t> stores, unsigned unit);
  bool findTellIteration(const std::vector<Question>& questions, LoopId loop);
  [[nodiscard]] std::vector<std::size_t> unknownSlots(const Question& question) const;

  Stage& stage_;
  Indices& indices_ = stage_.indices;
  Context premises_;
  Atom address_ = indices_.fresh({});
  std::map<std::pair<std::uint32_t, unsigned>, std::vector<std::size_t>> changes_;
  std::map<std::pair<std::size_t, unsigned>, Tile> tiles_;  ///< By the last store, and the unit.
  std::map<Question, Inversion> inversions_;
  std::map<Question, bool> isComplete_;
  std::map<std::vector<Question>, bool> tellsIteration_;
};

}  // namespace clprove::summary
