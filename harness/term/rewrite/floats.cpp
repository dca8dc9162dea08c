// Few laws hold for floats in both views. Even x * 1 and x + -0 may flush a denormal.

#include "term/rewrite/match.hpp"
#include "term/rewrite/rule.hpp"

namespace clprove::term::rewrite {
namespace {

/// --x = x
Term negateTwice(Store& s, const Node& n) {
  const Node* inner = match(s, n.a, Op::FNeg);
  return inner != nullptr ? inner->a : kNone;
}

/// |-x| = ||x|| = |x|, and isnan ignores the sign too
Term ignoreSign(Store& s, const Node& n) {
  const Node& inner = s.node(n.a);
  return inner.op == Op::FNeg || inner.op == Op::FAbs ? s.make(n.op, n.type, inner.a) : kNone;
}

/// x == x and x <= x are !isnan(x)
Term equalsItself(Store& s, const Node& n) {
  return n.a == n.b ? s.negate(s.make(Op::FIsNan, kBool, n.a)) : kNone;
}

/// A converted integer is not NaN
Term integerIsNumber(Store& s, const Node& n) {
  const Op source = s.node(n.a).op;
  return (source == Op::SToF || source == Op::UToF) && mayDrop(s, n.a) ? kFalse : kNone;
}

/// reordered(x, x) = x
Term sameInBothViews(Store& /*store*/, const Node& n) { return n.a == n.b ? n.a : kNone; }

}  // namespace

std::vector<Rule> floatRules() {
  return {
      {"negate-twice", negateTwice, When::Always, {Op::FNeg}},
      {"ignore-sign", ignoreSign, When::Always, {Op::FAbs, Op::FIsNan}},
      {"equals-itself", equalsItself, When::Always, {Op::FEq, Op::FLe}},
      {"integer-is-number", integerIsNumber, When::Always, {Op::FIsNan}},
      {"same-in-both-views", sameInBothViews, When::Always, {Op::Reordered}},
  };
}

}  // namespace clprove::term::rewrite
