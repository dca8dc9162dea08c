#include "term/intervals/range.hpp"

#include "term/evaluate.hpp"
#include "term/float_bits.hpp"

namespace clprove::term::intervals {
namespace {

Range ofFloat(Type type, const FloatRange& real) { return {anyInteger(type), real}; }

/// A guard that cannot hold says nothing.
FloatRange narrowed(const FloatRange& x, const FloatRange& part) {
  return part.isOrdered() || part.mayBeNan ? part : x;
}

Range hull(const Range& x, const Range& y) {
  return {intervals::hull(x.integer, y.integer), term::hull(x.real, y.real)};
}

/// What rounding takes from a number. For a tiny negative x, x - floor(x) rounds to 1.
RealRange fractionAfter(Rounding rounding) {
  switch (rounding) {
    case Rounding::Down: return {0, 1};
    case Rounding::Up: return {-1, 0};
    case Rounding::TowardZero: return {-1, 1};
    default: return {-0.5, 0.5};
  }
}

Range ofSymbol(const Symbol& symbol) {
  const Type type = symbol.scalar.type;
  if (!symbol.range) return anyValue(type);
  const std::uint64_t low = symbol.range->low & type.mask();
  const std::uint64_t high = symbol.range->high & type.mask();
  if (type.isFloat())
    return ofFloat(type,
                   flushed(type, FloatRange::between(toDouble(type, low), toDouble(type, high))));
  if (!symbol.scalar.isSigned) return {intervals::wrapped(type, low, high)};
  return {intervals::wrapped(type, signExtend(low, type.bits()), signExtend(high, type.bits()))};
}

}  // namespace

Range anyValue(Type type) { return {anyInteger(type)}; }

bool isAny(Type type, const Range& x) {
  return type.isFloat() ? x.real == FloatRange{} : isAny(type, x.integer);
}

Range meet(Type type, const Range& x, const Range& y) {
  if (type.isFloat()) return ofFloat(type, narrowed(x.real, term::meet(x.real, y.real)));
  return {meet(type, x.integer, y.integer)};
}

bool followsUnboundedOperand(const Node& node) {
  switch (node.op) {
    case Op::Add:
    case Op::Sub:
    case Op::Xor:
    case Op::FAdd:
    case Op::FSub:
    case Op::FDiv:
    case Op::Reordered: return true;
    case Op::FMul:
    case Op::Fma:
    case Op::FMulAdd: return node.a != node.b;
    default: return false;
  }
}

Range rangeOf(const Store& store, Term term, const std::array<Range, 3>& operands) {
  const Node& node = store.node(term);
  const Type type = node.type;
  const auto& [a, b, c] = operands;
  switch (node.op) {
    case Op::Const:
      if (type.isFloat())
        return ofFloat(type,
                       flushed(type, FloatRange::only(toDouble(type, store.immediate(term)))));
      return {exactly(type, store.immediate(term))};
    case Op::Input:
    case Op::InputAt: return ofSymbol(store.symbol(node.c));
    case Op::Ite:
      if (const auto condition = onlyValue(a.integer)) return *condition != 0 ? b : c;
      return hull(b, c);
    case Op::Reordered: return hull(a, b);
    case Op::Bitcast: return anyValue(type);
    case Op::SToF:
    case Op::UToF: return ofFloat(type, rounded(type, asReals(a.integer, node.op == Op::SToF)));
    default: break;
  }
  if (type.isFloat()) {
    const bool hasInteger = node.op == Op::Call && takesInteger(Function{node.aux});
    FloatRange result = deviceResult(node, store.type(node.a), a.real,
                                     hasInteger ? asReals(b.integer, true) : b.real, c.real);
    const Node& second = store.node(node.b);
    const bool isFraction = node.op == Op::FSub && second.op == Op::FRound && second.a == node.a;
    if (isFraction) {
      result = {term::meet(result.numbers, fractionAfter(Rounding{second.aux})), result.mayBeNan,
                false, false};
    }
    return ofFloat(type, result);
  }
  const Type operand = store.type(node.a);
  if (operand.isFloat()) return {integerResult(node, a.real, b.real)};
  if (node.op == Op::Call) return anyValue(type);
  const auto first = onlyValue(a.integer);
  const auto second = node.b == kNone ? 0 : onlyValue(b.integer);
  if (first && second) {
    return {exactly(type, evaluateOp(node.op, type, operand, node.aux, *first, *second, 0))};
  }
  return {integerResult(node, operand, a.integer, b.integer)};
}

bool isComparison(const Store& store, const Node& node) {
  if (node.op == Op::Eq) return !store.type(node.a).isFloat();
  return node.op == Op::Ult || node.op == Op::Slt || node.op == Op::FEq || node.op == Op::FLt ||
         node.op == Op::FLe;
}

Range constrain(const Store& store, const Node& comparison, bool outcome, bool xIsLeft,
                const Range& x, const Range& other) {
  const Type type = store.type(comparison.a);
  if (type.isFloat()) {
    return ofFloat(type, narrowed(x.real, term::constrain(comparison.op, outcome, xIsLeft, type,
                                                          x.real, other.real)));
  }
  return {constrain(comparison.op, outcome, xIsLeft, type, x.integer, other.integer)};
}

}  // namespace clprove::term::intervals
