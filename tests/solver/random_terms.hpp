#pragma once

#include <random>

#include "bench.hpp"

namespace clprove::solver {

using Random = std::mt19937_64;

template <typename Item>
Item pick(Random& random, const std::vector<Item>& items) {
  return items[random() % items.size()];
}

/// An edge value, a small number or random bits.
std::uint64_t randomBits(Random& random, Type type);

struct Signature {
  Op op;
  Type result;
  std::vector<Type> operands;
  std::uint8_t aux = 0;
};

std::vector<Signature> integerSignatures(Type type);
std::vector<Signature> floatSignatures(Type type);

/// A random condition on a few cells, some ranged and some read at computed indices.
Term randomCondition(Random& random, Bench& bench, const std::vector<Signature>& signatures,
                     unsigned steps);

/// Values in range for the cells that the condition reads; with `isTame`, floats are small and
/// exact.
term::Assignment randomInput(Random& random, const term::Store& store, Term condition, bool isTame);

}  // namespace clprove::solver
