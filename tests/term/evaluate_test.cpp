#include "term/evaluate.hpp"

#include <doctest/doctest.h>

#include <bit>
#include <cfloat>
#include <cmath>
#include <random>

#include "solver/smt/plain.hpp"
#include "term/function.hpp"
#include "terms.hpp"

namespace clprove::term::test {
namespace {

using enum Op;

std::uint64_t convert(Op op, Type to, Type from, std::uint64_t bits, Rounding rounding) {
  return evaluateOp(op, to, from, static_cast<std::uint8_t>(rounding), bits, 0, 0);
}

struct Exactly : Terms {
  Assignment zeros;
  ExactEvaluator exact{store, zeros};

  Term call(Function function, Term a) {
    return cast(Call, kF32, a, static_cast<std::uint8_t>(function));
  }
};

}  // namespace

TEST_CASE_FIXTURE(Terms, "integer operators mean what they mean to Z3") {
  constexpr Type kType = Type::integer(4);
  solver::PlainSolver z3;
  for (unsigned code = static_cast<unsigned>(Add); code <= static_cast<unsigned>(SMulOverflows);
       ++code) {
    const auto op = static_cast<Op>(code);
    if (op == Ne || op == Ule || op == Sle) continue;
    CAPTURE(info(op).name);
    Term anyWrong = kFalse;
    for (const std::uint64_t a : {0, 1, 3, 7, 8, 14, 15}) {
      for (const std::uint64_t b : {0, 1, 2, 4, 7, 8, 15}) {
        const Term term = raw(op, store.constant(kType, a),
                              info(op).arity == 2 ? store.constant(kType, b) : kNone);
        const Type type = store.type(term);
        const Term value = store.constant(type, evaluateOp(op, type, kType, 0, a, b, 0));
        anyWrong = raw(Or, anyWrong, raw(Not, raw(Eq, term, value)));
      }
    }
    CHECK(z3.check(store, anyWrong, View::Ieee).status == solver::Answer::Status::Unsat);
  }
  CHECK(evaluateOp(SDiv, kI64, kI64, 0, signBit(kI64), kI64.mask(), 0) == signBit(kI64));
  CHECK(evaluateOp(SRem, kI64, kI64, 0, signBit(kI64), kI64.mask(), 0) == 0);
}

TEST_CASE("conversions round as they are told") {
  using enum Rounding;
  CHECK(toDouble(kF32, convert(SToF, kF32, kI32, 16777217, NearestEven)) == 16777216);
  CHECK(toDouble(kF32, convert(SToF, kF32, kI32, 16777217, NearestAway)) == 16777218);
  CHECK(toDouble(kF32, convert(SToF, kF32, kI32, -16777217 & kI32.mask(), Down)) == -16777218);
  CHECK(toDouble(kF64, convert(UToF, kF64, kI64, kI64.mask(), Up)) == 0x1p64);
  CHECK(toDouble(kF64, convert(UToF, kF64, kI64, kI64.mask(), TowardZero)) == 0x1p64 - 2048);
  CHECK(fromDouble(kF16, 65519) == 0x7bff);
  CHECK(fromDouble(kF16, 65520) == 0x7c00);
  CHECK(fromDouble(kF16, 1e9, TowardZero) == 0x7bff);
  CHECK(fromDouble(kF16, -1e9, Up) == 0xfbff);
  CHECK(fromDouble(kF16, 0x1p-25) == 0);
  CHECK(fromDouble(kF16, 1e-300, Up) == 1);
  CHECK(convert(FToSSat, kI8, kF32, fromDouble(kF32, -1000), TowardZero) == 0x80);
  CHECK(convert(FToUSat, kI64, kF32, fromDouble(kF32, 0x1p64), TowardZero) == kI64.mask());
  CHECK(convert(FToSSat, kI32, kF32, fromDouble(kF32, NAN), TowardZero) == 0);
}

TEST_CASE("a bfloat16 is the upper half of a float, and its fused product rounds once") {
  unsigned wrong = 0;
  for (std::uint64_t bits = 0; bits <= kBF16.mask(); ++bits)
    wrong += !isNan(kBF16, bits) && fromDouble(kF32, toDouble(kBF16, bits)) != bits << 16 ? 1 : 0;
  CHECK(wrong == 0);
  // 3 * 87 lies halfway between 260 and 262, and the addend is lost in a double.
  const auto fused = [](double addend) {
    return toDouble(kBF16, evaluateOp(Op::Fma, kBF16, kBF16, 0, fromDouble(kBF16, 3),
                                      fromDouble(kBF16, 87), fromDouble(kBF16, addend)));
  };
  CHECK(fused(0) == 260);
  CHECK(fused(0x1p-100) == 262);
}

TEST_CASE("rounding agrees with the host's, and every half survives a round trip") {
  std::mt19937_64 random(1);
  unsigned wrong = 0;
  for (int i = 0; i < 50000; ++i) {
    const double value = std::ldexp(static_cast<double>(random() >> (11 + i % 40)),
                                    static_cast<int>(random() % 330) - 200);
    const Dyadic exact = toDyadic(kF64, std::bit_cast<std::uint64_t>(value));
    wrong += fromDyadic(kF32, exact, Rounding::NearestEven) != fromDouble(kF32, value) ? 1 : 0;
  }
  for (std::uint64_t bits = 0; bits <= kF16.mask(); ++bits) {
    wrong += !isNan(kF16, bits) && fromDouble(kF16, toDouble(kF16, bits)) != bits ? 1 : 0;
  }
  CHECK(wrong == 0);
}

TEST_CASE_FIXTURE(Terms, "the evaluator reads only the cells that matter, at any depth") {
  const SymbolId in = array("in", kI32);
  Term sum = integer(0);
  for (unsigned i = 1; i <= 300000; ++i) sum = make(Add, sum, store.input(in, i));
  unsigned reads = 0;
  Evaluator value(store, [&](SymbolId, std::uint64_t) { return ++reads, 2; });
  CHECK(value(store.ite(make(Eq, store.input(in, 0), integer(2)), integer(7), sum)) == 7);
  CHECK(reads == 1);
  CHECK(value(sum) == 600000);
}

TEST_CASE_FIXTURE(Exactly, "exact evaluation does not round") {
  const Term third = raw(FDiv, real(1), real(3));
  CHECK(exact.integer(raw(FEq, raw(FMul, third, real(3)), real(1))) == 1);
  CHECK(exact.real(raw(FSub, raw(FAdd, real(1e30), real(1)), real(1e30))) == 1);
  CHECK(exact.real(third) == 1.0L / 3);
  CHECK(exact.integer(cast(FToS, kI32, raw(FMul, third, real(-7)))) == (-2 & kI32.mask()));
}

TEST_CASE_FIXTURE(Exactly, "exact evaluation encloses irrational values") {
  const Term root = raw(FSqrt, real(2));
  CHECK(exact.real(root) == std::sqrt(2.0L));
  CHECK(exact.integer(raw(FLt, root, real(1.5))) == 1);
  CHECK_FALSE(exact.integer(raw(FEq, raw(FMul, root, root), real(2))));
  CHECK(exact.integer(raw(FEq, call(Function::Exp, root), real(4))) == 0);
  CHECK(exact.integer(raw(FEq, call(Function::Exp, real(0)), real(1))) == 1);
  CHECK(exact.integer(raw(FLt, call(Function::Sin, root), real(0.99))) == 1);
}

TEST_CASE_FIXTURE(Exactly, "exact evaluation follows IEEE outside the reals") {
  const Term infinity = real(HUGE_VAL);
  for (const Term term : {raw(FSqrt, real(-1)), real(NAN), raw(FSub, infinity, infinity)})
    CHECK(std::isnan(exact.real(term).value_or(0)));
  CHECK(exact.real(raw(FDiv, real(1), real(0))) == HUGE_VAL);
  CHECK(exact.real(call(Function::Log, real(0))) == -HUGE_VAL);
  CHECK_FALSE(exact.real(call(Function::Unspecified, real(1))));
  CHECK(exact.real(raw(FMin, infinity, real(FLT_MAX))) == FLT_MAX);
  CHECK_FALSE(exact.integer(cast(FToS, kI8, real(200))));
}

}  // namespace clprove::term::test
