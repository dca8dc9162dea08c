#include "random_terms.hpp"
#include "solver/core/logic.hpp"
#include "solver/smt/plain.hpp"
#include "solver/witness/tape.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "term/traverse.hpp"

namespace clprove::solver {
namespace {

/// d * d + offset == 0
Term squareIsMinus(Bench& bench, Term d, int offset) {
  return bench.store.eq(bench.add(bench.times(d, d), bench.i32(offset)), bench.i32(0));
}

}  // namespace

TEST_CASE_FIXTURE(Bench, "alike conditions cost what one does") {
  CHECK(status(squareIsMinus(*this, any(kI32), 1)) == Status::Unsat);
  const std::uint64_t before = queries();
  Terms conditions;
  for (const Term cell : cells(array(kI32), 20000))
    conditions.push_back(squareIsMinus(*this, cell, 1));
  CHECK(solver.any(conditions, View::Ieee).status == Status::Unsat);
  CHECK(queries() == before);
  conditions.push_back(squareIsMinus(*this, any(kI32), 7));
  CHECK(solver.any(conditions, View::Ieee).status == Status::Sat);
}

TEST_CASE_FIXTURE(Bench, "cells far into an array are told apart") {
  const term::SymbolId data = array(kI32);
  const Term near = store.input(data, 70000);
  const Term far = store.input(data, 70001);
  const Terms sides{near, far};
  Tape tape(store, sides);
  tape.run([](term::SymbolId, std::uint64_t index) { return index; });
  CHECK(tape.root(0) == 70000);
  CHECK(tape.root(1) == 70001);
  CHECK(status(store.eq(add(times(near, i32(77771)), i32(5)), times(far, i32(77771)))) ==
        Status::Sat);
}

TEST_CASE_FIXTURE(Bench, "cells are renamed only where nothing tells them apart") {
  const term::SymbolId data = array(kI32);
  const Terms x = cells(data, 3);
  const auto isMagic = [&](Term cell) { return store.eq(times(cell, i32(77771)), i32(123456789)); };
  SUBCASE("a range") {
    CHECK(solver.any(Terms{isMagic(between(0, 99999)), isMagic(x[0])}, View::Ieee).status ==
          Status::Sat);
  }
  SUBCASE("an assumption") {
    solver.setAssumptions({store.eq(x[0], i32(3))});
    CHECK(solver.any(Terms{isMagic(x[0]), isMagic(x[1])}, View::Ieee).status == Status::Sat);
  }
  SUBCASE("an index") {
    const Term index = between(0, 1);
    const auto differs = [&](Term cell) {
      return store.both(store.eq(index, i32(1)), unequal(at(data, index), cell));
    };
    CHECK(solver.any(Terms{differs(x[1]), differs(x[2])}, View::Ieee).status == Status::Sat);
    CHECK(status(differs(x[1])) == Status::Unsat);
  }
}

TEST_CASE_FIXTURE(Bench, "the guards of a bounded loop need no Z3") {
  const Term n = between(0, 300);
  Term guard = term::kTrue;
  for (int i = 0; i <= 300; ++i) {
    guard = store.both(guard, less(i32(i), n));
    CHECK(solver.check(guard, View::Ieee, Effort::Quick).status ==
          (i < 300 ? Status::Sat : Status::Unsat));
  }
  CHECK(queries() == 0);
}

TEST_CASE_FIXTURE(Bench, "a witness meets the assumptions that its condition does not touch") {
  const Terms x = cells(array(kI32), 40);
  Terms assumptions{store.eq(times(x[39], i32(77771)), i32(5))};
  for (int i = 1; i < 20; ++i) assumptions.push_back(less(x[i - 1], x[i]));
  solver.setAssumptions(assumptions);
  CHECK(status(less(x[19], x[0])) == Status::Unsat);
  const Term condition = less(i32(7), x[25]);
  const Answer answer = solver.check(condition, View::Ieee);
  const Question whole{condition, allOf(store, assumptions)};
  CHECK(holds(store, whole, View::Ieee, answer.witness));
  CHECK(holds(store, whole, View::Ieee, solver.shrink(condition, View::Ieee, answer.witness)));
}

TEST_CASE_FIXTURE(Bench, "an assumption on a cell holds for a read at its index") {
  const term::SymbolId data = array(kI32);
  solver.setAssumptions({less(store.input(data, 0), i32(4)), less(store.input(data, 1), i32(4))});
  CHECK(status(less(i32(9), at(data, between(0, 1)))) == Status::Unsat);
  CHECK(status(less(i32(9), at(data, between(0, 2)))) == Status::Sat);
}

TEST_CASE_FIXTURE(Bench, "a bin computed by division stays in range") {
  const auto wide = [&] { return store.resize(any(kI16), kI32, true); };
  const Term sample = wide();
  const Term low = wide();
  const Term high = wide();
  const auto isOutside = [&](Term span) {
    const Term bin = op(Op::SDiv, times(op(Op::Sub, sample, low), i32(8)), span);
    return store.both(store.both(atMost(low, sample), atMost(sample, high)), outside(bin, 8));
  };
  const Term span = add(op(Op::Sub, high, low), i32(1));
  CHECK(status(isOutside(span)) == Status::Unsat);
  CHECK(status(isOutside(store.resize(store.resize(span, kI16, true), kI32, true))) == Status::Sat);
}

TEST_CASE_FIXTURE(Bench, "a sparse row is proved case by case") {
  const Terms start = cells(array(kI32, {{0, 10}}), 2);
  const term::SymbolId column = array(kI32, {{0, 3}});
  const term::SymbolId value = array(kF32);
  const term::SymbolId x = array(kF32);
  const auto product = [&](Term entry) {
    return times(at(value, entry), at(x, at(column, entry)));
  };
  Term stepped = f32(0);
  Terms masked;
  for (int k = 0; k < 10; ++k) {
    const Term entry = add(start[0], i32(k));
    stepped = store.ite(less(entry, start[1]), add(stepped, product(entry)), stepped);
    masked.push_back(store.ite(store.both(atMost(start[0], i32(k)), less(i32(k), start[1])),
                               product(i32(k)), f32(0)));
  }
  CHECK(differ({stepped}, {loopSum(masked)}) == Status::Unsat);
  CHECK(queries() == 0);
  masked.pop_back();
  CHECK(differ({stepped}, {loopSum(masked)}) == Status::Sat);
}

TEST_CASE_FIXTURE(Bench, "distinct tickets cover their range") {
  const Terms tickets = cells(array(kI32, {{0, 7}}, term::Symbol::Role::Choice), 8);
  Terms distinct;
  for (const auto a : tickets)
    for (const auto b : tickets)
      if (a < b) distinct.push_back(unequal(a, b));
  solver.setAssumptions(distinct);
  Terms misses;
  for (const Term ticket : tickets) misses.push_back(unequal(ticket, i32(5)));
  CHECK(status(allOf(store, misses)) == Status::Unsat);
  misses.pop_back();
  CHECK(status(allOf(store, misses)) == Status::Sat);
}

TEST_CASE("an audit has Z3 prove sums and dot products") {
  const TemporaryDirectory folder;
  Bench bench({true, folder.path()});
  const Terms integers = bench.cells(bench.array(kI32), 4096);
  const Terms a = bench.cells(bench.array(kF64), 4096);
  Terms products = bench.cells(bench.array(kF64), 4096);
  for (std::size_t i = 0; i < a.size(); ++i) products[i] = bench.times(a[i], products[i]);
  for (const Terms& parts : {integers, products}) {
    CHECK(bench.differ({bench.treeSum(parts)}, {bench.loopSum(parts)}) == Status::Unsat);
    CHECK(bench.differ({bench.treeSum(parts)}, {bench.loopSum({parts.begin() + 1, parts.end()})}) ==
          Status::Sat);
  }
  CHECK(bench.solver.statistics().equationsByZ3 == 2);
  CHECK(bench.solver.statistics().equationsByNormalForm == 0);
  CHECK(findFiles(folder.path(), ".smt2").size() == bench.queries());
}

TEST_CASE_FIXTURE(Bench, "a question too hard for its fuel is unknown") {
  const auto factor = [&] { return store.resize(between(2, 0x7FFFFFFF), kI64, false); };
  const Fuel fuel(budget, 500'000);
  CHECK(status(store.eq(times(factor(), factor()), store.constant(kI64, (1ULL << 61) - 1))) ==
        Status::Unknown);
  CHECK(fuel.ranOut());
  CHECK(fuel.spent() < 1'000'000);
}

TEST_CASE_FIXTURE(Bench, "an answer that lacked fuel is not final") {
  const Term square = squareIsMinus(*this, any(kI32), 1);
  solver.setAssumptions({store.eq(times(any(kI32), i32(77771)), i32(5))});
  {
    const Fuel none(budget, 0);
    CHECK(solver.check(square, View::Ieee, Effort::Quick).status == Status::Unknown);
    CHECK(solver.check(term::kTrue, View::Ieee).status == Status::Unknown);
    CHECK(status(less(i32(9), between(0, 5))) == Status::Unsat);
    CHECK(queries() == 0);
  }
  CHECK(solver.check(square, View::Ieee, Effort::Quick).status == Status::Unsat);
  CHECK(solver.check(term::kTrue, View::Ieee).status == Status::Sat);
}

TEST_CASE("the portfolio agrees with the plain encoding on random conditions") {
  Random random(3);
  PlainSolver plain;
  unsigned impossible = 0;
  for (int round = 0; round < 30; ++round) {
    Bench bench;
    for (int i = 0; i < 10; ++i) {
      const Term condition =
          randomCondition(random, bench, integerSignatures(kI8), 3 + random() % 8);
      for (const Term side : {condition, bench.store.negate(condition)}) {
        INFO(term::toString(bench.store, side, 1000));
        const Status expected = plain.check(bench.store, side, View::Ieee).status;
        impossible += expected == Status::Unsat ? 1 : 0;
        CHECK(bench.status(side) == expected);
      }
    }
  }
  CHECK(impossible > 50);
}

}  // namespace clprove::solver
