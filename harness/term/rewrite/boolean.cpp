// Connectives and bitwise operators. A guard is a left-nested chain of And, and stays one.

#include <utility>

#include "term/rewrite/match.hpp"
#include "term/rewrite/rule.hpp"

namespace clprove::term::rewrite {
namespace {

/// ~~x = x
Term doubleNegation(Store& s, const Node& n) {
  const Node* inner = match(s, n.a, Op::Not);
  return inner != nullptr ? inner->a : kNone;
}

/// x & 0 = 0, x & ~0 = x, and likewise for | and ^
Term bitwiseIdentity(Store& s, const Node& n) {
  const auto [x, constant] = s.isConstant(n.a) ? std::pair{n.b, n.a} : std::pair{n.a, n.b};
  if (isZero(s, constant)) return n.op == Op::And ? constant : x;
  if (!isOnes(s, constant)) return kNone;
  if (n.op == Op::Xor) return s.negate(x);
  return n.op == Op::And ? x : constant;
}

/// x & x = x, x & ~x = 0, and likewise for | and ^
Term bitwiseSelf(Store& s, const Node& n) {
  const bool same = n.a == n.b;
  if (same && n.op != Op::Xor) return n.a;
  if (!same && !areComplements(s, n.a, n.b)) return kNone;
  if (n.type != kBool && !mayDrop(s, n.a)) return kNone;
  return s.constant(n.type, same || n.op == Op::And ? 0 : n.type.mask());
}

/// (g & c) & c = g & c, (g & c) & !c = false, for c among the last few conditions of a guard
Term repeatedConjunct(Store& s, const Node& n) {
  constexpr unsigned kLookBack = 8;
  if (n.type != kBool) return kNone;
  for (const auto& [chain, added] : {std::pair{n.a, n.b}, std::pair{n.b, n.a}}) {
    const Node* link = match(s, chain, Op::And);
    for (unsigned i = 0; link != nullptr && i < kLookBack; ++i) {
      if (link->a == added || link->b == added) return chain;
      if (areComplements(s, link->a, added) || areComplements(s, link->b, added)) return kFalse;
      link = match(s, link->a, Op::And);
    }
  }
  return kNone;
}

/// (g & c) | (g & !c) = g
Term rejoinedGuard(Store& s, const Node& n) {
  const Node* x = match(s, n.a, Op::And);
  const Node* y = match(s, n.b, Op::And);
  if (n.type != kBool || x == nullptr || y == nullptr) return kNone;
  if (x->a == y->a && areComplements(s, x->b, y->b)) return x->a;
  return x->b == y->b && areComplements(s, x->a, y->a) ? x->b : kNone;
}

/// (g & c) | (g & d) = g & (c | d), so that the guard of a join still starts with g
Term commonGuard(Store& s, const Node& n) {
  const Node* x = match(s, n.a, Op::And);
  const Node* y = match(s, n.b, Op::And);
  if (n.type != kBool || x == nullptr || y == nullptr || x->a != y->a) return kNone;
  return s.both(x->a, s.either(x->b, y->b));
}

/// g | (g & c) = g, g & (g | c) = g
Term absorption(Store& s, const Node& n) {
  if (n.type != kBool) return kNone;
  const Term older = n.a < n.b ? n.a : n.b;
  const Node* inner = match(s, n.a < n.b ? n.b : n.a, n.op == Op::And ? Op::Or : Op::And);
  return inner != nullptr && (inner->a == older || inner->b == older) ? older : kNone;
}

/// On one bit, == is a connective: c == true is c, c == false is !c
Term booleanEquality(Store& s, const Node& n) {
  if (s.type(n.a) != kBool || !s.isConstant(n.b)) return kNone;
  return n.b == kTrue ? n.a : s.negate(n.a);
}

}  // namespace

std::vector<Rule> booleanRules() {
  return {
      {"double-negation", doubleNegation, When::Always, {Op::Not}},
      {"bitwise-identity", bitwiseIdentity, When::Constant, {Op::And, Op::Or, Op::Xor}},
      {"bitwise-self", bitwiseSelf, When::Always, {Op::And, Op::Or, Op::Xor}},
      {"repeated-conjunct", repeatedConjunct, When::Always, {Op::And}},
      {"rejoined-guard", rejoinedGuard, When::Always, {Op::Or}},
      {"common-guard", commonGuard, When::Always, {Op::Or}},
      {"absorption", absorption, When::Always, {Op::And, Op::Or}},
      {"boolean-equality", booleanEquality, When::Constant, {Op::Eq}},
  };
}

}  // namespace clprove::term::rewrite
