#include "term/normal_form.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <random>
#include <vector>

#include "equations.hpp"
#include "term/evaluate.hpp"
#include "term/function.hpp"
#include "term/traverse.hpp"

namespace clprove::term::test {

using enum Op;

TEST_CASE_FIXTURE(Equations, "a tree is its loop, for every associative operator") {
  const List ints = inputs(kI32, 64);
  for (const Op op : {Add, Mul, And, Or, Xor, UMin, UMax, SMin, SMax}) {
    CAPTURE(info(op).name);
    const List rest(ints.begin() + 1, ints.end());
    CHECK(forms.equal(tree(op, ints), loop(op, ints[0], rest)));
    CHECK_FALSE(forms.equal(tree(op, ints), loop(op, ints[1], rest)));
  }
  CHECK_FALSE(forms.equal(tree(SMax, ints), loop(SMax, integer(0), ints)));

  const List floats = inputs(kF32, 64);
  CHECK(forms.equal(tree(FAdd, floats), loop(FAdd, real(0), floats)));
  CHECK(forms.equal(tree(FMul, floats), loop(FMul, real(1), floats)));
  const Term selected =
      tree(floats, [&](Term a, Term b) { return store.ite(make(FLt, a, b), b, a); });
  CHECK(forms.equal(selected, loop(FMax, real(-HUGE_VAL), floats)));
  CHECK(forms.equal(selected, loop(FMax, real(-FLT_MAX), floats)));
  CHECK_FALSE(forms.equal(selected, loop(FMax, real(0), floats)));
  const List sizes = map(floats, [&](Term v) { return make(FAbs, v); });
  CHECK(forms.equal(tree(FMax, sizes), loop(FMax, real(0), sizes)));
}

TEST_CASE_FIXTURE(Equations, "the IEEE view reorders integers but not floats") {
  NormalForms ieee(store, View::Ieee, budget);
  const List floats = inputs(kF32, 4);
  CHECK_FALSE(ieee.equal(tree(FAdd, floats), loop(FAdd, real(0), floats)));
  CHECK_FALSE(ieee.equal(make(Reordered, x, y), x));
  const List ints = inputs(kI32, 4);
  CHECK(ieee.equal(store.make(SToF, kF32, tree(Add, ints)),
                   store.make(SToF, kF32, loop(Add, integer(0), ints))));
}

TEST_CASE_FIXTURE(Equations, "long prefix sums are proved in either order") {
  constexpr std::size_t kLength = 1 << 16;
  constexpr std::size_t kBlock = 256;
  const List in = inputs(kI32, kLength);
  List expected;
  List actual;
  Term local = kNone;
  for (std::size_t i = 0; i < kLength; ++i) {
    expected.push_back(i == 0 ? in[0] : make(Add, expected.back(), in[i]));
    local = i % kBlock == 0 ? in[i] : make(Add, local, in[i]);
    actual.push_back(i < kBlock ? local : make(Add, local, actual[i / kBlock * kBlock - 1]));
    forms.announce(actual.back());
    forms.announce(expected.back());
  }
  std::size_t proved = 0;
  for (std::size_t i = kLength; i-- > 0;) proved += forms.equal(actual[i], expected[i]) ? 1 : 0;
  CHECK(proved == kLength);
}

TEST_CASE_FIXTURE(Equations,
                  "constants are exact, or the short numbers that they were rounded from") {
  CHECK(forms.equal(make(FMul, x, make(FDiv, real(1), real(3))), make(FDiv, x, real(3))));
  CHECK(forms.equal(make(FDiv, x, make(FSqrt, real(64))), make(FMul, x, real(0.125))));
  for (const double divisor : {3, 9, 10, 255, 1023, 100000}) {
    CAPTURE(divisor);
    const Term quotient = make(FDiv, x, real(divisor));
    const Term inverse = real(1 / divisor);
    CHECK(forms.equal(make(FMul, x, inverse), quotient));
    CHECK_FALSE(
        forms.equal(make(FMul, x, store.constant(kF32, store.immediate(inverse) + 1)), quotient));
  }
  const Term wide = store.make(FToF, kF64, x);
  CHECK(forms.equal(store.make(FToF, kF64, make(FAdd, x, real(0.044715))),
                    make(FAdd, wide, real(0.044715, kF64))));
  CHECK_FALSE(forms.equal(make(FLt, real(0.1), x), make(FLt, real(0.1, kF64), wide)));
}

TEST_CASE_FIXTURE(Equations, "products multiply out, also inside other functions") {
  const List in = inputs(kF32, 16);
  const Term mean = make(FDiv, tree(FAdd, in), real(16));
  const auto square = [&](Term v) { return make(FMul, v, v); };
  const Term twoPass = make(
      FDiv, tree(FAdd, map(in, [&](Term v) { return square(make(FSub, v, mean)); })), real(16));
  const Term onePass = make(FSub, make(FDiv, tree(FAdd, map(in, square)), real(16)), square(mean));
  CHECK(forms.equal(twoPass, onePass));
  CHECK(forms.equal(call(Function::Tanh, twoPass), call(Function::Tanh, onePass)));
  CHECK_FALSE(forms.equal(twoPass, make(FAdd, onePass, square(mean))));
}

TEST_CASE_FIXTURE(Equations, "Welford's update gives the sum of squared deviations") {
  const List in = inputs(kF32, 256);
  Term mean = real(0);
  Term spread = real(0);
  for (std::size_t i = 0; i < in.size(); ++i) {
    const Term step = make(FSub, in[i], mean);
    mean = make(FAdd, mean, make(FDiv, step, real(static_cast<double>(i + 1))));
    spread = make(FMulAdd, step, make(FSub, in[i], mean), spread);
  }
  const auto around = [&](Term centre) {
    return tree(FAdd, map(in, [&](Term v) {
                  return make(FMul, make(FSub, v, centre), make(FSub, v, centre));
                }));
  };
  const Term shifted = make(FAdd, mean, real(3));
  CHECK(forms.equal(spread, around(make(FDiv, tree(FAdd, in), real(256)))));
  CHECK(forms.equal(make(FAdd, spread, real(256 * 9)), around(shifted)));
  CHECK_FALSE(forms.equal(spread, around(shifted)));
}

TEST_CASE_FIXTURE(Equations, "a softmax is the same whichever maximum it subtracts") {
  const List in = inputs(kF32, 32);
  const auto power = [&](Term v, Term shift) { return call(Function::Exp, make(FSub, v, shift)); };
  Term top = in[0];
  Term total = real(0);
  for (const Term v : in) {
    const Term raised = make(FMax, top, v);
    total = make(FMulAdd, total, power(top, raised), power(v, raised));
    top = raised;
  }
  const auto softmax = [&](Term shift) {
    return make(FDiv, power(in[7], shift),
                tree(FAdd, map(in, [&](Term v) { return power(v, shift); })));
  };
  const Term online = make(FDiv, power(in[7], top), total);
  CHECK(forms.equal(online, softmax(tree(FMax, in))));
  CHECK(forms.equal(online, softmax(real(0))));
  CHECK_FALSE(forms.equal(make(FDiv, power(in[7], in[0]), total), softmax(real(0))));
}

TEST_CASE_FIXTURE(Equations, "a product that would blow up stays factored") {
  const List in = inputs(kI32, 64);
  Term power = tree(Add, in);
  Term other = loop(Add, integer(0), in);
  for (int i = 0; i < 40; ++i) {
    power = make(Add, make(Mul, power, power), integer(1));
    other = make(Add, make(Mul, other, other), integer(1));
  }
  CHECK(forms.equal(power, other));
}

TEST_CASE_FIXTURE(Equations, "quotients are products with reciprocals") {
  const Term quotient = make(FDiv, x, y);
  CHECK(forms.equal(quotient, make(FMul, x, make(FDiv, real(1), y))));
  CHECK(forms.equal(make(FDiv, quotient, z), make(FDiv, x, make(FMul, y, z))));
  CHECK(forms.equal(make(FDiv, x, x), real(1)));
  CHECK_FALSE(forms.equal(quotient, make(FDiv, y, x)));
}

TEST_CASE_FIXTURE(Equations, "roots cancel against their squares") {
  const Term square = make(FMulAdd, x, x, real(1));
  const Term root = make(FSqrt, square);
  const Term inverse = make(FDiv, real(1), root);
  const Term cubed = loop(FMul, y, {inverse, inverse, inverse});
  CHECK(forms.equal(cubed, make(FDiv, y, loop(FMul, root, {root, root}))));
  CHECK(forms.equal(cubed, make(FDiv, y, make(FMul, square, root))));
  CHECK_FALSE(forms.equal(cubed, make(FDiv, y, square)));
}

TEST_CASE_FIXTURE(Equations, "a number that is left under a guard stays a factor") {
  const Term guard = make(FLt, y, z);
  const Term root = make(FSqrt, real(2));
  const Term product = loop(FMul, store.ite(guard, root, real(0)), {root, x});
  CHECK_FALSE(forms.equal(product, store.ite(guard, x, real(0))));
  CHECK(forms.equal(product, store.ite(guard, make(FAdd, x, x), real(0))));
}

TEST_CASE_FIXTURE(Equations, "what may be infinite does not cancel") {
  const Term risky = store.ite(make(FLt, x, y), real(HUGE_VAL), z);
  CHECK_FALSE(forms.equal(make(FSub, risky, risky), real(0)));
  CHECK_FALSE(forms.equal(make(FMul, risky, real(0)), real(0)));
  const Term largest = make(FMax, real(-HUGE_VAL), x);
  CHECK(forms.equal(make(FSub, largest, largest), real(0)));
}

TEST_CASE_FIXTURE(Equations, "casts move through sums only where nothing wraps") {
  const List bytes = inputs(kI8, 64);
  const auto widen = [&](Term v, Type to) { return store.resize(v, to, false); };
  const List words = map(bytes, [&](Term v) { return widen(v, kI32); });
  const List longs = map(bytes, [&](Term v) { return widen(v, kI64); });
  CHECK(forms.equal(widen(tree(Add, words), kI8), loop(Add, integer(0, kI8), bytes)));
  CHECK(forms.equal(widen(tree(Add, words), kI64), loop(Add, integer(0, kI64), longs)));
  CHECK_FALSE(forms.equal(widen(tree(Add, bytes), kI32), tree(Add, words)));
  CHECK(forms.equal(
      store.make(SToF, kF32, tree(Add, words)),
      loop(FAdd, real(0), map(bytes, [&](Term v) { return store.make(UToF, kF32, v); }))));
}

TEST_CASE_FIXTURE(Equations, "a loop to a symbolic bound is a tree of padded elements") {
  const List in = inputs(kI32, 32);
  const Term n = scalar("n", kI32, Symbol::Range{0, 32});
  for (const auto& fold : {std::pair{Add, integer(0)}, {SMax, integer(INT32_MIN)}}) {
    const Op op = fold.first;
    const Term start = fold.second;
    CAPTURE(info(op).name);
    List padded;
    List prefixes{start};
    Term updated = start;
    Term guard = kTrue;
    for (std::size_t i = 0; i < in.size(); ++i) {
      padded.push_back(store.ite(isBelow(i, n), in[i], start));
      guard = store.both(guard, isBelow(i, n));
      updated = store.ite(guard, make(op, updated, in[i]), updated);
      prefixes.push_back(make(op, prefixes.back(), in[i]));
    }
    Term nested = prefixes.back();
    for (std::size_t i = in.size(); i-- > 0;)
      nested = store.ite(isBelow(i, n), nested, prefixes[i]);
    CHECK(forms.equal(tree(op, padded), updated));
    CHECK(forms.equal(tree(op, padded), nested));
    padded[5] = store.ite(isBelow(4, n), in[5], start);
    CHECK_FALSE(forms.equal(tree(op, padded), updated));
  }
}

TEST_CASE_FIXTURE(Equations, "a histogram that reads its bin at a symbolic index counts matches") {
  constexpr int kBins = 16;
  const List in = inputs(kI8, 32);
  List bins(kBins, integer(0));
  const auto hits = [&](Term value, int bin) {
    return make(Eq, make(And, value, integer(kBins - 1, kI8)), integer(bin, kI8));
  };
  for (const Term value : in) {
    Term read = bins[0];
    for (int bin = 1; bin < kBins; ++bin) read = store.ite(hits(value, bin), bins[bin], read);
    const Term raised = make(Add, read, integer(1));
    for (int bin = 0; bin < kBins; ++bin)
      bins[bin] = store.ite(hits(value, bin), raised, bins[bin]);
  }
  for (int bin = 0; bin < kBins; ++bin) {
    const Term count =
        tree(Add, map(in, [&](Term v) { return store.resize(hits(v, bin), kI32, false); }));
    CHECK(forms.equal(count, bins[bin]));
    CHECK_FALSE(forms.equal(count, bins[(bin + 1) % kBins]));
  }
}

TEST_CASE_FIXTURE(Equations, "a difference names what is missing and what is doubled") {
  List in = inputs(kI32, 16);
  const Term expected = loop(Add, integer(0), in);
  const Term largest = loop(SMax, in[0], in);
  in[11] = in[3];
  const auto describe = [&](Term actual, Term wanted) {
    std::string text;
    const auto differences = forms.difference(actual, wanted);
    for (const Discrepancy& one : differences.value()) {
      text += (one.monomial == kNone ? "1" : toString(store, one.monomial)) + ":" + one.actual +
              "/" + one.expected + " ";
    }
    return text;
  };
  CHECK(describe(tree(Add, in), expected) == "in[3]:2/1 in[11]:0/1 ");
  CHECK(describe(tree(SMax, in), largest) == "in[11]:0/1 ");
  CHECK(describe(make(Sub, expected, integer(1)), expected) == "1:-1/0 ");
  CHECK_FALSE(forms.difference(make(Mul, in[0], in[1]), expected));
}

TEST_CASE_FIXTURE(Equations, "normalize decides conditions and keeps types") {
  const Term left = make(FAdd, make(FAdd, x, y), z);
  const Term right = make(FAdd, x, make(FAdd, y, z));
  CHECK(forms.normalize(make(FLt, left, right)) == kFalse);
  CHECK(forms.normalize(left) == forms.normalize(right));
  CHECK(forms.normalize(make(FSub, left, make(FAdd, y, z))) == x);
}

TEST_CASE_FIXTURE(Equations, "a sum that is rescaled only at a new maximum is a softmax's") {
  const List in = inputs(kF32, 16);
  const auto power = [&](Term v, Term shift) { return call(Function::Exp, make(FSub, v, shift)); };
  const auto online = [&](Term fresh) {
    Term top = in[0];
    Term total = real(1);
    for (const Term v : std::span(in).subspan(1)) {
      const Term rises = make(FLt, top, v);
      total = store.ite(rises, make(FMulAdd, total, power(top, v), fresh),
                        make(FAdd, total, power(v, top)));
      top = store.ite(rises, v, top);
    }
    return total;
  };
  const auto around = [&](Term shift) {
    return tree(FAdd, map(in, [&](Term v) { return power(v, shift); }));
  };
  CHECK(forms.equal(online(real(1)), around(tree(FMax, in))));
  CHECK_FALSE(forms.equal(online(real(1)), around(tree(FMin, in))));
  CHECK_FALSE(forms.equal(online(real(0)), around(tree(FMax, in))));

  const auto log = [&](Term v) { return call(Function::Log, v); };
  const Term plain = log(around(real(0)));
  CHECK(forms.equal(make(FAdd, log(around(y)), y), plain));
  CHECK_FALSE(forms.equal(make(FSub, log(around(y)), y), plain));
  CHECK(forms.equal(log(make(FDiv, power(x, y), around(y))), make(FSub, x, plain)));
  CHECK_FALSE(forms.equal(log(make(FDiv, power(x, y), around(y))), make(FAdd, x, plain)));
}

TEST_CASE_FIXTURE(Equations, "a remainder of 64 bits keeps the whole of its modulus") {
  const List bytes = map(inputs(kI8, 16), [&](Term v) { return store.resize(v, kI64, false); });
  const auto reduced = [&](std::int64_t modulus) {
    return tree(
        bytes, [&](Term a, Term b) { return make(URem, make(Add, a, b), integer(modulus, kI64)); });
  };
  CHECK(forms.equal(reduced(7), make(URem, tree(Add, bytes), integer(7, kI64))));
  CHECK_FALSE(forms.equal(reduced(7), reduced((std::int64_t{1} << 32) + 7)));
}

TEST_CASE_FIXTURE(Equations, "a sum may be reduced or saturated at every step, unless it wraps") {
  const List in = inputs(kI32, 64);
  const Term total = tree(Add, map(in, [&](Term v) { return store.resize(v, kI64, false); }));
  const auto atEnd = [&](Op op, std::int64_t by) {
    return store.resize(make(op, total, integer(by, kI64)), kI32, false);
  };
  const auto stepwise = [&](std::int64_t modulus) {
    const auto reduce = [&](Term v) { return make(URem, v, integer(modulus)); };
    return tree(map(in, reduce), [&](Term a, Term b) { return reduce(make(Add, a, b)); });
  };
  CHECK(forms.equal(stepwise(65521), atEnd(URem, 65521)));
  CHECK_FALSE(forms.equal(stepwise(65521), atEnd(URem, 65519)));
  CHECK_FALSE(forms.equal(stepwise(4000000007), atEnd(URem, 4000000007)));
  CHECK_FALSE(forms.equal(make(URem, tree(Add, in), integer(65521)), atEnd(URem, 65521)));

  const auto saturating = [&](std::int64_t limit) {
    return tree(in, [&](Term a, Term b) {
      return store.ite(make(Ult, make(Add, a, b), a), integer(limit), make(Add, a, b));
    });
  };
  CHECK(forms.equal(saturating(UINT32_MAX), atEnd(UMin, UINT32_MAX)));
  CHECK_FALSE(forms.equal(saturating(INT32_MAX), atEnd(UMin, INT32_MAX)));
}

TEST_CASE_FIXTURE(Equations, "conditions on counts of flags keep their value") {
  constexpr unsigned kFlags = 5;
  const List flags = inputs(kBool, kFlags);
  std::mt19937 random(1);
  const auto literal = [&] {
    const Term flag = flags[random() % kFlags];
    return random() % 2 == 0 ? flag : store.negate(flag);
  };
  unsigned decided = 0;
  for (unsigned round = 0; round < 1000; ++round) {
    Term condition = store.both(literal(), literal());
    for (unsigned tests = 1 + random() % 2; tests-- > 0;) {
      Term count = integer(0);
      for (unsigned i = 1 + random() % 4; i-- > 0;) {
        count = random() % 2 == 0 ? store.ite(literal(), make(Add, count, integer(1)), count)
                                  : make(random() % 3 == 0 ? Sub : Add, count,
                                         store.resize(literal(), kI32, false));
      }
      const Op op = std::array{Eq, Ne, Slt, Ule}[random() % 4];
      condition = store.both(condition, make(op, count, integer(random() % 3)));
    }
    const Term form = forms.normalize(condition);
    decided += form == kFalse && condition != kFalse ? 1 : 0;
    for (unsigned bits = 0; bits < 1U << kFlags; ++bits) {
      Evaluator value(store, [&](SymbolId, std::uint64_t index) { return bits >> index & 1; });
      if (value(form) != value(condition)) FAIL(toString(store, condition));
    }
  }
  CHECK(decided > 50);
}

}  // namespace clprove::term::test
