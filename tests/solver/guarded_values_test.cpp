#include "solver/tactics/choice/guarded_values.hpp"

#include "random_terms.hpp"
#include "solver/core/logic.hpp"
#include "solver/smt/plain.hpp"
#include "term/traverse.hpp"

namespace clprove::solver {
namespace {

constexpr std::uint64_t kSteps = 4'000'000;

bool excludes(Bench& bench, Term condition, Term given = term::kTrue, View view = View::Ieee) {
  term::Intervals intervals(bench.store);
  return GuardedValues(bench.store, intervals, bench.budget, view)
             .exclude({&condition, 1}, given, kSteps) == 1;
}

/// A condition on a few small cells and flags, and on data that they choose among.
Term randomSelection(Random& random, Bench& bench) {
  term::Store& store = bench.store;
  Terms numbers{bench.between(0, 2), bench.between(3, 7), bench.any(kI32),
                bench.any(kI32),     bench.i32(1),        bench.i32(4)};
  Terms truths{bench.less(numbers[2], numbers[3]), bench.any(kBool)};
  const term::SymbolId table = bench.array(kI32, {{0, 3}});
  for (int step = 0; step < 14; ++step) {
    const Term a = pick(random, numbers);
    const Term b = pick(random, numbers);
    switch (random() % 7) {
      case 0:
        numbers.push_back(bench.op(pick<Op>(random, {Op::Add, Op::Sub, Op::And}), a, b));
        break;
      case 1:
        numbers.push_back(
            bench.op(pick<Op>(random, {Op::SMin, Op::SMax, Op::UMin, Op::UMax}), a, b));
        break;
      case 2: numbers.push_back(bench.at(table, a)); break;
      case 3:
      case 4: numbers.push_back(store.ite(pick(random, truths), a, b)); break;
      default:
        truths.push_back(
            store.compare(pick<Op>(random, {Op::Eq, Op::Ne, Op::Slt, Op::Ult, Op::Sle}), a, b));
    }
  }
  const Term last = store.compare(pick<Op>(random, {Op::Eq, Op::Ne, Op::Slt}), numbers.back(),
                                  pick(random, numbers));
  return store.both(store.both(truths.back(), pick(random, truths)), last);
}

}  // namespace

TEST_CASE("alternatives rule out only what is impossible") {
  Random random(11);
  PlainSolver plain;
  unsigned excluded = 0;
  for (int round = 0; round < 1500; ++round) {
    Bench bench;
    const Term whole =
        round % 3 == 0 ? randomCondition(random, bench, integerSignatures(kI8), 3 + random() % 8)
                       : randomSelection(random, bench);
    const Terms parts = conjuncts(bench.store, whole);
    if (parts.empty() || whole == term::kFalse) continue;
    const std::span<const Term> all = parts;
    const std::size_t assumed = random() % parts.size();
    if (!excludes(bench, allOf(bench.store, all.subspan(assumed)),
                  allOf(bench.store, all.first(assumed))))
      continue;
    ++excluded;
    INFO(term::toString(bench.store, whole, 1000));
    CHECK(plain.check(bench.store, whole, View::Ieee).status == Status::Unsat);
  }
  CHECK(excluded > 100);
}

TEST_CASE_FIXTURE(Bench, "nine different tickets out of nine leave none out") {
  const Terms tickets = cells(array(kI32, {{0, 8}}, term::Symbol::Role::Choice), 9);
  Terms different;
  Term isMissed = term::kTrue;
  for (std::size_t i = 0; i < tickets.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) different.push_back(unequal(tickets[i], tickets[j]));
    isMissed = store.both(isMissed, unequal(tickets[i], i32(6)));
  }
  CHECK(excludes(*this, isMissed, allOf(store, different)));
  different.pop_back();
  CHECK_FALSE(excludes(*this, isMissed, allOf(store, different)));
}

TEST_CASE_FIXTURE(Bench, "alternatives keep the two views of floats apart") {
  const Term x = any(kF32);
  const Term isAbsorbed = store.compare(Op::FEq, add(x, f32(1)), x);
  CHECK(excludes(*this, store.negate(isAbsorbed), isAbsorbed, View::Ieee));
  CHECK_FALSE(excludes(*this, store.negate(isAbsorbed), isAbsorbed, View::Real));

  const Term tenths = times(store.ite(any(kBool), f32(0.1), f32(0.05)), f32(10));
  CHECK(excludes(*this, less(f32(1), tenths), term::kTrue, View::Ieee));
  CHECK_FALSE(excludes(*this, less(f32(1), tenths), term::kTrue, View::Real));
}

}  // namespace clprove::solver
