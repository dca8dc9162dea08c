// Integer comparisons.

#include "term/float_bits.hpp"
#include "term/rewrite/match.hpp"
#include "term/rewrite/rule.hpp"

namespace clprove::term::rewrite {
namespace {

/// x == x, !(x < x)
Term compareWithSelf(Store& s, const Node& n) {
  if (n.a != n.b || !mayDrop(s, n.a)) return kNone;
  return n.op == Op::Eq ? kTrue : kFalse;
}

/// !(x < least), !(greatest < x)
Term compareWithLimit(Store& s, const Node& n) {
  const std::uint64_t least = n.op == Op::Slt ? signBit(s.type(n.a)) : 0;
  if (!isValue(s, n.b, least) && !isValue(s, n.a, ~least)) return kNone;
  return mayDrop(s, n.a) && mayDrop(s, n.b) ? kFalse : kNone;
}

/// x + c == d is x == d - c
Term moveOffset(Store& s, const Node& n) {
  const Offset left = splitOffset(s, n.a);
  if (left.offset == 0 || !s.isConstant(n.b)) return kNone;
  return s.eq(left.base, s.constant(s.type(n.a), s.immediate(n.b) - left.offset));
}

/// x + z == y + z is x == y, x + z == z is x == 0
Term cancelEquality(Store& s, const Node& n) {
  if (const auto rest = cancelAddend(s, n.a, n.b)) return s.eq(rest->left, rest->right);
  const Term rest = n.a < n.b ? otherAddend(s, n.b, n.a) : otherAddend(s, n.a, n.b);
  return rest != kNone ? s.eq(rest, s.constant(s.type(rest), 0)) : kNone;
}

/// x - y == 0 and (x ^ y) == 0 are x == y
Term differenceIsZero(Store& s, const Node& n) {
  const Node& left = s.node(n.a);
  if ((left.op != Op::Sub && left.op != Op::Xor) || !isZero(s, n.b)) return kNone;
  return s.eq(left.a, left.b);
}

}  // namespace

std::vector<Rule> comparisonRules() {
  return {
      {"compare-with-self", compareWithSelf, When::Always, {Op::Eq, Op::Ult, Op::Slt}},
      {"compare-with-limit", compareWithLimit, When::Constant, {Op::Ult, Op::Slt}},
      {"move-offset", moveOffset, When::Constant, {Op::Eq}},
      {"cancel-equality", cancelEquality, When::Always, {Op::Eq}},
      {"difference-is-zero", differenceIsZero, When::Constant, {Op::Eq}},
  };
}

}  // namespace clprove::term::rewrite
