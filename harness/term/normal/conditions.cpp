// Comparisons and conjunctions. A disjunction is a negated conjunction.

#include <algorithm>
#include <bit>
#include <utility>

#include "term/float_bits.hpp"
#include "term/normal/algebra.hpp"

namespace clprove::term::normal {
namespace {

using Wide = __int128_t;

std::int64_t greatest(Type type) { return static_cast<std::int64_t>(type.mask() >> 1); }

Wide floorDivide(Wide x, Wide positive) { return x / positive - (x % positive < 0 ? 1 : 0); }

}  // namespace

Expr Algebra::negate(Expr condition) {
  if (table_.is(condition, Kind::Number)) return truth(condition == false_);
  if (table_.is(condition, Kind::Apply, Op::Not)) return table_[condition].a;
  return table_.intern({Kind::Apply, Op::Not, kBool, 0, condition});
}

Algebra::SignedBounds Algebra::boundsOfAtom(Expr integer) {
  const Expression x = table_[integer];
  if (x.kind == Kind::Number) {
    const std::int64_t value = signExtend(table_.value(integer), x.type.bits());
    return {value, value};
  }
  SignedBounds bounds{-greatest(x.type) - 1, greatest(x.type)};
  if (table_.is(integer, Kind::Apply, Op::ZExt)) {
    bounds = {0, static_cast<std::int64_t>(table_.type(x.a).mask())};
  } else if (table_.is(integer, Kind::Apply, Op::SExt)) {
    bounds = {-greatest(table_.type(x.a)) - 1, greatest(table_.type(x.a))};
  } else if (isFlag(integer)) {
    bounds = {0, 1};
  }
  if (table_.origin(integer) == kNone) return bounds;
  const Interval known = intervals_.of(table_.origin(integer));
  return {std::max(bounds.low, known.signedLow), std::min(bounds.high, known.signedHigh)};
}

/// From its members, since a difference of two sums has no term of its own.
Algebra::SignedBounds Algebra::boundsOfSum(Expr sum) {
  constexpr std::size_t kMaxMembers = 1 << 11;
  const Type type = table_.type(sum);
  const SignedBounds any{-greatest(type) - 1, greatest(type)};
  if (table_.memberCount(sum) > kMaxMembers) return any;
  Wide low = signExtend(table_.value(table_[sum].c), type.bits());
  Wide high = low;
  for (const Run& run : table_.runs(sum)) {
    const Wide factor = signExtend(run.coefficient, type.bits());
    for (std::uint32_t rank = run.first; rank < run.first + run.count; ++rank) {
      const SignedBounds member = boundsOfAtom(table_.ranked(rank));
      low += factor * (factor < 0 ? member.high : member.low);
      high += factor * (factor < 0 ? member.low : member.high);
      if (low < any.low || high > any.high) return any;
    }
  }
  return {static_cast<std::int64_t>(low), static_cast<std::int64_t>(high)};
}

Algebra::SignedBounds Algebra::boundsOf(Expr integer) {
  const SignedBounds own = boundsOfAtom(integer);
  if (!table_.is(integer, Kind::Collection, Op::Add)) return own;
  std::optional<SignedBounds>& ofMembers = sumBounds_[integer];
  if (!ofMembers) ofMembers = boundsOfSum(integer);
  return {std::max(own.low, ofMembers->low), std::min(own.high, ofMembers->high)};
}

/// Offsets, scales and extensions move from the subject into the range. Of a range and its
/// complement, the one without the subject's least value is the positive literal.
Expr Algebra::within(Expr x, std::uint64_t first, std::uint64_t last) {
  for (bool outside = false;;) {
    const Type type = table_.type(x);
    x = withPositiveFlags(withBitsAsFlags(x));
    if (table_.is(x, Kind::Collection, Op::Add)) {
      const Expr offset = table_[x].c;
      if (offset != kNoExpr) x = subtract(x, offset);
      first -= table_.value(offset);
      last -= table_.value(offset);
    }
    if (table_.is(x, Kind::Collection, Op::Add) &&
        ring(type).isNegative(table_.runs(x).front().coefficient)) {
      x = scale(x, type.mask());
      first = -std::exchange(last, -first);
    }

    Wide low = signExtend(first, type.bits());
    Wide high = signExtend(last, type.bits());
    if (low > high) {
      low = std::exchange(high, low - 1) + 1;
      outside = !outside;
    }
    if (table_.is(x, Kind::Number)) {
      const std::int64_t value = signExtend(table_.value(x), type.bits());
      return truth((low <= value && value <= high) != outside);
    }
    if (table_.is(x, Kind::Collection, Op::Add) && summandCount(x) == 1) {
      const Member multiple = content(x);
      const Wide factor = signExtend(multiple.coefficient, type.bits());
      const SignedBounds bounds = boundsOf(multiple.expr);
      if (factor > 0 && bounds.low * factor >= -greatest(type) &&
          bounds.high * factor <= greatest(type)) {
        x = multiple.expr;
        low = -floorDivide(-low, factor);
        high = floorDivide(high, factor);
      }
    }

    const SignedBounds bounds = boundsOf(x);
    if (low <= bounds.low && high >= bounds.low) {
      low = std::exchange(high, bounds.high) + 1;
      outside = !outside;
    }
    high = std::min<Wide>(high, bounds.high);
    if (low > high || high < bounds.low) return truth(outside);
    if (isFlag(x)) return outside ? negate(table_[x].a) : table_[x].a;
    first = static_cast<std::uint64_t>(low);
    last = static_cast<std::uint64_t>(high);
    if (table_.is(x, Kind::Apply, Op::ZExt) || table_.is(x, Kind::Apply, Op::SExt)) {
      x = table_[x].a;
      continue;
    }
    const Expr range = table_.intern(
        {Kind::Within, Op::Slt, kBool, 0, x, table_.number(type, first & type.mask()),
         table_.number(type, (high == bounds.high ? greatest(type) : last) & type.mask())});
    return outside ? negate(range) : range;
  }
}

unsigned Algebra::possibleSigns(Expr real) {
  if (table_.is(real, Kind::Number)) {
    return table_.value(real) == 0
               ? kZero
               : (ring(kReal).isNegative(table_.value(real)) ? kNegative : kPositive);
  }
  if (strength_ == Strength::Expanded && isPlainlyPositive(real)) return kPositive;
  const RealRange range = rangeOf(real).numbers;
  return (range.low < 0 ? kNegative : 0) | (range.contains(0) ? kZero : 0) |
         (range.high > 0 ? kPositive : 0);
}

/// Of two possible signs, the literal names the greater.
Expr Algebra::hasSign(Expr real, unsigned signs) {
  const unsigned possible = possibleSigns(real);
  const unsigned yes = signs & possible;
  const unsigned no = ~signs & possible;
  if (yes == 0 || no == 0) return truth(no == 0);
  const bool isDirect = std::has_single_bit(yes) && (!std::has_single_bit(no) || yes > no);
  const Expr literal = table_.intern(
      {Kind::Sign, Op::FLt, kBool, static_cast<std::uint8_t>(isDirect ? yes : no), real});
  return isDirect ? literal : negate(literal);
}

Expr Algebra::intersectSigns(std::span<const Expr> literals) {
  unsigned signs = kNegative | kZero | kPositive;
  Expr subject = kNoExpr;
  for (const Expr literal : literals) {
    const bool isDirect = table_.is(literal, Kind::Sign);
    const Expression test = table_[isDirect ? literal : table_[literal].a];
    signs &= isDirect ? test.aux : ~unsigned{test.aux};
    subject = test.a;
  }
  return hasSign(subject, signs);
}

Expr Algebra::compare(Op op, Expr x, Expr y) {
  const Type type = table_.type(x);
  if (x == y) return truth(op == Op::Eq || op == Op::FEq);
  if (type.isFloat()) {
    const Member gap = content(subtract(y, x));
    if (op != Op::FLt) return hasSign(gap.expr, kZero);
    return hasSign(gap.expr, ring(type).isNegative(gap.coefficient) ? kNegative : kPositive);
  }

  const std::uint64_t least = op == Op::Slt ? signBit(type) : 0;
  if (table_.is(x, Kind::Number)) {
    const std::uint64_t k = table_.value(x);
    return op == Op::Eq ? within(y, k, k) : negate(within(y, least, k));
  }
  if (table_.is(y, Kind::Number)) {
    const std::uint64_t k = table_.value(y);
    return op == Op::Eq ? within(x, k, k) : negate(within(x, k, ~least));
  }
  if (op == Op::Eq) return within(subtract(x, y), 0, 0);
  return table_.intern({Kind::Apply, op, kBool, 0, x, y});
}

/// Replaces literals about one subject by the fewest that say the same; false if none can hold.
bool Algebra::intersectRanges(std::span<const Expr> literals, std::vector<Expr>& kept) {
  const auto rangeOf = [&](Expr literal) {
    return table_[table_.is(literal, Kind::Within) ? literal : table_[literal].a];
  };
  const Expr subject = rangeOf(literals.front()).a;
  const unsigned bits = table_.type(subject).bits();
  const SignedBounds bounds = boundsOf(subject);
  Wide low = bounds.low;
  Wide high = bounds.high;
  std::vector<std::pair<Wide, Wide>> holes;
  for (const Expr literal : literals) {
    const Wide first = signExtend(table_.value(rangeOf(literal).b), bits);
    const Wide last = signExtend(table_.value(rangeOf(literal).c), bits);
    if (table_.is(literal, Kind::Within)) {
      low = std::max(low, first);
      high = std::min(high, last);
    } else {
      holes.emplace_back(first, last);
    }
  }

  std::sort(holes.begin(), holes.end());
  for (std::size_t i = 0; i < holes.size();) {
    auto [first, last] = holes[i];
    for (++i; i < holes.size() && holes[i].first <= last + 1; ++i) {
      last = std::max(last, holes[i].second);
    }
    if (first <= low) {
      low = std::max(low, last + 1);
    } else if (last >= high) {
      high = std::min(high, first - 1);
    } else {
      kept.push_back(negate(
          within(subject, static_cast<std::uint64_t>(first), static_cast<std::uint64_t>(last))));
    }
  }
  if (low > high) return false;
  kept.push_back(
      within(subject, static_cast<std::uint64_t>(low), static_cast<std::uint64_t>(high)));
  return true;
}

Expr Algebra::simplifyConjunction(Expr conjunction) {
  // Literals that bear on one another have the same key: their subject, or what they negate.
  struct Literal {
    Expr key;
    Kind kind;
    Expr expr;
  };
  std::vector<Literal> literals;
  for (const Member& member : table_.members(conjunction)) {
    const Expr core =
        table_.is(member.expr, Kind::Apply, Op::Not) ? table_[member.expr].a : member.expr;
    const Kind kind = table_[core].kind;
    literals.push_back(
        {kind == Kind::Within || kind == Kind::Sign ? table_[core].a : core, kind, member.expr});
  }
  std::ranges::stable_sort(literals, {}, &Literal::key);

  std::vector<Expr> kept;
  std::vector<Expr> group;
  for (std::size_t i = 0; i < literals.size(); ++i) {
    group.push_back(literals[i].expr);
    if (i + 1 < literals.size() && literals[i + 1].key == literals[i].key) continue;
    if (group.size() == 1) {
      kept.push_back(group.front());
    } else if (literals[i].kind == Kind::Sign) {
      kept.push_back(intersectSigns(group));
    } else if (literals[i].kind != Kind::Within || !intersectRanges(group, kept)) {
      return false_;
    }
    group.clear();
  }

  Collector set = collector(Op::And, kBool);
  for (const Expr literal : kept) {
    if (literal == false_) return false_;
    set.add(literal);
  }
  const Expr result = set.finish(kNoExpr);
  return result != kNoExpr ? result : true_;
}

Expr Algebra::all(std::span<const Expr> conditions) {
  // A long conjunction that grows one condition at a time must not be read through at each.
  constexpr std::size_t kAlwaysSimplified = 16;
  Collector set = collector(Op::And, kBool);
  for (const Expr condition : conditions) {
    if (condition == false_) return false_;
    set.add(condition);
  }
  const Expr conjunction = set.finish(kNoExpr);
  if (conjunction == kNoExpr) return true_;
  if (!table_.is(conjunction, Kind::Collection, Op::And) ||
      table_.memberCount(conjunction) > kAlwaysSimplified + 2 * conditions.size()) {
    return conjunction;
  }
  const Expr simplified = simplifyConjunction(conjunction);
  const std::vector<Expr> restated = countKnownFlags(simplified);
  return restated.empty() ? simplified : all(restated);
}

Expr Algebra::both(Expr x, Expr y) {
  if (x == true_ || x == y) return y;
  if (y == true_) return x;
  const Expression left = table_[x];
  const Expression right = table_[y];
  if (left.kind == Kind::Within && right.kind == Kind::Within && left.a == right.a &&
      left.c == right.c) {
    const unsigned bits = table_.type(left.a).bits();
    return signExtend(table_.value(left.b), bits) < signExtend(table_.value(right.b), bits) ? y : x;
  }
  return all(std::array{x, y});
}

}  // namespace clprove::term::normal
