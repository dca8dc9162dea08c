#pragma once

#include <cstdint>
#include <random>
#include <vector>

#include "term/evaluate.hpp"
#include "terms.hpp"

namespace clprove::term::test {

/// How many seeds a random test runs: `usual`, times CLPROVE_TEST_EFFORT if that is set.
unsigned seedCount(unsigned usual);

/// A seeded pool of terms over a few inputs, each built both verbatim and through `make`. It leans
/// toward the shapes that laws apply to: few types, recent operands, guarded updates.
class RandomTerms : public Terms {
 public:
  struct Pair {
    Term verbatim = kNone;
    Term made = kNone;
  };
  struct Options {
    bool floats = false;
    bool uninitialized = false;
    /// Only floats that no operation in the pool will round when they are constants.
    bool tameConstants = false;
  };

  RandomTerms(unsigned seed, Options options);

  std::vector<Pair> pairs;

  /// Values in range for every cell, many of them at an edge; floats are finite if asked.
  CellReader randomInputs(bool finite);
  std::size_t below(std::size_t limit) { return random_() % limit; }

 private:
  Pair pick(Type type);
  Pair build(Op op, Type type, Pair a, Pair b, Pair c, std::uint8_t aux = 0);
  Pair build(Op op, Type type, Pair a, Pair b) { return build(op, type, a, b, Pair{}); }
  Pair comparison(Pair a, Pair b);
  Pair arithmetic(Pair a);
  Pair conversion(Pair a);
  Pair next();
  void addInputs(Type type);

  std::mt19937_64 random_;
  Options options_;
  std::vector<Type> types_;
  std::vector<SymbolId> arrays_;
};

}  // namespace clprove::term::test
