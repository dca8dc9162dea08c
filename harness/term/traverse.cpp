#include "term/traverse.hpp"

#include <utility>

#include "term/term_map.hpp"

namespace clprove::term {

std::vector<Term> reachable(const Store& store, std::span<const Term> roots) {
  std::vector<Term> order;
  std::vector<Term> stack;
  TermMap<bool> listed;
  listed[kNone] = true;
  for (const Term root : roots) {
    if (listed.get(root)) continue;
    demand(stack, root, [&](Term term) {
      for (const Term operand : operands(store.node(term))) {
        if (!listed.get(operand)) return operand;
      }
      listed[term] = true;
      order.push_back(term);
      return kNone;
    });
  }
  return order;
}

Term rebuild(Store& store, Term root, const std::function<Term(Term)>& replace) {
  TermMap<Term> images;
  TermMap<bool> isOpened;
  std::vector<Term> stack;
  demand(stack, root, [&](Term term) {
    if (!std::exchange(isOpened[term], true) && (images[term] = replace(term)) != kNone)
      return kNone;
    const Node& node = store.node(term);
    auto parts = operands(node);
    for (Term& part : parts) {
      if (part == kNone) break;
      if (images.get(part) == kNone) return part;
      part = images.get(part);
    }
    images[term] = parts == operands(node) ? term
                   : node.op == Op::InputAt
                       ? store.inputAt(node.c, parts[0])
                       : store.make(node.op, node.type, parts[0], parts[1], parts[2], node.aux);
    return kNone;
  });
  return images.get(root);
}

struct Substitution::State {
  Store& store;
  std::uint8_t flags;
  std::function<Term(Term)> replace;
  TermMap<Term> images;
  std::vector<Term> stack;

  /// kNone while it is still to be rebuilt.
  [[nodiscard]] Term image(Term term) const {
    return (store.node(term).flags & flags) == 0 ? term : images.get(term);
  }

  Term step(Term term) {
    const Node& node = store.node(term);
    const auto before = operands(node);
    auto after = before;
    for (unsigned i = 0; i < before.size() && before[i] != kNone; ++i) {
      after[i] = image(before[i]);
      if (after[i] == kNone) return before[i];
    }
    Term result = term;
    if (node.op == Op::Input) {
      result = replace(term);
    } else if (node.op == Op::InputAt) {
      result = replace(store.inputAt(node.c, after[0]));
    } else if (after != before) {
      result = store.make(node.op, node.type, after[0], after[1], after[2], node.aux);
    }
    images[term] = result;
    return kNone;
  }
};

Substitution::Substitution(Store& store, std::uint8_t flags, std::function<Term(Term)> replace)
    : state_(new State{store, flags, std::move(replace)}) {}

Substitution::~Substitution() = default;

Term Substitution::operator()(Term term) {
  if (term != kNone && state_->image(term) == kNone) {
    demand(state_->stack, term, [this](Term next) { return state_->step(next); });
  }
  return state_->image(term);
}

}  // namespace clprove::term
