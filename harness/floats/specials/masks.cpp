#include "floats/specials/masks.hpp"

#include "floats/witness/pattern.hpp"

namespace clprove::floats {

namespace {

constexpr std::uint32_t kMostAtoms = 1 << 15;
constexpr std::uint64_t kMostMaskSteps = 1 << 23;
constexpr unsigned kMostNestedSigns = 64;

}  // namespace

Masks::Masks(const Problem& problem)
    : problem_(problem),
      store_(problem.store),
      bdd_(problem.budget, kMostAtoms),
      sample_(store_, Pattern(store_, Pattern::Reach::Modest, 0, Pattern::kScattered)) {
  bdd_.allow(kMostMaskSteps);
}

Mask Masks::atom(Term condition) {
  if (store_.node(condition).op == Op::Not) return !atom(store_.node(condition).a);
  if (const auto truth = problem_.intervals.truth(condition))
    return *truth ? Mask::always() : Mask();
  if (const auto known = atoms_.find(condition); known != atoms_.end()) return known->second;
  // A chain of updates then adds one node for each step.
  const Mask added(bdd_.variableOnTop());
  conditions_[bdd_.top(added.function_).variable] = condition;
  return atoms_[condition] = added;
}

/// A test against zero must be the very condition that a division or a root depends on.
std::optional<Mask> Masks::ofComparison(const Node& node) {
  if (node.op < Op::FEq || node.op > Op::FLe || nesting_ == kMostNestedSigns) return std::nullopt;
  const bool isLeft = valueOf(store_, node.b) == 0;
  const Term real = isLeft ? node.a : node.b;
  if ((!isLeft && valueOf(store_, node.a) != 0)) return std::nullopt;
  ++nesting_;
  const Sign sign = signOf(real);
  --nesting_;
  if (node.op == Op::FEq) return !either(sign.negative, sign.positive);
  const Mask ifLess = isLeft ? sign.negative : sign.positive;
  return node.op == Op::FLt ? ifLess : !(isLeft ? sign.positive : sign.negative);
}

Mask Masks::of(Term condition) {
  term::demand(stack_, condition, [this](Term term) {
    if (masks_.get(term)) return kNone;
    const Node& node = store_.node(term);
    const bool isConnective = node.op == Op::And || node.op == Op::Or || node.op == Op::Not ||
                              node.op == Op::Xor || node.op == Op::Ite;
    if (!isConnective) {
      const std::optional<Mask> bySign = ofComparison(node);
      masks_[term] = bySign ? *bySign : atom(term);
      return kNone;
    }
    for (const Term operand : term::operands(node)) {
      if (operand != kNone && !masks_.get(operand)) return operand;
    }
    const auto at = [&](Term operand) { return masks_.get(operand).value_or(Mask()); };
    const Mask a = at(node.a);
    const Mask b = at(node.b);
    masks_[term] = node.op == Op::And   ? both(a, b)
                   : node.op == Op::Or  ? either(a, b)
                   : node.op == Op::Not ? !a
                   : node.op == Op::Xor ? differ(a, b)
                                        : choose(a, b, at(node.c));
    return kNone;
  });
  return masks_.get(condition).value_or(Mask());
}

Term Masks::termOf(Mask mask) {
  const auto known = [&](solver::Bdd::Function f) {
    if (f <= solver::Bdd::kAlways) return f == solver::Bdd::kAlways ? kTrue : kFalse;
    const Term plain = terms_.get(f & ~1U);
    return plain == kNone || f % 2 == 0 ? plain : store_.negate(plain);
  };
  std::vector<Term> stack;
  term::demand(stack, mask.function_, [&](solver::Bdd::Function f) {
    if (known(f) != kNone) return kNone;
    const auto [variable, low, high] = bdd_.top(f & ~1U);
    if (known(low) == kNone) return low;
    if (known(high) == kNone) return high;
    const Term made = store_.ite(conditions_.at(variable), known(high), known(low));
    terms_[f & ~1U] = made;
    if (!masks_.get(made)) masks_[made] = Mask(f & ~1U);
    return kNone;
  });
  return known(mask.function_);
}

}  // namespace clprove::floats
