#include "bench.hpp"

namespace clprove::solver {

TEST_CASE_FIXTURE(Bench, "a wrong sum shrinks to the one cell that it lacks") {
  const term::SymbolId data = array(kF32);
  const Terms x = cells(data, 8192);
  Terms lacking = x;
  lacking.erase(lacking.begin() + 1234);
  const Term condition = unequal(treeSum(x), loopSum(lacking));
  term::Assignment witness;
  witness.rest[data] = term::fromDouble(kF32, 37);
  const term::Assignment small = solver.shrink(condition, View::Real, witness);
  REQUIRE(small.cells.size() == 1);
  CHECK(small.get(store, data, 1234) == term::fromDouble(kF32, 1));
  CHECK(small.rest.empty());
}

TEST_CASE_FIXTURE(Bench, "a zero that matters is listed") {
  const term::SymbolId data = array(kI32);
  const Terms x = cells(data, 3);
  const Term condition = store.both(store.eq(x[1], i32(0)), less(i32(2), op(Op::SMax, x[0], x[2])));
  term::Assignment witness;
  witness.cells = {{{data, 0}, 900}, {{data, 2}, 77}};
  const decltype(witness.cells) expected{{{data, 0}, 3}, {{data, 1}, 0}};
  CHECK(solver.shrink(condition, View::Ieee, witness).cells == expected);
}

TEST_CASE_FIXTURE(Bench, "the nearest input changes only what the assumptions forbid") {
  const term::SymbolId data = array(kI32);
  const Terms x = cells(data, 4);
  solver.setAssumptions({less(x[0], i32(10)), less(x[1], i32(100))});
  term::Assignment wish;
  wish.rest[data] = 50;
  const Answer answer = solver.nearest(wish);
  REQUIRE(answer.status == Status::Sat);
  CHECK(holds(store, {less(x[0], i32(10))}, View::Ieee, answer.witness));
  CHECK(answer.witness.get(store, data, 1) == 50);
  CHECK(answer.witness.get(store, data, 3) == 50);

  solver.setAssumptions({less(x[0], x[1]), less(x[1], x[0])});
  CHECK(solver.nearest(wish).status == Status::Unsat);
}

}  // namespace clprove::solver
