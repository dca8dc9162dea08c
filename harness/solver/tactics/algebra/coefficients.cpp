#include "solver/tactics/algebra/coefficients.hpp"

#include <functional>
#include <map>

#include "solver/core/logic.hpp"
#include "term/finiteness.hpp"
#include "term/float_bits.hpp"

namespace clprove::solver {
namespace {

using term::kNone;
using term::Op;
using term::Term;

/// How often each summand counts in a sum, as a term over the guards.
class Weights {
 public:
  Weights(term::Store& store, Term sum)
      : store_(store),
        type_(store.type(sum)),
        zero_(store.constant(type_, 0)),
        one_(store.constant(type_, type_.isFloat() ? term::fromDouble(type_, 1) : 1)) {
    pending_[sum] = one_;
    // Users come before their operands, so a weight is whole when it is passed on.
    while (!pending_.empty()) {
      const auto entry = pending_.extract(pending_.begin());
      if (!passOn(entry.key(), entry.mapped())) add(summands, entry.key(), entry.mapped());
    }
  }

  [[nodiscard]] Term of(Term summand) const {
    const auto entry = summands.find(summand);
    return entry == summands.end() ? zero_ : entry->second;
  }

  /// Constants count as multiples of the summand kNone.
  std::map<Term, Term, std::greater<>> summands;
  bool hasGuards = false;
  bool hasSums = false;

 private:
  Term times(Term a, Term b) { return store_.binary(type_.isFloat() ? Op::FMul : Op::Mul, a, b); }
  Term negated(Term a) { return store_.binary(type_.isFloat() ? Op::FSub : Op::Sub, zero_, a); }

  void add(std::map<Term, Term, std::greater<>>& weights, Term term, Term weight) {
    const auto [entry, isNew] = weights.try_emplace(term, weight);
    if (!isNew)
      entry->second = store_.binary(type_.isFloat() ? Op::FAdd : Op::Add, entry->second, weight);
  }

  void passOnProduct(Term a, Term b, Term weight) {
    if (store_.isConstant(a)) std::swap(a, b);
    if (store_.isConstant(b)) {
      add(pending_, a, times(weight, b));
    } else {
      add(summands, times(a, b), weight);
    }
  }

  bool passOn(Term term, Term weight) {
    const term::Node& node = store_.node(term);
    switch (node.op) {
      case Op::Const:
        if (term != zero_) add(summands, kNone, times(weight, term));
        return true;
      case Op::Ite:
        hasGuards = true;
        add(pending_, node.b, store_.ite(node.a, weight, zero_));
        add(pending_, node.c, store_.ite(node.a, zero_, weight));
        return true;
      case Op::Add:
      case Op::FAdd:
      case Op::Sub:
      case Op::FSub:
        hasSums = true;
        add(pending_, node.a, weight);
        add(pending_, node.b, node.op == Op::Add || node.op == Op::FAdd ? weight : negated(weight));
        return true;
      case Op::Fma:
      case Op::FMulAdd:
        hasSums = true;
        add(pending_, node.c, weight);
        [[fallthrough]];
      case Op::Mul:
      case Op::FMul: passOnProduct(node.a, node.b, weight); return true;
      case Op::FNeg: add(pending_, node.a, negated(weight)); return true;
      default: return false;
    }
  }

  term::Store& store_;
  term::Type type_;
  Term zero_;
  Term one_;
  std::map<Term, Term, std::greater<>> pending_;
};

}  // namespace

std::optional<Term> coefficientsDiffer(term::Store& store, Term condition, term::View view) {
  std::vector<Term> parts = conjuncts(store, condition);
  if (parts.empty()) return std::nullopt;
  const term::Node* equation = deniedEquation(store, parts.back());
  if (equation == nullptr || store.type(equation->a) == term::kBool) return std::nullopt;
  if (store.type(equation->a).isFloat()) {
    term::Finiteness finiteness(store);
    if (view != term::View::Real || !finiteness.isFinite(equation->a) ||
        !finiteness.isFinite(equation->b))
      return std::nullopt;
  }
  const Weights left(store, equation->a);
  const Weights right(store, equation->b);
  if (!(left.hasGuards || right.hasGuards) || !(left.hasSums || right.hasSums)) return std::nullopt;

  auto summands = left.summands;
  summands.insert(right.summands.begin(), right.summands.end());
  if (summands.size() < 3) return std::nullopt;
  parts.back() = term::kFalse;
  for (const auto& [summand, weight] : summands)
    parts.back() =
        store.either(parts.back(), store.negate(store.eq(left.of(summand), right.of(summand))));
  return allOf(store, parts);
}

}  // namespace clprove::solver
