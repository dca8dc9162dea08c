#include "random_terms.hpp"
#include "solver/smt/plain.hpp"
#include "solver/tactics/algebra/coefficients.hpp"
#include "solver/tactics/algebra/sweeping.hpp"

namespace clprove::solver {

TEST_CASE_FIXTURE(Bench, "a segmented scan by doubling equals its loop") {
  const Terms x = cells(array(kI32), 32);
  Terms starts;
  for (const Term flag : cells(array(kI32), x.size())) starts.push_back(unequal(flag, i32(0)));
  Terms expected{x[0]};
  for (std::size_t i = 1; i < x.size(); ++i)
    expected.push_back(store.ite(starts[i], x[i], add(expected.back(), x[i])));
  Terms sums = x;
  for (std::size_t gap = 1; gap < x.size(); gap *= 2) {
    if (2 * gap == x.size()) CHECK(differ(sums, expected) == Status::Sat);
    for (std::size_t i = x.size() - 1; i >= gap; --i) {
      sums[i] = store.ite(starts[i], sums[i], add(sums[i], sums[i - gap]));
      starts[i] = store.either(starts[i], starts[i - gap]);
    }
  }
  CHECK(differ(sums, expected) == Status::Unsat);
}

TEST_CASE_FIXTURE(Bench, "where random guarded sums differ, so do their coefficients") {
  Random random(5);
  unsigned compared = 0;
  for (int round = 0; round < 400; ++round) {
    const Type type = round % 2 == 0 ? kI8 : kF32;
    Terms parts = cells(array(type), 4);
    parts.push_back(number(type, 3));
    for (int step = 0; step < 10; ++step) {
      const Term a = parts.back();
      const Term b = pick(random, parts);
      const Term guard = less(parts[random() % 2], parts[2]);
      parts.push_back(
          pick<Term>(random, {add(a, b), store.ite(guard, a, b), store.ite(guard, b, add(a, b)),
                              times(a, parts[4]), op(type.isFloat() ? Op::FSub : Op::Sub, b, a)}));
    }
    const Term condition = unequal(parts.back(), parts[parts.size() - 2]);
    const std::optional<Term> weaker = coefficientsDiffer(store, condition, View::Real);
    const term::Assignment input = randomInput(random, store, condition, true);
    if (!weaker || !holds(store, {condition}, View::Real, input)) continue;
    ++compared;
    CHECK(holds(store, {*weaker}, View::Real, input));
  }
  CHECK(compared > 40);
}

TEST_CASE_FIXTURE(Bench, "inner terms are merged once they are proved equal") {
  PlainSolver plain;
  const auto areEqual = [&](Term a, Term b) {
    return plain.check(store, unequal(a, b), View::Ieee).status == Status::Unsat;
  };
  Terms byMask;
  Terms byDifference;
  Terms nearly;
  for (const Term x : cells(array(kI32), 4)) {
    byMask.push_back(op(Op::And, x, i32(~7)));
    byDifference.push_back(op(Op::Sub, x, op(Op::And, x, i32(7))));
    nearly.push_back(
        store.ite(store.eq(times(x, i32(77771)), i32(123456789)), i32(1), byMask.back()));
  }
  const Terms conditions{unequal(loopSum(byMask), loopSum(byDifference)),
                         unequal(loopSum(byMask), loopSum(nearly))};
  const Terms merged = mergeEqualTerms(store, conditions, {View::Ieee, 0, 64}, areEqual);
  CHECK(merged[0] == term::kFalse);
  CHECK(status(merged[1]) == Status::Sat);
}

}  // namespace clprove::solver
