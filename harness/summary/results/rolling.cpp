// The part of Evaluator that reads the leaves of a tree across a group as one fold.
#include "summary/results/evaluator.hpp"
#include "summary/results/operators.hpp"
#include "term/term_map.hpp"

namespace clprove::summary {

namespace {

/// Members of a family at equal distances.
struct Row {
  std::uint32_t family;
  Int first;
  Int step;
  Int count;
};

void addRows(std::uint32_t family, std::multiset<Int> members, std::vector<Row>& rows) {
  constexpr Int kShortestRow = 4;
  while (!members.empty()) {
    const Int first = *members.begin();
    const auto second = members.upper_bound(first);
    Row row{family, first, second == members.end() ? 1 : *second - first, 0};
    while (members.contains(first + row.count * row.step)) ++row.count;
    if (row.count < kShortestRow) row.count = 1;
    for (Int at = 0; at < row.count; ++at) members.erase(members.find(first + at * row.step));
    rows.push_back(row);
  }
}

}  // namespace

Term Evaluator::pending(Family family, Int member) {
  const auto [id, isNewFamily] = familyIds_.try_emplace(
      {family.launch, family.at, family.term, family.store, family.loop, family.type.code()},
      families_.size());
  const Type type = family.type;
  if (isNewFamily) families_.push_back(std::move(family));
  const auto [entry, isNew] =
      pendings_.try_emplace({id->second, static_cast<std::int64_t>(member)});
  if (isNew) {
    entry->second = values_.opaque(Leaf::Kind::Pending, type, members_.size());
    members_.emplace_back(id->second, member);
  }
  return entry->second;
}

Term Evaluator::force(const Family& family, const Polynomial& member, Context context) {
  Stage& stage = stageOf(family.launch);
  if (family.term != kNone)
    return compute(family.term,
                   instanceOf(family.launch, withLocalId(stage, family.at, member), context));
  const std::uint32_t region =
      stage.setting.memories[stage.trace.accesses[family.store].object].region;
  return contentAt({family.launch, region, Dependence::kGroupIds, family.at, member, family.type},
                   family.loop, family.store + 1, context);
}

/// kNone unless some of the operands at its top are members of one family in a row.
Term Evaluator::roll(Term term, Context context) {
  constexpr std::size_t kMostOperands = 1 << 14;
  const std::optional<Combination> top = asCombination(values_, term);
  if (!top) return kNone;
  std::map<std::uint32_t, std::multiset<Int>> families;
  std::vector<Term> others;
  absl::flat_hash_set<Term> seen;
  std::size_t operands = 0;
  for (std::vector<Term> open{term}; !open.empty();) {
    const Term part = open.back();
    open.pop_back();
    if (++operands > kMostOperands) return kNone;
    if (isIdempotent(top->op) && !seen.insert(part).second) continue;
    const std::optional<Combination> inner =
        store_.has(part, Values::kHasPending) ? asCombination(values_, part) : std::nullopt;
    const Leaf* leaf = values_.leafOf(part);
    if (inner && inner->op == top->op) {
      open.insert(open.end(), {inner->b, inner->a});
    } else if (leaf != nullptr && leaf->kind == Leaf::Kind::Pending) {
      families[members_[leaf->table].first].insert(members_[leaf->table].second);
    } else {
      others.push_back(part);
    }
  }
  stageOf(stages_.begin()->first).setting.session.budget.burn(operands / 4);
  std::vector<Row> rows;
  for (auto& [id, members] : families) addRows(id, std::move(members), rows);
  if (std::ranges::none_of(rows, [](const Row& row) { return row.count > 1; })) return kNone;
  Term all = values_.identity(top->op, store_.type(term));
  const auto add = [&](Term part) {
    all = values_.regroup(
        top->op, all,
        values_.isComparable(top->op, part) ? part : values_.unknown(store_.type(part)));
  };
  for (const Term other : others) add(settle(other, context, true));
  for (const auto& [id, first, step, count] : rows) {
    const Polynomial number = count == 1 ? 0 : Polynomial::of(indices_.fresh({0, count - 1}));
    const Term each = settle(force(families_[id], number * step + first, context), context, true);
    add(count == 1 ? each : values_.fold(top->op, {number.asAtom()}, kAlways, each, true));
  }
  values_.keepsOperations &= top->op != Op::FAdd || store_.has(all, Values::kHasFold);
  return all;
}

Term Evaluator::settle(Term term, Context context, bool rolls) {
  if (term == kNone || !store_.has(term, Values::kHasPending)) return term;
  if (const auto known = settled_.find({term, context, rolls}); known != settled_.end())
    return known->second;
  Term result = kNone;
  if (const Leaf* leaf = values_.leafOf(term)) {
    const auto [id, member] = members_[leaf->table];
    result = settle(force(families_[id], member, context), context, rolls);
  } else if (rolls) {
    result = roll(term, context);
  }
  if (result == kNone) {
    const term::Node node = store_.node(term);
    std::array<Term, 3> parts = term::operands(node);
    for (Term& part : parts) part = settle(part, context, rolls);
    result = store_.make(node.op, node.type, parts[0], parts[1], parts[2], node.aux);
  }
  return settled_[{term, context, rolls}] = result;
}

}  // namespace clprove::summary
