// Pairs of terms that are equal where nothing is infinite, NaN or -0. What `decide` says of each is
// held against exact evaluation on a grid.
#include <doctest/doctest.h>

#include <cmath>
#include <cstdlib>
#include <random>

#include "floats/floats.hpp"
#include "floats/shapes.hpp"
#include "term/evaluate.hpp"
#include "term/float_bits.hpp"
#include "term/function.hpp"
#include "term/traverse.hpp"

using namespace clprove;
using namespace clprove::term;
using solver::Equation;
using Status = solver::Answer::Status;

namespace {

constexpr unsigned kCells = 3;

class PairMaker {
 public:
  PairMaker(Store& store, std::uint64_t seed) : store_(store), random_(seed) {}

  Equation make(unsigned depth) {
    if (depth == 0) {
      constexpr std::array<double, 7> kConstants{0, 1, -2, HUGE_VAL, -HUGE_VAL, -HUGE_VAL, NAN};
      const Term leaf =
          random_() % 4 == 0 ? number(kConstants[random_() % kConstants.size()]) : cell();
      return {leaf, leaf};
    }
    const Equation a = make(depth - 1);
    const Equation b = make(random_() % depth);
    const auto both = [&](auto build) {
      return Equation{build(a.actual, b.actual), build(a.expected, b.expected)};
    };
    const auto binary = [&](Op op) {
      return both([&](Term x, Term y) { return store_.binary(op, x, y); });
    };
    const auto call = [&](Function function) {
      return both([&](Term x, Term y) {
        return store_.make(Op::Call, kF32, x, takesFloats(function) ? y : kNone, kNone,
                           static_cast<std::uint8_t>(function));
      });
    };
    const Term mask = store_.eq(store_.input(keep_, random_() % 2), store_.constant(kI8, 0));
    const Term other = cell();
    switch (random_() % 24) {
      case 0: return binary(Op::FAdd);
      case 1: return binary(Op::FMul);
      case 2: return binary(Op::FDiv);
      case 3: return binary(Op::FMax);
      case 4: return binary(Op::FMin);
      case 5: return both([&](Term x, Term y) { return store_.ite(mask, x, y); });
      case 6:
        return both(
            [&](Term x, Term y) { return store_.ite(store_.compare(Op::FLt, x, y), other, y); });
      case 7:
        return both([&](Term x, Term y) {
          return store_.ite(store_.make(Op::FIsNan, kBool, x), y, other);
        });
      case 8:
        return both([&](Term x, Term y) {
          return store_.ite(isNegative(unary(Op::FNeg, store_.binary(Op::FMul, x, other))), y,
                            number(1));
        });
      case 9: return both([&](Term x, Term) { return unary(Op::FSqrt, x); });
      case 10: return call(Function::Exp);
      case 11: return call(random_() % 2 == 0 ? Function::Log : Function::Tanh);
      case 12: return call(Function::Pow);
      case 13:
        return {unary(Op::FNeg, store_.binary(Op::FSub, a.actual, b.actual)),
                store_.binary(Op::FSub, b.expected, a.expected)};
      case 14:
        return {store_.binary(Op::FAdd, a.actual, store_.binary(Op::FMul, b.actual, number(0))),
                a.expected};
      case 15:
        return {store_.binary(Op::FSub, store_.binary(Op::FAdd, a.actual, b.actual), b.actual),
                a.expected};
      case 16:
        return {store_.binary(Op::FMul, a.actual, store_.binary(Op::FDiv, number(1), b.actual)),
                store_.binary(Op::FDiv, a.expected, b.expected)};
      case 17:
        return {store_.binary(Op::FDiv, store_.binary(Op::FMul, a.actual, b.actual), b.actual),
                a.expected};
      case 18:
        return {store_.binary(Op::FMul, a.actual, store_.ite(mask, number(0), number(1))),
                store_.ite(mask, number(0), a.expected)};
      case 19:
        return {store_.ite(store_.compare(Op::FLt, a.actual, b.actual), b.actual, a.actual),
                store_.binary(Op::FMax, a.expected, b.expected)};
      case 20:
        return {store_.ite(store_.compare(Op::FLt, a.actual, b.actual), other, number(1)),
                store_.ite(store_.compare(Op::FLe, b.expected, a.expected), number(1), other)};
      case 21:
        return {store_.binary(Op::FAdd, store_.binary(Op::FAdd, a.actual, other), b.actual),
                store_.binary(Op::FAdd, store_.binary(Op::FAdd, a.expected, b.expected), other)};
      case 22:
        return {store_.binary(Op::FMax, a.actual, store_.ite(mask, number(-HUGE_VAL), b.actual)),
                store_.ite(mask, a.expected, store_.binary(Op::FMax, a.expected, b.expected))};
      default:
        return {unary(Op::FSqrt, store_.binary(Op::FMul, a.actual, a.actual)),
                unary(Op::FAbs, a.expected)};
    }
  }

