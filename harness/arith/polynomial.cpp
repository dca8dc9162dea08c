#include "arith/polynomial.hpp"

#include <functional>

namespace clprove::arith {

Monomial Monomial::without(Atom atom) const {
  Monomial rest = *this;
  auto* const at = std::find(rest.atoms.begin(), rest.atoms.end(), atom);
  *std::copy(at + 1, rest.atoms.end(), at) = 0;
  return rest;
}

Monomial Monomial::operator*(const Monomial& other) const {
  if (degree() + other.degree() > atoms.size()) throw TooLarge{};
  Monomial product;
  std::merge(atoms.begin(), atoms.begin() + degree(), other.atoms.begin(),
             other.atoms.begin() + other.degree(), product.atoms.begin(), std::greater());
  return product;
}

Polynomial Polynomial::of(const Monomial& monomial, Int coefficient) {
  if (monomial.degree() == 0 || coefficient == 0) return coefficient;
  Polynomial result;
  result.summands_.push_back({monomial, checked(coefficient)});
  return result;
}

unsigned Polynomial::degree() const {
  unsigned most = 0;
  for (const Summand& one : summands_) most = std::max(most, one.monomial.degree());
  return most;
}

Atom Polynomial::asAtom() const {
  const bool isOne =
      summands_.size() == 1 && constant_ == 0 && summands_[0].coefficient == 1 && degree() == 1;
  return isOne ? summands_[0].monomial.atoms[0] : 0;
}

Int Polynomial::coefficientOf(const Monomial& monomial) const {
  for (const Summand& one : summands_) {
    if (one.monomial == monomial) return one.coefficient;
  }
  return 0;
}

Int Polynomial::content() const {
  Int common = 0;
  for (const Summand& one : summands_) {
    if (common != 1) common = gcd(common, one.coefficient);
  }
  return common;
}

Polynomial Polynomial::dividedBy(Int divisor) const {
  Polynomial result(floorDiv(constant_, divisor));
  for (const Summand& one : summands_) {
    if (const Int part = floorDiv(one.coefficient, divisor); part != 0)
      result.summands_.push_back({one.monomial, part});
  }
  return result;
}

Polynomial Polynomial::cofactorOf(Atom factor) const {
  Polynomial result;
  for (const Summand& one : summands_) {
    if (one.monomial.has(factor)) result.add(of(one.monomial.without(factor), one.coefficient));
  }
  return result;
}

Polynomial Polynomial::multipleOf(const Monomial& factors) const {
  Polynomial result = *this;
  for (const Atom factor : factors.factors()) result = result.cofactorOf(factor);
  return result;
}

void Polynomial::add(const Polynomial& other, Int scale) {
  constant_ = checked(constant_ + times(other.constant_, scale));
  if (other.summands_.empty() || scale == 0) return;
  std::vector<Summand> sum;
  sum.reserve(summands_.size() + other.summands_.size());
  auto mine = summands_.begin();
  for (const Summand& theirs : other.summands_) {
    while (mine != summands_.end() && mine->monomial < theirs.monomial) sum.push_back(*mine++);
    Int coefficient = times(theirs.coefficient, scale);
    if (mine != summands_.end() && mine->monomial == theirs.monomial)
      coefficient = checked(coefficient + mine++->coefficient);
    if (coefficient != 0) sum.push_back({theirs.monomial, coefficient});
  }
  sum.insert(sum.end(), mine, summands_.end());
  summands_ = std::move(sum);
}

Polynomial operator*(const Polynomial& a, const Polynomial& b) {
  constexpr std::size_t kMostProducts = 1 << 10;
  if (a.summands_.size() * b.summands_.size() > kMostProducts) throw TooLarge{};
  if (a.summands_.size() < b.summands_.size()) return b * a;
  Polynomial product;
  product.add(a, b.constant_);
  for (const Polynomial::Summand& factor : b.summands_) {
    // A common factor keeps the order.
    Polynomial part;
    for (const Polynomial::Summand& one : a.summands_)
      part.summands_.push_back({one.monomial * factor.monomial, one.coefficient});
    product.add(part, factor.coefficient);
    product.add(Polynomial::of(factor.monomial, factor.coefficient), a.constant_);
  }
  return product;
}

}  // namespace clprove::arith
