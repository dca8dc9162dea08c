// c ? x : y, as y + [c] * (x - y) where that helps.

#include <utility>

#include "term/normal/algebra.hpp"

namespace clprove::term::normal {
namespace {

constexpr std::size_t kMaxIndicatorSize = 32;
constexpr unsigned kIndicatorDepth = 4;
/// Longer guards come from chains of unrelated choices, which double a sum at every step.
constexpr std::size_t kMaxGuardLength = 6;

}  // namespace

/// [condition] as a sum of multiples of guards. When expanded, no guard holds a negation and every
/// range is open at the top, which leaves one way to write any function of a subject.
std::vector<Member> Algebra::indicator(Expr condition, Ring ring, unsigned depth) {
  const Expression e = table_[condition];
  if (depth == 0) return {{condition}};
  if (table_.is(condition, Kind::Apply, Op::Not)) {
    std::vector<Member> complement = indicator(e.a, ring, depth - 1);
    for (Member& member : complement) member.coefficient = ring.negate(member.coefficient);
    complement.push_back({true_});
    return complement;
  }
  if (strength_ == Strength::Factored) return {{condition}};

  if (e.kind == Kind::Within) {
    const std::uint64_t top = table_.type(e.a).mask() >> 1;
    if (table_.value(e.c) == top) return {{condition}};
    return {{within(e.a, table_.value(e.b), top)},
            {within(e.a, table_.value(e.c) + 1, top), ring.negate(1)}};
  }
  if (!table_.is(condition, Kind::Collection, Op::And) ||
      table_.memberCount(condition) > kMaxGuardLength) {
    return {{condition}};
  }
  std::vector<Member> product{{true_}};
  for (const Member& conjunct : table_.members(condition)) {
    const std::vector<Member> factor = indicator(conjunct.expr, ring, depth - 1);
    if (product.size() * factor.size() > kMaxIndicatorSize) return {{condition}};
    std::vector<Member> next;
    for (const Member& x : product) {
      for (const Member& y : factor) {
        next.push_back({both(x.expr, y.expr), ring.multiply(x.coefficient, y.coefficient)});
      }
    }
    product = std::move(next);
  }
  return product;
}

/// base + [condition] * increment, or kNoExpr past the limits.
Expr Algebra::addGuarded(Expr base, Expr condition, Expr increment) {
  const Type type = table_.type(base);
  const Ring coefficients = ring(type);
  const bool keepsGuard = strength_ == Strength::Factored && table_.isNumber(base, 0);
  const std::vector<Member> guards =
      indicator(condition, coefficients, keepsGuard ? 0 : kIndicatorDepth);
  if (!mayExpand(guards.size() * summandCount(increment))) return kNoExpr;

  const Expr zero = table_.number(type, 0);
  const auto length = [&](Expr guard) {
    return table_.is(guard, Kind::Collection, Op::And) ? table_.memberCount(guard) : 1;
  };
  std::vector<Member> products;
  for (const Member& summand : summands(increment)) {
    const Guarded part = splitGuard(summand.expr, zero);
    for (const Member& guard : guards) {
      const Expr joint = both(guard.expr, part.guard);
      if (base != zero &&
          length(joint) > std::max({kMaxGuardLength, length(guard.expr), length(part.guard)}))
        return kNoExpr;
      products.push_back({joint == part.guard ? summand.expr : withGuard(joint, part.value, zero),
                          coefficients.multiply(guard.coefficient, summand.coefficient)});
    }
  }
  if (base == zero && products.size() == 1) return scale(products[0].expr, products[0].coefficient);
  Collector sum = collector(Op::Add, type);
  sum.add(base);
  for (const Member& product : products) sum.add(product.expr, product.coefficient);
  return sum.finish();
}

Expr Algebra::choose(Expr condition, Expr yes, Expr no, bool isNumeric) {
  if (condition == true_ || yes == no) return yes;
  if (condition == false_) return no;
  if (table_.is(condition, Kind::Apply, Op::Not)) {
    condition = negate(condition);
    std::swap(yes, no);
  }
  const Type type = table_.type(yes);
  const Expression kept{Kind::Apply, Op::Ite, type, 0, condition, yes, no};
  if (type == kBool) return table_.intern(kept);
  if (const Expr set = extendSet(condition, yes, no); set != kNoExpr) return set;
  if (table_.is(no, Kind::Collection)) {
    if (const Expr set = extendSet(negate(condition), no, yes); set != kNoExpr) return set;
  }
  if (!isNumeric) return table_.intern(kept);

  if (table_.isNumber(yes, 0)) {
    condition = negate(condition);
    std::swap(yes, no);
  }
  const bool hasZero = table_.isNumber(no, 0);
  const auto isAtom = [&](Expr x) {
    return !table_.is(x, Kind::Number) && !table_.is(x, Kind::Collection, Op::Add);
  };
  // Where the arms have nothing in common a sum is no simpler, and a constant arm is more likely
  // the start of a minimum or a product.
  const bool isWanted = hasZero || (strength_ == Strength::Expanded &&
                                    !table_.is(yes, Kind::Number) && !table_.is(no, Kind::Number));
  if (!isWanted && isAtom(yes) && isAtom(no)) return table_.intern(kept);
  const Expr increment = hasZero ? yes : withPositiveFlags(subtract(yes, no));
  if (isWanted || summandCount(increment) < summandCount(yes) + summandCount(no)) {
    if (const Expr sum = addGuarded(no, condition, increment); sum != kNoExpr) return sum;
  }
  // A guarded member must hold a single product, so a sum under a guard becomes one factor.
  if (table_.isNumber(no, 0))
    return multiplyMonomials(withGuard(condition, table_.number(type, 1), no), yes);
  return table_.intern(kept);
}

}  // namespace clprove::term::normal
