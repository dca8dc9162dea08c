// Every registered tactic against Z3 on the plain encoding, on seeded families of queries.
#include <algorithm>
#include <cstdlib>
#include <map>

#include "random_terms.hpp"
#include "solver/core/logic.hpp"
#include "solver/smt/plain.hpp"
#include "solver/tactics/table.hpp"
#include "term/traverse.hpp"

namespace clprove::solver {
namespace {

/// Each family makes a query that is Unsat, and now and then plants a slip that makes it Sat.
class Families : public Bench {
 public:
  explicit Families(std::uint64_t seed) : random_(seed) {}

  /// Can the sides of an equation differ, where `given` holds?
  struct Instance {
    std::vector<Equation> equations;
    Term given = term::kTrue;
  };

  Instance make(std::uint64_t number) {
    using Family = Instance (Families::*)();
    static constexpr std::array<Family, 11> kAll{
        &Families::anyCondition, &Families::sorts,       &Families::permutes,    &Families::bestKey,
        &Families::firstMatch,   &Families::guardedSums, &Families::tickets,     &Families::places,
        &Families::equalParts,   &Families::maskedIndex, &Families::steeredIndex};
    return (this->*kAll[number % kAll.size()])();
  }

 private:
  bool slips() { return random_() % 4 == 0; }
  unsigned among(unsigned low, unsigned high) { return low + random_() % (high - low + 1); }
  static Instance never(Term condition) { return {{{condition, term::kFalse}}}; }
  Term flag(Term condition) { return store.ite(condition, i32(1), i32(0)); }

  Instance anyCondition() {
    return never(randomCondition(random_, *this, integerSignatures(kI8), among(3, 9)));
  }

  Terms exchanged(Terms keys, bool skipsOne) {
    const std::size_t skipped = skipsOne ? random_() % keys.size() : keys.size();
    for (std::size_t i = 0; i < keys.size(); ++i) {
      for (std::size_t j = i + 1 + (i == skipped ? 1 : 0); j < keys.size(); ++j) {
        const Term swaps = less(keys[j], keys[i]);
        const Term low = store.ite(swaps, keys[j], keys[i]);
        keys[j] = store.ite(swaps, keys[i], keys[j]);
        keys[i] = low;
      }
    }
    return keys;
  }

  Instance sorts() {
    const Terms out = exchanged(cells(array(kI8), among(3, 4)), slips());
    Term descends = term::kFalse;
    for (std::size_t i = 1; i < out.size(); ++i)
      descends = store.either(descends, less(out[i], out[i - 1]));
    return never(descends);
  }

  Instance permutes() {
    const Terms keys = cells(array(kI8), 3);
    Terms out = exchanged(keys, slips());
    if (slips()) out[0] = out[1];
    const Term probe = any(kI8);
    const auto count = [&](Terms list) {
      for (Term& key : list) key = flag(store.eq(key, probe));
      return loopSum(list);
    };
    return {{{count(out), count(keys)}}};
  }

  Instance bestKey() {
    constexpr int kCount = 4;
    const term::SymbolId symbol = array(kI8);
    Terms best = cells(symbol, kCount);
    const bool rereads = random_() % 2 == 0;
    Terms place{i32(0)};
    Term found = i32(0);
    Term largest = best[0];
    for (int i = 1; i < kCount; ++i) {
      const Term takes = less(rereads ? at(symbol, found) : largest, best[i]);
      found = store.ite(takes, i32(i), found);
      largest = store.ite(takes, best[i], largest);
      place.push_back(i32(i));
    }
    const bool tiesGoRight = slips();
    for (int gap = 1; gap < kCount; gap *= 2) {
      for (int i = 0; i + gap < kCount; i += 2 * gap) {
        const Term takes =
            tiesGoRight ? atMost(best[i], best[i + gap]) : less(best[i], best[i + gap]);
        best[i] = store.ite(takes, best[i + gap], best[i]);
        place[i] = store.ite(takes, place[i + gap], place[i]);
      }
    }
    return {{{place[0], found}}};
  }

  Instance firstMatch() {
    const Terms in = cells(array(kI8), among(3, 6));
    const Op extremum = slips() ? Op::SMin : Op::UMin;
    Term first = i32(-1);
    Term least = i32(-1);
    for (std::size_t i = in.size(); i-- > 0;) {
      const Term matches = less(in[i], number(kI8, 0));
      const Term position = store.constant(kI32, i);
      first = store.ite(matches, position, first);
      least = op(extremum, least, store.ite(matches, position, i32(-1)));
    }
    return {{{least, first}}};
  }

  Instance guardedSums() {
    const Terms x = cells(array(kI8), 4);
    Terms starts = cells(array(kBool), x.size());
    Term expected = x[0];
    for (std::size_t i = 1; i < x.size(); ++i)
      expected = store.ite(starts[i], x[i], add(expected, x[i]));
    Terms sums = x;
    const bool forgetsStarts = slips();
    for (std::size_t gap = 1; gap < x.size(); gap *= 2) {
      for (std::size_t i = x.size() - 1; i >= gap; --i) {
        sums[i] = store.ite(starts[i], sums[i], add(sums[i], sums[i - gap]));
        if (!forgetsStarts) starts[i] = store.either(starts[i], starts[i - gap]);
      }
    }
    return {{{sums.back(), expected}}};
  }

  Instance tickets() {
    const unsigned count = among(3, 5);
    const unsigned last = slips() ? count : count - 1;
    const Terms drawn = cells(array(kI32, {{0, last}}, term::Symbol::Role::Choice), count);
    Instance instance;
    Term isMissed = term::kTrue;
    for (std::size_t i = 0; i < count; ++i) {
      for (std::size_t j = 0; j < i; ++j)
        instance.given = store.both(instance.given, unequal(drawn[i], drawn[j]));
      isMissed = store.both(isMissed, unequal(drawn[i], i32(1)));
    }
    instance.equations = {{isMissed, term::kFalse}};
    return instance;
  }

