#include "arith/prover.hpp"

#include <absl/container/flat_hash_set.h>

namespace clprove::arith {

Prover::Prover(Algebra& algebra, const Budget& budget, std::function<Formula(Atom)> factOf)
    : algebra_(algebra), budget_(budget), factOf_(std::move(factOf)) {}

Context Prover::extend(Context context, Formula formula) {
  if (formula == kAlways) return context;
  const auto [entry, isNew] = extensions_.try_emplace({context, formula}, contexts_.size());
  if (isNew) contexts_.push_back({context, formula});
  return entry->second;
}

std::vector<Formula> Prover::formulasOf(Context context) const {
  std::vector<Formula> formulas;
  for (; context != kEverywhere; context = contexts_[context].parent)
    formulas.push_back(contexts_[context].formula);
  std::reverse(formulas.begin(), formulas.end());
  return formulas;
}

std::vector<Formula> Prover::factsOf(std::vector<Formula> formulas) {
  const std::size_t given = formulas.size();
  absl::flat_hash_set<Atom> seen;
  for (std::size_t at = 0; at < formulas.size(); ++at) {
    for (const Atom atom : algebra_.atomsOf(formulas[at])) {
      if (algebra_.atom(atom).kind != AtomNode::Kind::Call || !seen.insert(atom).second) continue;
      // While a fact is being worked out, there is none.
      if (facts_.try_emplace(atom, kAlways).second) {
        const Formula fact = factOf_(atom);
        facts_[atom] = fact;
      }
      if (facts_[atom] != kAlways) formulas.push_back(facts_[atom]);
    }
  }
  formulas.erase(formulas.begin(), formulas.begin() + static_cast<std::ptrdiff_t>(given));
  return formulas;
}

Answer Prover::decide(const std::vector<Formula>& goal, std::vector<Formula> background,
                      Effort effort) {
  if (std::ranges::count(goal, kNever) != 0) return {.isRefuted = true};
  std::vector<Formula> all = background;
  all.insert(all.end(), goal.begin(), goal.end());
  for (const Formula fact : factsOf(std::move(all))) background.push_back(fact);
  return arith::decide(algebra_, budget_, goal, background, effort);
}

bool Prover::proves(Context context, Formula goal, Effort effort) {
  if (const FormulaNode& node = algebra_.formula(goal); node.kind == FormulaNode::Kind::All)
    return std::ranges::all_of(node.parts,
                               [&](Formula part) { return proves(context, part, effort); });
  for (Context outer = context;; outer = contexts_[outer].parent) {
    const auto known = verdicts_.find({outer, goal});
    if (contexts_[outer].formula == goal || (known != verdicts_.end() && known->second.first))
      return true;
    if (known != verdicts_.end() && outer == context && known->second.second >= effort)
      return false;
    if (outer == kEverywhere) break;
  }
  const Answer answer = decide({algebra_.negate(goal)}, formulasOf(context), effort);
  verdicts_[{context, goal}] = {answer.isRefuted, answer.solution ? Effort::Full : effort};
  return answer.isRefuted;
}

unsigned Prover::widthOf(Context context, const Polynomial& a, unsigned most) {
  const auto fits = [&](unsigned bits) {
    return proves(context, algebra_.within(a, {0, (Int{1} << bits) - 1}), Effort::Quick);
  };
  if (!fits(most - 1)) return most;
  --most;
  for (unsigned least = 0; least < most;) {
    const unsigned middle = (least + most) / 2;
    fits(middle) ? most = middle : least = middle + 1;
  }
  return most;
}

/// The bits that only one operand has pass through, so an address keeps its row.
Polynomial Prover::settleXor(Context context, const Polynomial& a, const Polynomial& b,
                             unsigned bits) {
  const unsigned first = widthOf(context, a, bits);
  const unsigned second = widthOf(context, b, bits);
  const unsigned shared = std::min(first, second);
  Polynomial low = algebra_.bitXor(a, b, shared);
  if (first == second) return low;
  Polynomial wide = first > second ? a : b;
  if (!proves(context, algebra_.within(wide, {0, (Int{1} << bits) - 1}), Effort::Quick))
    wide = algebra_.remainder(wide, Int{1} << bits);
  return algebra_.quotient(wide, Int{1} << shared) * (Int{1} << shared) + low;
}

Polynomial Prover::settleAnew(Context context, Atom atom) {
  const AtomNode& node = algebra_.atom(atom);
  if (node.isChoice()) {
    const Formula condition = simplify(context, node.tag);
    if (node.kind == AtomNode::Kind::Likely && proves(context, condition))
      return simplify(context, node.operands[0]);
    return algebra_.choice(condition, simplify(extend(context, condition), node.operands[0]),
                           simplify(extend(context, algebra_.negate(condition)), node.operands[1]),
                           node.kind == AtomNode::Kind::Likely);
  }
  std::vector<Polynomial> operands = node.operands;
  for (Polynomial& operand : operands) operand = simplify(context, operand);
  if (node.isWrap()) {
    Polynomial unwrapped = operands[0] - operands[1] * usualQuotient(node);
    if (proves(context, algebra_.within(unwrapped, node.range))) return unwrapped;
  }
  if (node.kind == AtomNode::Kind::BitXor)
    return settleXor(context, operands[0], operands[1], node.tag);
  for (unsigned high = 0; node.kind == AtomNode::Kind::BitAnd && high < 2; ++high) {
    const Int step = gcd(operands[high].content(), operands[high].constant());
    if (step % 2 == 0 &&
        proves(context, algebra_.within(operands[1 - high], {0, (step & -step) - 1})))
      return 0;
  }
  return algebra_.remake(atom, std::move(operands), kAlways);
}

Polynomial Prover::settle(Context context, Atom atom) {
  if (!algebra_.atom(atom).isUnsettled) return Polynomial::of(atom);
  for (Context outer = context;; outer = contexts_[outer].parent) {
    const auto known = settled_.find({outer, atom});
    if (known != settled_.end() && (outer == context || !algebra_.isUnsettled(known->second)))
      return known->second;
    if (outer == kEverywhere) break;
  }
  Polynomial result = settleAnew(context, atom);
  return settled_[{context, atom}] = std::move(result);
}

Polynomial Prover::simplify(Context context, const Polynomial& a) {
  return algebra_.isUnsettled(a) ? algebra_.withRemainders(mapAtoms(
                                       a, [&](Atom atom) { return settle(context, atom); }))
                                 : a;
}

Formula Prover::simplify(Context context, Formula formula) {
  const FormulaNode& node = algebra_.formula(formula);
  if (!node.isUnsettled) return formula;
  if (node.kind == FormulaNode::Kind::AtLeastZero)
    return algebra_.atLeastZero(simplify(context, node.polynomial));
  if (const auto known = simplified_.find({context, formula}); known != simplified_.end())
    return known->second;
  // A part matters only where those before it have not decided the whole.
  const bool isAll = node.kind == FormulaNode::Kind::All;
  std::vector<Formula> parts;
  Context inner = context;
  for (const Formula part : node.parts) {
    parts.push_back(simplify(inner, part));
    if (algebra_.formula(part).parts.empty() && algebra_.formula(parts.back()).isUnsettled)
      continue;
    inner = extend(inner, isAll ? parts.back() : algebra_.negate(parts.back()));
  }
  return simplified_[{context, formula}] = isAll ? algebra_.all(parts) : algebra_.any(parts);
}

}  // namespace clprove::arith
