// The decision procedure, against trying every value of seeded formulas.
#include <doctest/doctest.h>

#include <cstdlib>
#include <random>

#include "arith/prover.hpp"
#include "arith/small_solution.hpp"

namespace clprove::arith::test {
namespace {

constexpr unsigned kVariables = 4;
using Point = std::array<Int, kVariables>;

/// An expression, with its meaning worked out apart from the algebra.
template <typename Made, typename Value>
struct Known {
  Made made;
  std::function<Value(const Point&)> at;
};
using Number = Known<Polynomial, Int>;
using Condition = Known<Formula, bool>;

class RandomFormulas {
 public:
  explicit RandomFormulas(unsigned seed) : random_(seed) {
    for (unsigned i = 0; i < kVariables; ++i) {
      const Int low = pick(3) == 0 ? -pick(4) : pick(2);
      ranges[i] = {low, low + 1 + pick(6)};
      variables[i] =
          algebra.variable(std::string(1, static_cast<char>('a' + i)), ranges[i], pick(2) == 0);
    }
  }

  Number number(unsigned depth) {
    if (depth == 0 || pick(5) == 0) {
      const auto i = static_cast<unsigned>(pick(kVariables));
      const Int value = pick(13) - 3;
      if (pick(4) == 0) return {value, [=](const Point&) { return value; }};
      return {variables[i], [=](const Point& point) { return point[i]; }};
    }
    const Number a = number(depth - 1);
    const Number b = number(pick(2) == 0 ? 0 : depth - 1);
    const auto of = [&](Polynomial made, Int (*apply)(Int, Int)) {
      return Number{std::move(made),
                    [=](const Point& point) { return apply(a.at(point), b.at(point)); }};
    };
    switch (static_cast<int>(pick(14))) {
      case 0:
      case 1: return of(a.made + b.made * 4, [](Int x, Int y) { return x + 4 * y; });
      case 2: return of(a.made + b.made, [](Int x, Int y) { return x + y; });
      case 3: return of(a.made - b.made, [](Int x, Int y) { return x - y; });
      case 4:
      case 5: return of(a.made * b.made, [](Int x, Int y) { return x * y; });
      case 6:
        return of(algebra.quotient(a.made, b.made),
                  [](Int x, Int y) { return y < 1 ? 0 : floorDiv(x, y); });
      case 7:
        return of(algebra.remainder(a.made, b.made),
                  [](Int x, Int y) { return y < 1 ? 0 : floorMod(x, y); });
      case 8:
        return of(algebra.minimum(a.made, b.made), [](Int x, Int y) { return std::min(x, y); });
      case 9:
        return of(algebra.wrap(a.made, {-8, 7}),
                  [](Int x, Int) { return floorMod(x + 8, 16) - 8; });
      case 10:
        return of(algebra.bitAnd(algebra.wrap(a.made, {0, 15}), algebra.wrap(b.made, {0, 15})),
                  [](Int x, Int y) { return x & y & 15; });
      case 11:
        return of(algebra.bitXor(a.made, b.made, 4), [](Int x, Int y) { return (x ^ y) & 15; });
      case 12:
        return of(algebra.bitXor(algebra.bitXor(a.made * 2, b.made, 4) + a.made * 8, b.made, 3) +
                      algebra.bitXor(algebra.bitXor(a.made, 5, 3), a.made, 3),
                  [](Int x, Int) { return (2 * x & 7) + 5; });
      default: {
        const Condition test = condition(depth - 1);
        return {algebra.choice(test.made, a.made, b.made, pick(2) == 0),
                [=](const Point& point) { return test.at(point) ? a.at(point) : b.at(point); }};
      }
    }
  }

  Condition condition(unsigned depth) {
    const auto kind = static_cast<int>(pick(depth == 0 ? 4 : 5));
    if (kind == 4) {
      const Condition a = condition(depth - 1);
      const Condition b = condition(depth - 1);
      return {algebra.implies(a.made, b.made),
              [=](const Point& point) { return !a.at(point) || b.at(point); }};
    }
    const Number a = number(depth);
    const Number b = number(depth);
    if (kind < 2)
      return {algebra.less(a.made, b.made),
              [=](const Point& point) { return a.at(point) < b.at(point); }};
    return {kind == 2 ? algebra.equal(a.made, b.made) : algebra.differ(a.made, b.made),
            [=](const Point& point) { return (a.at(point) == b.at(point)) == (kind == 2); }};
  }

