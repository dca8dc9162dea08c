// Constants, and the operators about which little is known but that equal operands give equal
// results.

#include <utility>

#include "term/evaluate.hpp"
#include "term/float_bits.hpp"

#include "term/normal/algebra.hpp"

namespace clprove::term::normal {

Algebra::Algebra(const Store& store, Intervals& intervals, Finiteness& finiteness,
                 const Budget& budget, View view, Strength strength)
    : store_(store),
      intervals_(intervals),
      finiteness_(finiteness),
      view_(view),
      strength_(strength),
      table_(budget),
      false_(table_.number(kBool, 0)),
      true_(table_.number(kBool, 1)) {}

Expr Algebra::constant(Type type, std::uint64_t bits) {
  if (!type.isFloat() || view_ == View::Ieee) return table_.number(type, bits);
  if (isFinite(type, bits)) return table_.number(kReal, rationals_.ofFloat(type, bits));
  const std::uint64_t wide = fromDouble(kReal, toDouble(type, bits));
  return table_.intern(
      {Kind::NonFinite, Op::Const, kReal, 0, 0, static_cast<std::uint32_t>(wide >> 32)});
}

Expr Algebra::literal(Term constant) {
  Expr& known = literals_[constant];
  if (known != kNoExpr) return known;
  const Type type = store_.type(constant);
  const std::uint64_t bits = store_.immediate(constant);
  if (!type.isFloat() || strength_ == Strength::Factored) return known = this->constant(type, bits);
  return known = table_.number(kReal, rationals_.ofLiteral(type, bits));
}

FloatRange Algebra::rangeOf(Expr real) {
  const Term origin = table_.origin(real);
  const FloatRange range = origin == kNone ? FloatRange{} : intervals_.ofFloat(origin);
  // The form may have a value where its origin has none.
  return range.mayBeSpecial() && store_.has(origin, kHasPartial) ? FloatRange{} : range;
}

bool Algebra::isSurelyFinite(Expr x) {
  const Expression e = table_[x];
  if (!e.type.isFloat()) return true;
  if (view_ == View::Ieee || e.kind == Kind::NonFinite) return false;
  const bool isAlgebraic =
      e.kind == Kind::Collection ? e.op == Op::Add : e.kind != Kind::Apply && e.kind != Kind::Leaf;
  return isAlgebraic || (table_.origin(x) != kNone && finiteness_.isFinite(table_.origin(x)));
}

std::optional<Expr> Algebra::foldReal(const Node& node, Expr operand) {
  const Coefficient x = table_.value(operand);
  const auto real = [&](Coefficient value) { return table_.number(kReal, value); };
  switch (node.op) {
    case Op::SToF:
    case Op::UToF:
      return real(rationals_.ofInteger({table_.type(operand), node.op == Op::SToF}, x));
    case Op::FAbs: return real(ring(kReal).isNegative(x) ? ring(kReal).negate(x) : x);
    case Op::FRound: return real(rationals_.round(x, static_cast<Rounding>(node.aux)));
    case Op::FSqrt:
      if (const auto root = rationals_.squareRoot(x)) return real(*root);
      return std::nullopt;
    case Op::FToS:
    case Op::FToU:
    case Op::FToSSat:
    case Op::FToUSat: {
      const Scalar to{node.type, node.op == Op::FToS || node.op == Op::FToSSat};
      const auto bits = rationals_.toInteger(rationals_.round(x, Rounding::TowardZero), to);
      if (bits) return table_.number(node.type, *bits);
      return std::nullopt;
    }

    default: return std::nullopt;
  }
}

Expr Algebra::apply(const Node& node, Type operand, std::array<Expr, 3> operands) {
  auto& [a, b, c] = operands;
  const bool hasFloats = node.type.isFloat() || operand.isFloat() || node.op == Op::Call;
  const auto isKnown = [&](Expr x) { return x == kNoExpr || table_.is(x, Kind::Number); };
  if (!hasFloats && isKnown(a) && isKnown(b) && isKnown(c)) {
    return table_.number(node.type, evaluateOp(node.op, node.type, operand, node.aux,
                                               table_.value(a), table_.value(b), table_.value(c)));
  }
  if ((info(node.op).commutative || node.op == Op::Fma || node.op == Op::FMulAdd) && b < a) {
    std::swap(a, b);
  }

  std::uint8_t aux = node.aux;
  if (hasFloats && view_ == View::Real) {
    if (isKnown(a)) {
      if (const auto folded = foldReal(node, a)) return *folded;
    }
    if (node.op == Op::SToF || node.op == Op::UToF || node.op == Op::FDiv || node.op == Op::FSqrt)
      aux = 0;
    // What the device makes of bits, or of a value out of range, depends on the format.
    if (node.op == Op::Bitcast || node.op == Op::FToS || node.op == Op::FToU) {
      aux = (operand.isFloat() ? operand : node.type).code();
    }
  }
  return table_.intern({Kind::Apply, node.op, typeFor(node.type), aux, a, b, c});
}

}  // namespace clprove::term::normal
