#include "solver/tactics/order/compare_exchange.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "solver/core/logic.hpp"
#include "term/finiteness.hpp"

namespace clprove::solver {
namespace {

using term::kNone;
using term::Op;
using term::Term;

constexpr std::size_t kMostSummands = 1 << 16;

/// A term and `partner` are `first` and `second` in some order.
struct Exchange {
  Term partner;
  Term first;
  Term second;
};

Op opposite(Op extremum) {
  switch (extremum) {
    case Op::UMin: return Op::UMax;
    case Op::UMax: return Op::UMin;
    case Op::SMin: return Op::SMax;
    case Op::SMax: return Op::SMin;
    case Op::FMin: return Op::FMax;
    default: return Op::FMin;
  }
}

class Counts {
 public:
  Counts(term::Store& store, term::View view) : store_(store), view_(view), finiteness_(store) {}

  /// A sum of `value == probe`, with other summands, over the values before any exchange.
  Term simplify(Term sum) {
    const std::vector<Term> summands = flatten(sum);
    std::map<Term, unsigned> uses;
    std::pair<unsigned, Term> probe{1, kNone};
    Op equality = Op::Eq;
    for (const Term summand : summands) {
      const term::Node* test = testOf(summand);
      if (test == nullptr) continue;
      equality = test->op;
      for (const Term side : {test->a, test->b}) probe = std::max(probe, {++uses[side], side});
    }
    if (probe.first < 2) return sum;

    const term::Type type = store_.type(sum);
    Term rest = store_.constant(type, 0);
    std::vector<Term> values;
    for (const Term summand : summands) {
      const term::Node* test = testOf(summand);
      if (test != nullptr && test->op == equality &&
          (test->a == probe.second || test->b == probe.second)) {
        values.push_back(test->a == probe.second ? test->b : test->a);
      } else {
        rest = store_.binary(Op::Add, rest, summand);
      }
    }
    for (const Term value : undo(std::move(values)))
      rest = store_.binary(
          Op::Add, rest, store_.resize(store_.compare(equality, value, probe.second), type, false));
    return rest;
  }

 private:
  [[nodiscard]] std::vector<Term> flatten(Term sum) const {
    std::vector<Term> summands;
    std::vector<Term> stack{sum};
    while (!stack.empty()) {
      const Term term = stack.back();
      stack.pop_back();
      const term::Node& node = store_.node(term);
      if (node.op == Op::Add && summands.size() < kMostSummands) {
        stack.insert(stack.end(), {node.a, node.b});
      } else {
        summands.push_back(term);
      }
    }
    return summands;
  }

  [[nodiscard]] const term::Node* testOf(Term summand) const {
    if (store_.node(summand).op != Op::ZExt) return nullptr;
    const term::Node& test = store_.node(store_.node(summand).a);
    return test.op == Op::Eq || test.op == Op::FEq ? &test : nullptr;
  }

  std::optional<Exchange> asExtremum(Term term) {
    const term::Node& node = store_.node(term);
    if (!isExtremum(node.op)) return std::nullopt;
    if (node.type.isFloat() && (view_ != term::View::Real || !finiteness_.isOrdered(node.a) ||
                                !finiteness_.isOrdered(node.b)))
      return std::nullopt;
    return Exchange{store_.binary(opposite(node.op), node.a, node.b), node.a, node.b};
  }

  std::vector<Exchange> exchangesOf(Term term) {
    const term::Node& node = store_.node(term);
    if (const auto plain = asExtremum(term)) {
      if (!node.type.isFloat()) return {*plain};
      return {*plain, {store_.binary(opposite(node.op), node.b, node.a), node.a, node.b}};
    }
    if (node.op != Op::Ite) return {};
    std::vector<Exchange> found{{store_.ite(node.a, node.c, node.b), node.b, node.c}};
    // Under a guard, `g ? min(a, b) : a` goes with `g ? max(a, b) : b`.
    const auto guarded = asExtremum(node.b);
    if (guarded && (guarded->first == node.c || guarded->second == node.c)) {
      const Term other = guarded->first == node.c ? guarded->second : guarded->first;
      found.push_back({store_.ite(node.a, guarded->partner, other), node.c, other});
    }
    return found;
  }

  std::multiset<Term> undo(std::vector<Term> pending) {
    std::multiset<Term> values;
    while (!pending.empty()) {
      const Term value = pending.back();
      pending.pop_back();
      const std::vector<Exchange> exchanges = exchangesOf(value);
      const auto paired =
          std::find_if(exchanges.begin(), exchanges.end(),
                       [&](const Exchange& one) { return values.contains(one.partner); });
      if (paired == exchanges.end()) {
        values.insert(value);
      } else {
        values.erase(values.find(paired->partner));
        pending.insert(pending.end(), {paired->first, paired->second});
      }
    }
    return values;
  }

  term::Store& store_;
  term::View view_;
  term::Finiteness finiteness_;
};

}  // namespace

Term undoExchanges(term::Store& store, Term condition, term::View view) {
  std::vector<Term> parts = conjuncts(store, condition);
  bool changed = false;
  for (Term& part : parts) {
    const term::Node* test = deniedEquation(store, part);
    if (test == nullptr || (store.node(test->a).op != Op::Add && store.node(test->b).op != Op::Add))
      continue;
    Counts counts(store, view);
    const Term before = std::exchange(
        part, store.negate(store.eq(counts.simplify(test->a), counts.simplify(test->b))));
    changed |= part != before;
  }
  return changed ? allOf(store, parts) : condition;
}

}  // namespace clprove::solver
