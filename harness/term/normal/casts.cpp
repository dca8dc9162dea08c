// Moves truncations, extensions and conversions of integers toward the leaves.

#include <algorithm>
#include <bit>
#include <cmath>

#include "term/float_bits.hpp"
#include "term/normal/unfolder.hpp"

namespace clprove::term::normal {
namespace {

bool isArithmetic(Op op) { return op == Op::Add || op == Op::Sub || op == Op::Mul; }

Op floatCounterpart(Op op) {
  if (op == Op::Mul) return Op::FMul;
  return op == Op::Add ? Op::FAdd : Op::FSub;
}

}  // namespace

Term Unfolder::pushTruncation(const Node& node, Term operand) {
  const Node& inner = store_.node(operand);
  if (node.aux != 0 || node.type == kBool) return kNone;
  const auto cut = [&](Term term) { return store_.resize(term, node.type, false); };
  if (isArithmetic(inner.op) || inner.op == Op::And || inner.op == Op::Or || inner.op == Op::Xor) {
    return store_.make(inner.op, node.type, cut(inner.a), cut(inner.b));
  }
  if (inner.op == Op::Not) return store_.negate(cut(inner.a));
  if (inner.op == Op::Ite) return store_.ite(inner.a, cut(inner.b), cut(inner.c));
  return operand != node.a ? cut(operand) : kNone;
}

/// Whether the operation gives the mathematical result, with the result and the operands read as
/// signed or not. A constant addend is always read as signed, since x - 1 is kept as x + -1.
bool Unfolder::cannotWrap(const Node& node, bool isSigned) {
  using Wide = __int128_t;
  const auto read = [&](Term term, bool asSigned) -> std::pair<Wide, Wide> {
    const Interval range = intervals_.of(term);
    if (asSigned) return {range.signedLow, range.signedHigh};
    return {range.unsignedLow, range.unsignedHigh};
  };
  const auto [aLow, aHigh] = read(node.a, isSigned);
  const auto [bLow, bHigh] =
      read(node.b, isSigned || (node.op == Op::Add && store_.isConstant(node.b)));
  const Wide greatest = isSigned ? node.type.mask() >> 1 : node.type.mask();
  const auto fits = [&](Wide value) {
    return (isSigned ? -greatest - 1 : 0) <= value && value <= greatest;
  };
  if (node.op == Op::Add) return fits(aLow + bLow) && fits(aHigh + bHigh);
  if (node.op == Op::Sub) return fits(aLow - bHigh) && fits(aHigh - bLow);
  if (!isSigned) return aHigh == 0 || bHigh <= greatest / aHigh;
  return fits(aLow * bLow) && fits(aLow * bHigh) && fits(aHigh * bLow) && fits(aHigh * bHigh);
}

/// For an extension, and for a conversion to a real, which is as exact.
Term Unfolder::pushWidening(const Node& node, Term operand) {
  const Type type = node.type;
  const bool isSigned = node.op == Op::SExt || node.op == Op::SToF;
  const auto widen = [&](Term term, bool asSigned) {
    if (!type.isFloat()) return store_.resize(term, type, asSigned);
    return store_.make(asSigned ? Op::SToF : Op::UToF, type, term);
  };
  const Node& inner = store_.node(operand);
  if (inner.type == kBool) {
    const std::uint64_t set =
        type.isFloat() ? fromDouble(type, isSigned ? -1 : 1) : (isSigned ? type.mask() : 1);
    return store_.verbatim(Op::Ite, type, operand, store_.constant(type, set),
                           store_.constant(type, 0));
  }

  // The extension of a truncation that lost nothing.
  if (const Node& cut = store_.node(node.a); cut.op == Op::Extract && cut.aux == 0) {
    const Interval range = intervals_.of(cut.a);
    const auto greatest = static_cast<std::int64_t>(cut.type.mask() >> (isSigned ? 1 : 0));
    if (range.signedLow >= (isSigned ? -greatest - 1 : 0) && range.signedHigh <= greatest) {
      return widen(cut.a, true);
    }
  }

  const bool isNatural = intervals_.of(operand).signedLow >= 0;
  if (isArithmetic(inner.op)) {
    for (const bool reading : {isSigned, !isSigned}) {
      if ((reading != isSigned && !isNatural) || !cannotWrap(inner, reading)) continue;
      const bool offsetIsSigned = inner.op == Op::Add && store_.isConstant(inner.b);
      return store_.verbatim(type.isFloat() ? floatCounterpart(inner.op) : inner.op, type,
                             widen(inner.a, reading), widen(inner.b, reading || offsetIsSigned));
    }
  }
  // A field that is masked in place is the field, times a power of two.
  if (type.isFloat() && inner.op == Op::And && store_.isConstant(inner.b) && isNatural) {
    const std::uint64_t mask = store_.immediate(inner.b);
    const unsigned place = mask == 0 ? 0 : std::countr_zero(mask);
    const std::uint64_t scale = fromDouble(type, std::ldexp(1.0, static_cast<int>(place)));
    if (place != 0 && isFinite(type, scale)) {
      const Term shifted = store_.binary(Op::LShr, inner.a, store_.constant(inner.type, place));
      const Term field =
          store_.binary(Op::And, shifted, store_.constant(inner.type, mask >> place));
      return store_.verbatim(Op::FMul, type, widen(field, false), store_.constant(type, scale));
    }
  }
  if (inner.op == Op::Ite && (store_.isConstant(inner.b) || store_.isConstant(inner.c))) {
    return store_.verbatim(Op::Ite, type, inner.a, widen(inner.b, isSigned),
                           widen(inner.c, isSigned));
  }
  if (inner.op == Op::ZExt || (inner.op == Op::SExt && isSigned)) {
    return widen(inner.a, inner.op == Op::SExt);
  }
  return isSigned && isNatural ? widen(operand, false) : kNone;
}

}  // namespace clprove::term::normal
