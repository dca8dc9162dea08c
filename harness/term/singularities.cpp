#include "term/singularities.hpp"

#include <cmath>

#include "term/float_bits.hpp"
#include "term/function.hpp"

namespace clprove::term {

std::optional<double> constantExponent(const Store& store, const Node& call) {
  const auto function = static_cast<Function>(call.aux);
  if (function == Function::Rsqrt) return -0.5;
  if (!store.isConstant(call.b)) return std::nullopt;
  if (function == Function::Pown) return signExtend(store.immediate(call.b), 32);
  if (function != Function::Pow && function != Function::Powr) return std::nullopt;
  const double exponent = toDouble(call.type, store.immediate(call.b));
  return std::isfinite(exponent) ? std::optional(exponent) : std::nullopt;
}

bool isReadFromInput(const Store& store, Term integer) {
  std::vector<Term> parts{integer};
  while (!parts.empty()) {
    const Node& node = store.node(parts.back());
    parts.pop_back();
    if (node.op == Op::Input || node.op == Op::InputAt) continue;
    if (node.op != Op::Extract && node.op != Op::Concat) return false;
    parts.push_back(node.a);
    if (node.op == Op::Concat) parts.push_back(node.b);
  }
  return true;
}

/// Says it of each factor, so that x / (y * z) and x / y / z give the same condition.
Term Singularities::isZero(Term divisor) {
  constexpr std::size_t kMaxFactors = 16;
  std::vector<Term> factors{divisor};
  Term condition = kFalse;
  for (std::size_t i = 0; i < factors.size(); ++i) {
    const Node& node = store_.node(factors[i]);
    if (node.op == Op::FMul && factors.size() < kMaxFactors) {
      factors.insert(factors.end(), {node.a, node.b});
    } else if ((node.op == Op::FDiv || node.op == Op::FSqrt || node.op == Op::Reordered) &&
               factors.size() < kMaxFactors) {
      factors.push_back(node.a);
    } else if (node.op != Op::Call || static_cast<Function>(node.aux) != Function::Exp) {
      // Verbatim, lest a constant that was rounded be judged by its bits.
      const Term zero = store_.constant(node.type, 0);
      const bool isConstant = node.op == Op::Const;
      condition =
          store_.either(condition, isConstant ? store_.compare(Op::FEq, factors[i], zero)
                                              : store_.verbatim(Op::FEq, kBool, factors[i], zero));
    }
  }
  return condition;
}

Term Singularities::outsideDomain(const Node& call) {
  const Type type = store_.type(call.a);
  const auto number = [&](double value) { return store_.constant(type, fromDouble(type, value)); };
  const auto below = [&](Op order, double limit) {
    return store_.compare(order, call.a, number(limit));
  };
  const auto isWhole = [&](Term x) {
    return store_.compare(Op::FEq, x, store_.make(Op::FRound, store_.type(x), x));
  };
  const auto function = static_cast<Function>(call.aux);
  if (const auto exponent = constantExponent(store_, call)) {
    const bool needsRoot = function == Function::Powr || std::fmod(*exponent, 1) != 0;
    return store_.either(needsRoot ? below(Op::FLt, 0) : kFalse,
                         *exponent < 0 ? isZero(call.a) : kFalse);
  }
  const auto invertsZero = [&] {
    const Type second = store_.type(call.b);
    return store_.both(isZero(call.a), store_.compare(second.isFloat() ? Op::FLt : Op::Slt, call.b,
                                                      store_.constant(second, 0)));
  };
  switch (function) {
    case Function::Pown: return invertsZero();
    case Function::Pow:
      return store_.either(invertsZero(),
                           store_.both(below(Op::FLt, 0), store_.negate(isWhole(call.b))));
    case Function::Rootn: {
      const Term isEven = store_.negate(store_.resize(call.b, kBool, false));
      return store_.either(store_.either(invertsZero(), store_.both(below(Op::FLt, 0), isEven)),
                           store_.eq(call.b, store_.constant(store_.type(call.b), 0)));
    }
    case Function::Powr:
    case Function::Log:
    case Function::Log2:
    case Function::Log10: return below(Op::FLe, 0);
    case Function::Log1p: return below(Op::FLe, -1);
    case Function::Acosh: return below(Op::FLt, 1);
    case Function::Fmod:
    case Function::Remainder: return isZero(call.b);
    case Function::Acos:
    case Function::Acospi:
    case Function::Asin:
    case Function::Asinpi:
      return store_.either(below(Op::FLt, -1), store_.negate(below(Op::FLe, 1)));
    case Function::Atanh:
      return store_.either(below(Op::FLe, -1), store_.negate(below(Op::FLt, 1)));
    case Function::Lgamma:
    case Function::Tgamma: return store_.both(below(Op::FLe, 0), isWhole(call.a));
    case Function::Tanpi: return isWhole(store_.binary(Op::FAdd, call.a, number(0.5)));
    default: return kFalse;
  }
}

/// Whether the real is plainly not negative. Intervals cannot tell that of `dot(v, v)`, since they
/// also hold for whatever a device makes of it.
bool Singularities::isMadeOfSquares(Term root) {
  demand(stack_, root, [this](Term term) {
    if (isMadeOfSquares_.get(term)) return kNone;
    const Node& node = store_.node(term);
    // A maximum ignores a NaN, so that must not pass for a square.
    bool isSo = (node.op == Op::FAbs || (node.op == Op::FMul && node.a == node.b)) &&
                !store_.has(term, kHasNonFinite) && !restsOnBits(term);
    std::array<Term, 2> parts{};
    switch (node.op) {
      case Op::Const: isSo = toDouble(node.type, store_.immediate(term)) >= 0; break;
      case Op::FAdd:
      case Op::FMin:
      case Op::FMax: parts = {node.a, node.b}; break;
      case Op::Ite: parts = {node.b, node.c}; break;
      case Op::Reordered: parts = {node.a, node.a}; break;
      default: break;
    }
    for (const Term part : parts) {
      if (part == kNone) break;
      if (!isMadeOfSquares_.get(part)) return part;
      isSo = *isMadeOfSquares_.get(part);
      if (isSo == (node.op == Op::FMax)) break;
    }
    isMadeOfSquares_[term] = isSo;
    return kNone;
  });
  return *isMadeOfSquares_.get(root);
}

Term Singularities::ownCondition(const Node& node) {
  if (node.op == Op::FDiv) return isZero(node.b);
  if (node.op == Op::FSqrt && !isMadeOfSquares(node.a))
    return store_.compare(Op::FLt, node.a, store_.constant(node.type, 0));
  return node.op == Op::Call && store_.type(node.a).isFloat() ? outsideDomain(node) : kFalse;
}

Term Singularities::step(Term term) {
  const Node& node = store_.node(term);
  const bool readsOnlyFirst =
      node.op == Op::Reordered ||
      (node.op == Op::Call && static_cast<Function>(node.aux) == Function::Imprecise);
  const auto [a, b, c] = readsOnlyFirst ? std::array<Term, 3>{node.a} : operands(node);
  for (const Term operand : {a, b, c}) {
    if (known(operand) == kNone) return operand;
  }
  Term rest = kFalse;
  if (node.op == Op::Ite) {
    rest = store_.ite(a, known(b), known(c));
  } else if (node.type == kBool && (node.op == Op::And || node.op == Op::Or)) {
    // A guard's later conditions were evaluated only where its earlier ones held.
    rest = node.op == Op::And ? store_.both(a, known(b)) : known(b);
  } else {
    rest = store_.either(store_.either(known(b), known(c)), ownCondition(node));
  }
  conditions_[term] = store_.either(known(a), rest);
  return kNone;
}

Term Singularities::when(Term term) {
  if (known(term) == kNone) demand(stack_, term, [this](Term next) { return step(next); });
  return known(term);
}

bool Singularities::restsOnBits(Term root) {
  demand(stack_, root, [this](Term term) {
    if (restsOnBits_.get(term)) return kNone;
    const Node& node = store_.node(term);
    bool rests = node.op == Op::Bitcast
                     ? !isReadFromInput(store_, node.a)
                     : node.op == Op::Call && Function{node.aux} == Function::Unspecified;
    for (const Term operand : operands(node)) {
      if (rests || operand == kNone || !store_.type(operand).isFloat()) continue;
      if (!restsOnBits_.get(operand)) return operand;
      rests = *restsOnBits_.get(operand);
    }
    restsOnBits_[term] = rests;
    return kNone;
  });
  return *restsOnBits_.get(root);
}

}  // namespace clprove::term
