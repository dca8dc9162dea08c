// Minima, maxima and bitwise operators, as sets of operands.

#include <algorithm>
#include <cmath>

#include "term/evaluate.hpp"
#include "term/float_bits.hpp"
#include "term/normal/algebra.hpp"

namespace clprove::term::normal {
namespace {

/// The operator on narrow values that `op` is on their extensions, if there is one.
std::optional<Op> beforeExtension(Op op, Op extension) {
  if (extension != Op::ZExt && extension != Op::SExt) return std::nullopt;
  if (extension == Op::ZExt && op == Op::SMin) return Op::UMin;
  return extension == Op::ZExt && op == Op::SMax ? Op::UMax : op;
}

}  // namespace

std::uint64_t identityBits(Op op, Type type) {
  switch (op) {
    case Op::Mul: return 1;
    case Op::FMul: return fromDouble(type, 1);
    case Op::And:
    case Op::UMin: return type.mask();
    case Op::SMin: return type.mask() >> 1;
    case Op::SMax: return signBit(type);
    case Op::FMin: return infinityBits(type);
    case Op::FMax: return infinityBits(type) | signBit(type);
    default: return 0;
  }
}

struct Algebra::SetParts {
  Op op;
  Expr identity;
  Expr constant;
  Collector members;
  std::vector<Expr> unguarded;  ///< As they were given.
};

Expr Algebra::identity(Op op, Type type) { return constant(type, identityBits(op, type)); }

bool Algebra::isSetConstant(Expr x) const {
  return table_.is(x, Kind::Number) ||
         (table_.is(x, Kind::NonFinite) && !isNan(kReal, table_.value(x)));
}

Expr Algebra::combineConstants(Op op, Expr x, Expr y) {
  const Type type = table_.type(x);
  if (!type.isFloat()) {
    return table_.number(type, evaluateOp(op, type, type, 0, table_.value(x), table_.value(y), 0));
  }
  const auto infinite = [&](Expr z) {
    return table_.is(z, Kind::NonFinite) ? toDouble(kReal, table_.value(z)) : 0;
  };
  const bool isLess = infinite(x) == 0 && infinite(y) == 0
                          ? rationals_.compare(table_.value(x), table_.value(y)) < 0
                          : infinite(x) < infinite(y);
  return isLess == (op == Op::FMin) ? x : y;
}

/// Whether the constant can never win against x.
bool Algebra::dominates(Op op, Expr x, Expr constant) {
  const Term origin = table_.origin(x);
  if (origin == kNone || op == Op::And || op == Op::Or || op == Op::Xor) return false;
  const Type type = store_.type(origin);
  std::uint64_t weakest = 0;
  if (type.isFloat()) {
    const FloatRange range = rangeOf(x);
    double bound = op == Op::FMax ? range.low() : range.high();
    // An input is finite, and so within the range of its type.
    const Node& node = store_.node(origin);
    if (node.op == Op::Input || node.op == Op::InputAt) {
      const double largest = toDouble(type, infinityBits(type) - 1);
      bound = std::clamp(bound, -largest, largest);
    }
    weakest = fromDouble(type, bound);
  } else {
    const Interval range = intervals_.of(origin);
    weakest = op == Op::UMax ? range.unsignedLow
              : op == Op::UMin
                  ? range.unsignedHigh
                  : (op == Op::SMax ? range.signedLow : range.signedHigh) & type.mask();
  }
  const Expr bound = this->constant(type, weakest);
  return combineConstants(op, bound, constant) == bound;
}

void Algebra::addToSet(SetParts& set, Expr guard, Expr x) {
  std::vector<Guarded> pending;
  for (Guarded next{guard, x};; next = pending.back(), pending.pop_back()) {
    const Expression e = table_[next.value];
    const bool always = next.guard == true_;
    const bool isChoice = table_.is(next.value, Kind::Apply, Op::Ite);
    const auto narrowOp = e.kind == Kind::Apply ? beforeExtension(set.op, e.op) : std::nullopt;
    const auto yields = [&](Expr fallback, Expr other) {
      return fallback == set.identity ||
             (isSetConstant(fallback) && dominates(set.op, other, fallback));
    };
    table_.spend(1);

    if (next.guard == false_ || next.value == set.identity) {
      // Nothing to add.
    } else if (always && isSetConstant(next.value)) {
      set.constant = combineConstants(set.op, set.constant, next.value);
    } else if (table_.is(next.value, Kind::Collection, set.op)) {
      if (e.c != kNoExpr) pending.push_back({next.guard, e.c});
      if (always) {
        set.members.add(next.value);
        if (e.c == kNoExpr) set.unguarded.push_back(next.value);
      } else {
        for (const Member& member : table_.members(next.value))
          pending.push_back({next.guard, member.expr});
      }
    } else if (isChoice && yields(e.c, e.b)) {
      pending.insert(pending.end(), {{next.guard, e.c}, {both(next.guard, e.a), e.b}});
    } else if (isChoice && yields(e.b, e.c)) {
      pending.insert(pending.end(), {{next.guard, e.b}, {both(next.guard, negate(e.a)), e.c}});
    } else if (narrowOp && table_.is(e.a, Kind::Collection, *narrowOp)) {
      std::vector<Member> members = table_.members(e.a);
      if (table_[e.a].c != kNoExpr) members.push_back({table_[e.a].c});
      for (const Member& member : members) {
        pending.push_back({next.guard, apply({e.op, e.type}, table_.type(e.a), {member.expr})});
      }
    } else {
      set.members.add(withGuard(next.guard, next.value, set.identity));
      if (always) set.unguarded.push_back(next.value);
    }
    if (pending.empty()) return;
  }
}

Expr Algebra::finishSet(SetParts& set) {
  const Type type = table_.type(set.identity);
  const std::uint64_t neutral = identityBits(set.op, type);
  const Expr absorbing =
      constant(type, type.isFloat() ? neutral ^ signBit(type) : ~neutral & type.mask());
  if (set.op != Op::Xor && set.constant == absorbing) return absorbing;
  const bool isIdle =
      set.constant == set.identity || std::ranges::any_of(set.unguarded, [&](Expr x) {
        return dominates(set.op, x, set.constant);
      });
  const Expr result = set.members.finish(isIdle ? kNoExpr : set.constant);
  return result != kNoExpr ? result : set.identity;
}

Expr Algebra::gather(Op op, Type type, std::span<const Expr> operands) {
  const Expr neutral = identity(op, type);
  SetParts set{op, neutral, neutral, collector(op, type)};
  for (const Expr operand : operands) addToSet(set, true_, operand);
  return finishSet(set);
}

/// condition ? larger : smaller, if `larger` is a set that holds all of `smaller`; else kNoExpr.
Expr Algebra::extendSet(Expr condition, Expr larger, Expr smaller) {
  const Expression whole = table_[larger];
  if (whole.kind != Kind::Collection || whole.op == Op::Add || whole.op == Op::Xor) return kNoExpr;
  const Expr neutral = identity(whole.op, whole.type);
  // Bits under a guard are more often an addend than a set that has just begun.
  if (smaller == neutral
          ? whole.op == Op::Or
          : isSetConstant(smaller) && whole.c != smaller && !dominates(whole.op, larger, smaller)) {
    return kNoExpr;
  }
  Collector missing = collector(whole.op, whole.type);
  Collector extra = collector(whole.op, whole.type);
  extra.add(larger);
  if (!isSetConstant(smaller)) {
    missing.add(smaller);
    missing.add(larger, ~Coefficient{0});
    extra.add(smaller, ~Coefficient{0});
  }
  const Expr ownConstant =
      table_.is(smaller, Kind::Collection, whole.op) ? table_[smaller].c : kNoExpr;
  if (!missing.merged().empty() || (ownConstant != kNoExpr && ownConstant != whole.c &&
                                    !dominates(whole.op, larger, ownConstant))) {
    return kNoExpr;
  }

  SetParts set{whole.op, neutral, neutral, collector(whole.op, whole.type)};
  addToSet(set, true_, smaller);
  const Expr added = extra.finish(whole.c == set.constant ? kNoExpr : whole.c);
  if (added != kNoExpr) addToSet(set, condition, added);
  return finishSet(set);
}

}  // namespace clprove::term::normal
