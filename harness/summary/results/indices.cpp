#include "summary/results/indices.hpp"

#include "support/invariant.hpp"

namespace clprove::summary {

using arith::AtomNode;
using arith::Effort;

Indices::Indices(arith::Algebra& shared, const Budget& budget, std::function<Formula(Atom)> factOf)
    : algebra(shared),
      prover(shared, budget,
             [this, ofInput = std::move(factOf)](Atom atom) {
               return isTripCount(atom) ? defines(atom, Polynomial::of(atom)) : ofInput(atom);
             }),
      tripCount_(shared.addFunction({"trips[", {0, arith::kInfinity}})) {}

Polynomial Indices::tripCount(const Polynomial& room, const Polynomial& step) {
  if (step.isConstant() && step.constant() > 0) {
    Polynomial count = algebra.maximum(algebra.quotient(room, step) + 1, 0);
    if (count.isConstant()) return count;
    if (step == 1 && count == room + 1) return count;
  }
  return algebra.call(tripCount_, {room, step});
}

bool Indices::isTripCount(Atom atom) const {
  return algebra.atom(atom).kind == AtomNode::Kind::Call && algebra.atom(atom).tag == tripCount_;
}

Formula Indices::defines(Atom count, const Polynomial& value) {
  const Polynomial& room = algebra.atom(count).operands[0];
  const Polynomial& step = algebra.atom(count).operands[1];
  const Formula rises = algebra.less(0, step);
  return algebra.both(
      algebra.implies(rises, algebra.less(room, step * value)),
      algebra.either(algebra.atMost(value, 0),
                     algebra.both(rises, algebra.atMost(step * (value - 1), room))));
}

Polynomial Indices::withoutDivision(Context context, Atom atom) {
  const AtomNode& node = algebra.atom(atom);
  if (node.operands.empty() || node.isChoice()) return Polynomial::of(atom);
  std::vector<Polynomial> operands = node.operands;
  for (Polynomial& operand : operands) operand = withoutDivisions(context, operand);
  if (isTripCount(atom)) return tripCount(operands[0], operands[1]);
  const bool isQuotient = node.kind == AtomNode::Kind::Quotient;
  if (isQuotient || (node.kind == AtomNode::Kind::Remainder && !node.isWrap())) {
    const Polynomial divisor = operands[1];
    Polynomial whole;
    if (!divisor.isConstant() && divisor.summands().back().coefficient > 0) {
      const auto& [leading, scale] = divisor.summands().back();
      whole = operands[0].multipleOf(leading).dividedBy(scale);
    } else if (divisor.isConstant() && divisor.constant() > 0) {
      for (const auto& [monomial, coefficient] : operands[0].summands()) {
        if (coefficient % divisor.constant() == 0)
          whole.add(Polynomial::of(monomial, coefficient / divisor.constant()));
      }
    }
    const Polynomial rest = operands[0] - whole * divisor;
    if (prover.proves(context, algebra.both(algebra.less(rest, divisor), algebra.atLeastZero(rest)),
                      Effort::Medium))
      return isQuotient ? whole : rest;
    if (whole != 0 && prover.proves(context, algebra.less(0, divisor), Effort::Quick))
      return isQuotient ? whole + algebra.quotient(rest, divisor)
                        : algebra.remainder(rest, divisor);
  }
  return algebra.remake(atom, std::move(operands), kAlways);
}

Polynomial Indices::withoutDivisions(Context context, const Polynomial& a) {
  return algebra.withRemainders(arith::mapAtoms(a, [&](Atom atom) {
    if (algebra.atom(atom).operands.empty() || algebra.atom(atom).isSize)
      return Polynomial::of(atom);
    if (const auto known = divisions_.find({context, atom}); known != divisions_.end())
      return known->second;
    Polynomial result = withoutDivision(context, atom);
    return divisions_[{context, atom}] = std::move(result);
  }));
}

Polynomial Indices::simplify(Context context, const Polynomial& a) {
  if (a.isConstant()) return a;
  return withoutDivisions(context, prover.simplify(context, withoutDivisions(context, a)));
}

Formula Indices::simplify(Context context, Formula formula) {
  const auto divide = [&](const auto& self, Formula part) -> Formula {
    const arith::FormulaNode& node = algebra.formula(part);
    if (node.kind == arith::FormulaNode::Kind::AtLeastZero)
      return algebra.atLeastZero(withoutDivisions(context, node.polynomial));
    std::vector<Formula> parts = node.parts;
    for (Formula& one : parts) one = self(self, one);
    return node.kind == arith::FormulaNode::Kind::All ? algebra.all(parts) : algebra.any(parts);
  };
  return formula <= kAlways ? formula : prover.simplify(context, divide(divide, formula));
}

Formula Indices::decide(Context context, Formula formula) {
  if (formula <= kAlways) return formula;
  std::vector<Formula> parts = algebra.conjunctsOf(simplify(context, formula));
  std::erase_if(parts, [&](Formula part) { return prover.proves(context, part, Effort::Medium); });
  const Formula rest = algebra.all(parts);
  return rest != kAlways && excludes(context, rest, Effort::Medium) ? kNever : rest;
}

Context Indices::assume(Context context, Formula formula) {
  if (formula == kAlways) return context;
  for (const Formula part : algebra.conjunctsOf(formula)) {
    const Formula simple = simplify(context, part);
    if (!prover.proves(context, simple, Effort::Quick)) context = prover.extend(context, simple);
  }
  return context;
}

bool Indices::excludes(Context context, Formula formula, Effort effort) {
  return formula == kNever || prover.proves(context, algebra.negate(formula), effort);
}

bool Indices::areEqual(Context context, const Polynomial& a, const Polynomial& b) {
  if ((a - b).isConstant()) return a == b;
  const Polynomial gap = simplify(context, a) - simplify(context, b);
  return gap.isConstant() ? gap == 0 : prover.proves(context, algebra.equal(gap, 0));
}

Atom Indices::fresh(arith::Range range) {
  CLPROVE_ASSERT(range.low < range.high);
  return algebra.variable("v" + std::to_string(++variables_), range).asAtom();
}

bool Indices::restsOnAny(const Polynomial& a, std::span<const Atom> atoms) {
  return std::ranges::any_of(algebra.atomsOf(a),
                             [&](Atom atom) { return std::ranges::count(atoms, atom) != 0; });
}

}  // namespace clprove::summary
