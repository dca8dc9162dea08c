#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <random>
#include <vector>

#include "term/evaluate.hpp"
#include "term/normal_form.hpp"
#include "term/traverse.hpp"
#include "terms.hpp"

namespace clprove::term::test {
namespace {

using enum Op;

/// f(an extremum of values) against an extremum of f(values), for an f that need not be monotone.
struct Folds : Terms {
  static constexpr unsigned kCount = 14;

  explicit Folds(unsigned seed) : random(seed) {}

  template <typename Item, std::size_t Size>
  Item pick(const std::array<Item, Size>& items) {
    return items[random() % Size];
  }
  Op anyExtremum() { return pick(std::array{SMin, SMax, UMin, UMax}); }
  std::int64_t anyConstant() {
    return pick(std::array<std::int64_t, 8>{1, -1, 2, -3, 100, 127, 32700, -32768});
  }
  Term constantLike(Term like, std::int64_t value) {
    return store.constant(store.type(like), value & store.type(like).mask());
  }

  /// Applies one random step to all of the values.
  void step(std::vector<Term>& values) {
    const unsigned kind = random() % 4;
    const std::int64_t by = anyConstant();
    for (Term& value : values) {
      const Type wider = store.type(value) == kI8 ? kI16 : kI32;
      value = kind < 2 ? store.resize(value, wider, kind == 0)
                       : make(kind == 2 ? Add : Mul, value, constantLike(value, by));
    }
  }

  Term fold(Op op, const std::vector<Term>& values, bool isGuarded) {
    Term all = values[0];
    for (unsigned i = 1; i < kCount; ++i) {
      const Term more = make(op, all, values[i]);
      all = isGuarded
                ? store.ite(make(Ult, store.input(cells, i), constantLike(store.input(cells), 99)),
                            more, all)
                : more;
    }
    return all;
  }

  std::array<Term, 2> sides() {
    std::vector<Term> values;
    for (unsigned i = 0; i < kCount; ++i) values.push_back(store.input(cells, i));
    for (unsigned steps = random() % 2; steps > 0; --steps) step(values);
    const bool isGuarded = random() % 3 == 0;
    values.push_back(fold(anyExtremum(), values, isGuarded));
    if (random() % 4 == 0)
      values.back() = make(anyExtremum(), values.back(), constantLike(values[0], anyConstant()));
    for (unsigned steps = 1 + random() % 3; steps > 0; --steps) step(values);
    return {values.back(), fold(anyExtremum(), values, isGuarded)};
  }

  std::mt19937_64 random;
  SymbolId cells = array("in", kI8);
};

}  // namespace

TEST_CASE("a function moves into an extremum only where it is monotone") {
  unsigned proved = 0;
  unsigned differing = 0;
  for (unsigned seed = 0; seed < 6000; ++seed) {
    Folds folds(seed);
    const std::array<Term, 2> sides = folds.sides();
    const Budget budget;
    const auto residuals =
        NormalForms(folds.store, View::Real, budget).residuals(sides[0], sides[1]);
    if (!residuals || folds.store.symbolCount() != 1) continue;
    proved += residuals->empty() ? 1 : 0;
    for (unsigned trial = 0; trial < 20; ++trial) {
      std::array<std::uint64_t, Folds::kCount> bytes{};
      for (std::uint64_t& byte : bytes)
        byte = folds.pick(std::array<std::uint64_t, 6>{0, 1, 127, 128, 255, folds.random() % 256});
      Evaluator evaluate(folds.store, [&](SymbolId, std::uint64_t cell) { return bytes.at(cell); });
      if (evaluate(sides[0]) == evaluate(sides[1])) continue;
      ++differing;
      INFO(seed, ": ", toString(folds.store, sides[0], 400));
      REQUIRE(std::ranges::any_of(*residuals, [&](Term one) { return evaluate(one) != 0; }));
    }
  }
  CHECK(proved > 100);
  CHECK(differing > 100);
}

}  // namespace clprove::term::test
