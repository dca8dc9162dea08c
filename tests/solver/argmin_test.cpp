#include "solver/tactics/order/argmin.hpp"

#include <algorithm>
#include <cmath>

#include "random_terms.hpp"
#include "solver/core/logic.hpp"
#include "solver/tactics/choice/ite_lifting.hpp"
#include "term/evaluate.hpp"

namespace clprove::solver {
namespace {

struct Entrant {
  Term key;
  Term position;
};

struct Rules {
  bool isMax = true;
  bool prefersLower = true;
  unsigned form = 0;  ///< 0 and 1 break ties by position; 2 and 3 by who came first.
};

struct Contest : Bench {
  Entrant play(Entrant holder, Entrant other, Rules rules) {
    const Term low = rules.isMax ? holder.key : other.key;
    const Term high = rules.isMax ? other.key : holder.key;
    const Term isBetter = rules.form == 3 ? atMost(low, high) : less(low, high);
    const Term winsTie =
        store.both(store.compare(store.type(low).isFloat() ? Op::FEq : Op::Eq, low, high),
                   rules.prefersLower ? less(other.position, holder.position)
                                      : less(holder.position, other.position));
    const Term wins = rules.form == 0 ? store.either(isBetter, winsTie) : isBetter;
    const Term otherwise =
        rules.form == 1 ? store.ite(winsTie, other.position, holder.position) : holder.position;
    return {store.ite(wins, other.key, holder.key), store.ite(wins, other.position, otherwise)};
  }

  std::vector<Entrant> entrants(Type type, std::size_t count) {
    std::vector<Entrant> all;
    for (const Term cell : cells(array(type), count))
      all.push_back({cell, i32(static_cast<double>(all.size()))});
    return all;
  }

  Term byTree(std::vector<Entrant> all, Rules rules) {
    for (std::size_t gap = all.size() / 2; gap > 0; gap /= 2)
      for (std::size_t i = 0; i < gap; ++i) all[i] = play(all[i], all[i + gap], rules);
    return all[0].position;
  }

  /// Random pairs meet, and now and then by other rules.
  Term byChance(Random& random, std::vector<Entrant> all) {
    const auto anyRules = [&] {
      return Rules{random() % 2 == 0, random() % 2 == 0, static_cast<unsigned>(random() % 4)};
    };
    const Rules usual = anyRules();
    while (all.size() > 1) {
      std::shuffle(all.begin(), all.end(), random);
      all[0] = play(all[0], all.back(), random() % 8 == 0 ? anyRules() : usual);
      all.pop_back();
    }
    return all[0].position;
  }
};

}  // namespace

TEST_CASE_FIXTURE(Contest, "a strided tree that breaks ties finds a loop's position without Z3") {
  const std::vector<Entrant> all = entrants(kF32, 256);
  Entrant best{f32(-INFINITY), i32(-1)};
  for (const Entrant& next : all) best = play(best, next, {.form = 2});
  CHECK(differ({byTree(all, {.form = 0})}, {best.position}) == Status::Unsat);
  CHECK(differ({byTree(all, {.form = 1})}, {best.position}) == Status::Unsat);
  CHECK(queries() == 0);
  CHECK(differ({byTree(all, {.form = 2})}, {best.position}) == Status::Sat);
  CHECK(differ({byTree(all, {.prefersLower = false})}, {best.position}) == Status::Sat);
  CHECK(differ({byTree(all, {.isMax = false})}, {best.position}) == Status::Sat);
}

TEST_CASE("a replayed tournament has the same winner") {
  unsigned changed = 0;
  for (unsigned seed = 0; seed < 400; ++seed) {
    Random random(seed);
    Contest contest;
    const Type type = seed % 2 == 0 ? kF32 : kI32;
    std::vector<Entrant> all = contest.entrants(type, 5);
    if (seed % 3 == 0)
      all.push_back({contest.number(type, type.isFloat() ? -INFINITY : 1), contest.i32(-1)});
    const Term probe = contest.any(kI32);
    const Term condition = contest.unequal(contest.byChance(random, all), probe);
    term::Intervals intervals(contest.store);
    const Term ordered = normalizeArgmins(contest.store, intervals, {&condition, 1}, View::Real)[0];
    changed += ordered != condition ? 1 : 0;
    for (unsigned trial = 0; trial < 100; ++trial) {
      term::Evaluator value(contest.store, [&](term::SymbolId symbol, std::uint64_t) {
        return contest.store.immediate(
            symbol == contest.store.node(probe).c
                ? contest.i32(trial % 5)
                : contest.number(type, static_cast<double>(random() % 3)));
      });
      if (value(ordered) != value(condition)) FAIL("seed ", seed);
    }
  }
  CHECK(changed > 50);
}

TEST_CASE("the cases of a condition on chosen integers cover it") {
  unsigned split = 0;
  for (unsigned seed = 0; seed < 300; ++seed) {
    Random random(seed);
    Bench bench;
    const Term condition = randomCondition(random, bench, integerSignatures(kI32), 12);
    const Terms cases = splitByChoices(bench.store, condition);
    if (cases.empty()) continue;
    ++split;
    for (unsigned trial = 0; trial < 20; ++trial) {
      const term::Assignment input = randomInput(random, bench.store, condition, true);
      term::Evaluator value(bench.store, input);
      if (value(anyOf(bench.store, cases)) != value(condition)) FAIL("seed ", seed);
    }
  }
  CHECK(split > 10);
}

}  // namespace clprove::solver
