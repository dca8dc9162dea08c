#include "arith/congruence.hpp"

namespace clprove::arith {

namespace {

/// kAlways if the point does not break it.
Formula ofDivisions(Algebra& algebra, const AtomNode& a, const AtomNode& b, Valuation& point) {
  if (!a.dividesByVariable() || a.operands[1] != b.operands[1] ||
      point(a.operands[0]) == point(b.operands[0]))
    return kAlways;
  const Polynomial& divisor = a.operands[1];
  const Formula lemma =
      algebra.any({algebra.less(divisor, 1), algebra.equal(a.operands[0], b.operands[0]),
                   algebra.differ(algebra.quotient(a.operands[0], divisor),
                                  algebra.quotient(b.operands[0], divisor)),
                   algebra.differ(algebra.remainder(a.operands[0], divisor),
                                  algebra.remainder(b.operands[0], divisor))});
  return point.holds(lemma) ? kAlways : lemma;
}

}  // namespace

std::optional<Formula> brokenCongruence(Algebra& algebra, std::span<const Monomial> columns,
                                        Valuation& point,
                                        const std::function<bool(Formula)>& isNew) {
  for (const Monomial& second : columns) {
    const AtomNode& b = algebra.atom(second.atoms[0]);
    if (second.degree() != 1 || b.operands.empty()) continue;
    for (const Monomial& first : columns.first(&second - columns.data())) {
      const AtomNode& a = algebra.atom(first.atoms[0]);
      if (first.degree() != 1 || a.kind != b.kind) continue;
      if (const Formula lemma = ofDivisions(algebra, a, b, point); isNew(lemma)) return lemma;
      if (a.tag != b.tag || point(Polynomial::of(first)) == point(Polynomial::of(second)) ||
          !std::ranges::equal(
              a.operands, b.operands,
              [&](const Polynomial& x, const Polynomial& y) { return point(x) == point(y); }))
        continue;
      std::vector<Formula> cases{algebra.equal(Polynomial::of(first), Polynomial::of(second))};
      for (std::size_t at = 0; at < a.operands.size(); ++at)
        cases.push_back(algebra.differ(a.operands[at], b.operands[at]));
      if (const Formula lemma = algebra.any(cases); isNew(lemma)) return lemma;
    }
  }
  return std::nullopt;
}

}  // namespace clprove::arith
