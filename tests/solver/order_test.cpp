#include <cmath>

#include "random_terms.hpp"
#include "solver/core/logic.hpp"
#include "solver/smt/plain.hpp"
#include "solver/tactics/order/orderings.hpp"
#include "solver/tactics/order/zero_one.hpp"

namespace clprove::solver {
namespace {

using Network = std::vector<std::pair<std::size_t, std::size_t>>;

Network bitonic(std::size_t size) {
  Network steps;
  for (std::size_t run = 2; run <= size; run *= 2)
    for (std::size_t gap = run / 2; gap > 0; gap /= 2)
      for (std::size_t i = 0; i < size; ++i)
        if ((i ^ gap) > i)
          steps.push_back((i & run) == 0 ? std::pair(i, i ^ gap) : std::pair(i ^ gap, i));
  return steps;
}

Network allPairs(std::size_t size) {
  Network steps;
  for (std::size_t i = 0; i < size; ++i)
    for (std::size_t j = i + 1; j < size; ++j) steps.emplace_back(i, j);
  return steps;
}

struct Ordering : Bench {
  Terms sorted(Terms keys, const Network& network) {
    for (const auto& [i, j] : network) {
      const Term swaps = less(keys[j], keys[i]);
      const Term low = store.ite(swaps, keys[j], keys[i]);
      keys[j] = store.ite(swaps, keys[i], keys[j]);
      keys[i] = low;
    }
    return keys;
  }
  Term isAscending(const Terms& keys) {
    Term all = term::kTrue;
    for (std::size_t i = 1; i < keys.size(); ++i)
      all = store.both(all, atMost(keys[i - 1], keys[i]));
    return all;
  }
  Term count(const Terms& keys, Term probe) {
    Terms hits;
    for (const Term key : keys) hits.push_back(store.ite(store.eq(key, probe), i32(1), i32(0)));
    return loopSum(hits);
  }

  /// The first position of the largest magnitude, by a tree; ties go right if `isFaulty`.
  Term treeArgmax(term::SymbolId symbol, std::size_t size, bool isFaulty) {
    Terms best;
    Terms place;
    for (const Term cell : cells(symbol, size)) {
      place.push_back(i32(static_cast<double>(best.size())));
      best.push_back(op(Op::FAbs, cell));
    }
    for (std::size_t gap = 1; gap < size; gap *= 2) {
      for (std::size_t i = 0; i + gap < size; i += 2 * gap) {
        const Term takes =
            isFaulty && gap == 4 ? atMost(best[i], best[i + gap]) : less(best[i], best[i + gap]);
        best[i] = store.ite(takes, best[i + gap], best[i]);
        place[i] = store.ite(takes, place[i + gap], place[i]);
      }
    }
    return place[0];
  }
  Term loopArgmax(term::SymbolId symbol, int size) {
    Term place = i32(0);
    for (int i = 1; i < size; ++i)
      place = store.ite(less(op(Op::FAbs, at(symbol, place)), op(Op::FAbs, store.input(symbol, i))),
                        i32(i), place);
    return place;
  }

  /// Compares random selections among four keys and a constant.
  Term randomComparison(Type type) {
    Terms keys = cells(array(type), 4);
    if (type.isFloat()) keys.back() = op(Op::FAbs, keys[0]);
    keys.push_back(
        number(type, pick<double>(random, {0, -1, 127, -128, type.isFloat() ? -INFINITY : 1})));
    const auto tests = type.isFloat()
                           ? std::vector{Op::FLt, Op::FLe, Op::FLt, Op::FEq, Op::Eq}
                           : std::vector{Op::Slt, Op::Sle, Op::Slt, Op::Slt, Op::Ult, Op::Eq};
    for (int step = 0; step < 8; ++step) {
      const Term a = keys.back();
      const Term b = pick(random, keys);
      const Term other = random() % 3 != 0 ? a : pick(random, keys);
      keys.push_back(store.ite(store.compare(pick(random, tests), other, b), b, a));
    }
    const Op last = pick(random, tests);
    return store.compare(last, keys.back(), pick(random, keys));
  }

