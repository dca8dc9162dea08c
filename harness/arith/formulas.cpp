// The part of Algebra that makes formulas.
#include <iterator>

#include "arith/algebra.hpp"

namespace clprove::arith {

using FormulaKind = FormulaNode::Kind;

namespace {

void unite(std::vector<Atom>& atoms, const std::vector<Atom>& more) {
  std::vector<Atom> all;
  all.reserve(atoms.size() + more.size());
  std::set_union(atoms.begin(), atoms.end(), more.begin(), more.end(), std::back_inserter(all));
  atoms = std::move(all);
}

}  // namespace

Formula Algebra::intern(FormulaNode node) {
  const Formula next = formulas_.size();
  const Formula id = node.kind == FormulaKind::AtLeastZero
                         ? literalIds_.try_emplace(node.polynomial, next).first->second
                         : junctionIds_.try_emplace({node.kind, node.parts}, next).first->second;
  if (id != next) return id;
  node.isUnsettled =
      isUnsettled(node.polynomial) ||
      std::ranges::any_of(node.parts, [&](Formula part) { return formulas_[part].isUnsettled; });
  formulas_.push_back(std::move(node));
  atomsOfFormulas_.emplace_back();
  return id;
}

Formula Algebra::literal(const Polynomial& a, bool opensChoices) {
  const Range range = rangeOf(a);
  if (range.low >= 0 || range.high < 0) return range.low >= 0 ? kAlways : kNever;
  const Polynomial least = a.dividedBy(a.content());
  // A choice between two numbers is its condition.
  if (opensChoices && least.summands().size() == 1 && least.degree() == 1) {
    const auto& [monomial, coefficient] = least.summands()[0];
    const AtomNode& node = atoms_[monomial.atoms[0]];
    if (node.isChoice() && node.operands[0].isConstant() && node.operands[1].isConstant())
      return coefficient * node.operands[0].constant() + least.constant() >= 0 ? node.tag
                                                                               : negate(node.tag);
  }
  return intern(FormulaNode{FormulaKind::AtLeastZero, least});
}

Formula Algebra::within(const Polynomial& a, const Range& range) {
  return both(range.low == -kInfinity ? kAlways : atMost(range.low, a),
              range.high == kInfinity ? kAlways : atMost(a, range.high));
}

Formula Algebra::join(FormulaKind kind, const std::vector<Formula>& parts) {
  const Formula decisive = kind == FormulaKind::All ? kNever : kAlways;
  std::vector<Formula> flat;
  for (const Formula& part : parts) {
    const FormulaNode& node = formulas_[part];
    for (const Formula one : node.kind == kind ? std::span(node.parts) : std::span(&part, 1)) {
      const auto opposite = negations_.find(one);
      if (one == decisive ||
          (opposite != negations_.end() && std::ranges::count(flat, opposite->second) != 0))
        return decisive;
      if (std::ranges::count(flat, one) == 0) flat.push_back(one);
    }
  }
  return flat.size() == 1 ? flat[0] : intern(FormulaNode{kind, {}, std::move(flat)});
}

Formula Algebra::negate(Formula formula) {
  if (const auto known = negations_.find(formula); known != negations_.end()) return known->second;
  const FormulaNode& node = formulas_[formula];
  std::vector<Formula> parts = node.parts;
  for (Formula& part : parts) part = negate(part);
  const Formula opposite = node.kind == FormulaKind::AtLeastZero
                               ? literal(-node.polynomial - 1, false)
                           : node.kind == FormulaKind::All ? any(parts)
                                                           : all(parts);
  negations_.emplace(opposite, formula);
  return negations_[formula] = opposite;
}

std::vector<Formula> Algebra::conjunctsOf(Formula formula) const {
  return formulas_[formula].kind == FormulaKind::All ? formulas_[formula].parts
                                                     : std::vector{formula};
}

const std::vector<Atom>& Algebra::atomsUnder(Atom atom) {
  std::vector<Atom>& all = atomsOfAtoms_[atom];
  if (!all.empty()) return all;
  const AtomNode& node = atoms_[atom];
  if (node.isChoice()) all = atomsOf(node.tag);
  for (const Polynomial& operand : node.operands) unite(all, atomsOf(operand));
  all.push_back(atom);
  return all;
}

std::vector<Atom> Algebra::atomsOf(const Polynomial& a) {
  std::vector<Atom> all;
  for (const Polynomial::Summand& one : a.summands()) {
    for (const Atom atom : one.monomial.factors()) unite(all, atomsUnder(atom));
  }
  return all;
}

const std::vector<Atom>& Algebra::atomsOf(Formula formula) {
  std::vector<Atom>& all = atomsOfFormulas_[formula];
  if (!all.empty()) return all;
  all = atomsOf(formulas_[formula].polynomial);
  for (const Formula part : formulas_[formula].parts) unite(all, atomsOf(part));
  return all;
}

Polynomial Substitution::ofAtom(Atom atom) {
  if (const auto known = atoms_.find(atom); known != atoms_.end()) return known->second;
  const AtomNode& node = algebra_.atom(atom);
  const bool isHopeful = hopesFor == kAnyAtom ||
                         (hopesFor != 0 && std::ranges::binary_search(
                                               algebra_.atomsOf(Polynomial::of(atom)), hopesFor));
  std::vector<Polynomial> operands = node.operands;
  for (Polynomial& operand : operands) operand = (*this)(operand);
  if (ofCall && node.kind == AtomNode::Kind::Call) {
    if (auto value = ofCall(node.tag, operands)) return atoms_[atom] = std::move(*value);
  }
  const Polynomial result = isHopeful && node.isWrap()
                                ? operands[0] - operands[1] * usualQuotient(node)
                            : isHopeful && node.kind == AtomNode::Kind::Likely
                                ? operands[0]
                                : algebra_.remake(atom, std::move(operands),
                                                  node.isChoice() ? (*this)(node.tag) : kAlways);
  return atoms_[atom] = result;
}

Polynomial Substitution::operator()(const Polynomial& a) {
  const Polynomial result = mapAtoms(a, [this](Atom atom) { return ofAtom(atom); });
  return hopesFor != 0 ? algebra_.withRemainders(result) : result;
}

Formula Substitution::operator()(Formula formula) {
  if (const auto known = formulas_.find(formula); known != formulas_.end()) return known->second;
  const FormulaNode& node = algebra_.formula(formula);
  std::vector<Formula> parts = node.parts;
  for (Formula& part : parts) part = (*this)(part);
  const Formula result = node.kind == FormulaKind::AtLeastZero
                             ? algebra_.atLeastZero((*this)(node.polynomial))
                         : node.kind == FormulaKind::All ? algebra_.all(parts)
                                                         : algebra_.any(parts);
  return formulas_[formula] = result;
}

}  // namespace clprove::arith
