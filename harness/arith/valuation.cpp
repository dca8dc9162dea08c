#include "arith/valuation.hpp"

namespace clprove::arith {

void Valuation::set(const Monomial& monomial, Int value) {
  values_[monomial] = value;
  const AtomNode& node = algebra_->atom(monomial.atoms[0]);
  if (monomial.degree() == 1 && node.kind == AtomNode::Kind::Call && !node.operands.empty())
    calls_.push_back(monomial.atoms[0]);
}

Int Valuation::ofCall(Atom atom) {
  const AtomNode& node = algebra_->atom(atom);
  // The other's operands may hold this call.
  values_[Monomial{{atom}}] = node.range.nearest(0);
  for (const Atom other : calls_) {
    if (algebra_->atom(other).tag == node.tag &&
        std::ranges::equal(
            node.operands, algebra_->atom(other).operands,
            [this](const Polynomial& a, const Polynomial& b) { return (*this)(a) == (*this)(b); }))
      return values_[Monomial{{other}}];
  }
  return node.range.nearest(0);
}

Int Valuation::define(Atom atom) {
  const AtomNode& node = algebra_->atom(atom);
  if (node.kind == AtomNode::Kind::Call) return ofCall(atom);
  if (node.isChoice()) return (*this)(node.operands[holds(node.tag) ? 0 : 1]);
  const Int a = (*this)(node.operands[0]);
  const Int b = (*this)(node.operands[1]);
  switch (node.kind) {
    case AtomNode::Kind::Quotient: return b < 1 ? 0 : floorDiv(a, b);
    case AtomNode::Kind::Remainder: return b < 1 ? 0 : floorMod(a, b);
    case AtomNode::Kind::Minimum: return std::min(a, b);
    case AtomNode::Kind::BitXor: return (a ^ b) & node.range.high;
    default: return a & b;
  }
}

Int Valuation::of(const Monomial& monomial) {
  if (const auto known = values_.find(monomial); known != values_.end()) return known->second;
  const Atom first = monomial.atoms[0];
  const Int value = monomial.degree() == 1
                        ? define(first)
                        : times(of(Monomial{{first}}), of(monomial.without(first)));
  return values_[monomial] = value;
}

Int Valuation::operator()(const Polynomial& a) {
  Int sum = a.constant();
  for (const auto& [monomial, coefficient] : a.summands())
    sum = checked(sum + times(coefficient, of(monomial)));
  return sum;
}

std::vector<Atom> Valuation::atoms() const {
  std::vector<Atom> all;
  for (const auto& [monomial, value] : values_) {
    if (monomial.degree() == 1) all.push_back(monomial.atoms[0]);
  }
  std::ranges::sort(all);
  return all;
}

bool Valuation::holds(Formula formula) {
  const FormulaNode& node = algebra_->formula(formula);
  if (node.kind == FormulaNode::Kind::AtLeastZero) return (*this)(node.polynomial) >= 0;
  if (const auto known = truths_.find(formula); known != truths_.end()) return known->second;
  const auto isTrue = [this](Formula part) { return holds(part); };
  const bool truth = node.kind == FormulaNode::Kind::All ? std::ranges::all_of(node.parts, isTrue)
                                                         : std::ranges::any_of(node.parts, isTrue);
  return truths_[formula] = truth;
}

}  // namespace clprove::arith
