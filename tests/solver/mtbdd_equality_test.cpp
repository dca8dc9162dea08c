#include "solver/tactics/choice/mtbdd_equality.hpp"

#include "random_terms.hpp"
#include "solver/core/logic.hpp"
#include "solver/smt/plain.hpp"
#include "term/traverse.hpp"

namespace clprove::solver {
namespace {

bool areEqual(Bench& bench, Term a, Term b) {
  Terms conditions{bench.unequal(a, b)};
  dropEqualPositions(bench.store, bench.budget, conditions);
  return conditions.empty();
}

/// Constants that a few tests choose among, and now and then a value that is no constant.
Terms randomPositions(Random& random, Bench& bench) {
  term::Store& store = bench.store;
  const Term data = bench.any(kI32);
  Terms numbers{bench.i32(-1), bench.i32(0), bench.i32(2), bench.i32(3), bench.i32(INT32_MAX)};
  Terms tests{bench.less(data, bench.i32(5)), bench.any(kBool), bench.any(kBool)};
  for (int step = 0; step < 16; ++step) {
    const Term a = pick(random, numbers);
    const Term b = random() % 12 == 0 ? data : pick(random, numbers);
    const Term test = pick(random, tests);
    switch (random() % 9) {
      case 0:
        numbers.push_back(bench.op(pick<Op>(random, {Op::Add, Op::Mul}), a, numbers[random() % 5]));
        break;
      case 1:
      case 2:
        numbers.push_back(
            bench.op(pick<Op>(random, {Op::SMin, Op::SMax, Op::UMin, Op::UMax}), a, b));
        break;
      case 3:
        tests.push_back(store.compare(pick<Op>(random, {Op::Eq, Op::Slt, Op::Ult}), a, b));
        break;
      case 4:
        tests.push_back(
            bench.op(pick<Op>(random, {Op::And, Op::Or}), store.negate(test), pick(random, tests)));
        break;
      case 5:
        numbers.push_back(store.resize(store.resize(a, kI8, false), kI32, random() % 2 == 0));
        break;
      default: numbers.push_back(store.ite(test, a, b));
    }
  }
  return numbers;
}

}  // namespace

TEST_CASE("positions are called equal only if they are") {
  Random random(5);
  PlainSolver plain;
  unsigned equal = 0;
  for (int round = 0; round < 1500; ++round) {
    Bench bench;
    const Terms numbers = randomPositions(random, bench);
    for (const Term a : numbers) {
      for (const Term b : numbers) {
        if (a >= b || !areEqual(bench, a, b)) continue;
        ++equal;
        const Term differ = bench.unequal(a, b);
        INFO(term::toString(bench.store, differ, 1000));
        CHECK(plain.check(bench.store, differ, View::Ieee).status == Status::Unsat);
      }
    }
  }
  CHECK(equal > 100);
}

TEST_CASE_FIXTURE(Bench, "the first match is the least position, and the last the greatest") {
  constexpr int kCount = 20000;
  const Terms in = cells(array(kI32), kCount);
  const auto search = [&](bool keepsFirst, Term none) {
    Term found = none;
    for (int step = 0; step < kCount; ++step) {
      const int i = keepsFirst ? kCount - 1 - step : step;
      found = store.ite(less(in[i], i32(0)), i32(i + 2), found);
    }
    return found;
  };
  const auto tree = [&](Op extremum, Term none) {
    Terms places;
    for (int i = 0; i < kCount; ++i)
      places.push_back(store.ite(less(in[i], i32(0)), i32(i + 2), none));
    for (std::size_t i = 0; i + 1 < places.size(); i += 2)
      places.push_back(op(extremum, places[i], places[i + 1]));
    return places.back();
  };
  CHECK(areEqual(*this, tree(Op::UMin, i32(-1)), search(true, i32(-1))));
  CHECK(areEqual(*this, tree(Op::SMax, i32(-1)), search(false, i32(-1))));
  CHECK_FALSE(areEqual(*this, tree(Op::SMin, i32(-1)), search(true, i32(-1))));
  CHECK_FALSE(areEqual(*this, tree(Op::UMin, i32(kCount)), search(true, i32(kCount))));
}

}  // namespace clprove::solver
