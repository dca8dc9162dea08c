// Integer arithmetic, shifts, minima and maxima.

#include <bit>

#include "term/float_bits.hpp"
#include "term/rewrite/match.hpp"
#include "term/rewrite/rule.hpp"

namespace clprove::term::rewrite {
namespace {

/// x + 0 = x << 0 = x * 1 = x / 1 = x
Term neutralOperand(Store& s, const Node& n) {
  const bool multiplies = n.op == Op::Mul || n.op == Op::UDiv || n.op == Op::SDiv;
  return isValue(s, n.b, multiplies ? 1 : 0) ? n.a : kNone;
}

/// x * 0 = x % 1 = 0
Term zeroResult(Store& s, const Node& n) {
  if (!isValue(s, n.b, n.op == Op::Mul ? 0 : 1) || !mayDrop(s, n.a)) return kNone;
  return s.constant(n.type, 0);
}

/// x - c = x + -c
Term subtractConstant(Store& s, const Node& n) {
  if (!s.isConstant(n.b)) return kNone;
  return s.binary(Op::Add, n.a, s.constant(n.type, -s.immediate(n.b)));
}

/// (x + c) + d = x + (c + d), for each associative operator
Term gatherConstants(Store& s, const Node& n) {
  const Node* inner = match(s, n.a, n.op);
  if (inner == nullptr || !s.isConstant(n.b) || !s.isConstant(inner->b)) return kNone;
  return s.binary(n.op, inner->a, s.binary(n.op, inner->b, n.b));
}

/// x - x = 0, (b + x) - b = x, b - (b + x) = -x, (b + x) - (b + y) = x - y
Term cancelDifference(Store& s, const Node& n) {
  if (n.a == n.b) return mayDrop(s, n.a) ? s.constant(n.type, 0) : kNone;
  if (const Term rest = otherAddend(s, n.a, n.b); rest != kNone) return rest;
  if (const Term rest = otherAddend(s, n.b, n.a); rest != kNone) {
    return s.binary(Op::Sub, s.constant(n.type, 0), rest);
  }
  const auto rest = cancelAddend(s, n.a, n.b);
  return rest ? s.binary(Op::Sub, rest->left, rest->right) : kNone;
}

/// x / 2^k = x >> k, x % 2^k = x & (2^k - 1), unsigned
Term divideByPowerOfTwo(Store& s, const Node& n) {
  if (!s.isConstant(n.b) || !std::has_single_bit(s.immediate(n.b))) return kNone;
  const std::uint64_t divisor = s.immediate(n.b);
  if (n.op == Op::URem) return s.binary(Op::And, n.a, s.constant(n.type, divisor - 1));
  return s.binary(Op::LShr, n.a, s.constant(n.type, std::countr_zero(divisor)));
}

/// min(x, x) = x
Term extremumOfSelf(Store& /*store*/, const Node& n) { return n.a == n.b ? n.a : kNone; }

/// max(x, least) = x, max(x, greatest) = greatest, and likewise for min
Term extremumWithLimit(Store& s, const Node& n) {
  const std::uint64_t least = n.op == Op::SMin || n.op == Op::SMax ? signBit(n.type) : 0;
  const std::uint64_t neutral = n.op == Op::SMax || n.op == Op::UMax ? least : ~least;
  if (isValue(s, n.b, neutral)) return n.a;
  return isValue(s, n.b, ~neutral) && mayDrop(s, n.a) ? n.b : kNone;
}

/// x + 0, x - 0, x * 0 and x * 1 do not overflow
Term harmlessOperand(Store& s, const Node& n) {
  // On one bit, 1 is the signed -1.
  const bool byOne = n.op == Op::SMulOverflows && s.type(n.b) != kBool && isValue(s, n.b, 1);
  return (isZero(s, n.b) || byOne) && mayDrop(s, n.a) ? kFalse : kNone;
}

}  // namespace

std::vector<Rule> arithmeticRules() {
  using enum Op;
  return {
      {"neutral-operand",
       neutralOperand,
       When::Constant,
       {Add, Sub, Mul, UDiv, SDiv, Shl, LShr, AShr}},
      {"zero-result", zeroResult, When::Constant, {Mul, URem, SRem}},
      {"subtract-constant", subtractConstant, When::Constant, {Sub}},
      {"gather-constants",
       gatherConstants,
       When::Constant,
       {Add, Mul, And, Or, Xor, UMin, UMax, SMin, SMax}},
      {"cancel-difference", cancelDifference, When::Always, {Sub}},
      {"divide-by-power-of-two", divideByPowerOfTwo, When::Constant, {UDiv, URem}},
      {"extremum-of-self", extremumOfSelf, When::Always, {UMin, UMax, SMin, SMax}},
      {"extremum-with-limit", extremumWithLimit, When::Constant, {UMin, UMax, SMin, SMax}},
      {"harmless-operand",
       harmlessOperand,
       When::Constant,
       {SAddOverflows, SSubOverflows, SMulOverflows}},
  };
}

}  // namespace clprove::term::rewrite
