// x * (1 / x) = 1 and sqrt(x) * sqrt(x) = x, wherever the left side has a value.

#include <algorithm>

#include "term/normal/algebra.hpp"

namespace clprove::term::normal {
namespace {

constexpr std::size_t kMaxFactors = 12;
constexpr unsigned kMaxNesting = 4;

}  // namespace

/// x * y, if a factor of one annihilates a factor of the other; else kNoExpr. It may be a sum.
Expr Algebra::cancelFactors(Expr x, Expr y) {
  using Factors = absl::InlinedVector<Expr, 4>;
  const auto factorsOf = [&](Expr list) {
    Factors factors;
    for (; table_.is(list, Kind::Product) && factors.size() < kMaxFactors; list = table_[list].a) {
      factors.push_back(table_[list].b);
    }
    factors.push_back(list);
    return factors;
  };
  const auto inverseOf = [&](Expr factor) {
    return table_.is(factor, Kind::Reciprocal) ? table_[factor].a : kNoExpr;
  };
  // Only the root of a finite number is ever a factor.
  const auto isRoot = [&](Expr factor) { return table_.is(factor, Kind::Apply, Op::FSqrt); };
  if (nesting_ == kMaxNesting) return kNoExpr;

  Factors left = factorsOf(x);
  Factors right = factorsOf(y);
  for (Expr& p : left) {
    for (Expr& q : right) {
      const bool areInverse = inverseOf(p) == q || inverseOf(q) == p;
      if (!areInverse && (p != q || (!isRoot(p) && !isRoot(inverseOf(p))))) continue;
      ++nesting_;
      const Expr one = table_.number(kReal, 1);
      Expr result = one;
      if (!areInverse) result = isRoot(p) ? table_[p].a : divide(one, table_[inverseOf(p)].a);
      p = q = one;
      const auto productOf = [&](const Factors& factors) {
        Expr product = one;
        for (const Expr factor : factors) product = mergeFactors(product, factor);
        return product;
      };
      result = multiply(result, multiplyFactors(productOf(left), productOf(right)));
      --nesting_;
      return result;
    }
  }
  return kNoExpr;
}

}  // namespace clprove::term::normal
