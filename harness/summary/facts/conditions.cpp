// The part of Translator that reads conditions as formulas.
#include "summary/facts/translator.hpp"

namespace clprove::summary {

bool Translator::isCoordinate(Term real) const {
  const term::Node& node = terms_.node(real);
  return coordinates_.contains(real) ||
         ((node.op == Op::FAdd || node.op == Op::FSub || node.op == Op::FAbs) &&
          coordinates_.contains(node.a));
}

void Translator::findCoordinates() {
  for (std::vector<Term> open = trace_.converted; !open.empty();) {
    const Term real = open.back();
    open.pop_back();
    const term::Node& node = terms_.node(real);
    if (!node.type.isFloat() || node.op == Op::Const || !coordinates_.insert(real).second) continue;
    if (node.op == Op::FRound || node.op == Op::FMin || node.op == Op::FMax ||
        node.op == Op::FAdd || node.op == Op::FSub || node.op == Op::Ite ||
        node.op == Op::Reordered || node.op == Op::FNeg || node.op == Op::FAbs)
      open.insert(open.end(), {node.a, node.b, node.c});
  }
}

Formula Translator::decide(Term condition) {
  const term::Node node = terms_.node(condition);
  const auto isOne = [&](const Polynomial& bit) { return algebra_.less(0, bit); };
  if (setting_.symbols.originOf(condition) != nullptr) return isOne(modular(condition));
  if (node.op == Op::Const) return condition == kTrue ? kAlways : kNever;
  if (node.op == Op::Input || node.op == Op::InputAt) return isOne(ofInput(condition));
  if (node.op >= Op::FEq && node.op <= Op::FIsNan && depth_ <= kDeepestTerm &&
      (isCoordinate(node.a) || isCoordinate(node.b))) {
    if (const auto placed = floats_.ofComparison(condition)) return *placed;
  }
  if (depth_ > kDeepestTerm || terms_.type(node.a).isFloat()) return isOne(opaque(condition));
  const auto differ = [&](Formula a, Formula b) {
    return algebra_.either(algebra_.both(a, algebra_.negate(b)),
                           algebra_.both(algebra_.negate(a), b));
  };
  const bool isOnBits = terms_.type(node.a) == term::kBool;
  const auto overflows = [&](const Polynomial& exact) {
    return algebra_.negate(algebra_.within(exact, rangeOfType(terms_.type(node.a), true)));
  };
  const auto cost = [&](bool isSigned) {
    return (algebra_.isUnsettled(number(node.a, isSigned)) ? 1 : 0) +
           (algebra_.isUnsettled(number(node.b, isSigned)) ? 1 : 0);
  };
  switch (node.op) {
    case Op::Not: return algebra_.negate(truth(node.a));
    case Op::And:
    case Op::Or: {
      const Formula first = truth(node.a);
      return node.op == Op::And ? algebra_.both(first, truth(node.b))
                                : algebra_.either(first, truth(node.b));
    }
    case Op::Xor: return differ(truth(node.a), truth(node.b));
    case Op::Ite:
      return algebra_.either(algebra_.both(truth(node.a), truth(node.b)),
                             algebra_.both(algebra_.negate(truth(node.a)), truth(node.c)));
    case Op::Eq: {
      if (isOnBits) return algebra_.negate(differ(truth(node.a), truth(node.b)));
      const bool isSigned = cost(true) < cost(false) || (cost(true) == cost(false) &&
                                                         algebra_.rangeOf(modular(node.a)).low < 0);
      return algebra_.equal(number(node.a, isSigned), number(node.b, isSigned));
    }
    case Op::Ult: {
      // One unsigned comparison is the usual test that a signed number is in a range.
      const arith::Range signedOnes = rangeOfType(terms_.type(node.a), true);
      const arith::Range left = algebra_.rangeOf(modular(node.a));
      const Polynomial end = number(node.b, false);
      if (isOnBits || left.low >= 0 || left.high > signedOnes.high ||
          algebra_.rangeOf(end).high > signedOnes.high + 1)
        return algebra_.less(number(node.a, false), end);
      return algebra_.both(algebra_.atLeastZero(number(node.a, true)),
                           algebra_.less(number(node.a, true), end));
    }
    case Op::Extract:
      return isOne(algebra_.remainder(algebra_.quotient(modular(node.a), Int{1} << node.aux), 2));
    default: break;
  }
  switch (isOnBits ? Op::Const : node.op) {
    case Op::Slt: return algebra_.less(number(node.a, true), number(node.b, true));
    case Op::SAddOverflows: return overflows(number(node.a, true) + number(node.b, true));
    case Op::SSubOverflows: return overflows(number(node.a, true) - number(node.b, true));
    case Op::SMulOverflows: return overflows(number(node.a, true) * number(node.b, true));
    default: return isOne(opaque(condition));
  }
}

Formula Translator::truth(Term condition) {
  if (const auto known = truths_.find(condition); known != truths_.end()) return known->second;
  const Deeper deeper(depth_);
  setting_.session.budget.burn(4);
  Formula result = kAlways;
  try {
    result = decide(condition);
  } catch (const arith::TooLarge&) {
    result = algebra_.less(0, opaque(condition));
  }
  return truths_[condition] = result;
}

}  // namespace clprove::summary
