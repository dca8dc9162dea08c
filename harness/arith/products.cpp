#include "arith/products.hpp"

namespace clprove::arith {

namespace {

constexpr std::size_t kMostSplits = 48;

}  // namespace

Products::Products(Algebra& algebra, const Relaxation& relaxation,
                   std::span<const Held> inequalities, Valuation& point)
    : algebra_(algebra), relaxation_(relaxation), inequalities_(inequalities), point_(point) {
  for (const Held& one : inequalities) collect(algebra.formula(one.formula).polynomial);
  // Where one inequality bounds a product that another has, the two add up to one index.
  for (std::size_t second = 0; second < signed_.size(); ++second) {
    for (std::size_t first = 0; first < second; ++first) {
      if (signed_[first].first == signed_[second].first)
        offer(signed_[first].first, signed_[first].second + signed_[second].second, true);
    }
  }
  for (const Monomial& product : relaxation.columns()) {
    for (const Atom factor : product.factors())
      offer(factor, Polynomial::of(product.without(factor)));
  }
  std::ranges::stable_sort(broken_, {}, [](const Split& split) { return ~split.weight; });
}

unsigned Products::productsWith(Atom factor) const {
  return std::ranges::count_if(relaxation_.columns(), [&](const Monomial& column) {
    return column.degree() > 1 && column.has(factor);
  });
}

void Products::collect(const Polynomial& a) {
  for (const auto& [monomial, coefficient] : a.summands()) {
    if (monomial.degree() == 1) continue;
    for (const Atom factor : monomial.factors()) {
      const Polynomial whole = a.cofactorOf(factor);
      const std::pair entry(factor, whole.dividedBy(whole.content()));
      if (std::ranges::count(signed_, entry) != 0) continue;
      signed_.push_back(entry);
      offer(factor, entry.second);
    }
  }
}

void Products::offer(Atom factor, Polynomial cofactor, bool isPair) {
  if (cofactor.isConstant() || broken_.size() == kMostSplits) return;
  cofactor = cofactor.dividedBy(cofactor.content());
  if (cofactor.summands()[0].coefficient < 0) cofactor = -cofactor;
  const Polynomial x = Polynomial::of(factor);
  const auto isSame = [&](const Split& other) {
    return other.factor == factor && other.cofactor == cofactor;
  };
  if (point_(x * cofactor) != times(point_(x), point_(cofactor)) &&
      std::ranges::none_of(broken_, isSame))
    broken_.push_back({factor, cofactor,
                       cofactor.summands().size() == 1 ? 0
                       : isPair
                           ? cofactor.degree()
                           : kMostSplits + 4 * cofactor.summands().size() + cofactor.degree()});
}

const Relaxation::Bounds& Products::boundsOf(const Polynomial& a) {
  const auto known = bounds_.find(a);
  return known != bounds_.end() ? known->second : bounds_[a] = relaxation_.boundsOf(a);
}

std::optional<Held> Products::bySign(bool isIndex, std::vector<Formula>& lemmas) {
  for (const auto& [factor, cofactor, weight] : broken_) {
    if (isIndex && weight == 0) break;
    const Polynomial x = Polynomial::of(factor);
    const Elimination::Bound& low = boundsOf(x).low;
    if (low.value < 0) continue;
    const std::array facts{algebra_.atLeastZero((x - low.value) * (cofactor - 1)),
                           algebra_.atLeastZero((low.value - x) * (cofactor + 1)),
                           algebra_.equal(x * cofactor, 0)};
    const Formula cases = algebra_.any({algebra_.both(algebra_.less(0, cofactor), facts[0]),
                                        algebra_.both(algebra_.less(cofactor, 0), facts[1]),
                                        algebra_.both(algebra_.equal(cofactor, 0), facts[2])});
    if (point_.holds(cases)) continue;
    for (const Formula fact : facts) {
      for (const Formula part : algebra_.conjunctsOf(fact)) lemmas.push_back(part);
    }
    return Held{cases, low.reason};
  }
  return std::nullopt;
}

std::vector<Held> Products::fromBounds(bool usesLarge) {
  constexpr std::size_t kFewLemmas = 3;
  const Int largest = usesLarge ? Int{1} << 40 : 1 << 10;
  std::vector<Held> lemmas;
  const auto offer = [&](const Polynomial& atLeastZero, Reason reason) {
    if (point_(atLeastZero) < 0) lemmas.push_back({algebra_.atLeastZero(atLeastZero), reason});
  };
  for (const auto& [factor, cofactor, weight] : broken_) {
    if (lemmas.size() >= kFewLemmas) break;
    const Polynomial x = Polynomial::of(factor);
    const auto& [xLow, xHigh] = boundsOf(x);
    const auto& [low, high] = boundsOf(cofactor);
    const Range product = Range{xLow.value, xHigh.value} * Range{low.value, high.value};
    const Reason all = xLow.reason | xHigh.reason | low.reason | high.reason;
    const std::size_t before = lemmas.size();
    for (const auto* end : {&xLow, &xHigh}) {
      for (const auto* other : {&low, &high}) {
        if (std::max(magnitude(end->value), magnitude(other->value)) <= largest)
          offer((x - end->value) * (cofactor - other->value) *
                    ((end == &xLow) == (other == &low) ? 1 : -1),
                end->reason | other->reason);
      }
    }
    if (xLow.value == xHigh.value) {
      for (const int sign : {1, -1})
        offer((x - xLow.value) * cofactor * sign, xLow.reason | xHigh.reason);
    }
    if (lemmas.size() != before) continue;
    if (product.high < kInfinity / 2) offer(product.high - x * cofactor, all);
    if (product.low > -kInfinity / 2) offer(x * cofactor - product.low, all);
  }
  return lemmas;
}

std::vector<Held> Products::fromOrders() {
  constexpr std::size_t kMostSummands = 3;
  std::vector<Held> lemmas;
  for (const Held& one : inequalities_) {
    const Polynomial& order = algebra_.formula(one.formula).polynomial;
    const auto isFactor = [&](const Polynomial::Summand& part) {
      return productsWith(part.monomial.atoms[0]) != 0;
    };
    if (order.degree() > 2 || order.summands().size() < 2 ||
        order.summands().size() > kMostSummands || !std::ranges::all_of(order.summands(), isFactor))
      continue;
    for (const Monomial& column : relaxation_.columns()) {
      const auto isPresent = [&](const Polynomial::Summand& part) {
        return relaxation_.has(part.monomial * column);
      };
      if (column.degree() != 1 || std::ranges::none_of(order.summands(), isPresent)) continue;
      const Elimination::Bound& low = boundsOf(Polynomial::of(column)).low;
      if (low.value >= 0)
        lemmas.push_back({algebra_.atLeastZero((Polynomial::of(column) - low.value) * order),
                          one.reason | low.reason});
    }
  }
  return lemmas;
}

}  // namespace clprove::arith
