#include "term/normal/normalizer.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "term/float_bits.hpp"
#include "term/function.hpp"

namespace clprove::term::normal {

Expr Normalizer::needFirst(Term term) {
  const Node& node = store_.node(term);
  if (node.op == Op::Const)
    return forms_[term] = algebra_.constant(node.type, store_.immediate(term));
  // A value left to the device is a function of its operands' formats too.
  const bool isOpaque = node.op == Op::Call && view_ == View::Real &&
                        static_cast<Function>(node.aux) == Function::Unspecified;
  if (node.op != Op::Input && !isOpaque) {
    missing_.push_back(term);
    return kNoExpr;
  }
  formed_.push_back({term, 1});
  return forms_[term] = algebra_.table().leaf(term, algebra_.typeFor(node.type));
}

void Normalizer::finishMissing() {
  for (;;) {
    // First come, first ranked.
    stack_.insert(stack_.end(), missing_.rbegin(), missing_.rend());
    missing_.clear();
    if (stack_.empty()) return;
    // Each entry stands for an operand of some term, unless unfolding has made a circle.
    if (stack_.size() > 3 * store_.size()) throw TooLarge{};
    const Term term = stack_.back();
    if (forms_.get(term) == kNoExpr) {
      const std::size_t before = algebra_.table().spent();
      const Expr form = attempt(term);
      if (form == kNoExpr) continue;
      forms_[term] = form;
      formed_.push_back({term, static_cast<std::uint32_t>(algebra_.table().spent() - before) + 1});
      algebra_.noteOrigin(form, term);
    }
    stack_.pop_back();
  }
}

Expr Normalizer::operator()(Term term) {
  term = unfolder_(term);
  need(term);
  finishMissing();
  return forms_.get(term);
}

inline bool Normalizer::isNumeric(Term term) {
  const Type type = store_.type(term);
  if (!type.isFloat()) return type != kBool;
  return view_ == View::Real && unfolder_.finiteness().isFinite(term);
}

inline bool Normalizer::isSum(Term term) {
  switch (store_.node(term).op) {
    case Op::Add:
    case Op::Sub:
    case Op::Mul:
    case Op::Not:
    case Op::FAdd:
    case Op::FSub:
    case Op::FMul:
    case Op::FNeg:
    case Op::Fma:
    case Op::FMulAdd: return isNumeric(term);
    case Op::FDiv: {
      const Term divisor = store_.node(term).b;
      return store_.isConstant(divisor) && isNumeric(term) &&
             magnitudeBits(store_.type(divisor), store_.immediate(divisor)) != 0;
    }
    default: return false;
  }
}

bool Normalizer::isSet(Term term) {
  const Node& node = store_.node(term);
  if (node.op == Op::FMin || node.op == Op::FMax) {
    return view_ == View::Real && !unfolder_.finiteness().mayBeNan(term);
  }
  const bool isBitwise = node.op == Op::And || node.op == Op::Or || node.op == Op::Xor;
  return node.type != kBool && (isBitwise || (node.op >= Op::UMin && node.op <= Op::SMax));
}

/// Walks down the first operands, and leaves the others for later.
void Normalizer::openSum(Term term, Coefficient coefficient, const Ring& ring) {
  const auto later = [&](Term x, Term y, Coefficient factor) {
    pending_.emplace_back(x, y, factor);
  };
  do {
    const Node& node = store_.node(term);
    const Term a = unfolder_(node.a);
    const Term b = unfolder_(node.b);
    term = a;
    switch (node.op) {
      case Op::Add:
      case Op::FAdd: later(b, kNone, coefficient); break;
      case Op::Sub:
      case Op::FSub: later(b, kNone, ring.negate(coefficient)); break;
      case Op::Not: later(kNone, kNone, ring.negate(coefficient)); [[fallthrough]];
      case Op::FNeg: coefficient = ring.negate(coefficient); break;
      default:
        if (store_.isConstant(b)) {
          Coefficient factor = algebra_.table().value(algebra_.literal(b));
          if (node.op == Op::FDiv) factor = algebra_.rationals().inverse(factor);
          later(a, kNone, ring.multiply(coefficient, factor));
        } else {
          later(a, b, coefficient);
        }
        if (node.c == kNone) return;
        term = unfolder_(node.c);
    }
  } while (isSum(term) && isOpen(term));
  parts_.emplace_back(term, kNone, coefficient);
}

void Normalizer::walkSum(const Ring& ring) {
  while (!pending_.empty()) {
    const Term x = pending_.back().x;
    const Term y = pending_.back().y;
    const Coefficient coefficient = pending_.back().coefficient;
    pending_.pop_back();
    if (y == kNone && isSum(x) && isOpen(x)) {
      openSum(x, coefficient, ring);
    } else {
      parts_.emplace_back(x, y, coefficient);
    }
  }
  algebra_.table().spend(parts_.size());
}

/// The two sides of an equation mostly add and multiply the very same terms. Cancelling those here
/// spares making a leaf or a monomial for each, of which a matrix product has millions.
void Normalizer::cancelParts(const Ring& ring) {
  // Neighbouring cells get neighbouring slots, so that a long sum seldom misses the cache.
  constexpr Term kNeighbours = 8;
  operands_.assign(std::bit_ceil(2 * parts_.size()), 0);
  const std::size_t mask = operands_.size() - 1;
  for (std::uint32_t i = 0; i < parts_.size(); ++i) {
    Part& part = parts_[i];
    if (part.y != kNone && part.y < part.x) std::swap(part.x, part.y);
    const std::uint64_t hash = mixHash(part.x / kNeighbours, part.y == kNone ? 0 : part.y - part.x);
    std::size_t slot = (hash + part.x % kNeighbours) & mask;
    for (; operands_[slot] != 0; slot = (slot + kNeighbours + 1) & mask) {
      Part& earlier = parts_[operands_[slot] - 1];
      if (earlier.x != part.x || earlier.y != part.y) continue;
      earlier.coefficient = ring.add(earlier.coefficient, std::exchange(part.coefficient, 0));
      break;
    }
    if (operands_[slot] == 0) operands_[slot] = i + 1;
  }
  std::erase_if(parts_, [](const Part& part) { return part.coefficient == 0; });
}

Expr Normalizer::collectSum(Type type) {
  operands_.clear();
  for (const Part& part : parts_) {
    if (part.x != kNone) operands_.push_back(needOperand(part.x));
    if (part.y != kNone) operands_.push_back(needOperand(part.y));
  }
  if (!missing_.empty()) return kNoExpr;
  if (parts_.size() == 1 && parts_[0].y != kNone && parts_[0].coefficient == 1) {
    return algebra_.multiply(operands_[0], operands_[1]);
  }
  Collector sum = algebra_.collector(Op::Add, type);
  const Expr* next = operands_.data();
  products_.clear();
  for (const Part& part : parts_) {
    if (part.x == kNone) {
      sum.addConstant(part.coefficient);
    } else if (part.y == kNone) {
      sum.add(*next++, part.coefficient);
    } else {
      products_.push_back({next[0], next[1], part.coefficient});
      next += 2;
    }
  }
  algebra_.addProducts(sum, products_);
  return sum.finish();
}

Expr Normalizer::collectSet(Term root) {
  const Node& top = store_.node(root);
  operands_.clear();
  pending_.push_back({root});
  while (!pending_.empty()) {
    const Term term = pending_.back().x;
    pending_.pop_back();
    const Node& node = store_.node(term);
    if (term == root || (node.op == top.op && isOpen(term))) {
      pending_.push_back({unfolder_(node.b)});
      pending_.push_back({unfolder_(node.a)});
    } else {
      operands_.push_back(need(term));
    }
  }
  return missing_.empty() ? algebra_.gather(top.op, algebra_.typeFor(top.type), operands_)
                          : kNoExpr;
}

Expr Normalizer::collectConjunction(Term root) {
  const Coefficient polarity = store_.node(root).op == Op::And ? 1 : 0;
  operands_.clear();
  pending_.push_back({root, kNone, polarity});
  while (!pending_.empty()) {
    const auto [term, unused, holds] = pending_.back();
    pending_.pop_back();
    const Node& node = store_.node(term);
    if (node.op == Op::Not && isOpen(term)) {
      pending_.push_back({unfolder_(node.a), kNone, 1 - holds});
    } else if (term == root || (node.op == (holds != 0 ? Op::And : Op::Or) && isOpen(term))) {
      pending_.push_back({unfolder_(node.b), kNone, holds});
      pending_.push_back({unfolder_(node.a), kNone, holds});
    } else if (const Expr condition = need(term); condition != kNoExpr) {
      operands_.push_back(holds != 0 ? condition : algebra_.negate(condition));
    }
  }
  if (!missing_.empty()) return kNoExpr;
  const Expr conjunction = algebra_.all(operands_);
  return polarity != 0 ? conjunction : algebra_.negate(conjunction);
}

Expr Normalizer::choose(const Node& node, Expr condition, Expr yes, Expr no) {
  const bool hasNumbers = isNumeric(node.b) && isNumeric(node.c);
  const Node& top = store_.node(unfolder_(node.a));
  const bool isNegated = top.op == Op::Not;
  const Node& test = isNegated ? store_.node(unfolder_(top.a)) : top;
  if (hasNumbers && node.type.isFloat() && test.op == Op::FLt && isNumeric(test.a) &&
      isNumeric(test.b)) {
    const Expr p = forms_.get(unfolder_(test.a));
    const Expr q = forms_.get(unfolder_(test.b));
    const Expr rescaled = p == kNoExpr || q == kNoExpr
                              ? kNoExpr
                              : algebra_.rescale(p, q, isNegated ? no : yes, isNegated ? yes : no);
    if (rescaled != kNoExpr) return rescaled;
  }
  return algebra_.choose(condition, yes, no, hasNumbers);
}

Expr Normalizer::attemptOperation(Term term) {
  const Node& node = store_.node(term);
  const auto terms = operands(node);
  std::array<Expr, 3> forms{};
  for (unsigned i = 0; i < terms.size() && terms[i] != kNone; ++i)
    forms[i] = need(unfolder_(terms[i]));
  if (!missing_.empty()) return kNoExpr;

  const auto [a, b, c] = forms;
  switch (node.op) {
    case Op::InputAt:
      return algebra_.table().intern(
          {Kind::Cell, node.op, algebra_.typeFor(node.type), 0, a, 0, node.c});
    case Op::Ite: return choose(node, a, b, c);
    case Op::Not: return algebra_.negate(a);
    case Op::Eq:
      if (a == b) return algebra_.truth(true);
      [[fallthrough]];
    case Op::Ult:
    case Op::Slt:
    case Op::FEq:
    case Op::FLt:
      if (isNumeric(node.a) && isNumeric(node.b)) return algebra_.compare(node.op, a, b);
      break;
    case Op::FDiv:
      if (isNumeric(term)) return algebra_.divide(needOperand(unfolder_(node.a)), b);
      break;
    case Op::Call:
      if (static_cast<Function>(node.aux) == Function::Exp && isNumeric(node.a))
        return algebra_.exponential(a);
      if (static_cast<Function>(node.aux) == Function::Log && isNumeric(node.a))
        return algebra_.logarithm(a);
      break;
    case Op::FAbs:
      if (isNumeric(term)) return algebra_.magnitude(a);
      break;
    default: break;
  }
  return algebra_.apply(node, store_.type(node.a), forms);
}

Expr Normalizer::attempt(Term term) {
  const Node& node = store_.node(term);
  if (isSum(term)) {
    const Type type = algebra_.typeFor(node.type);
    const Ring ring = algebra_.ring(type);
    parts_.clear();
    openSum(term, 1, ring);
    walkSum(ring);
    return collectSum(type);
  }
  if (isSet(term)) return collectSet(term);
  if (node.type == kBool && (node.op == Op::And || node.op == Op::Or))
    return collectConjunction(term);
  return attemptOperation(term);
}

bool Normalizer::equal(Term a, Term b) {
  a = unfolder_(a);
  b = unfolder_(b);
  if (a == b) return true;
  if (!isSum(a) || !isSum(b)) {
    // The second is the reference, whose order is the better one for ranks.
    const Expr expected = (*this)(b);
    return (*this)(a) == expected;
  }
  const Type type = algebra_.typeFor(store_.type(a));
  const Ring ring = algebra_.ring(type);
  for (;; finishMissing()) {
    parts_.clear();
    pending_ = {{a, kNone, 1}, {b, kNone, ring.negate(1)}};
    walkSum(ring);
    cancelParts(ring);
    const Expr difference = collectSum(type);
    if (difference != kNoExpr) return algebra_.table().isNumber(difference, 0);
  }
}

}  // namespace clprove::term::normal
