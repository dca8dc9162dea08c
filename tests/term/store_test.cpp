#include <doctest/doctest.h>

#include <array>
#include <cfloat>
#include <cmath>
#include <set>

#include "term/assignment.hpp"
#include "term/definedness.hpp"
#include "term/intervals.hpp"
#include "term/layout.hpp"
#include "term/traverse.hpp"
#include "terms.hpp"

namespace clprove::term::test {

using enum Op;

TEST_CASE_FIXTURE(Terms, "equal terms have equal indices") {
  const SymbolId in = array("in", kI32);
  const auto build = [&] {
    Term sum = store.input(in, std::uint64_t{1} << 40);
    for (unsigned i = 0; i < 300; ++i) {
      for (unsigned j = 0; j < 300; ++j) {
        sum = make(Add, sum, make(Mul, store.input(in, i), store.input(in, 1000 + j)));
      }
    }
    return sum;
  };
  const Term first = build();
  const std::size_t size = store.size();
  CHECK(size > 2 * 300 * 300);
  CHECK(build() == first);
  CHECK(store.size() == size);
  CHECK(store.inputAt(in, integer(7, kI64)) == store.input(in, 7));
}

TEST_CASE_FIXTURE(Terms, "the cells of a long array are terms like any other, but take no nodes") {
  const std::array symbols{array("a", kF32), array("b", kI16, {}, Symbol::Role::Uninitialized),
                           array("c", kF32)};
  std::set<Term> seen;
  // More stretches than get a shared node, and both sides of every boundary.
  for (std::uint64_t stretch = 0; stretch <= 4096; ++stretch) {
    for (const std::uint64_t within : {65535, 0, 4095, 4096}) {
      const std::uint64_t index = stretch << 16 | within;
      for (const SymbolId symbol : {symbols[0], symbols[1], symbols[2], symbols[0]}) {
        const Term cell = store.input(symbol, index);
        const Term user = store.verbatim(Eq, kBool, cell, cell);
        seen.insert({cell, user});
        REQUIRE(store.immediate(cell) == index);
        REQUIRE(store.node(cell).c == symbol);
        REQUIRE(store.node(user).a == cell);
        REQUIRE(user > cell);
        REQUIRE(store.node(user).flags ==
                (symbol != symbols[1] ? kHasInput | kHasFloat : kHasUninitialized));
      }
    }
  }
  CHECK(seen.size() == 4097 * 4 * 3 * 2);
  const std::size_t size = store.size();
  for (std::uint64_t index = 1 << 16; index < 1 << 18; ++index) store.input(symbols[0], index);
  CHECK(store.size() == size);
}

TEST_CASE_FIXTURE(Terms, "a float folds only as far as every device agrees") {
  CHECK(make(FAdd, real(1), real(0.5)) == real(1.5));
  CHECK(make(FDiv, real(3), real(4)) == real(0.75));
  CHECK(make(FDiv, real(6, kF64), real(3, kF64)) == real(2, kF64));

  const Term rounded = make(FMul, real(0.1), real(10));
  CHECK(store.has(rounded, kGround));
  CHECK(store.groundBits(rounded) == fromDouble(kF32, 1));
  CHECK(make(FEq, rounded, real(1)) == kTrue);
  CHECK(store.make(FToS, kI32, rounded) == integer(1));
  CHECK_FALSE(store.has(make(FAdd, rounded, scalar("x", kF32)), kGround));

  const Term infinity = real(HUGE_VAL);
  for (const Term open :
       {make(FDiv, real(6), real(3)), make(FSqrt, real(4)),
        make(FMulAdd, real(0.1), real(10), real(-1)), make(FMul, real(FLT_MIN), real(0.5)),
        make(FLt, real(0), real(1e-40)), make(FSub, infinity, infinity),
        store.make(FToS, kI32, real(3e9)), make(Eq, real(0), real(-0.0))}) {
    CAPTURE(toString(store, open));
    CHECK_FALSE(store.isConstant(open));
    CHECK_FALSE(store.has(open, kGround));
  }
}

TEST_CASE_FIXTURE(Terms, "intervals follow masks, guards and floats") {
  Intervals intervals(store);
  const Term i = scalar("i", kI32);
  const auto offset = [&](Term index) {
    return make(Mul, store.resize(index, kI64, true), integer(4, kI64));
  };
  const Interval masked = intervals.of(offset(make(And, i, integer(15))));
  CHECK(masked.unsignedHigh == 60);
  CHECK(masked.trailingZeros == 2);

  const Term guard = store.both(make(Sle, integer(0), i), make(Slt, i, integer(10)));
  CHECK(intervals.under(guard, offset(make(Add, i, integer(1)))).unsignedHigh == 40);
  CHECK_FALSE(intervals.truth(make(Slt, i, integer(10))));

  const Term unit = make(FMin, make(FMax, scalar("x", kF32), real(0)), real(1));
  const Term bin = store.make(FToS, kI32, make(FMul, unit, real(255)));
  CHECK(intervals.truth(make(Ult, bin, integer(256))) == true);
}

TEST_CASE_FIXTURE(Terms, "definedness follows bits through copies and choices") {
  Definedness definedness(store);
  const Term u = scalar("u", kI32, {}, Symbol::Role::Uninitialized);
  const Term x = scalar("x", kI32);
  const Term c = scalar("c", kBool);
  CHECK(definedness.undefinedWhen(make(Add, store.ite(c, x, u), x)) == store.negate(c));
  const Term field = make(Or, make(And, u, integer(-256)), make(And, x, integer(255)));
  CHECK(definedness.undefinedWhen(store.resize(field, kI8, false)) == kFalse);
  CHECK(definedness.undefinedWhen(make(Shl, make(And, u, integer(-256)), integer(24))) == kFalse);
  CHECK(definedness.undefinedWhen(make(Mul, u, integer(0))) == kTrue);
}

TEST_CASE_FIXTURE(Terms, "substitution rebuilds through indices, and leaves the rest alone") {
  const SymbolId later = array("later", kI64, {}, Symbol::Role::Snapshot);
  const Term x = scalar("x", kI64);
  Substitution substitute(store, kHasSnapshot, [&](Term leaf) {
    return integer(static_cast<std::int64_t>(store.immediate(leaf)) + 10, kI64);
  });
  const Term term = make(Add, x, store.inputAt(later, store.input(later, 1)));
  CHECK(substitute(term) == make(Add, x, integer(21, kI64)));
  CHECK(reachable(store, {&term, 1}).size() == 4);
  CHECK(toString(store, make(Mul, term, x)) == "x * (x + later[later[1]])");
  CHECK(toString(store, make(Mul, term, x), 4) == "x * ...");
}

TEST_CASE_FIXTURE(Terms, "an unlisted cell has the value in range that is nearest to zero") {
  const Assignment none;
  const auto bits = [&](Term constant) { return store.immediate(constant); };
  CHECK(none.get(store, array("a", kI32, Symbol::Range{bits(integer(-9)), bits(integer(-2))}), 0) ==
        bits(integer(-2)));
  CHECK(none.get(store, array("b", kI32, Symbol::Range{bits(integer(-9)), 4}), 0) == 0);
  CHECK(none.get(store, array("c", kF32, Symbol::Range{bits(real(0.5)), bits(real(2))}), 0) ==
        bits(real(0.5)));
}

TEST_CASE("a layout names bytes and finds its cell") {
  const Layout particle{
      "Particle", 12, 4, {{".id", 0, {kI16, true}}, {".x", 4, {kF32}}, {".y", 8, {kF32}}}};
  CHECK(particle.cell() == Scalar{kI16});
  CHECK(Layout::of({kF32}, "float").cell() == Scalar{kF32});
  CHECK(particle.isPadding(14));
  CHECK_FALSE(particle.isPadding(13));
  CHECK(particle.describe(41) == "[3].x");
  CHECK(particle.describe(-4) == "[-1].y");
  CHECK(formatValue({kI32, true}, kI32.mask()) == "-1");
  CHECK(formatValue({kF32}, fromDouble(kF32, 0.1)) == "0.1");
}

}  // namespace clprove::term::test
