#include "term/evaluate.hpp"

#include <utility>

#include "term/float_bits.hpp"
#include "term/term_map.hpp"

namespace clprove::term {

bool testsForSpecials(const Store& store, const Node& node) {
  if (node.op < Op::FEq || node.op > Op::FLe) return node.op == Op::FIsNan;
  const auto isLimit = [&](Term side, Term other) {
    if (!store.isConstant(side)) return false;
    const Type type = store.type(side);
    const std::uint64_t size = magnitudeBits(type, store.immediate(side));
    return size == infinityBits(type) ||
           (size == infinityBits(type) - 1 && store.node(other).op == Op::FAbs);
  };
  return isLimit(node.a, node.b) || isLimit(node.b, node.a);
}

struct Evaluator::State {
  const Store& store;
  CellReader reader;
  TermMap<std::optional<std::uint64_t>> values;
  std::vector<Term> stack;

  Term finish(Term term, std::uint64_t bits) {
    values[term] = bits & store.type(term).mask();
    return kNone;
  }

  Term copy(Term term, Term source) {
    const auto& value = values.get(source);
    return value ? finish(term, *value) : source;
  }

  /// Leaves alone what cannot matter, so that the reader is asked only for cells that may.
  Term step(Term term) {
    const Node& node = store.node(term);
    if (node.op == Op::Const) return finish(term, store.immediate(term));
    if (node.op == Op::Input) return finish(term, reader(node.c, store.immediate(term)));

    const auto& first = values.get(node.a);
    if (!first) return node.a;
    const std::uint64_t a = *first;
    if (node.op == Op::InputAt) return finish(term, reader(node.c, a));
    if (node.op == Op::Ite) return copy(term, a != 0 ? node.b : node.c);
    if (node.op == Op::Reordered || (node.op == Op::And && a == 0) ||
        (node.op == Op::Or && a == node.type.mask())) {
      return finish(term, a);
    }

    const auto& b = values.get(node.b);
    const auto& c = values.get(node.c);
    if (node.b != kNone && !b) return node.b;
    if (node.c != kNone && !c) return node.c;
    return finish(term, evaluateOp(node.op, node.type, store.type(node.a), node.aux, a,
                                   b.value_or(0), c.value_or(0)));
  }
};

Evaluator::Evaluator(const Store& store, CellReader reader)
    : state_(new State{store, std::move(reader)}) {}

Evaluator::Evaluator(const Store& store, const Assignment& assignment)
    : Evaluator(store, [&store, &assignment](SymbolId symbol, std::uint64_t index) {
        return assignment.get(store, symbol, index);
      }) {}

Evaluator::~Evaluator() = default;

std::uint64_t Evaluator::operator()(Term term) {
  if (!state_->values.get(term)) {
    demand(state_->stack, term, [this](Term next) { return state_->step(next); });
  }
  return *state_->values.get(term);
}

}  // namespace clprove::term