  /// Two neighbours in a stable partition.
  Instance places() {
    const Terms keeps = cells(array(kBool), among(3, 5));
    Terms before{i32(0)};
    for (const Term one : keeps) before.push_back(add(before.back(), flag(one)));
    const Term total = slips() ? before[1] : before.back();
    const auto placeOf = [&](std::size_t i) {
      const Term dropped = op(Op::Sub, store.constant(kI32, i), before[i]);
      return store.ite(keeps[i], before[i], add(total, dropped));
    };
    const std::size_t i = random_() % (keeps.size() - 1);
    return never(store.eq(placeOf(i), placeOf(i + 1)));
  }

  Instance equalParts() {
    Terms byMask;
    Terms byDifference;
    const Term low = number(kI8, slips() ? 3 : 7);
    for (const Term x : cells(array(kI8), 2)) {
      byMask.push_back(op(Op::Xor, op(Op::And, x, number(kI8, ~7)), number(kI8, 5)));
      byDifference.push_back(op(Op::Xor, op(Op::Sub, x, op(Op::And, x, low)), number(kI8, 5)));
    }
    return {{{loopSum(byMask), loopSum(byDifference)}}};
  }

  /// Many conditions of one shape, which need more than intervals.
  Instance maskedIndex() {
    Instance instance;
    const unsigned size = slips() ? 15 : 16;
    const bool isPlain = random_() % 2 == 0;
    for (const Term x : cells(array(kI32), 40)) {
      const Term index =
          isPlain ? op(Op::And, x, i32(15)) : op(Op::Sub, x, op(Op::And, x, i32(~15)));
      instance.equations.push_back({outside(index, size), term::kFalse});
    }
    return instance;
  }

  Instance steeredIndex() {
    const term::SymbolId table = array(kI8);
    const Term count = between(0, 3);
    Term forward = number(kI8, 0);
    Term backward = forward;
    const Term last = op(Op::Sub, count, i32(slips() ? 0 : 1));
    for (int i = 0; i < 3; ++i) {
      const Term isInside = less(i32(i), count);
      forward = store.ite(isInside, add(forward, store.input(table, i)), forward);
      backward = store.ite(isInside, add(backward, at(table, op(Op::Sub, last, i32(i)))), backward);
    }
    return {{{forward, backward}}};
  }

  Random random_;
};

std::uint64_t fuzzSetting(const char* name, std::uint64_t otherwise) {
  const char* text = std::getenv(name);
  return text == nullptr ? otherwise : std::stoull(text);
}

void checkEachStep(Families& bench, PlainSolver& plain, const Query& query, Status truth) {
  constexpr QueryBudget kBudget{.work = 200'000, .plainCases = 64, .z3Cases = 16, .terms = 100'000};
  term::Store& store = bench.store;
  Workspace workspace{store, bench.budget, {}};
  std::optional<Tactics> all;
  all.emplace(workspace, View::Ieee, false, [&](Goal& goal, const QueryBudget& budget) {
    Step step = goal.apply((*all)[TacticId::Z3], budget);
    return step.kind == Step::Kind::Sat ? std::optional(step.witness) : std::nullopt;
  });
  const Term whole = anyOf(store, query.conditions);
  for (unsigned row = 0; row <= static_cast<unsigned>(TacticId::Z3); ++row) {
    const auto id = static_cast<TacticId>(row);
    INFO(std::string(name(id)));
    const Step step = (*all)[id](query, kBudget);
    if (step.kind == Step::Kind::Unsat) CHECK(truth == Status::Unsat);
    if (step.kind == Step::Kind::Sat)
      CHECK(holds(store, {whole, query.given}, View::Ieee, step.witness));
    if (step.kind != Step::Kind::Equivalent) continue;
    const Term differs = bench.unequal(whole, anyOf(store, step.conditions));
    CHECK(plain.check(store, store.both(query.given, differs), View::Ieee).status == Status::Unsat);
  }
}

TEST_CASE("each tactic agrees with Z3 on the plain encoding, and decides some query") {
  const std::uint64_t first = fuzzSetting("CLPROVE_FUZZ_SEED", 1);
  const std::uint64_t count = fuzzSetting("CLPROVE_FUZZ_COUNT", 132);
  PlainSolver plain;
  std::map<std::string, std::uint64_t> successes;
  for (std::uint64_t seed = first; seed < first + count; ++seed) {
    Families bench(seed);
    const auto [equations, given] = bench.make(seed);
    Terms differences;
    for (const Equation& one : equations)
      differences.push_back(bench.unequal(one.actual, one.expected));
    const Terms conditions = disjuncts(bench.store, differences);
    const Term whole = bench.store.both(given, anyOf(bench.store, conditions));
    INFO("seed ", seed, ": ", term::toString(bench.store, whole, 2000));
    const Status truth = plain.check(bench.store, whole, View::Ieee).status;
    REQUIRE(truth != Status::Unknown);

    if (!conditions.empty()) checkEachStep(bench, plain, {conditions, given}, truth);
    bench.solver.setAssumptions({given});
    CHECK(bench.solver.anyDiffer(equations, View::Ieee).status == truth);
    CHECK(bench.solver.any(differences, View::Ieee).status == truth);
    for (const Usage& row : bench.budget.usage()) successes[row.name] += row.successes;
  }
  for (const Technique& tactic : tactics())
    CHECK_MESSAGE(successes[std::string(tactic.name)] > 0, std::string(tactic.name));
}

}  // namespace
}  // namespace clprove::solver
