// Sums, products and quotients.

#include <utility>

#include "term/normal/algebra.hpp"

namespace clprove::term::normal {
namespace {

constexpr std::size_t kMaxMergedFactors = 1 << 12;
constexpr std::size_t kMaxProductsAtOnce = 3 << 20;
constexpr std::size_t kMaxProductsInAll = 1 << 25;

}  // namespace

Expr Algebra::subtract(Expr x, Expr y) {
  Collector sum = collector(Op::Add, table_.type(x));
  sum.add(x);
  sum.add(y, sum.ring().negate(1));
  return sum.finish();
}

Expr Algebra::scale(Expr x, Coefficient factor) {
  if (factor == 1) return x;
  Collector sum = collector(Op::Add, table_.type(x));
  sum.add(x, factor);
  return sum.finish();
}

std::vector<Member> Algebra::summands(Expr x) {
  const bool isSum = table_.is(x, Kind::Collection, Op::Add);
  if (!isSum && !table_.is(x, Kind::Number)) return {{x}};
  std::vector<Member> members = isSum ? table_.members(x) : std::vector<Member>{};
  const Coefficient constant = table_.value(isSum ? table_[x].c : x);
  if (constant != 0) members.push_back({table_.number(table_.type(x), 1), constant});
  return members;
}

std::size_t Algebra::summandCount(Expr x) const {
  if (!table_.is(x, Kind::Collection, Op::Add)) return table_.isNumber(x, 0) ? 0 : 1;
  return table_.memberCount(x) + (table_[x].c != kNoExpr ? 1 : 0);
}

Member Algebra::content(Expr x) {
  if (!table_.is(x, Kind::Collection, Op::Add)) return {x};
  const Run leading = table_.runs(x).front();
  if (table_[x].b == 1 && summandCount(x) == 1) {
    return {table_.ranked(leading.first), leading.coefficient};
  }
  const Type type = table_.type(x);
  if (type.isFloat())
    return {scale(x, rationals_.inverse(leading.coefficient)), leading.coefficient};
  const Coefficient sign = ring(type).isNegative(leading.coefficient) ? type.mask() : 1;
  return {scale(x, sign), sign};
}

Algebra::Guarded Algebra::splitGuard(Expr member, Expr otherwise) {
  const Expression choice = table_[member];
  if (table_.is(member, Kind::Apply, Op::Ite) && choice.c == otherwise) return {choice.a, choice.b};
  return {true_, member};
}

Expr Algebra::withGuard(Expr guard, Expr value, Expr otherwise) {
  if (guard == true_) return value;
  if (guard == false_ || value == otherwise) return otherwise;
  return table_.intern({Kind::Apply, Op::Ite, table_.type(value), 0, guard, value, otherwise});
}

/// Merges two ordered lists of factors from their ends. The Number 1 is the empty list.
Expr Algebra::mergeFactors(Expr x, Expr y) {
  if (table_.isNumber(x, 1)) return y;
  if (table_.isNumber(y, 1)) return x;
  const Type type = table_.type(x);
  const Expression unmerged{
      Kind::Apply, type.isFloat() ? Op::FMul : Op::Mul, type, 0, std::min(x, y), std::max(x, y)};
  const auto last = [&](Expr list) {
    return table_.is(list, Kind::Product) ? table_[list].b : list;
  };
  const auto rest = [&](Expr list) {
    return table_.is(list, Kind::Product) ? table_[list].a : kNoExpr;
  };

  absl::InlinedVector<Expr, 8> tail;
  while (x != kNoExpr && y != kNoExpr) {
    if (tail.size() == kMaxMergedFactors) return table_.intern(unmerged);
    if (last(x) < last(y)) std::swap(x, y);
    tail.push_back(last(x));
    x = rest(x);
  }
  Expr product = x != kNoExpr ? x : y;
  for (auto factor = tail.rbegin(); factor != tail.rend(); ++factor) {
    product = table_.intern({Kind::Product, Op::Mul, type, 0, product, *factor});
  }
  return product;
}

Expr Algebra::multiplyMonomials(Expr x, Expr y) {
  if (!table_.is(x, Kind::Apply, Op::Ite) && !table_.is(y, Kind::Apply, Op::Ite)) {
    return multiplyFactors(x, y);
  }
  const Expr zero = table_.number(table_.type(x), 0);
  const Guarded left = splitGuard(x, zero);
  const Guarded right = splitGuard(y, zero);
  const Expr guard = both(left.guard, right.guard);
  if (guard == false_) return zero;
  const Expr product = multiplyFactors(left.value, right.value);
  // Roots that cancel may leave a sum or a number.
  const bool isPlain =
      strength_ == Strength::Factored ||
      (!table_.is(product, Kind::Collection, Op::Add) && !table_.is(product, Kind::Number));
  const Expr distributed = isPlain ? kNoExpr : addGuarded(zero, guard, product);
  return distributed != kNoExpr ? distributed : withGuard(guard, product, zero);
}

bool Algebra::mayExpand(std::size_t products) {
  if (products > kMaxProductsAtOnce || expanded_ + products > kMaxProductsInAll) return false;
  expanded_ += products;
  return true;
}

void Algebra::addProduct(Collector& sum, Product product) {
  auto& [x, y, factor] = product;
  const Ring& ring = sum.ring();
  if (table_.is(x, Kind::Number)) std::swap(x, y);
  if (table_.is(y, Kind::Number)) return sum.add(x, ring.multiply(factor, table_.value(y)));

  const std::size_t products = summandCount(x) * summandCount(y);
  if (strength_ == Strength::Factored || products == 1 || !mayExpand(products)) {
    const Member left = content(x);
    const Member right = content(y);
    return sum.add(multiplyMonomials(left.expr, right.expr),
                   ring.multiply(factor, ring.multiply(left.coefficient, right.coefficient)));
  }
  const std::vector<Member> rights = summands(y);
  for (const Member& left : summands(x)) {
    const Coefficient scaled = ring.multiply(factor, left.coefficient);
    for (const Member& right : rights) {
      sum.add(multiplyMonomials(left.expr, right.expr), ring.multiply(scaled, right.coefficient));
    }
  }
}

Expr Algebra::multiply(Expr x, Expr y) {
  const auto isMonomial = [&](Expr z) {
    return !table_.is(z, Kind::Number) && !table_.is(z, Kind::Collection, Op::Add);
  };
  // Collecting would spend a rank on what may only be a factor of a member.
  if (isMonomial(x) && isMonomial(y)) return multiplyMonomials(x, y);
  Collector sum = collector(Op::Add, table_.type(x));
  addProduct(sum, {x, y, 1});
  return sum.finish();
}

/// The laws used here hold if the reciprocal of 0 is taken to be 0.
Expr Algebra::reciprocal(Expr monomial) {
  constexpr unsigned kMaxFactors = 16;
  if (table_.is(monomial, Kind::Number)) return divide(table_.number(kReal, 1), monomial);
  const auto invert = [&](Expr factor) {
    if (table_.is(factor, Kind::Reciprocal)) return table_[factor].a;
    if (table_.is(factor, Kind::Exponential))
      return exponential(scale(table_[factor].a, ring(kReal).negate(1)));
    return table_.intern({Kind::Reciprocal, Op::FDiv, kReal, 0, factor});
  };
  Expr result = table_.number(kReal, 1);
  for (unsigned i = 0; i < kMaxFactors && table_.is(monomial, Kind::Product); ++i) {
    result = multiply(result, invert(table_[monomial].b));
    monomial = table_[monomial].a;
  }
  return multiply(result, invert(monomial));
}

Expr Algebra::divide(Expr x, Expr y) {
  const bool byConstant = table_.is(y, Kind::Number);
  if (byConstant && table_.value(y) != 0) return scale(x, rationals_.inverse(table_.value(y)));
  if (byConstant || strength_ == Strength::Factored) {
    return table_.intern({Kind::Apply, Op::FDiv, kReal, 0, x, y});
  }
  Member& inverse = reciprocals_[y];
  if (inverse.expr == kNoExpr) {
    const Scaled scaled = factorOutExponential(y);
    const Member divisor = content(scaled.rest);
    inverse = {reciprocal(divisor.expr), rationals_.inverse(divisor.coefficient)};
    if (scaled.exponent != kNoExpr)
      inverse.expr = multiply(inverse.expr, reciprocal(exponential(scaled.exponent)));
  }
  return scale(multiply(x, inverse.expr), inverse.coefficient);
}

Expr Algebra::magnitude(Expr x) {
  const Member part = content(x);
  const Ring reals = ring(kReal);
  return scale(apply({Op::FAbs, kReal}, kReal, {part.expr}), reals.isNegative(part.coefficient)
                                                                 ? reals.negate(part.coefficient)
                                                                 : part.coefficient);
}

}  // namespace clprove::term::normal