  Random random{11};
};

}  // namespace

TEST_CASE_FIXTURE(Ordering, "a bitonic network sorts and permutes") {
  for (const Type type : {kI32, kF32}) {
    const Terms keys = cells(array(type), 32);
    const Terms out = sorted(keys, bitonic(keys.size()));
    CHECK(differ({isAscending(out)}, {term::kTrue}) == Status::Unsat);
    for (const Term probe : {any(type), keys[3]})
      CHECK(differ({count(out, probe)}, {count(keys, probe)}) == Status::Unsat);
  }
}

TEST_CASE_FIXTURE(Ordering, "a network without one of its steps does not sort") {
  const Terms keys = cells(array(kI32), 16);
  for (const int dropped : {0, 41, 79}) {
    Network network = bitonic(keys.size());
    network.erase(network.begin() + dropped);
    CHECK(differ({isAscending(sorted(keys, network))}, {term::kTrue}) == Status::Sat);
  }
}

TEST_CASE_FIXTURE(Ordering, "a step that loses a key does not permute") {
  const Terms keys = cells(array(kI32), 8);
  Terms out = sorted(keys, bitonic(keys.size()));
  out[0] = out[1];
  const Term probe = any(kI32);
  CHECK(differ({count(out, probe)}, {count(keys, probe)}) == Status::Sat);
}

TEST_CASE_FIXTURE(Ordering, "two sorting networks agree, also with padding") {
  const Terms keys = cells(array(kI32), 13);
  Terms padded = keys;
  padded.resize(16, i32(0x7FFFFFFF));
  Terms out = sorted(padded, bitonic(16));
  out.resize(keys.size());
  CHECK(differ(out, sorted(keys, allPairs(keys.size()))) == Status::Unsat);
}

TEST_CASE_FIXTURE(Ordering, "a tree finds the position that a loop does") {
  const term::SymbolId values = array(kF32);
  CHECK(differ({treeArgmax(values, 64, false)}, {loopArgmax(values, 64)}) == Status::Unsat);
  CHECK(differ({treeArgmax(values, 64, true)}, {loopArgmax(values, 64)}) == Status::Sat);
}

TEST_CASE_FIXTURE(Ordering, "placing keys by their rank sorts them if ties are broken") {
  const Terms keys = cells(array(kI32), 7);
  const auto byRank = [&](bool breaksTies) {
    Terms out = cells(array(kI32), keys.size());
    for (std::size_t i = 0; i < keys.size(); ++i) {
      Terms before;
      for (std::size_t j = 0; j < keys.size(); ++j)
        before.push_back(store.resize(
            j < i && breaksTies ? atMost(keys[j], keys[i]) : less(keys[j], keys[i]), kI32, false));
      for (std::size_t k = 0; k < out.size(); ++k)
        out[k] = store.ite(store.eq(loopSum(before), store.constant(kI32, k)), keys[i], out[k]);
    }
    return out;
  };
  const Terms expected = sorted(keys, allPairs(keys.size()));
  CHECK(differ(byRank(true), expected) == Status::Unsat);
  CHECK(queries() == 0);
  CHECK(differ(byRank(false), expected) == Status::Sat);
}

TEST_CASE_FIXTURE(Ordering, "no threshold rules out a random condition that can hold") {
  PlainSolver plain;
  term::Intervals intervals(store);
  unsigned variants = 0;
  for (int round = 0; round < 200; ++round) {
    Term condition = randomComparison(round % 2 == 0 ? kI8 : kF32);
    const term::Assignment input = randomInput(random, store, condition, true);
    // Conditions that are seldom true are the ones that a wrong abstraction would lose.
    if (holds(store, {condition}, View::Real, input)) condition = store.negate(condition);
    if (plain.check(store, condition, View::Real).status != Status::Sat) continue;
    const auto abstraction =
        abstractToZeroOne(store, intervals, {&condition, 1}, term::kTrue, View::Real);
    for (const Term variant : abstraction.variants) {
      ++variants;
      CHECK(plain.check(*abstraction.store, variant, View::Ieee).status == Status::Sat);
    }
  }
  CHECK(variants > 40);
}

TEST_CASE_FIXTURE(Ordering, "what fails in every ordering is impossible") {
  PlainSolver plain;
  unsigned proofs = 0;
  for (int round = 0; round < 600; ++round) {
    const Term condition = randomComparison(round % 2 == 0 ? kI8 : kF32);
    for (const Term side : {condition, store.negate(condition)}) {
      if (!failsInEveryOrdering(store, budget, {side}, View::Real, 1'000'000)) continue;
      ++proofs;
      CHECK(plain.check(store, side, View::Real).status == Status::Unsat);
    }
  }
  CHECK(proofs > 5);
}

}  // namespace clprove::solver
