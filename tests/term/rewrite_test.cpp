// Each rule fires on its examples, and Z3 cannot tell the result from the example.

#include <doctest/doctest.h>

#include <algorithm>
#include <map>
#include <string_view>

#include "solver/smt/plain.hpp"
#include "term/rewrite/rule.hpp"
#include "term/traverse.hpp"
#include "terms.hpp"

namespace clprove::term::test {
namespace {

using enum Op;
using Examples = std::multimap<std::string_view, Term>;

struct Operands : Terms {
  Term x = scalar("x", kI8);
  Term y = scalar("y", kI8);
  Term z = scalar("z", kI8);
  Term w = scalar("w", kI32);
  Term g = scalar("g", kBool);
  Term p = scalar("p", kBool);
  Term q = scalar("q", kBool);
  Term e = scalar("e", kF32);
  Term h = scalar("h", kF32);

  Term k(std::int64_t value) { return integer(value, kI8); }
  Term zext(Term a) { return cast(ZExt, kI32, a); }
  Term sext(Term a) { return cast(SExt, kI32, a); }
  Term byte(Term a, std::uint8_t from) { return cast(Extract, kI8, a, from); }
  Term bits(Term a) { return cast(Bitcast, kI32, a); }

  Examples connectives() {
    return {
        {"double-negation", raw(Not, raw(Not, x))},
        {"bitwise-identity", raw(And, kTrue, p)},
        {"bitwise-identity", raw(And, x, k(0))},
        {"bitwise-identity", raw(Or, x, k(-1))},
        {"bitwise-identity", raw(Xor, x, k(-1))},
        {"bitwise-self", raw(Or, p, raw(Not, p))},
        {"bitwise-self", raw(And, x, raw(Not, x))},
        {"bitwise-self", raw(Xor, x, x)},
        {"repeated-conjunct", raw(And, raw(And, raw(And, g, p), q), p)},
        {"repeated-conjunct", raw(And, raw(And, g, p), raw(Not, p))},
        {"rejoined-guard", raw(Or, raw(And, g, p), raw(And, g, raw(Not, p)))},
        {"common-guard", raw(Or, raw(And, g, p), raw(And, g, q))},
        {"absorption", raw(Or, g, raw(And, g, p))},
        {"absorption", raw(And, g, raw(Or, g, p))},
        {"boolean-equality", raw(Eq, p, kFalse)},
    };
  }

  Examples arithmetic() {
    return {
        {"neutral-operand", raw(Add, x, k(0))},
        {"neutral-operand", raw(SDiv, x, k(1))},
        {"zero-result", raw(Mul, x, k(0))},
        {"zero-result", raw(SRem, x, k(1))},
        {"subtract-constant", raw(Sub, x, k(3))},
        {"gather-constants", raw(Add, raw(Add, x, k(100)), k(100))},
        {"gather-constants", raw(SMax, raw(SMax, x, k(-3)), k(5))},
        {"cancel-difference", raw(Sub, x, x)},
        {"cancel-difference", raw(Sub, raw(Add, x, y), x)},
        {"cancel-difference", raw(Sub, x, raw(Add, x, y))},
        {"cancel-difference", raw(Sub, raw(Add, x, y), raw(Add, x, z))},
        {"divide-by-power-of-two", raw(UDiv, x, k(8))},
        {"divide-by-power-of-two", raw(URem, x, k(-128))},
        {"extremum-of-self", raw(UMin, x, x)},
        {"extremum-with-limit", raw(SMax, x, k(-128))},
        {"extremum-with-limit", raw(UMin, x, k(0))},
        {"harmless-operand", raw(SMulOverflows, x, k(1))},
        {"compare-with-self", raw(Slt, x, x)},
        {"compare-with-limit", raw(Slt, k(127), x)},
        {"compare-with-limit", raw(Ult, x, k(0))},
        {"move-offset", raw(Eq, raw(Add, x, k(3)), k(1))},
        {"cancel-equality", raw(Eq, raw(Add, x, k(3)), raw(Add, x, k(4)))},
        {"cancel-equality", raw(Eq, raw(Add, x, z), raw(Add, y, z))},
        {"cancel-equality", raw(Eq, x, raw(Add, x, y))},
        {"difference-is-zero", raw(Eq, raw(Sub, x, y), k(0))},
    };
  }

