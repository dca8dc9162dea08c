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

/// Any two members of an exclusive or decide the third. kAlways if the point breaks no such fact.
Formula ofXors(Algebra& algebra, Atom first, Atom second, Valuation& point) {
  const std::array<Polynomial, 3> mine = algebra.membersOfXor(first);
  const std::array<Polynomial, 3> theirs = algebra.membersOfXor(second);
  std::array<unsigned, 3> partner{0, 1, 2};
  do {
    std::array<bool, 3> agrees{};
    for (unsigned at = 0; at < 3; ++at) agrees[at] = point(mine[at]) == point(theirs[partner[at]]);
    if (std::ranges::count(agrees, true) != 2) continue;
    std::vector<Formula> cases;
    for (unsigned at = 0; at < 3; ++at) {
      const Formula same = algebra.equal(mine[at], theirs[partner[at]]);
      cases.push_back(agrees[at] ? algebra.negate(same) : same);
    }
    return algebra.any(cases);
  } while (std::next_permutation(partner.begin(), partner.end()));
  return kAlways;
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
      if (a.kind == AtomNode::Kind::BitXor) {
        if (const Formula lemma = ofXors(algebra, first.atoms[0], second.atoms[0], point);
            isNew(lemma))
          return lemma;
        continue;
      }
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
