#include "solver/core/assumptions.hpp"

#include <algorithm>
#include <set>

#include "solver/core/logic.hpp"
#include "solver/core/partition.hpp"
#include "term/traverse.hpp"

namespace clprove::solver {

using term::kNone;
using term::kTrue;
using term::Op;
using term::Term;

Assumptions::Assumptions(term::Store& store, const std::vector<Term>& assumptions) : store_(store) {
  std::vector<Term> parts;
  for (const Term assumption : assumptions)
    for (const Term part : conjuncts(store, assumption)) parts.push_back(part);
  const std::vector<Term> terms = term::reachable(store, parts);

  std::map<term::SymbolId, Term> indexedRead;
  for (const Term term : terms)
    if (store.node(term).op == Op::InputAt) indexedRead.emplace(store.node(term).c, term);
  Partition partition;
  for (const Term term : terms) {
    const term::Node& node = store.node(term);
    for (const Term operand : term::operands(node))
      if (operand != kNone && (store.node(operand).flags & kHasCell) != 0)
        partition.join(term, operand);
    if (isCell(node) && indexedRead.contains(node.c)) partition.join(term, indexedRead[node.c]);
  }

  std::map<Term, Term> groupOf;
  for (const Term part : parts) {
    Term& group = groupOf.try_emplace(partition.find(part), kTrue).first->second;
    group = store.both(group, part);
  }
  for (const auto& [root, group] : groupOf) {
    groups_.push_back(group);
    members_[group] = {group};
  }

  std::set<std::pair<term::SymbolId, Term>> readers;
  for (const Term term : terms) {
    const term::Node& node = store.node(term);
    if (!isCell(node)) continue;
    const Term group = groupOf.at(partition.find(term));
    if (node.op == Op::Input) touched_[term] = group;
    if (node.op == Op::InputAt) ofIndexedSymbol_[node.c] = group;
    if (!readers.emplace(node.c, group).second) continue;
    Term& all = ofSymbol_.try_emplace(node.c, kTrue).first->second;
    all = unite(all, group);
  }
}

Term Assumptions::touchedByLeaf(Term leaf) {
  const term::Node& node = store_.node(leaf);
  const auto& table = node.op == Op::InputAt ? ofSymbol_ : ofIndexedSymbol_;
  const auto entry = table.find(node.c);
  return entry == table.end() ? kTrue : entry->second;
}

/// Small sets of groups are kept sorted, so that conditions on the same groups get the same
/// `given`. In larger ones a group may repeat, which is harmless.
Term Assumptions::unite(Term a, Term b) {
  constexpr std::size_t kSmall = 16;
  if (a == b || b == kTrue) return a;
  if (a == kTrue) return b;
  std::set<Term> members;
  for (const Term side : {a, b}) {
    const auto known = members_.find(side);
    if (known == members_.end()) return store_.both(a, b);
    members.insert(known->second.begin(), known->second.end());
  }
  std::vector<Term> sorted(members.begin(), members.end());
  const Term all = allOf(store_, sorted);
  if (sorted.size() <= kSmall) members_.emplace(all, std::move(sorted));
  return all;
}

Question Assumptions::about(Term condition) {
  if (groups_.empty()) return {condition};
  term::demand(stack_, condition, [&](Term term) {
    if (touched_.get(term) != kNone) return kNone;
    const term::Node& node = store_.node(term);
    Term given = isCell(node) ? touchedByLeaf(term) : kTrue;
    for (const Term operand : term::operands(node))
      if (operand != kNone && touched_.get(operand) == kNone) return operand;
    for (const Term operand : term::operands(node))
      if (operand != kNone) given = unite(given, touched_.get(operand));
    touched_[term] = given;
    return kNone;
  });
  return {condition, touched_.get(condition)};
}

}  // namespace clprove::solver