  Examples choices() {
    const Term zero = integer(0);
    return {
        {"decided-choice", raw(Ite, kFalse, e, h)},
        {"decided-choice", raw(Ite, p, x, x)},
        {"negated-condition", raw(Ite, raw(Not, p), x, y)},
        {"repeated-condition", raw(Ite, p, raw(Ite, p, x, y), z)},
        {"repeated-condition", raw(Ite, p, z, raw(Ite, p, x, y))},
        {"boolean-choice", raw(Ite, p, q, kFalse)},
        {"boolean-choice", raw(Ite, p, q, kTrue)},
        {"choice-of-flag", raw(Ite, p, k(0), k(-1))},
        {"compare-and-select", raw(Ite, raw(Slt, x, y), y, x)},
        {"compare-and-select", raw(Ite, raw(Ult, x, y), zext(x), zext(y))},
        {"compare-and-select", raw(Ite, raw(Slt, x, k(-5)), integer(-5), sext(x))},
        {"guarded-compare-and-select", raw(Ite, raw(And, g, raw(Slt, y, x)), x, y)},
        {"guarded-compare-and-select", raw(Ite, raw(And, g, raw(Not, raw(Ult, y, x))), x, y)},
        {"convert-constant-arms", cast(SToF, kF32, zext(p))},
        {"convert-constant-arms", raw(Not, sext(p))},
        {"operate-on-constant-arms", raw(Eq, zext(p), zero)},
        {"operate-on-constant-arms", raw(Sub, k(9), raw(Ite, p, k(2), k(7)))},
        {"operate-on-constant-arms", raw(FLt, raw(Ite, p, real(1), real(3)), real(2))},
        {"mask-by-condition", raw(And, w, sext(p))},
        {"merge-masked-arms", raw(Or, raw(Ite, p, w, zero), raw(Ite, p, zero, sext(x)))},
        {"count-flags", raw(PopCount, raw(Or, zext(p), raw(Ite, q, zero, integer(6))))},
        {"count-flags",
         raw(PopCount,
             raw(And, raw(Or, raw(Or, raw(Ite, p, k(4), k(0)), raw(Ite, q, k(1), k(2))), k(-64)),
                 k(69)))},
    };
  }