  bool anyPoint(const std::function<bool(const Point&)>& test, Point point = {}, unsigned i = 0) {
    if (i == kVariables) return test(point);
    for (point[i] = ranges[i].low; point[i] <= ranges[i].high; ++point[i]) {
      if (anyPoint(test, point, i + 1)) return true;
    }
    return false;
  }

  Valuation valuationAt(const Point& point) {
    Valuation values(algebra);
    for (unsigned i = 0; i < kVariables; ++i)
      values.set(Monomial{{variables[i].asAtom()}}, point[i]);
    return values;
  }

  Algebra algebra;
  std::array<Polynomial, kVariables> variables;
  std::array<Range, kVariables> ranges;

 private:
  Int pick(unsigned count) { return random_() % count; }

  std::mt19937 random_;
};

unsigned seeds() {
  const char* given = std::getenv("CLPROVE_TEST_SEEDS");
  return given != nullptr ? std::stoul(given) : 1500;
}

struct Sizes {
  Algebra algebra;
  Budget budget;
  Prover prover{algebra, budget, [](Atom) { return kAlways; }};
  Context context = kEverywhere;

  Polynomial size(const char* name) { return algebra.variable(name, {1, Int{1} << 31}, true); }
  Polynomial below(const Polynomial& end) {
    Polynomial index = algebra.variable("i" + std::to_string(context), {0, Int{1} << 32});
    assume(algebra.less(index, end));
    return index;
  }
  void assume(Formula formula) { context = prover.extend(context, formula); }
  bool proves(Formula goal) { return prover.proves(context, goal); }
};

}  // namespace

TEST_CASE("what is refuted has no solution, and most that has none is refuted") {
  unsigned empty = 0;
  unsigned refuted = 0;
  for (unsigned seed = 0; seed < seeds(); ++seed) {
    RandomFormulas random(seed);
    const Budget budget;
    const std::array parts{random.condition(2), random.condition(2), random.condition(1),
                           random.condition(1)};
    const std::array all{parts[0].made, parts[1].made, parts[2].made, parts[3].made};
    const bool isEmpty = !random.anyPoint([&](const Point& point) {
      return std::ranges::all_of(parts, [&](const Condition& one) { return one.at(point); });
    });
    const bool isRefuted =
        decide(random.algebra, budget, std::span(all).first(1), std::span(all).subspan(1))
            .isRefuted;
    INFO("seed ", seed);
    REQUIRE((isEmpty || !isRefuted));
    empty += isEmpty ? 1 : 0;
    refuted += isRefuted ? 1 : 0;
  }
  MESSAGE(refuted, " of ", empty, " refuted");
  CHECK(empty > seeds() / 4);
  CHECK(refuted > 0.9 * empty);
}

TEST_CASE("constructors and contexts keep the value, and ranges hold it") {
  for (unsigned seed = 0; seed < seeds() / 8; ++seed) {
    RandomFormulas random(seed);
    const Budget budget;
    Prover prover(random.algebra, budget, [](Atom) { return kAlways; });
    const Condition context = random.condition(1);
    const Number number = random.number(2);
    const Polynomial simple =
        prover.simplify(prover.extend(kEverywhere, context.made), number.made);
    INFO("seed ", seed, ": ", toString(random.algebra, number.made));
    REQUIRE_FALSE(random.anyPoint([&](const Point& point) {
      Valuation values = random.valuationAt(point);
      const Int value = number.at(point);
      return values(number.made) != value || !random.algebra.rangeOf(number.made).contains(value) ||
             (context.at(point) && values(simple) != value);
    }));
  }
}

TEST_CASE_FIXTURE(Sizes, "an index of several levels is within its array, and names one cell") {
  Polynomial total = 1;
  std::array<Polynomial, 2> index;
  std::vector<Formula> sameDigits;
  for (const char* name : {"n", "c", "h", "w"}) {
    const Polynomial side = size(name);
    const std::array digits{below(side), below(side)};
    for (unsigned i = 0; i < 2; ++i) index[i] = index[i] * side + digits[i];
    total = total * side;
    sameDigits.push_back(algebra.equal(digits[0], digits[1]));
    INFO(name);
    CHECK(proves(algebra.less(index[0], total)));
    CHECK_FALSE(proves(algebra.less(index[0] + 1, total)));
    CHECK(proves(algebra.implies(algebra.equal(index[0], index[1]), algebra.all(sameDigits))));
    CHECK_FALSE(proves(algebra.differ(index[0], index[1] + 1)));
  }
}

TEST_CASE_FIXTURE(Sizes, "strides that cover a row keep rows apart") {
  const Polynomial w = size("w");
  const Polynomial h = size("h");
  const Polynomial d = size("d");
  const Polynomial pitch = size("pitch");
  const Polynomial slice = size("slice");
  const std::array x{below(w), below(w)};
  const std::array y{below(h), below(h)};
  const std::array z{below(d), below(d)};
  const auto at = [&](unsigned i) { return x[i] + y[i] * pitch + z[i] * slice; };
  const Formula isInjective =
      algebra.implies(algebra.equal(at(0), at(1)),
                      algebra.all({algebra.equal(x[0], x[1]), algebra.equal(y[0], y[1]),
                                   algebra.equal(z[0], z[1])}));
  assume(algebra.atMost(w, pitch));
  CHECK_FALSE(proves(isInjective));
  CHECK(proves(algebra.less(y[0] * w + x[0], h * pitch)));
  assume(algebra.atMost(pitch * h, slice));
  CHECK(proves(isInjective));
  CHECK(proves(algebra.less(at(0), slice * d)));
}

TEST_CASE_FIXTURE(Sizes, "digits taken by division are digits") {
  const Polynomial rows = size("rows");
  const Polynomial cols = size("cols");
  const std::array i{below(rows * cols), below(rows * cols)};
  const auto flipped = [&](unsigned k) {
    return algebra.remainder(i[k], cols) * rows + algebra.quotient(i[k], cols);
  };
  CHECK(proves(algebra.less(flipped(0), rows * cols)));
  CHECK(proves(algebra.implies(algebra.equal(flipped(0), flipped(1)), algebra.equal(i[0], i[1]))));
}

TEST_CASE_FIXTURE(Sizes, "a swizzled index stays in its row, and names one cell") {
  const std::array row{below(8), below(8)};
  const std::array column{below(32), below(32)};
  const auto at = [&](unsigned i, const Polynomial& key) {
    return prover.simplify(context, row[i] * 32 + algebra.bitXor(column[i], key, 32));
  };
  const Formula isSame =
      algebra.both(algebra.equal(row[0], row[1]), algebra.equal(column[0], column[1]));
  CHECK(proves(algebra.less(at(0, row[0] * 4), row[0] * 32 + 32)));
  CHECK_FALSE(proves(algebra.less(at(0, row[0] * 8), row[0] * 32 + 32)));
  CHECK(proves(algebra.implies(algebra.equal(at(0, row[0]), at(1, row[1])), isSame)));
  CHECK_FALSE(proves(algebra.implies(algebra.equal(at(0, row[0]), at(1, row[1] + 1)), isSame)));
}

TEST_CASE_FIXTURE(Sizes, "a product wraps only at large sizes, and the smallest are found") {
  const Polynomial m = size("m");
  const Polynomial k = size("k");
  const Polynomial index = below(m) * k + below(k);
  const Range isInt{-(Int{1} << 31), (Int{1} << 31) - 1};
  std::vector<Formula> wraps = prover.formulasOf(context);
  wraps.push_back(algebra.negate(algebra.within(index, isInt)));
  std::optional<Valuation> found =
      smallSolution(algebra, prover, wraps, {m.asAtom(), k.asAtom()}, {});
  REQUIRE(found);
  CHECK(Range{isInt.high + 2, Int{1} << 32}.contains((*found)(m * k)));
  assume(algebra.atMost(m * k, isInt.high));
  CHECK(prover.simplify(context, algebra.wrap(index, isInt)) == index);
}

}  // namespace clprove::arith::test
