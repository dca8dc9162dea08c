// exp(a) * exp(b) = exp(a + b), which is why a softmax may subtract any maximum that it likes. When
// expanded, a product holds at most one exponential, as its last factor.

#include <algorithm>

#include "term/function.hpp"
#include "term/normal/algebra.hpp"

namespace clprove::term::normal {

Expr Algebra::exponential(Expr exponent) {
  if (table_.isNumber(exponent, 0)) return table_.number(kReal, 1);
  return table_.intern({Kind::Exponential, Op::Call, kReal, 0, exponent});
}

Algebra::Scaled Algebra::splitExponential(Expr product) {
  if (strength_ == Strength::Factored) return {product, kNoExpr};
  const Expression e = table_[product];
  if (e.kind == Kind::Exponential) return {table_.number(kReal, 1), e.a};
  if (e.kind == Kind::Product && table_.is(e.b, Kind::Exponential)) return {e.a, table_[e.b].a};
  return {product, kNoExpr};
}

Expr Algebra::multiplyFactors(Expr x, Expr y) {
  if (strength_ == Strength::Expanded && table_.type(x).isFloat()) {
    if (const Expr cancelled = cancelFactors(x, y); cancelled != kNoExpr) return cancelled;
  }
  const Scaled left = splitExponential(x);
  const Scaled right = splitExponential(y);
  const Expr rest = mergeFactors(left.rest, right.rest);
  if (left.exponent == kNoExpr && right.exponent == kNoExpr) return rest;

  Collector exponent = collector(Op::Add, kReal);
  for (const Expr part : {left.exponent, right.exponent}) {
    if (part != kNoExpr) exponent.add(part);
  }
  const Expr factor = exponential(exponent.finish());
  if (table_.is(factor, Kind::Number)) return rest;
  if (table_.isNumber(rest, 1)) return factor;
  return table_.intern({Kind::Product, Op::Mul, kReal, 0, rest, factor});
}

bool Algebra::isSumOfExponentials(Expr x) {
  return std::ranges::all_of(summands(x), [&](const Member& member) {
    return (table_.is(member.expr, Kind::Exponential) || table_.is(member.expr, Kind::Number)) &&
           !ring(kReal).isNegative(member.coefficient);
  });
}

/// A sum of exponentials, or one of them over such a sum.
bool Algebra::isPlainlyPositive(Expr x) {
  const Expr rest = splitExponential(x).rest;
  return isSumOfExponentials(table_.is(rest, Kind::Reciprocal) ? table_[rest].a : x);
}

/// The least exponent in an order that adding the same amount to all of them leaves as it is; so
/// sums that differ by an exponential factor come out with the same rest.
Algebra::Scaled Algebra::factorOutExponential(Expr sum) {
  if (!table_.is(sum, Kind::Collection, Op::Add)) return {sum, kNoExpr};
  const Expr zero = table_.number(kReal, 0);
  Expr least = kNoExpr;
  for (const Member& member : summands(sum)) {
    const Expr own = splitExponential(member.expr).exponent;
    const Expr exponent = own != kNoExpr ? own : zero;
    if (least == kNoExpr) least = exponent;
    if (least == exponent) continue;
    if (ring(kReal).isNegative(summands(subtract(exponent, least)).front().coefficient))
      least = exponent;
  }
  if (least == zero) return {sum, kNoExpr};
  return {multiply(sum, exponential(subtract(zero, least))), least};
}

/// A running sum that is scaled down only when its maximum rises is one that always is.
Expr Algebra::rescale(Expr p, Expr q, Expr below, Expr otherwise) {
  const auto hasExponential = [&](Expr sum) {
    return std::ranges::any_of(summands(sum), [&](const Member& member) {
      return splitExponential(member.expr).exponent != kNoExpr;
    });
  };
  if (strength_ == Strength::Factored || (!hasExponential(below) && !hasExponential(otherwise)) ||
      multiply(otherwise, exponential(subtract(p, q))) != below) {
    return kNoExpr;
  }
  return multiply(otherwise, exponential(subtract(p, gather(Op::FMax, kReal, std::array{p, q}))));
}

/// log(x * exp(a)) = log(x) + a and log(1 / x) = -log(x)
Expr Algebra::logarithm(Expr x) {
  const auto plain = [&](Expr operand) {
    if (table_.isNumber(operand, 1)) return table_.number(kReal, 0);
    return apply({Op::Call, kReal, 0, static_cast<std::uint8_t>(Function::Log)}, kReal, {operand});
  };
  if (strength_ == Strength::Factored) return plain(x);
  Collector sum = collector(Op::Add, kReal);
  const Scaled whole =
      table_.is(x, Kind::Collection, Op::Add) ? factorOutExponential(x) : splitExponential(x);
  if (whole.exponent != kNoExpr) sum.add(whole.exponent);
  if (table_.is(whole.rest, Kind::Reciprocal)) {
    sum.add(plain(table_[whole.rest].a), sum.ring().negate(1));
  } else {
    sum.add(plain(whole.rest));
  }
  return sum.finish();
}

}  // namespace clprove::term::normal