  Examples widths() {
    const Term pair = raw(Concat, x, y);
    return {
        {"same-type", cast(ZExt, kI8, x)},
        {"extend-twice", sext(cast(ZExt, kI16, x))},
        {"extract-twice", byte(cast(Extract, kI16, w, 8), 4)},
        {"extract-of-extension", cast(Extract, kI16, sext(x))},
        {"extract-of-extension", byte(zext(x), 8)},
        {"extract-of-concat", byte(pair, 8)},
        {"extract-of-concat", byte(pair, 3)},
        {"extract-of-shift", byte(raw(AShr, w, integer(24)), 0)},
        {"extract-of-step", byte(raw(Add, sext(x), integer(300)), 0)},
        {"concat-of-adjacent", raw(Concat, byte(w, 16), byte(w, 8))},
        {"concat-of-adjacent", raw(Concat, byte(w, 16), raw(Concat, byte(w, 8), x))},
        {"concat-of-adjacent", raw(Concat, raw(Concat, x, byte(w, 16)), byte(w, 8))},
        {"extract-of-mask", byte(raw(And, w, integer(0xff00)), 8)},
        {"extract-of-mask", byte(raw(Or, w, integer(0xff)), 0)},
        {"concat-of-zero", raw(Concat, k(0), x)},
        {"concat-of-extension", raw(Concat, byte(sext(x), 8), x)},
        {"bitcast-twice", cast(Bitcast, kF32, bits(e))},
        {"choice-of-bitcasts", raw(Ite, p, cast(Bitcast, kF32, w), cast(Bitcast, kF32, sext(x)))},
        {"bitcast-of-choice", cast(Bitcast, kF32, raw(Ite, p, bits(e), integer(0)))},
        {"narrow-comparison", raw(Slt, zext(x), zext(y))},
        {"narrow-comparison", raw(Ult, sext(x), integer(-3))},
        {"narrow-comparison", raw(Eq, sext(x), sext(pair))},
        {"narrow-operation", raw(SMax, zext(x), zext(y))},
        {"narrow-operation", raw(Xor, sext(x), sext(y))},
        {"constant-out-of-reach", raw(Eq, zext(x), integer(256))},
        {"constant-out-of-reach", raw(SMax, zext(x), integer(-1))},
        {"negate-twice", raw(FNeg, raw(FNeg, e))},
        {"ignore-sign", raw(FAbs, raw(FNeg, e))},
        {"equals-itself", raw(FEq, e, e)},
        {"integer-is-number", raw(FIsNan, cast(SToF, kF32, w))},
        {"same-in-both-views", raw(Reordered, e, e)},
    };
  }
};

}  // namespace

TEST_CASE_FIXTURE(Operands, "every rule fires, and Z3 proves it in both views") {
  Examples examples;
  for (Examples family : {connectives(), arithmetic(), choices(), widths()}) examples.merge(family);
  solver::PlainSolver z3;
  for (const rewrite::Rule& rule : rewrite::allRules()) {
    CAPTURE(std::string(rule.name));
    const auto [first, last] = examples.equal_range(rule.name);
    CHECK(first != last);
    for (auto example = first; example != last; ++example) {
      const Term before = example->second;
      const Node& node = store.node(before);
      CAPTURE(toString(store, before));
      CHECK(std::ranges::count(rule.ops, node.op) == 1);
      const Term after = rule.apply(store, node);
      REQUIRE(after != kNone);
      CHECK(store.make(node.op, node.type, node.a, node.b, node.c, node.aux) == after);
      for (const View view : {View::Ieee, View::Real}) {
        CHECK(z3.check(store, raw(Not, raw(Eq, before, after)), view).status ==
              solver::Answer::Status::Unsat);
      }
    }
    examples.erase(first, last);
  }
  CHECK(examples.empty());
}

TEST_CASE_FIXTURE(Operands, "a guard keeps the order of its conditions") {
  const Term guard = store.both(store.both(q, p), g);
  CHECK(guard == raw(And, raw(And, q, p), g));
}

TEST_CASE_FIXTURE(Operands, "a vector select, as Clang masks it, is a choice between floats") {
  const Term mask = store.resize(make(Slt, store.resize(p, kI32, true), integer(0)), kI32, true);
  for (const Term other : {h, real(2), real(0)}) {
    const Term merged =
        make(Or, make(And, store.bitcast(other, kI32), make(Xor, mask, integer(-1))),
             make(And, store.bitcast(e, kI32), mask));
    CHECK(store.bitcast(merged, kF32) == store.ite(p, e, other));
  }
}

TEST_CASE_FIXTURE(Operands, "a maximum of bytes is the same whether it is taken wide or narrow") {
  const Term wide = make(SMax, store.resize(x, kI32, false), store.resize(y, kI32, false));
  const Term selected = store.ite(make(Slt, zext(x), zext(y)), y, x);
  CHECK(store.resize(wide, kI8, false) == make(UMax, x, y));
  CHECK(selected == make(UMax, x, y));
}

TEST_CASE_FIXTURE(Operands, "arithmetic does not lose an uninitialised operand") {
  const Term u = scalar("u", kI8, {}, Symbol::Role::Uninitialized);
  for (const Term term : {make(Mul, u, k(0)), make(Sub, u, u), make(Xor, u, u), make(Eq, u, u),
                          make(Sub, make(Add, x, u), u), make(UMin, u, k(0)), make(Ult, u, k(0))}) {
    CHECK(store.has(term, kHasUninitialized));
  }
  CHECK(make(And, u, k(0)) == k(0));
}

}  // namespace clprove::term::test
