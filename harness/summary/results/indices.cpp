#include "summary/results/indices.hpp"

#include "summary/facts/candidates.hpp"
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

/// Where the form of an index shows them.
std::optional<std::pair<Polynomial, Polynomial>> Indices::rowAndColumn(Context context,
                                                                       const Polynomial& index,
                                                                       const Polynomial& pitch) {
  const auto& [leading, scale] = pitch.summands().back();
  const Polynomial row = scale > 0 ? index.multipleOf(leading).dividedBy(scale) : 0;
  const Polynomial column = index - row * pitch;
  const auto holds = [&](Formula formula) {
    return prover.proves(context, formula, Effort::Medium);
  };
  if (row == 0 || !holds(algebra.less(column, pitch)) || !holds(algebra.atLeastZero(column)))
    return std::nullopt;
  return std::pair(row, column);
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
    if (const Int scale = divisor.content(); scale > 1 && divisor.constant() == 0) {
      const Polynomial size = divisor.dividedBy(scale);
      if (const auto place = rowAndColumn(context, operands[0], size))
        return isQuotient ? algebra.quotient(place->first, scale)
                          : algebra.remainder(place->first, scale) * size + place->second;
    }
    if (whole != 0 && prover.proves(context, algebra.less(0, divisor), Effort::Quick))
      return isQuotient ? whole + algebra.quotient(rest, divisor)
                        : algebra.remainder(rest, divisor);
  }
  return algebra.remake(atom, std::move(operands), kAlways);
}

/// Writes `8 * (x / 8) + x % 8` as `x`.
Polynomial Indices::joined(Polynomial a) {
  for (const Atom atom : algebra.atomsOf(a)) {
    const AtomNode& node = algebra.atom(atom);
    if (node.kind != AtomNode::Kind::Remainder || node.isWrap() || !node.operands[1].isConstant() ||
        node.operands[1].constant() < 1)
      continue;
    const Polynomial scale = a.cofactorOf(atom);
    const Polynomial whole = algebra.quotient(node.operands[0], node.operands[1]);
    if (scale != 0 && whole.asAtom() != 0 &&
        a.cofactorOf(whole.asAtom()) == scale * node.operands[1])
      return joined(a +
                    (node.operands[0] - whole * node.operands[1] - Polynomial::of(atom)) * scale);
  }
  return algebra.withRemainders(std::move(a));
}

Polynomial Indices::withoutDivisions(Context context, const Polynomial& a) {
  return joined(arith::mapAtoms(a, [&](Atom atom) {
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

Formula Indices::shortened(Context context, Formula formula) {
  constexpr std::size_t kMostTried = 32;
  std::vector<Polynomial> literals;
  collectLiterals(algebra, formula, literals);
  if (literals.size() < 2 || literals.size() > kMostTried) return formula;
  // The conjunction of those that follow, if it is enough.
  std::vector<Formula> implied;
  const Context inside = prover.extend(context, formula);
  const bool hasChoice = std::ranges::any_of(algebra.conjunctsOf(formula), [&](Formula part) {
    return !algebra.formula(part).parts.empty();
  });
  for (const Polynomial& literal : hasChoice ? literals : std::vector<Polynomial>()) {
    if (prover.proves(inside, algebra.atLeastZero(literal), Effort::Quick))
      implied.push_back(algebra.atLeastZero(literal));
  }
  if (!hasChoice) implied = algebra.conjunctsOf(formula);
  if (hasChoice &&
      !prover.proves(prover.extend(context, algebra.all(implied)), formula, Effort::Quick))
    return formula;
  for (std::size_t at = implied.size(); at-- > 0;) {
    const Formula one = std::exchange(implied[at], kAlways);
    if (!prover.proves(prover.extend(context, algebra.all(implied)), one, Effort::Quick))
      implied[at] = one;
  }
  return algebra.all(implied);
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
