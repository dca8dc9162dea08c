#include "summary/facts/float_positions.hpp"

#include <cmath>

#include "summary/facts/translator.hpp"
#include "term/float_bits.hpp"

namespace clprove::summary {

namespace {

constexpr unsigned kDeepestFloat = 12;
constexpr double kLargestPlaced = 0x1p66;
constexpr arith::Range kPositions{-(Int{1} << 67), Int{1} << 67};

Int positionOf(double value) {
  value = std::clamp(value, -kLargestPlaced, kLargestPlaced);
  return 2 * static_cast<Int>(std::floor(value)) + (value == std::floor(value) ? 0 : 1);
}

/// The positions up to which each whole number is a float.
arith::Range exactPositions(Type type) {
  const Int most = Int{4} << term::fractionBits(type);
  return {-most, most};
}

}  // namespace

bool FloatPositions::isWhole(Term real, unsigned depth) const {
  const term::Node& node = terms_.node(real);
  if (node.op == Op::Const)
    return positionOf(
               std::fmax(term::toDouble(node.type, terms_.immediate(real)), -kLargestPlaced)) %
               2 ==
           0;
  const bool joins = (node.op == Op::FAdd || node.op == Op::FSub) && depth < 4;
  return node.op == Op::SToF || node.op == Op::UToF || node.op == Op::FRound ||
         (joins && isWhole(node.a, depth + 1) && isWhole(node.b, depth + 1));
}

FloatPositions::Position FloatPositions::unknown(Term real) {
  const term::FloatRange range = read_.intervals().ofFloat(real);
  const arith::Range positions =
      range.low() <= range.high() ? arith::Range{positionOf(range.low()), positionOf(range.high())}
                                  : kPositions;
  return {read_.unknown(real, Translator::About::Position, positions),
          range.mayBeNan ? algebra_.less(0, read_.unknown(real, Translator::About::Number, {0, 1}))
                         : kAlways};
}

/// Rounding is monotone, so a sum stays between the whole numbers around its exact value. It may
/// reach them.
FloatPositions::Position FloatPositions::ofSum(Term real, const Position& a, const Position& b) {
  const auto isEven = [](const Polynomial& x) {
    return arith::gcd(x.content(), x.constant()) % 2 == 0;
  };
  Position any = unknown(real);
  if (!isEven(a.twice) && !isEven(b.twice)) return any;
  const Polynomial sum = a.twice + b.twice;
  const Polynomial odd = algebra_.remainder(sum, 2);
  const arith::Range exact = exactPositions(terms_.type(real));
  const Formula isPlaced = algebra_.all(
      {a.isNumber, b.isNumber, algebra_.within(isEven(b.twice) ? b.twice : a.twice, exact),
       algebra_.within(sum, exact)});
  const Polynomial rounded =
      sum + algebra_.choice(algebra_.less(0, odd),
                            read_.unknown(real, Translator::About::Rounding, {-1, 1}), 0);
  return {algebra_.choice(isPlaced, rounded, any.twice, true),
          algebra_.either(isPlaced, any.isNumber)};
}

FloatPositions::Position FloatPositions::compute(Term real) {
  const term::Node node = terms_.node(real);
  switch (node.op) {
    case Op::Const: {
      const double value = term::toDouble(node.type, terms_.immediate(real));
      if (std::isnan(value)) return {0, kNever};
      return value != 0 && std::abs(value) < term::Format(node.type).smallestNormal
                 ? unknown(real)
                 : Position{positionOf(value)};
    }
    case Op::SToF:
    case Op::UToF: {
      const Polynomial twice = read_.number(node.a, node.op == Op::SToF) * 2;
      const arith::Range exact = exactPositions(node.type);
      const Polynomial beyond =
          read_.unknown(real, Translator::About::Beyond, {exact.high / 2, kPositions.high / 2}) * 2;
      return {algebra_.choice(algebra_.within(twice, exact), twice,
                              algebra_.choice(algebra_.less(0, twice), beyond, -beyond), true)};
    }
    case Op::FNeg: return {-of(node.a).twice, of(node.a).isNumber};
    case Op::FAbs:
      return {algebra_.maximum(of(node.a).twice, -of(node.a).twice), of(node.a).isNumber};
    case Op::FAdd: return ofSum(real, of(node.a), of(node.b));
    case Op::FSub: return ofSum(real, of(node.a), {-of(node.b).twice, of(node.b).isNumber});
    case Op::FMin:
    case Op::FMax: {
      const Position a = of(node.a);
      const Position b = of(node.b);
      const Polynomial both = node.op == Op::FMin ? algebra_.minimum(a.twice, b.twice)
                                                  : algebra_.maximum(a.twice, b.twice);
      return {algebra_.choice(a.isNumber, algebra_.choice(b.isNumber, both, a.twice), b.twice),
              algebra_.either(a.isNumber, b.isNumber)};
    }
    case Op::FRound: {
      const Position a = of(node.a);
      flushesAlike = true;
      const Polynomial below = algebra_.quotient(a.twice, 2);
      const Polynomial above = algebra_.quotient(a.twice + 1, 2);
      const term::Rounding way{node.aux};
      if (way == term::Rounding::Down || way == term::Rounding::Up)
        return {(way == term::Rounding::Down ? below : above) * 2, a.isNumber};
      const Formula goesDown =
          way == term::Rounding::TowardZero
              ? algebra_.atLeastZero(a.twice)
              : algebra_.less(0, read_.unknown(real, Translator::About::Rounding, {0, 1}));
      return {algebra_.choice(goesDown, below, above) * 2, a.isNumber};
    }
    case Op::Ite: {
      const Formula condition = read_.truth(node.a);
      const Position yes = of(node.b);
      const Position no = of(node.c);
      return {algebra_.choice(condition, yes.twice, no.twice),
              algebra_.either(algebra_.both(condition, yes.isNumber),
                              algebra_.both(algebra_.negate(condition), no.isNumber))};
    }
    case Op::Reordered: return of(node.b);
    default: return unknown(real);
  }
}

FloatPositions::Position FloatPositions::of(Term real) {
  if (const auto known = known_.find(real); known != known_.end()) return known->second;
  ++depth_;
  const Position position = depth_ > kDeepestFloat ? unknown(real) : compute(real);
  --depth_;
  return known_[real] = position;
}

Polynomial FloatPositions::ofConversion(Term term) {
  const term::Node node = terms_.node(term);
  const bool isSigned = node.op == Op::FToS || node.op == Op::FToSSat;
  const arith::Range range = rangeOfType(node.type, isSigned);
  const Position x = of(node.a);
  const Polynomial whole =
      algebra_.choice(algebra_.atLeastZero(x.twice), algebra_.quotient(x.twice, 2),
                      algebra_.quotient(x.twice + 1, 2));
  if (node.op == Op::FToSSat || node.op == Op::FToUSat)
    return algebra_.choice(x.isNumber,
                           algebra_.minimum(algebra_.maximum(whole, range.low), range.high), 0);
  return algebra_.choice(algebra_.both(x.isNumber, algebra_.within(whole, range)), whole,
                         read_.unknown(term, Translator::About::Position, range), true);
}

/// Two floats at one odd position, or at an end, may be in either order.
std::optional<Formula> FloatPositions::ofComparison(Term term) {
  const term::Node node = terms_.node(term);
  if (node.op == Op::FIsNan) return algebra_.negate(of(node.a).isNumber);
  if (!isWhole(node.a) && !isWhole(node.b)) return std::nullopt;
  const Position a = of(node.a);
  const Position b = of(node.b);
  flushesAlike = true;
  const Polynomial& whole = isWhole(node.b) ? b.twice : a.twice;
  const Formula isOpen = algebra_.either(
      algebra_.negate(algebra_.within(whole, {kPositions.low + 2, kPositions.high - 2})),
      algebra_.less(0, algebra_.remainder(whole, 2)));
  const Formula guess = algebra_.less(0, read_.unknown(term, Translator::About::Rounding, {0, 1}));
  const Formula onTie =
      node.op == Op::FLt ? algebra_.both(isOpen, guess) : algebra_.implies(isOpen, guess);
  const Formula isOrdered =
      node.op == Op::FEq ? algebra_.equal(a.twice, b.twice) : algebra_.atMost(a.twice, b.twice);
  return algebra_.all({a.isNumber, b.isNumber,
                       onTie == kNever ? algebra_.less(a.twice, b.twice) : isOrdered,
                       algebra_.either(onTie, algebra_.less(a.twice, b.twice))});
}

}  // namespace clprove::summary
