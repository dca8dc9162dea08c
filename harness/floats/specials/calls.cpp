// Functions of lifted terms. Those of one operand get their poles and limits from their nominal
// values; where another is singular, it is some function of its operands.
#include <cmath>

#include "floats/specials/lifting.hpp"
#include "term/numeric/image.hpp"

namespace clprove::floats {

using term::Function;

namespace {

bool hasScatteredPoles(Function function) {
  return function == Function::Tanpi || function == Function::Tgamma ||
         function == Function::Lgamma;
}

}  // namespace

/// For operands that are numbers: at least wherever the result is none, or rests on a zero's sign.
Mask Lifting::isSingular(const Node& node, const Lifted& a, const Lifted& b) {
  const auto isWhole = [&](Term x) {
    return masks.atom(store_.compare(Op::FEq, x, store_.make(Op::FRound, store_.type(x), x)));
  };
  const Function function{node.aux};
  const Term zero = store_.constant(store_.type(b.value == kNone ? a.value : b.value), 0);
  const auto inverts = [&] {
    const Mask isNegative = takesInteger(function)
                                ? masks.atom(store_.compare(Op::Slt, b.value, zero))
                                : masks.isNegative(b.value);
    return isNegative.isNever() ? isNegative : masks.both(masks.isZero(a.value), isNegative);
  };
  switch (function) {
    case Function::Pown: return inverts();
    case Function::Pow:
      return masks.either(inverts(), masks.both(masks.isNegative(a.value), !isWhole(b.value)));
    case Function::Powr:
      return masks.either(masks.isNegative(a.value),
                          masks.both(masks.isZero(a.value), !masks.isPositive(b.value)));
    case Function::Rootn: {
      const Mask isEven = !masks.atom(store_.resize(b.value, term::kBool, false));
      return masks.either(masks.either(inverts(), masks.atom(store_.eq(b.value, zero))),
                          masks.both(masks.isNegative(a.value), isEven));
    }
    case Function::Fmod:
    case Function::Remainder: return masks.isZero(b.value);
    case Function::Atan2:
    case Function::Atan2pi: return masks.both(masks.isZero(a.value), !masks.isPositive(b.value));
    case Function::Lgamma:
    case Function::Tgamma: return masks.both(!masks.isPositive(a.value), isWhole(a.value));
    case Function::Tanpi:
      return isWhole(store_.binary(Op::FAdd, a.value, number(store_, node.type, 0.5)));
    default: return {};
  }
}

Lifted Lifting::call(Term term, const std::array<Lifted, 3>& x) {
  const Node& node = store_.node(term);
  const Function function{node.aux};
  if (function == Function::Unspecified)
    return node.type.isFloat() ? arbitrary(term, term) : Lifted{term};
  const Lifted& a = x[0];
  const Lifted& b = x[1];
  Lifted result{remake(term, x)};

  if (node.b != kNone || hasScatteredPoles(function)) {
    const Mask inherited = masks.either(isSpecial(a), isSpecial(b));
    const Mask singular = masks.either(inherited, isSingular(node, a, b));
    if (singular.isNever()) return result;
    // Calls share their unknowns if their operands are equal, down to the signs of zeros.
    Term key = store_.constant(term::kI8, node.aux);
    for (const Lifted& operand : {a, b}) {
      if (operand.value == kNone) continue;
      std::vector<Term> parts{problem_.solver.normalize(operand.value, term::View::Real),
                              masks.termOf(operand.plus), masks.termOf(operand.minus)};
      if (store_.type(operand.value).isFloat() && function != Function::Fmod &&
          function != Function::Remainder)
        parts.push_back(masks.termOf(
            masks.both(masks.both(singular, isZero(operand)), signBitOfReal(operand.value))));
      for (const Term part : parts)
        key = store_.verbatim(Op::Call, term::kI8, key, part, kNone,
                              static_cast<std::uint8_t>(Function::Unspecified));
    }
    const bool isNumber = function == Function::Atan2 || function == Function::Atan2pi;
    const Lifted any = arbitrary(key, unknown(key, About::Value, node.type));
    const Mask open = isNumber ? inherited : singular;
    return {masks.choose(isNumber ? singular : inherited, any.value, result.value),
            masks.both(open, any.plus), masks.both(open, any.minus)};
  }

  const auto become = [&](Mask where, double limit) {
    if (where.isNever()) return;
    if (!std::isfinite(limit)) {
      if (!(limit < 0)) result.plus = masks.either(result.plus, where);
      if (!(limit > 0)) result.minus = masks.either(result.minus, where);
      return;
    }
    // The limits of the arctangent are irrational.
    const Term name = number(store_, term::kF64, limit);
    result.value = masks.choose(where,
                                std::fmod(limit, 0.5) == 0 ? number(store_, node.type, limit)
                                                           : unknown(name, About::Value, node.type),
                                result.value);
  };
  const auto at = [&](double operand) {
    return static_cast<double>(term::wideValue(function, operand, 0));
  };
  become(isNan(a), NAN);
  become(masks.both(a.minus, !a.plus), at(-HUGE_VAL));
  become(masks.both(a.plus, !a.minus), at(HUGE_VAL));
  const term::RealRange domain = term::domainOf(function);
  for (const double end : {domain.low, domain.high}) {
    if (std::isinf(end) || isSpecial(a).isAlways()) continue;
    const Term offset =
        end == 0 ? a.value
                 : store_.verbatim(Op::FSub, node.type, a.value, number(store_, node.type, end));
    become(masks.both(!isSpecial(a),
                      end == domain.low ? masks.isNegative(offset) : masks.isPositive(offset)),
           NAN);
    if (std::isfinite(at(end))) continue;
    const Mask pole = masks.both(!isSpecial(a), masks.isZero(offset));
    const Mask flipped =
        function == Function::Rsqrt && !pole.isNever() ? signBitOfReal(a.value) : Mask();
    become(masks.both(pole, !flipped), at(end));
    become(masks.both(pole, flipped), -at(end));
  }
  return result;
}

}  // namespace clprove::floats
