#include "term/definedness.hpp"

#include <vector>

#include "term/term_map.hpp"

namespace clprove::term {

/// A term's shadow is an integer of its width whose set bits are the uninitialised ones. Where it
/// is all or nothing it is kept as a sign-extended condition, which the store can take apart.
struct Definedness::State {
  Store& store;
  TermMap<Term> shadows;
  std::vector<Term> stack;

  [[nodiscard]] Type shadowType(Term term) const { return Type::integer(store.type(term).bits()); }

  [[nodiscard]] bool isPending(Term term) const {
    return store.has(term, kHasUninitialized) && shadows.get(term) == kNone;
  }

  Term shadow(Term term) {
    return store.has(term, kHasUninitialized) ? shadows.get(term)
                                              : store.constant(shadowType(term), 0);
  }

  Term anySet(Term bits) {
    return store.compare(Op::Ne, bits, store.constant(store.type(bits), 0));
  }

  Term anyUndefined(Term term) {
    return store.has(term, kHasUninitialized) ? anySet(shadow(term)) : kFalse;
  }

  [[nodiscard]] bool isAllOrNothing(Term bits) const {
    const Node& node = store.node(bits);
    if (node.op != Op::Const) return node.op == Op::SExt && store.type(node.a) == kBool;
    return store.immediate(bits) == 0 || store.immediate(bits) == node.type.mask();
  }

  Term spoil(Term bits, Term condition) {
    return store.binary(Op::Or, bits, store.resize(condition, store.type(bits), true));
  }

  Term ofChoice(const Node& node) {
    const Term yes = shadow(node.b);
    const Term no = shadow(node.c);
    if (!isAllOrNothing(yes) || !isAllOrNothing(no)) return store.ite(node.a, yes, no);
    return store.resize(store.ite(node.a, anySet(yes), anySet(no)), store.type(yes), true);
  }

  /// A defined 0 decides an And, and a defined 1 an Or.
  Term ofMasking(const Node& node) {
    const auto lets = [&](Term operand) {
      return store.binary(Op::Or, shadow(operand),
                          node.op == Op::And ? operand : store.negate(operand));
    };
    return store.binary(Op::Or, store.binary(Op::And, lets(node.b), shadow(node.a)),
                        store.binary(Op::And, lets(node.a), shadow(node.b)));
  }

  Term compute(Term term) {
    const Node& node = store.node(term);
    const Type type = shadowType(term);
    switch (node.op) {
      case Op::Not:
      case Op::Bitcast:
      case Op::Reordered: return shadow(node.a);
      case Op::ZExt:
      case Op::SExt:
      case Op::Extract: return store.make(node.op, type, shadow(node.a), kNone, kNone, node.aux);
      case Op::Concat: return store.make(Op::Concat, type, shadow(node.a), shadow(node.b));
      case Op::Xor: return store.binary(Op::Or, shadow(node.a), shadow(node.b));
      case Op::And:
      case Op::Or: return ofMasking(node);
      case Op::Shl:
      case Op::LShr:
      case Op::AShr:
        return spoil(store.binary(node.op, shadow(node.a), node.b), anyUndefined(node.b));
      case Op::Ite: return spoil(ofChoice(node), anyUndefined(node.a));
      default: break;
    }
    const bool isCell = node.op == Op::Input || node.op == Op::InputAt;
    Term undefined =
        isCell && store.symbol(node.c).role == Symbol::Role::Uninitialized ? kTrue : kFalse;
    for (const Term operand : operands(node)) {
      undefined = store.either(undefined, anyUndefined(operand));
    }
    return store.resize(undefined, type, true);
  }

  Term step(Term term) {
    for (const Term operand : operands(store.node(term))) {
      if (isPending(operand)) return operand;
    }
    shadows[term] = compute(term);
    return kNone;
  }
};

Definedness::Definedness(Store& store) : state_(new State{store}) {}

Definedness::~Definedness() = default;

Term Definedness::undefinedWhen(Term term) {
  if (state_->isPending(term)) {
    demand(state_->stack, term, [this](Term next) { return state_->step(next); });
  }
  return state_->anyUndefined(term);
}

}  // namespace clprove::term
