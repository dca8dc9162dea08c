#include "floats/bounds/relations.hpp"

#include <algorithm>
#include <cmath>

#include "term/function.hpp"
#include "term/term_map.hpp"

namespace clprove::floats {

Term Relations::withoutRepair(Term term) const {
  const Node& node = store_.node(term);
  if (node.op != Op::Ite) return term;
  const Node& test = store_.node(node.a);
  const auto fallback = valueOf(store_, node.b);
  const bool repairs = test.op == Op::FEq && test.a == node.c &&
                       valueOf(store_, test.b) == -HUGE_VAL && fallback && std::isfinite(*fallback);
  return repairs ? node.c : term;
}

/// None if the term is not of that operator.
std::vector<std::pair<Term, Term>> Relations::partsOf(Op op, Term term) {
  const Node& node = store_.node(term);
  if (op == Op::FAdd) {
    const bool isUnordered =
        node.op == Op::Reordered && term::Reordering{node.aux} != term::Reordering::None;
    const Node& sum = isUnordered ? store_.node(node.a) : node;
    if (sum.op == Op::FAdd) return {{sum.a, kTrue}, {sum.b, kTrue}};
    if (sum.op != Op::Fma && sum.op != Op::FMulAdd) return {};
    return {{store_.verbatim(Op::FMul, sum.type, sum.a, sum.b), kTrue}, {sum.c, kTrue}};
  }
  // The device's side of a min or max is the same where its operands are finite, and may else be
  // NaN.
  const Node& real = node.op == Op::Reordered ? store_.node(node.a) : node;
  const auto extremum = asExtremum(store_, real);
  if (extremum && extremum->op == op) {
    const bool isSafe = real.op == Op::Ite ? isOrdered_(extremum->a) && isOrdered_(extremum->b)
                                           : node.op != Op::Reordered || isOrdered_(term);
    if (isSafe) return {{extremum->a, kTrue}, {extremum->b, kTrue}};
    return {};
  }
  if (node.op != Op::Ite) return {};
  const Node& update = store_.node(node.b);
  if (update.op == op && (update.a == node.c || update.b == node.c) && isOrdered_(node.c))
    return {{node.c, kTrue}, {update.a == node.c ? update.b : update.a, node.a}};
  if (valueOf(store_, node.c) == (op == Op::FMax ? -HUGE_VAL : HUGE_VAL)) return {{node.b, node.a}};
  return {};
}

/// False if it has stopped at the limit. The nearest members come first.
bool Relations::collect(Op op, Term whole, std::size_t limit, Members& members) {
  std::vector<Term> open{whole};
  for (std::size_t next = 0; next < open.size(); ++next) {
    if (members.size() > limit) return false;
    for (const auto& [part, guard] : partsOf(op, open[next])) {
      const auto [entry, isNew] = members.try_emplace(part, guard);
      if (guard != kTrue || (!isNew && entry->second == kTrue)) continue;
      entry->second = kTrue;
      open.push_back(part);
    }
  }
  return true;
}

bool Relations::includes(Op op, Term whole, Term part, const Test& holds) {
  constexpr std::size_t kFew = 8;
  if (partsOf(op, whole).empty()) return false;
  const auto isAmong = [&](const Members& members) {
    const auto found = members.find(part);
    return found != members.end() && (found->second == kTrue || holds(found->second));
  };
  const auto known = members_.find({op, whole});
  if (known != members_.end()) return isAmong(known->second);
  if (Members near; op != Op::FAdd && (collect(op, whole, kFew, near) || isAmong(near)))
    return isAmong(near);
  if (credit_ <= 0) return false;
  Members all;
  collect(op, whole, credit_, all);
  credit_ -= static_cast<std::int64_t>(all.size());
  if (op == Op::FAdd &&
      !std::ranges::all_of(all, [&](const auto& member) { return isNatural_(member.first); }))
    all.clear();
  return isAmong(members_[{op, whole}] = std::move(all));
}

double Relations::weightIn(Term whole, Term part, unsigned depth) {
  const Node& node = store_.node(whole);
  if (whole == part) return 1;
  if (depth == 0 || !isNatural_(whole)) return 0;
  const double constant = valueOf(store_, term::operands(node)[1]).value_or(-1);
  if (constant > 0 && (node.op == Op::FMul || node.op == Op::FDiv))
    return weightIn(node.a, part, depth - 1) * (node.op == Op::FMul ? constant : 1 / constant);
  if (constant >= 0 && (node.op == Op::FAdd || node.op == Op::FMax) && isNatural_(node.a))
    return weightIn(node.a, part, depth - 1);
  if (node.op == Op::FMulAdd && constant > 0 && valueOf(store_, node.c) >= 0 && isNatural_(node.a))
    return weightIn(node.a, part, depth - 1) * constant;
  return includes(Op::FAdd, whole, part, [](Term) { return false; }) ? 1 : 0;
}

std::optional<Relations::Norm> Relations::asNormalized(const Node& node) {
  constexpr unsigned kDepth = 4;
  const auto radicandOf = [&](Term root) {
    return store_.node(root).op == Op::FSqrt ? store_.node(root).a : kNone;
  };
  for (const auto& [part, scale] : {std::pair(node.a, node.b), std::pair(node.b, node.a)}) {
    const Node& twoViews = store_.node(scale);
    const bool isCall = twoViews.op == Op::Reordered && store_.node(twoViews.b).op == Op::Call &&
                        term::Function{store_.node(twoViews.b).aux} == term::Function::Rsqrt;
    const Node& inverse = isCall ? store_.node(twoViews.a) : twoViews;
    const Term radicand = node.op == Op::FDiv ? (part == node.a ? radicandOf(scale) : kNone)
                          : inverse.op == Op::FDiv && valueOf(store_, inverse.a) == 1
                              ? radicandOf(inverse.b)
                              : kNone;
    if (radicand == kNone) continue;
    const double weight =
        weightIn(radicand, store_.verbatim(Op::FMul, node.type, part, part), kDepth);
    if (weight > 0x1p-30 && weight < 0x1p30) return Norm{part, radicand, weight};
  }
  return std::nullopt;
}

Term Relations::differenceIn(Term summand, unsigned depth) {
  const Node& node = store_.node(summand);
  if (!node.type.isFloat() || node.op <= Op::InputAt) return kNone;
  if (node.op == Op::FSub &&
      includes(Op::FMax, withoutRepair(node.b), node.a, [](Term) { return false; }))
    return summand;
  Term newest = kNone;
  for (const Term operand : term::operands(node)) {
    if (depth != 0 && operand != kNone && node.op != Op::FAdd)
      newest = std::max(newest, differenceIn(operand, depth - 1));
  }
  return newest;
}

std::optional<Relations::Peak> Relations::peakOf(Term sum, std::size_t mostSummands,
                                                 const std::function<bool(Term, Term)>& isLeast) {
  constexpr unsigned kDepth = 3;
  Members members;
  if (mostSummands == 2) {
    for (const auto& [part, guard] : partsOf(Op::FAdd, sum)) members.emplace(part, guard);
  } else if (credit_ <= 0 || !collect(Op::FAdd, sum, mostSummands, members)) {
    return std::nullopt;
  }
  credit_ -= mostSummands == 2 ? 0 : static_cast<std::int64_t>(members.size());
  std::vector<Candidate> found;
  bool hasOthers = false;
  Term maximum = kNone;
  for (const auto& [summand, guard] : members) {
    if (!isNatural_(summand)) return std::nullopt;
    if (mostSummands != 2 && !partsOf(Op::FAdd, summand).empty()) continue;
    const Term difference = differenceIn(summand, kDepth);
    hasOthers |= difference == kNone && valueOf(store_, summand) != 0;
    if (difference == kNone) continue;
    found.push_back({summand, difference});
    maximum = std::max(maximum, store_.node(difference).b);
  }
  hasOthers |= std::erase_if(found, [&](const Candidate& one) {
                 return store_.node(one.difference).b != maximum;
               }) != 0;
  const bool mayBeEmpty = !found.empty() && withoutRepair(maximum) != maximum;
  if (found.empty() || (mayBeEmpty && hasOthers)) return std::nullopt;

  std::ranges::sort(found, {}, &Candidate::summand);
  absl::flat_hash_set<Term> covered;
  for (const Candidate& one : found) covered.insert(store_.node(one.difference).a);
  for (std::vector<Term> open{withoutRepair(maximum)}; !open.empty();) {
    const Term term = open.back();
    open.pop_back();
    if (!covered.insert(term).second) continue;
    if (store_.isConstant(term) && isLeast(term, store_.node(found[0].difference).a)) continue;
    const auto parts = partsOf(Op::FMax, term);
    if (parts.empty()) return std::nullopt;
    for (const auto& [part, guard] : parts) {
      if (guard != kTrue) return std::nullopt;
      open.push_back(part);
    }
  }
  return Peak{std::move(found), mayBeEmpty};
}

}  // namespace clprove::floats
