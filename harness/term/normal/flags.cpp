// Counts of flags, as in the prefix sum that gives each flagged element a place of its own.

#include <algorithm>

#include "term/normal/algebra.hpp"

namespace clprove::term::normal {
namespace {

constexpr std::size_t kMaxFlags = 1 << 11;
constexpr std::size_t kMaxConjuncts = 8;

}  // namespace

/// condition ? 1 : 0
bool Algebra::isFlag(Expr x) const {
  return table_.is(x, Kind::Apply, Op::Ite) && table_.isNumber(table_[x].b, 1) &&
         table_.isNumber(table_[x].c, 0);
}

Expr Algebra::flag(Expr condition, Type type) {
  return withGuard(condition, table_.number(type, 1), table_.number(type, 0));
}

/// An integer that is 0 or 1, such as x >> k & 1, is the flag of its being 1.
Expr Algebra::withBitsAsFlags(Expr sum) {
  if (!table_.is(sum, Kind::Collection, Op::Add)) return sum;
  Expr& known = flaggedSums_[sum];
  if (known != kNoExpr) return known;
  if (table_.memberCount(sum) > kMaxFlags) return known = sum;
  const Type type = table_.type(sum);
  Collector flagged = collector(Op::Add, type);
  for (const auto& [member, count] : summands(sum)) {
    const SignedBounds bounds = boundsOfAtom(member);
    const bool isBit = bounds.low == 0 && bounds.high == 1 && !table_.is(member, Kind::Number);
    flagged.add(isBit && !isFlag(member) ? flag(within(member, 1, 1), type) : member, count);
  }
  return known = flagged.finish();
}

/// [!c] = 1 - [c]
Expr Algebra::withPositiveFlags(Expr sum) {
  if (!table_.is(sum, Kind::Collection, Op::Add)) return sum;
  Expr& known = positiveSums_[sum];
  if (known != kNoExpr) return known;
  if (table_.memberCount(sum) > kMaxFlags) return known = sum;
  const Type type = table_.type(sum);
  Collector positive = collector(Op::Add, type);
  for (const auto& [member, count] : summands(sum)) {
    if (isFlag(member) && table_.is(table_[member].a, Kind::Apply, Op::Not)) {
      positive.addConstant(count);
      positive.add(flag(negate(table_[member].a), type), positive.ring().negate(count));
    } else {
      positive.add(member, count);
    }
  }
  return known = positive.finish();
}

/// A range of a sum, less the flags in it that the conjuncts decide.
Expr Algebra::withoutKnownFlags(Expr literal, std::span<const Member> conjuncts) {
  const auto coreOf = [&](Expr x) { return table_.is(x, Kind::Apply, Op::Not) ? table_[x].a : x; };
  const Expression range = table_[coreOf(literal)];
  if (range.kind != Kind::Within || !table_.is(range.a, Kind::Collection, Op::Add)) return literal;
  const Type type = table_.type(range.a);
  Expr subject = range.a;
  for (const Member& conjunct : conjuncts) {
    const Expr known = flag(coreOf(conjunct.expr), type);
    const Coefficient count = table_.is(subject, Kind::Collection, Op::Add)
                                  ? table_.coefficientIn(subject, known)
                                  : (subject == known ? 1 : 0);
    if (count == 0) continue;
    Collector rest = collector(Op::Add, type);
    rest.add(subject);
    rest.add(known, rest.ring().negate(count));
    if (coreOf(conjunct.expr) == conjunct.expr) rest.addConstant(count);
    subject = rest.finish();
  }
  if (subject == range.a) return literal;
  const Expr restated = within(subject, table_.value(range.b), table_.value(range.c));
  return coreOf(literal) == literal ? restated : negate(restated);
}

/// The conjuncts, each restated by the others; none if that changes nothing. A flag's condition is
/// a part of the sum that counts it, so no two restate each other.
std::vector<Expr> Algebra::countKnownFlags(Expr conjunction) {
  if (!table_.is(conjunction, Kind::Collection, Op::And) ||
      table_.memberCount(conjunction) > kMaxConjuncts)
    return {};
  const std::vector<Member> conjuncts = table_.members(conjunction);
  std::vector<Expr> restated;
  restated.reserve(conjuncts.size());
  for (const Member& conjunct : conjuncts)
    restated.push_back(withoutKnownFlags(conjunct.expr, conjuncts));
  if (std::ranges::equal(restated, conjuncts, {}, {}, &Member::expr)) restated.clear();
  return restated;
}

}  // namespace clprove::term::normal
