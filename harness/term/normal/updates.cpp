// Choices that are really a minimum, a maximum or a guarded update.

#include <algorithm>

#include "term/normal/algebra.hpp"
#include "term/normal/unfolder.hpp"

namespace clprove::term::normal {
namespace {

/// The associative operator by which a node folds something into an accumulator.
std::optional<Op> accumulation(Op op) {
  switch (op) {
    case Op::Sub: return Op::Add;
    case Op::FSub:
    case Op::Fma:
    case Op::FMulAdd: return Op::FAdd;
    case Op::Add:
    case Op::Mul:
    case Op::And:
    case Op::Or:
    case Op::Xor:
    case Op::UMin:
    case Op::UMax:
    case Op::SMin:
    case Op::SMax:
    case Op::FAdd:
    case Op::FMul:
    case Op::FMin:
    case Op::FMax: return op;
    default: return std::nullopt;
  }
}

/// The operand that is, or most likely holds, the accumulator `old`.
unsigned accumulatorSlot(const Store& store, const Node& node, Term old) {
  if (node.c != kNone) return 2;
  if (node.op == Op::Sub || node.op == Op::FSub || node.a == old) return 0;
  return node.b == old || accumulation(store.node(node.a).op) != accumulation(node.op) ? 1 : 0;
}

bool isIndexTest(const Store& store, const Node& node) {
  return node.op == Op::Eq && store.isConstant(node.b) && !store.type(node.b).isFloat();
}

}  // namespace

/// a < b ? b : a is max(a, b); with g & in front of the condition, g ? max(a, b) : a.
Term Unfolder::selectExtremum(const Node& node) {
  if (finiteness_.mayBeNan(node.b) || finiteness_.mayBeNan(node.c)) return kNone;
  const Node& guard = store_.node(node.a);
  const Term last = guard.op == Op::And ? guard.b : node.a;
  const Node& test = store_.node(last);
  const auto op = test.op == Op::Not ? selectedExtremum(store_, test.a, node.c, node.b)
                                     : selectedExtremum(store_, last, node.b, node.c);
  if (!op) return kNone;
  const Term extremum = store_.verbatim(*op, node.type, node.c, node.b);
  return guard.op == Op::And ? store_.ite(guard.a, extremum, node.c) : extremum;
}

/// x < 0 ? -x : x and 0 < x ? x : -x are |x|.
Term Unfolder::selectMagnitude(const Node& node) {
  const Node& test = store_.node(node.a);
  if (test.op != Op::FLt && test.op != Op::FLe) return kNone;
  const auto isMagnitude = [&](Term x, Term zero, Term kept, Term flipped) {
    const Node& negation = store_.node(flipped);
    return kept == x && negation.op == Op::FNeg && negation.a == x && store_.isConstant(zero) &&
           store_.immediate(zero) == 0 && finiteness_.isFinite(x);
  };
  if (isMagnitude(test.a, test.b, node.c, node.b)) return store_.make(Op::FAbs, node.type, test.a);
  return isMagnitude(test.b, test.a, node.b, node.c) ? store_.make(Op::FAbs, node.type, test.b)
                                                     : kNone;
}

/// c ? old + x : old is old + (c ? x : 0), and likewise for each associative operator.
Term Unfolder::factorUpdate(Term condition, Term updated, Term old) {
  constexpr std::size_t kMaxSteps = 8;
  const Type type = store_.type(old);
  if (type.isFloat()) {
    if (const Node& choice = store_.node(updated); choice.op == Op::Ite) {
      if (const Term extremum = selectExtremum(choice); extremum != kNone) updated = extremum;
    }
  }
  const auto op = accumulation(store_.node(updated).op);
  if (!op) return kNone;
  const bool isExtremum = *op == Op::FMin || *op == Op::FMax;
  if (isExtremum ? finiteness_.mayBeNan(updated)
                 : view_ == View::Real && !finiteness_.isFinite(updated)) {
    return kNone;
  }

  absl::InlinedVector<std::pair<Term, unsigned>, kMaxSteps> path;
  for (Term term = updated; term != old;) {
    const Node& node = store_.node(term);
    if (term < old || path.size() == kMaxSteps || accumulation(node.op) != op) return kNone;
    path.emplace_back(term, accumulatorSlot(store_, node, old));
    term = operands(node)[path.back().second];
  }
  const Term neutral = store_.constant(type, identityBits(*op, type));
  if (old == neutral) return kNone;
  Term change = neutral;
  for (auto step = path.rbegin(); step != path.rend(); ++step) {
    const Node& node = store_.node(step->first);
    auto parts = operands(node);
    parts[step->second] = change;
    change = change == neutral && node.op == *op
                 ? parts[1 - step->second]
                 : store_.make(node.op, type, parts[0], parts[1], parts[2]);
  }
  return store_.verbatim(*op, type, old, store_.ite(condition, change, neutral));
}

/// The arm that a chain of `index == k ? ... :` takes where the index is `position`.
Term Unfolder::cellOf(Term chain, Term index, Term position) {
  const auto isLink = [&](const Node& node) {
    return node.op == Op::Ite && isIndexTest(store_, store_.node(node.a)) &&
           store_.node(node.a).a == index;
  };
  if (!isLink(store_.node(chain))) return chain;
  if (!cells_.contains({chain, kNone})) {
    Term rest = chain;
    for (; isLink(store_.node(rest)); rest = store_.node(rest).c) {
      cells_.try_emplace({chain, store_.node(store_.node(rest).a).b}, store_.node(rest).b);
    }
    cells_[{chain, kNone}] = rest;
  }
  const auto cell = cells_.find({chain, position});
  return cell != cells_.end() ? cell->second : cells_[{chain, kNone}];
}

/// Where `index == k` holds, a read at that index near the top of the value is a read of cell k.
Term Unfolder::resolveReads(Term condition, Term value) {
  const Node& guard = store_.node(condition);
  const Node& test = guard.op == Op::And ? store_.node(guard.b) : guard;
  if (!isIndexTest(store_, test)) return value;
  const auto resolve = [&](const auto& self, Term term, unsigned depth) -> Term {
    const Node& node = store_.node(term);
    if (node.op == Op::Ite) return cellOf(term, test.a, test.b);
    if (depth == 0 || node.op <= Op::InputAt || term <= test.a) return term;
    auto parts = operands(node);
    for (Term& part : parts) part = part != kNone ? self(self, part, depth - 1) : kNone;
    if (parts == operands(node)) return term;
    return store_.make(node.op, node.type, parts[0], parts[1], parts[2], node.aux);
  };
  constexpr unsigned kDepth = 3;
  return resolve(resolve, value, kDepth);
}

Term Unfolder::rewriteChoice(const Node& node) {
  if (const auto taken = intervals_.truth(node.a)) return *taken ? node.b : node.c;
  if (const Term value = resolveReads(node.a, node.b); value != node.b) {
    return store_.ite(node.a, value, node.c);
  }
  if (node.type.isFloat()) {
    if (view_ == View::Ieee) return kNone;
    if (const Term magnitude = selectMagnitude(node); magnitude != kNone) return magnitude;
    if (const Term extremum = selectExtremum(node); extremum != kNone) return extremum;
  }
  const Node& yes = store_.node(node.b);
  const Node& no = store_.node(node.c);
  if ((yes.op == Op::ZExt || yes.op == Op::SExt) && no.op == yes.op &&
      store_.type(yes.a) == store_.type(no.a)) {
    return store_.make(yes.op, node.type, store_.ite(node.a, yes.a, no.a));
  }
  return node.b > node.c ? factorUpdate(node.a, node.b, node.c)
                         : factorUpdate(store_.negate(node.a), node.c, node.b);
}

}  // namespace clprove::term::normal
