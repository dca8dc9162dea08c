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

Term Singularities::ownCondition(const Node& node) {
  if (node.op == Op::FDiv) return isZero(node.b);
  if (node.op != Op::FSqrt && node.op != Op::Call) return kFalse;
  const Type type = store_.type(node.a);
  if (!type.isFloat()) return kFalse;
  const auto below = [&](Op order, double limit) {
    return store_.compare(order, node.a, store_.constant(type, fromDouble(type, limit)));
  };
  if (node.op == Op::FSqrt) return below(Op::FLt, 0);
  const auto function = static_cast<Function>(node.aux);
  if (const auto exponent = constantExponent(store_, node)) {
    const bool needsRoot = function == Function::Powr || std::fmod(*exponent, 1) != 0;
    return store_.either(needsRoot ? below(Op::FLt, 0) : kFalse,
                         *exponent < 0 ? isZero(node.a) : kFalse);
  }
  switch (function) {
    case Function::Powr:
    case Function::Log:
    case Function::Log2:
    case Function::Log10: return below(Op::FLe, 0);
    case Function::Log1p: return below(Op::FLe, -1);
    case Function::Acosh: return below(Op::FLt, 1);
    case Function::Fmod:
    case Function::Remainder: return isZero(node.b);
    case Function::Acos:
    case Function::Acospi:
    case Function::Asin:
    case Function::Asinpi:
      return store_.either(below(Op::FLt, -1), store_.negate(below(Op::FLe, 1)));
    case Function::Atanh:
      return store_.either(below(Op::FLe, -1), store_.negate(below(Op::FLt, 1)));
    default: return kFalse;
  }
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

}  // namespace clprove::term