  /// All inputs on a grid.
  [[nodiscard]] std::vector<Assignment> grid() const {
    constexpr std::array<double, 5> kValues{0.0, -0.0, 1, -1, 4};
    std::vector<Assignment> all(4 * 125);
    for (unsigned number = 0; number < all.size(); ++number) {
      all[number].cells = {{{keep_, 0}, number % 2}, {{keep_, 1}, number / 2 % 2}};
      for (unsigned at = 0, rest = number / 4; at < kCells; ++at, rest /= kValues.size())
        all[number].cells[{x_, at}] = fromDouble(kF32, kValues[rest % kValues.size()]);
    }
    return all;
  }

 private:
  Term number(double value) { return floats::number(store_, kF32, value); }
  Term cell() { return store_.input(x_, random_() % kCells); }
  Term unary(Op op, Term x) { return store_.make(op, kF32, x); }
  Term isNegative(Term x) {
    return store_.compare(Op::Slt, store_.bitcast(x, kI32), store_.constant(kI32, 0));
  }

  Store& store_;
  std::mt19937_64 random_;
  // A range keeps them finite even where they are tested.
  SymbolId x_ = store_.addSymbol(
      {"x", {kF32}, Symbol::Role::Input, true, {{fromDouble(kF32, -8), fromDouble(kF32, 8)}}});
  SymbolId keep_ = store_.addSymbol({"keep", {kI8}, Symbol::Role::Input, true});
};

/// For certain. With `anySpecialWillDo`, only if one side is a number.
bool differOn(Store& store, const Equation& goal, const Assignment& inputs, bool anySpecialWillDo) {
  ExactEvaluator exact(store, inputs);
  if (exact.integer(store.verbatim(Op::Eq, kBool, goal.actual, goal.expected)) != 0) return false;
  return !anySpecialWillDo || std::isfinite(exact.real(goal.actual).value_or(0)) ||
         std::isfinite(exact.real(goal.expected).value_or(0));
}

}  // namespace

TEST_CASE("generated pairs that are proved equal are so with IEEE's special values") {
  const char* wanted = std::getenv("CLPROVE_FUZZ_COUNT");
  const std::uint64_t count = wanted != nullptr ? std::stoull(wanted) : 400;
  const char* first = std::getenv("CLPROVE_FUZZ_SEED");
  std::map<Status, std::uint64_t> verdicts;
  for (std::uint64_t seed = first != nullptr ? std::stoull(first) : 0, end = seed + count;
       seed < end; ++seed) {
    Store store;
    const Budget budget;
    const Fuel fuel(budget, 1 << 20, true);
    solver::Solver solver(store, budget);
    Intervals intervals(store);
    PairMaker maker(store, seed);
    const Equation goal = maker.make(1 + seed % 4);
    if (goal.actual == goal.expected) continue;
    INFO("seed ", seed, ": ", toString(store, goal.actual, 500), " against ",
         toString(store, goal.expected, 500));
    floats::Ruling ruling;
    try {
      ruling = floats::decide({.store = store,
                               .solver = solver,
                               .intervals = intervals,
                               .budget = budget,
                               .goals = {&goal, 1},
                               .toleranceOf = [](std::size_t) { return std::nullopt; },
                               .seeksSpoiled = false});
    } catch (const GaveUp&) {
      CHECK(fuel.ranOut());
    }
    ++verdicts[ruling.status];
    if (ruling.status != Status::Unsat) continue;
    const std::vector<Assignment> grid = maker.grid();
    CHECK(std::ranges::none_of(grid, [&](const Assignment& inputs) {
      return differOn(store, goal, inputs, !ruling.assumptions.empty());
    }));
  }
  MESSAGE(verdicts[Status::Unsat], " proved, ", verdicts[Status::Sat], " refuted, ",
          verdicts[Status::Unknown], " unknown");
  CHECK(verdicts[Status::Unsat] > count / 4);
  CHECK(verdicts[Status::Sat] > count / 20);
}

TEST_CASE("exact evaluation agrees with IEEE on zeros, infinities and NaN") {
  constexpr std::array<double, 8> kValues{0.0, -0.0, 1, -1, 4, HUGE_VAL, -HUGE_VAL, NAN};
  Store store;
  const Assignment none;
  for (const Op op : {Op::FAdd, Op::FSub, Op::FMul, Op::FDiv, Op::FSqrt, Op::FMin, Op::FMulAdd}) {
    for (unsigned number = 0; number < 512; ++number) {
      std::array<Term, 3> parts{};
      for (unsigned i = 0; i < info(op).arity; ++i)
        parts[i] = floats::number(store, kF32, kValues[number >> 3 * i & 7]);
      const Term term = store.verbatim(op, kF32, parts[0], parts[1], parts[2]);
      INFO(toString(store, term));
      const std::uint64_t bits = Evaluator(store, none)(term);
      ExactEvaluator exact(store, none);
      if (isNan(kF32, bits)) {
        CHECK(std::isnan(exact.real(term).value_or(0)));
      } else {
        CHECK(exact.integer(store.verbatim(Op::Bitcast, kI32, term)) == bits);
      }
    }
  }
}
