#include "term/normal/unfolder.hpp"

#include <cmath>

#include "term/float_bits.hpp"
#include "term/function.hpp"

namespace clprove::term::normal {
namespace {

/// Casts, whose laws look at the unfolded operand.
bool looksAtOperand(Op op) {
  return op == Op::ZExt || op == Op::SExt || op == Op::Extract || op == Op::SToF || op == Op::UToF;
}

/// The exponent of a call that raises to a constant power.
std::optional<double> constantExponent(const Store& store, const Node& call) {
  const auto function = static_cast<Function>(call.aux);
  if (function == Function::Rsqrt) return -0.5;
  if (!store.isConstant(call.b)) return std::nullopt;
  if (function == Function::Pown) return signExtend(store.immediate(call.b), 32);
  if (function != Function::Pow && function != Function::Powr) return std::nullopt;
  return toDouble(call.type, store.immediate(call.b));
}

}  // namespace

Term Unfolder::decide(Term condition) {
  if (const auto value = intervals_.truth(condition)) return *value ? kTrue : kFalse;
  const Node& node = store_.node(condition);
  const bool isFloatTest = node.op >= Op::FEq && node.op <= Op::FIsNan;
  if (view_ == View::Ieee || !isFloatTest) return kNone;
  const std::uint8_t a = finiteness_.of(node.a);
  const std::uint8_t b = finiteness_.of(node.b);
  if (((a | b) & Finiteness::kNan) != 0) return kNone;
  if (node.op == Op::FIsNan) return kFalse;
  if (const Node& converted = store_.node(node.a);
      node.op == Op::FEq && (converted.op == Op::SToF || converted.op == Op::UToF) &&
      store_.isConstant(node.b) && magnitudeBits(converted.type, store_.immediate(node.b)) == 0) {
    return store_.eq(converted.a, store_.constant(store_.type(converted.a), 0));
  }
  if (node.op == Op::FLe) return store_.negate(store_.verbatim(Op::FLt, kBool, node.b, node.a));
  if ((a & b) != 0) return kNone;
  if (node.op == Op::FEq || a == Finiteness::kPlus || b == Finiteness::kMinus) return kFalse;
  return a == Finiteness::kMinus || b == Finiteness::kPlus ? kTrue : kNone;
}

/// x / (y * z) is x / y / z. A product of sums, once multiplied out, could not be taken apart
/// again.
Term Unfolder::splitDivisor(const Node& node) {
  constexpr std::size_t kMaxFactors = 8;
  std::vector<Term> factors{node.b};
  for (std::size_t i = 0; i < factors.size();) {
    const Node& product = store_.node(factors[i]);
    if (product.op != Op::FMul) {
      ++i;
      continue;
    }
    if (factors.size() == kMaxFactors) return kNone;
    factors[i] = product.a;
    factors.push_back(product.b);
  }
  if (factors.size() == 1) return kNone;
  Term quotient = node.a;
  for (const Term factor : factors)
    quotient = store_.verbatim(Op::FDiv, node.type, quotient, factor);
  return quotient;
}

/// Functions that are algebraic after all.
Term Unfolder::rewriteCall(const Node& node) {
  constexpr double kMaxPower = 16;
  const auto function = static_cast<Function>(node.aux);
  if (function == Function::Imprecise) return node.a;
  const Type type = node.type;
  if (!type.isFloat() || !finiteness_.isFinite(node.a) || !finiteness_.isFinite(node.b))
    return kNone;

  const auto root = [&](Term x) { return store_.verbatim(Op::FSqrt, type, x); };
  if (function == Function::Hypot) {
    return root(store_.verbatim(Op::FMulAdd, type, node.a, node.a,
                                store_.verbatim(Op::FMul, type, node.b, node.b)));
  }
  const auto exponent = constantExponent(store_, node);
  if (!exponent || std::abs(*exponent) > kMaxPower || std::fmod(*exponent, 0.5) != 0) return kNone;
  const Term one = store_.constant(type, fromDouble(type, 1));
  const Op step = *exponent < 0 ? Op::FDiv : Op::FMul;
  Term power = std::fmod(*exponent, 1) != 0 ? store_.verbatim(step, type, one, root(node.a)) : one;
  for (int i = 1; i <= std::abs(*exponent); ++i) power = store_.verbatim(step, type, power, node.a);
  return power;
}

/// On operands that are not negative, a signed operator is the unsigned one.
Term Unfolder::rewriteSigned(const Node& node) {
  if (intervals_.of(node.a).signedLow < 0 || intervals_.of(node.b).signedLow < 0) return kNone;
  switch (node.op) {
    case Op::SDiv: return store_.binary(Op::UDiv, node.a, node.b);
    case Op::SRem: return store_.binary(Op::URem, node.a, node.b);
    case Op::AShr: return store_.binary(Op::LShr, node.a, node.b);
    default: return store_.compare(Op::Ult, node.a, node.b);
  }
}

Term Unfolder::rewrite(Term term) {
  const Node& node = store_.node(term);
  const bool isReal = view_ == View::Real;
  if (node.type == kBool) {
    if (const Term decided = decide(term); decided != kNone) return decided;
  }
  if (!isReal && store_.has(term, kGround))
    return store_.constant(node.type, store_.groundBits(term));
  switch (node.op) {
    case Op::Reordered: return isReal ? node.a : node.b;
    case Op::FDiv: return isReal && finiteness_.isFinite(term) ? splitDivisor(node) : kNone;
    case Op::FToF: return isReal ? node.a : kNone;
    case Op::Call: return isReal ? rewriteCall(node) : kNone;
    case Op::SDiv:
    case Op::SRem:
    case Op::AShr:
    case Op::Slt: return rewriteSigned(node);
    case Op::Shl:
      if (!store_.isConstant(node.b) || store_.immediate(node.b) >= node.type.bits()) return kNone;
      return store_.verbatim(
          Op::Mul, node.type, node.a,
          store_.constant(node.type, std::uint64_t{1} << store_.immediate(node.b)));
    case Op::Extract: return pushTruncation(node, known(node.a));
    case Op::ZExt:
    case Op::SExt: return pushWidening(node, known(node.a));
    case Op::SToF:
    case Op::UToF: return isReal ? pushWidening(node, known(node.a)) : kNone;
    case Op::URem: return deferRemainder(node);
    case Op::Ite:
      if (const Term deferred = deferSaturation(term); deferred != kNone) return deferred;
      return rewriteChoice(node);
    default: return kNone;
  }
}

Term Unfolder::unfold(Term root) {
  if (const Term done = unfolded_.get(root); done != kNone) return done;
  demand(stack_, root, [this](Term term) {
    const Node& node = store_.node(term);
    if (looksAtOperand(node.op) && known(node.a) == kNone) return node.a;
    // Standing for itself meanwhile, a term cannot be rewritten in a circle.
    const Term next = rewrite(term);
    unfolded_[term] = term;
    if (next == kNone) return kNone;
    if (known(next) == kNone) return next;
    unfolded_[term] = known(next);
    return kNone;
  });
  return unfolded_.get(root);
}

void Unfolder::countUses(Term root) {
  const auto use = [this](Term operand) __attribute__((always_inline)) {
    if (store_.node(operand).op <= Op::Input) return;
    const Term term = (*this)(operand);
    std::uint8_t& uses = uses_[term];
    if (uses == 0) uncounted_.push_back(term);
    if (uses < 2) ++uses;
  };
  use(root);
  while (!uncounted_.empty()) {
    const Node& node = store_.node(uncounted_.back());
    uncounted_.pop_back();
    if (node.op <= Op::Input) continue;
    use(node.a);
    if (node.op == Op::InputAt) continue;
    use(node.b);
    use(node.c);
  }
}

}  // namespace clprove::term::normal
