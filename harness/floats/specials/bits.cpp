// The ways between lifted floats and integers, on which the sign of a zero and rounding show.
#include <cmath>

#include "floats/specials/lifting.hpp"
#include "term/evaluate.hpp"
#include "term/float_bits.hpp"

namespace clprove::floats {

/// A condition that, if the real is zero, holds just if that zero is negative. A sum is -0 only if
/// all its parts are, so they pass on their sign bits without a test of the partial sums.
Term Lifting::signOfZero(Term root) {
  term::demand(stack_, root, [this](Term term) {
    if (zeroSigns_.get(term) != kNone) return kNone;
    const Node& node = store_.node(term);
    Term needed = kNone;
    const auto ofZero = [&](Term part) {
      if (zeroSigns_.get(part) == kNone) needed = part;
      return needed == kNone ? zeroSigns_.get(part) : kFalse;
    };
    const auto bit = [&](Term part) {
      const Op op = store_.node(part).op;
      if (op <= Op::InputAt || op == Op::Bitcast) return ofZero(part);
      const Term zero = number(store_, store_.type(part), 0);
      return store_.ite(store_.verbatim(Op::FEq, term::kBool, part, zero), ofZero(part),
                        store_.verbatim(Op::FLt, term::kBool, part, zero));
    };
    // For a sum, all of its parts have the sign bit.
    const auto ofSummand = [&](Term part) {
      const Node& sum =
          store_.node(store_.node(part).op == Op::Reordered ? store_.node(part).a : part);
      return sum.op == Op::FAdd || sum.op == Op::FSub || sum.op == Op::Fma || sum.op == Op::FMulAdd
                 ? ofZero(part)
                 : bit(part);
    };
    const auto ofProduct = [&] {
      return node.a == node.b ? kFalse : store_.binary(Op::Xor, bit(node.a), bit(node.b));
    };
    Term sign = kFalse;
    switch (node.op) {
      case Op::Const:
      case Op::Input:
      case Op::InputAt:
      case Op::Bitcast: {
        const Type bits = Type::integer(node.type.bits());
        sign = store_.compare(Op::Slt, store_.bitcast(term, bits), store_.constant(bits, 0));
        break;
      }
      case Op::FAbs:
      case Op::SToF:
      case Op::UToF: break;
      case Op::FNeg: sign = store_.negate(ofZero(node.a)); break;
      case Op::FSqrt: sign = ofZero(node.a); break;
      case Op::FRound: sign = bit(node.a); break;
      case Op::Ite: sign = store_.ite(node.a, ofZero(node.b), ofZero(node.c)); break;
      case Op::FAdd: sign = store_.both(ofSummand(node.a), ofSummand(node.b)); break;
      case Op::FSub: sign = store_.both(ofSummand(node.a), store_.negate(bit(node.b))); break;
      case Op::FMul:
      case Op::FDiv: sign = ofProduct(); break;
      case Op::Fma:
      case Op::FMulAdd: sign = store_.both(ofProduct(), ofSummand(node.c)); break;
      default:
        // Functions keep their own rules, and a minimum may return either zero.
        sign = passesOperand(node) ? ofZero(node.a) : masks.termOf(unknownMask(term, About::Zero));
    }
    if (needed == kNone) zeroSigns_[term] = sign;
    return needed;
  });
  return zeroSigns_.get(root);
}

Mask Lifting::signBitOfReal(Term real) {
  const Mask zero = masks.isZero(real);
  const Mask negative = masks.isNegative(real);
  if (zero.isNever()) return negative;
  return masks.choose(
      zero, masks.atom(problem_.solver.normalize(signOfZero(real), term::View::Real)), negative);
}

Mask Lifting::signBit(const Lifted& x) {
  return masks.choose(isSpecial(x), x.minus, signBitOfReal(x.value));
}

Term Lifting::bitsOf(Term term, const Lifted& x) {
  const Type type = store_.type(term);
  const Type format = store_.type(x.value);
  const auto constant = [&](std::uint64_t bits) { return store_.constant(type, bits); };
  const Term sign = constant(term::signBit(format));
  Term bits = store_.verbatim(Op::Bitcast, type, x.value);
  if (store_.node(x.value).op <= Op::InputAt || store_.node(x.value).op == Op::Bitcast) {
    bits = store_.bitcast(x.value, type);
  } else if (const Mask zero = masks.isZero(x.value); !zero.isNever()) {
    bits = masks.choose(zero, masks.choose(signBitOfReal(x.value), sign, constant(0)), bits);
  }
  if (x.isNumber()) return bits;
  const Term infinity = constant(term::infinityBits(format));
  bits = masks.choose(isSpecial(x),
                      masks.choose(x.minus, store_.binary(Op::Or, infinity, sign), infinity), bits);
  if (isNan(x).isNever()) return bits;
  const Term source = store_.node(term).a;
  const Term payload = unknown(source, About::Payload, type,
                               {{term::infinityBits(format) + 1, term::signBit(format) - 1}});
  return masks.choose(
      isNan(x),
      masks.choose(unknownMask(source, About::Sign), store_.binary(Op::Or, payload, sign), payload),
      bits);
}

Lifted Lifting::fromBits(Term value, Term bits) {
  const Type type = store_.type(bits);
  const Term infinity = store_.constant(type, term::infinityBits(store_.type(value)));
  const Term size = store_.binary(Op::And, bits, store_.constant(type, type.mask() >> 1));
  const auto atom = [&](Term condition) {
    return masks.atom(problem_.solver.normalize(condition, term::View::Real));
  };
  const Mask any = !atom(store_.compare(Op::Ult, size, infinity));
  if (any.isNever()) return {value};
  return special(value, any, masks.both(any, !atom(store_.eq(size, infinity))),
                 [&] { return atom(store_.compare(Op::Slt, bits, store_.constant(type, 0))); });
}

/// A comparison sees exact values, also by their bits, as a loop of compare-and-swap has it.
Term Lifting::comparedBits(Term integer) {
  const Node& node = store_.node(integer);
  return node.op == Op::Bitcast && isRounded(node.a) ? bitsOf(integer, known(node.a))
                                                     : known(integer).value;
}

/// An underflow counts once a later factor has made much of it.
bool Lifting::isRounded(Term real) {
  const Estimate& estimate = analysis_.of(real);
  return estimate.rounds || (estimate.error.exists() && estimate.error.absolute > 0x1p-100);
}

Lifted Lifting::anyInteger(Term term) {
  const Type type = store_.type(term);
  const term::Interval range = problem_.intervals.of(term);
  // Operands that are the same on a device, though not the same term, give the same integer.
  return {.value = unknown(problem_.solver.normalize(term, term::View::Ieee), About::Value, type,
                           {{range.signedLow & type.mask(), range.signedHigh & type.mask()}}),
          .hasUnknowns = true};
}

Lifted Lifting::toInteger(Term term, const Lifted& x) {
  const Node& node = store_.node(term);
  if (isRounded(node.a)) return anyInteger(term);
  const Term plain = remake(term, {x});
  if (x.isNumber()) return {plain};
  if (node.op == Op::FToS || node.op == Op::FToU)
    return {.value = masks.choose(isSpecial(x), anyInteger(term).value, plain),
            .hasUnknowns = true};
  const auto at = [&](double limit) {
    return store_.make(node.op, node.type, number(store_, term::kF64, limit));
  };
  return {masks.choose(x.plus, masks.choose(x.minus, at(0), at(HUGE_VAL)),
                       masks.choose(x.minus, at(-HUGE_VAL), plain))};
}

}  // namespace clprove::floats
