#include <doctest/doctest.h>

#include <algorithm>

#include "equations.hpp"
#include "term/evaluate.hpp"
#include "term/traverse.hpp"

namespace clprove::term::test {

using enum Op;

TEST_CASE_FIXTURE(Equations, "sums of differently written terms leave one residual an element") {
  const List in = inputs(kI32, 32);
  const Term halves = tree(Add, map(in, [&](Term v) { return make(AShr, v, integer(1)); }));
  const Term quotients =
      loop(Add, integer(0), map(in, [&](Term v) { return make(SDiv, v, integer(2)); }));
  const auto residuals = forms.residuals(halves, quotients);
  REQUIRE(residuals);
  CHECK(residuals->size() == in.size());
  CHECK(reachable(store, {residuals->data(), 1}).size() < 10);
}

TEST_CASE_FIXTURE(Equations, "a residual of two sets takes each side's own members") {
  for (const Op op : {SMax, UMin, And, Or, Xor}) {
    CAPTURE(info(op).name);
    const List in = inputs(kI32, 32);
    const Term stepped = tree(op, map(in, [&](Term v) { return make(Add, v, integer(1)); }));
    const auto residuals = forms.residuals(stepped, tree(op, in));
    REQUIRE(residuals);
    // No element equals its successor, whichever of the two would win.
    for (const std::uint64_t value : {4, 5, 7, -1}) {
      Evaluator evaluate(store, [&](SymbolId, std::uint64_t) { return value; });
      CHECK(std::ranges::all_of(*residuals, [&](Term one) { return evaluate(one) != 0; }));
    }
  }
}

TEST_CASE_FIXTURE(Equations, "a factor moves into a maximum, and a negative one turns it round") {
  const List in = inputs(kF32, 32);
  const auto scaled = [&](double by) {
    return map(in, [&](Term v) { return make(FMul, v, real(by)); });
  };
  const auto areEqual = [&](Term a, Term b) {
    const auto residuals = forms.residuals(a, b);
    return residuals && residuals->empty();
  };
  CHECK(areEqual(make(FMul, tree(FMax, in), real(3)), tree(FMax, scaled(3))));
  CHECK(areEqual(make(FNeg, tree(FMax, scaled(-1))), tree(FMin, in)));
  CHECK_FALSE(areEqual(make(FNeg, tree(FMax, scaled(-1))), tree(FMax, in)));
  CHECK_FALSE(areEqual(make(FMul, tree(FMax, in), real(3)), tree(FMax, scaled(2))));
}

TEST_CASE_FIXTURE(Equations, "a root moves into a minimum only where no member is negative") {
  const List in = inputs(kF32, 32);
  const auto root = [&](Term v) { return store.make(FSqrt, kF32, v); };
  const List squares = map(in, [&](Term v) { return make(FAdd, make(FMul, v, v), real(1)); });
  const auto residuals = forms.residuals(root(tree(FMin, squares)), tree(FMin, map(squares, root)));
  REQUIRE(residuals);
  CHECK(residuals->empty());
  CHECK_FALSE(forms.residuals(root(tree(FMax, in)), tree(FMax, map(in, root))));
}

}  // namespace clprove::term::test
