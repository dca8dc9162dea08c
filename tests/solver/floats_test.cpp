#include <cmath>

#include "bench.hpp"
#include "term/function.hpp"

namespace clprove::solver {
namespace {

struct Floats : Bench {
  Term call(term::Function function, Term a) {
    return store.make(Op::Call, store.type(a), a, term::kNone, term::kNone,
                      static_cast<std::uint8_t>(function));
  }
  Term toInt(Term a) { return store.make(Op::FToS, kI32, a); }
  Term isZero(Term a) { return store.compare(Op::FEq, a, number(store.type(a), 0)); }
  Term inUnit(Term a) { return store.both(atMost(f32(0), a), less(a, f32(1))); }
  Term x = any(kF32);
  Term y = any(kF32);
};

}  // namespace

TEST_CASE_FIXTURE(Floats, "a scaled float is a safe index unless it reaches the top edge") {
  const Term isOutside = outside(toInt(times(x, f32(8))), 8);
  CHECK(status(store.both(inUnit(x), isOutside)) == Status::Unsat);
  CHECK(status(store.both(store.both(atMost(f32(0), x), atMost(x, f32(1))), isOutside)) ==
        Status::Sat);
}

TEST_CASE_FIXTURE(Floats, "rounding can push an index past its end") {
  const Term shifted = add(x, f32(1));
  CHECK(status(store.both(inUnit(x), outside(toInt(times(shifted, f32(5))), 10))) == Status::Sat);
}

TEST_CASE_FIXTURE(Floats, "NaN fails both tests unless fmin removed it") {
  const auto failsBoth = [&](Term v) {
    return store.negate(store.either(less(v, f32(0)), atMost(f32(0), v)));
  };
  CHECK(status(failsBoth(op(Op::FMin, x, f32(1)))) == Status::Unsat);
  CHECK(status(failsBoth(x)) == Status::Sat);
  CHECK(status(failsBoth(x), View::Real) == Status::Unsat);
}

TEST_CASE_FIXTURE(Floats, "what only some devices do is neither proved nor refuted") {
  SUBCASE("a flushed difference") {
    CHECK(status(store.both(less(x, y), isZero(op(Op::FSub, x, y)))) == Status::Unknown);
  }
  SUBCASE("an inexact quotient") {
    const Term belowThree = store.both(atMost(f32(2), x), atMost(x, f32(2.9999995)));
    CHECK(status(store.both(belowThree, outside(toInt(op(Op::FDiv, x, f32(3))), 1))) ==
          Status::Unknown);
  }
  SUBCASE("a conversion out of range") {
    CHECK(status(store.both(less(f32(1e10), x), store.eq(toInt(x), i32(5)))) == Status::Unknown);
  }
  SUBCASE("an unknown order") {
    CHECK(differ({store.make(Op::Reordered, kF32, add(x, y), any(kF32))}, {add(x, y)},
                 View::Ieee) == Status::Unknown);
  }
}

TEST_CASE_FIXTURE(Floats, "a copied NaN keeps its bits") {
  const Term bits = any(kI32);
  const Term copy =
      store.ite(less(x, y), store.bitcast(bits, kF32), op(Op::FAbs, store.bitcast(bits, kF32)));
  CHECK(status(unequal(op(Op::Shl, store.bitcast(copy, kI32), i32(1)),
                       op(Op::Shl, bits, i32(1)))) == Status::Unsat);
}

TEST_CASE_FIXTURE(Floats, "functions keep to their ranges") {
  const Term index = toInt(times(op(Op::FAbs, call(term::Function::Sin, x)), f32(4)));
  CHECK(status(store.both(inUnit(x), outside(index, 5))) == Status::Unsat);
  CHECK(status(atMost(call(term::Function::Exp, x), f32(0)), View::Real) == Status::Unsat);
  CHECK(status(atMost(call(term::Function::Exp, x), f32(0))) == Status::Sat);
}

TEST_CASE_FIXTURE(Floats, "over the reals, infinities are ordered and inputs are finite floats") {
  const auto larger = [&](Term a, Term b) { return store.ite(less(a, b), b, a); };
  CHECK(differ({larger(f32(-INFINITY), x)}, {x}) == Status::Unsat);
  CHECK(differ({larger(f32(-0x1.fffffep127), x)}, {x}) == Status::Unsat);
  CHECK(differ({larger(f32(-1e30), x)}, {x}) == Status::Sat);
  CHECK(differ({less(x, f32(1))}, {atMost(x, f32(0x1.fffffep-1))}) == Status::Unsat);
  CHECK(differ({times(add(x, f32(INFINITY)), f32(0))}, {f32(0)}) == Status::Sat);
}

TEST_CASE_FIXTURE(Floats, "a quotient is undone where its divisor is not zero") {
  const Term back = times(op(Op::FDiv, x, y), y);
  CHECK(differ({store.ite(isZero(y), x, back)}, {x}) == Status::Unsat);
  CHECK(differ({store.ite(isZero(y), y, back)}, {x}) == Status::Sat);
}

TEST_CASE_FIXTURE(Floats, "equal numbers may have different bits") {
  const Term differs = unequal(store.bitcast(x, kI32), store.bitcast(y, kI32));
  CHECK(status(store.both(store.compare(Op::FEq, x, y), differs), View::Real) != Status::Unsat);
}

TEST_CASE_FIXTURE(Floats, "assumptions round even when the claim does not") {
  solver.setAssumptions({store.either(store.compare(Op::FEq, add(x, f32(1)), x), less(x, f32(5)))});
  CHECK(status(less(f32(6), x), View::Real) != Status::Unsat);
  solver.setAssumptions({less(f32(0), op(Op::FSub, x, y))});
  CHECK(status(atMost(x, y), View::Real) == Status::Unsat);
}

TEST_CASE_FIXTURE(Floats, "assumptions may leave no finite input") {
  solver.setAssumptions({store.make(Op::FIsNan, kBool, x)});
  CHECK(status(term::kTrue) == Status::Sat);
  CHECK(status(term::kTrue, View::Real) == Status::Unsat);
}

TEST_CASE_FIXTURE(Floats, "a cell is a finite input only if it is read as nothing but a float") {
  const Term bits = any(kI32);
  const Term field = store.bitcast(bits, kF32);
  CHECK(status(less(add(field, times(field, field)), f32(-1)), View::Real) == Status::Unsat);
  const Term copy = store.bitcast(store.ite(less(f32(0), field), bits, i32(0)), kF32);
  CHECK(differ({copy}, {store.ite(atMost(field, f32(0)), f32(0), field)}) == Status::Unsat);
  // As a float, the one integer that passes this test would be NaN.
  const Term isRare = store.eq(times(op(Op::Xor, bits, op(Op::Shl, bits, i32(7))), i32(77)),
                               i32((-1000 ^ -128000) * 77));
  const Term tagged = store.ite(any(kBool), less(field, field), isRare);
  CHECK(status(tagged, View::Real) == Status::Sat);
}

TEST_CASE_FIXTURE(Floats, "a rounded constant alone does not make two sides differ") {
  const Term third = times(x, f32(1.0 / 3));
  const Term quotient = op(Op::FDiv, x, f32(3));
  const auto claims = [&](Term a, Term b) {
    return differ({store.compare(Op::FEq, a, b)}, {term::kTrue});
  };
  const Term ramp = store.ite(less(f32(0), x), quotient, f32(0));
  CHECK(claims(op(Op::FMax, third, f32(0)), ramp) == Status::Unsat);
  CHECK(claims(op(Op::FMax, times(x, f32(0.3333)), f32(0)), ramp) == Status::Sat);
  CHECK(claims(op(Op::FMin, third, f32(0)), ramp) == Status::Sat);

  // Here the rounding shows: 41 times the float nearest to 1/41 is less than 1.
  const Term n = between(0, 100);
  const Term scaled = times(store.make(Op::SToF, kF32, n), f32(1.0 / 41));
  CHECK(differ({store.make(Op::SToF, kF32, toInt(scaled))},
               {store.make(Op::SToF, kF32, op(Op::SDiv, n, i32(41)))}) == Status::Sat);
}

TEST_CASE_FIXTURE(Floats, "a fractional part is at most 1, which rounding can make it") {
  const Term v =
      store.input(array(kF32, {{store.immediate(f32(-100)), store.immediate(f32(100))}}));
  const Term floor = store.make(Op::FRound, kF32, v, term::kNone, term::kNone,
                                static_cast<std::uint8_t>(term::Rounding::Down));
  const Term index = toInt(times(op(Op::FSub, v, floor), f32(63)));
  CHECK(status(outside(index, 64)) == Status::Unsat);
  CHECK(queries() == 0);
  CHECK(status(outside(index, 63)) == Status::Sat);
}

}  // namespace clprove::solver
