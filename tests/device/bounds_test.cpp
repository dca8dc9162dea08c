#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <random>

#include "device/bounds/encloser.hpp"
#include "term/evaluate.hpp"
#include "term/float_bits.hpp"
#include "term/function.hpp"

namespace clprove::device {
namespace {

using term::Op;
using term::Term;

/// Float terms over inputs whose values are given as they are made.
struct Floats {
  explicit Floats(term::Type of = term::kF32) : type(of) {}

  Term operator()(double value) {
    values.cells[{symbol, values.cells.size()}] = fromDouble(type, value);
    return store.input(symbol, values.cells.size() - 1);
  }
  Term call(term::Function function, Term a) {
    return store.make(Op::Call, type, a, term::kNone, term::kNone,
                      static_cast<std::uint8_t>(function));
  }
  Term inAnyOrder(Term value) {
    const auto choice = store.addSymbol({"order", {type}, term::Symbol::Role::Choice});
    return store.make(Op::Reordered, type, value, store.input(choice));
  }

  term::Type type;
  term::Store store;
  term::SymbolId symbol = store.addSymbol({"x", {type}, term::Symbol::Role::Input, true});
  term::Assignment values;
  Encloser enclose{store,
                   [this](term::SymbolId id, std::uint64_t index) {
                     return std::optional(values.get(store, id, index));
                   },
                   term::View::Real};
};

TEST_CASE("exact operations have no slack, and a rounded one has one step") {
  Floats x;
  const RealRange exact = x.enclose(x.store.make(Op::FMulAdd, x.type, x(3), x(-4), x(0.5))).range;
  CHECK((exact.isPoint() && exact.low == -11.5));
  const RealRange rounded = x.enclose(x.store.binary(Op::FAdd, x(1), x(0x1p-30))).range;
  CHECK((rounded.low == 1 && rounded.high == 1 + 0x1p-23));
}

TEST_CASE("a multiply-add may be fused or not") {
  Floats x;
  const Term product = x.store.binary(Op::FMul, x(1 + 0x1p-13), x(1 - 0x1p-13));
  const RealRange range = x.enclose(x.store.binary(Op::FSub, product, x(1))).range;
  CHECK(range.contains(0));
  CHECK(range.contains(-0x1p-26));
}

TEST_CASE("single-precision denormals may be flushed, and double ones not") {
  Floats single;
  CHECK(single.enclose(single.store.binary(Op::FMul, single(0x1p-140), single(0x1p100)))
            .range.contains(0));
  CHECK(!single.enclose(single.store.compare(Op::FLt, single(0), single(0x1p-140))).isKnown());
  Floats wide(term::kF64);
  CHECK(wide.enclose(wide.store.compare(Op::FLt, wide(0), wide(0x1p-1070))).bits == 1);
}

TEST_CASE("division and functions get the error that OpenCL allows") {
  Floats x;
  const RealRange half = x.enclose(x.store.binary(Op::FDiv, x(3), x(2))).range;
  CHECK(half.contains(1.5 + 2.5 * 0x1p-23));
  CHECK(!half.contains(1.5 + 4 * 0x1p-23));
  const RealRange e = x.enclose(x.call(term::Function::Exp, x(1))).range;
  CHECK(e.contains(std::exp(1.0) + 3 * 0x1p-22));
  CHECK(!e.contains(std::exp(1.0) + 5 * 0x1p-22));
  CHECK(!x.enclose(x.call(term::Function::Imprecise, x(1))).isKnown());
}

TEST_CASE("a branch that rounding could flip yields either side") {
  Floats x;
  const Term near = x.store.compare(Op::FLt, x(1), x.store.binary(Op::FAdd, x(1), x(0x1p-30)));
  const RealRange range = x.enclose(x.store.ite(near, x(10), x(20))).range;
  CHECK((range.low == 10 && range.high == 20));
  CHECK(!x.enclose(x.store.resize(near, term::kI32, false)).isKnown());
}

TEST_CASE("an unordered sum covers every order, and is exact on small integers") {
  std::array<float, 5> parts{-1e8F, 0.1F, 1, 3.3F, 1e8F};
  Floats x;
  Term sum = x(0);
  for (const float part : parts) sum = x.store.binary(Op::FAdd, sum, x(part));
  const RealRange range = x.enclose(x.inAnyOrder(sum)).range;
  do {
    CHECK(range.contains(parts[0] + parts[1] + parts[2] + parts[3] + parts[4]));
  } while (std::next_permutation(parts.begin(), parts.end()));

  Term small = x(0);
  for (int i = 0; i < 1000; ++i) small = x.inAnyOrder(x.store.binary(Op::FAdd, small, x(i % 7)));
  CHECK(x.enclose(small).range.isPoint());
}

TEST_CASE("enclosures hold the IEEE value and the real one of random formulas") {
  constexpr std::array kOps{Op::FAdd, Op::FSub, Op::FMul,  Op::FDiv, Op::FMin,   Op::FMax,
                            Op::Fma,  Op::FAbs, Op::FSqrt, Op::FNeg, Op::FMulAdd};
  std::mt19937 random(1);
  int bounded = 0;
  for (int round = 0; round < 300; ++round) {
    Floats x(std::array{term::kF16, term::kF32, term::kF64}[round % 3]);
    const int exponents = round % 2 == 0 ? 4 : Format(x.type).maxExponent + 10;
    std::vector<Term> pool;
    pool.reserve(16);
    for (int i = 0; i < 4; ++i)
      pool.push_back(x(std::ldexp(std::uniform_real_distribution(-1.0, 1.0)(random),
                                  std::uniform_int_distribution(-exponents, exponents)(random))));
    term::Evaluator ieee(x.store, x.values);
    term::ExactEvaluator real(x.store, x.values);
    for (int i = 0; i < 12; ++i) {
      const Op op = kOps[random() % kOps.size()];
      std::array<Term, 3> operands{};
      for (unsigned k = 0; k < term::info(op).arity; ++k)
        operands[k] = pool[random() % pool.size()];
      pool.push_back(x.store.make(op, x.type, operands[0], operands[1], operands[2]));
      const Enclosure enclosure = x.enclose(pool.back());
      if (!enclosure.isKnown()) continue;
      ++bounded;
      const double value = toDouble(x.type, ieee(pool.back()));
      CHECK((enclosure.isNan() ? std::isnan(value) : enclosure.range.contains(value)));
      if (const auto exact = real.real(pool.back()); exact && !enclosure.nonFinite)
        CHECK(enclosure.range.contains(*exact));
    }
  }
  CHECK(bounded > 2000);
}

}  // namespace
}  // namespace clprove::device
