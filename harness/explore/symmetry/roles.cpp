#include "explore/symmetry/roles.hpp"

#include <algorithm>
#include <bit>
#include <string>

#include "explore/substitute.hpp"

namespace clprove::explore {

using term::Op;
using term::Symbol;
using term::Term;

Roles::Roles(Context& run, std::uint32_t count) : context(run), tables_(1) {
  for (std::uint32_t rank = 0; rank < count; ++rank) tables_[0].push_back(context.number(rank));
  addLeaves({"rank", {term::kI64}, Symbol::Role::Choice, true, Symbol::Range{0, count - 1}});
}

/// For the last table.
std::vector<Term> Roles::addLeaves(const Symbol& symbol) {
  const term::SymbolId id = context.session.symbol(symbol);
  std::vector<Term> leaves(tables_[0].size());
  for (std::uint32_t role = 0; role < leaves.size(); ++role) {
    leaves[role] = context.terms.input(id, context.unknowns.uniqueIndex());
    places_[leaves[role]] = {leaves_.size(), role};
  }
  return leaves_.emplace_back(std::move(leaves));
}

Value Roles::affine(std::uint32_t role, term::Type type, std::uint64_t start,
                    std::uint64_t stride) const {
  term::Store& terms = context.terms;
  const Term scaled = terms.binary(Op::Mul, terms.resize(ranks()[role], type, false),
                                   terms.constant(type, stride & type.mask()));
  return context.value(terms.binary(Op::Add, scaled, terms.constant(type, start & type.mask())));
}

std::vector<Value> Roles::generalise(const std::vector<Value>& byRank, term::Type type) {
  if (std::ranges::count(byRank, byRank[0]) == std::ssize(byRank)) return byRank;
  term::Store& terms = context.terms;
  // A weak compare-exchange that is about to happen has its outcome filled in later.
  const Term fails = context.unknowns.spuriousFailure();
  const auto given = [&](Term outcome) {
    std::vector<Value> values = byRank;
    for (Value& one : values) one = replaceLeaf(terms, one, fails, outcome);
    return values;
  };
  if (const auto failed = given(term::kTrue); failed != byRank) {
    std::vector<Value> both = generalise(failed, type);
    const std::vector<Value> otherwise = generalise(given(term::kFalse), type);
    for (std::uint32_t role = 0; role < count(); ++role) {
      both[role] = context.value(
          terms.ite(fails, context.term(both[role], type), context.term(otherwise[role], type)));
    }
    return both;
  }
  const bool isNumber = !type.isFloat() && type != term::kBool;
  const std::uint64_t stride = byRank[1].bits - byRank[0].bits;
  bool isAffine = isNumber;
  bool mayBeUndefined = false;
  for (std::uint64_t rank = 0; rank < count(); ++rank) {
    isAffine = isAffine && byRank[rank] == Value{(byRank[0].bits + rank * stride) & type.mask()};
    mayBeUndefined |=
        !byRank[rank].isConcrete() && terms.has(byRank[rank].term, term::kHasUninitialized);
  }
  std::vector<Value> byRole(count());
  if (isAffine || mayBeUndefined) {
    const term::SymbolId undefined =
        isAffine
            ? 0
            : context.session.symbol({"a variable", {type}, Symbol::Role::Uninitialized, true});
    for (std::uint32_t role = 0; role < count(); ++role) {
      byRole[role] = isAffine ? affine(role, type, byRank[0].bits, stride)
                              : Value{0, terms.input(undefined, context.unknowns.uniqueIndex())};
    }
    return byRole;
  }
  std::vector<Term> table(count());
  std::ranges::transform(byRank, table.begin(), [&](Value one) { return context.term(one, type); });
  const auto [entry, isNew] = parameters_.try_emplace(table, leaves_.size());
  if (isNew) {
    Symbol symbol{"a value of a group", {type}, Symbol::Role::Choice, true};
    Symbol::Range range{type.mask(), 0};
    for (std::size_t rank = 0; isNumber && rank < count(); ++rank) {
      const term::Interval bounds = context.session.intervals.of(table[rank]);
      range = {std::min(range.low, bounds.unsignedLow), std::max(range.high, bounds.unsignedHigh)};
    }
    if (isNumber && range.high - range.low != type.mask() && range.low != range.high) {
      symbol.name += " from " + std::to_string(range.low);
      symbol.range = range;
    }
    maySpoilFloats_ |=
        type.isFloat() && std::ranges::any_of(table, [&](Term one) {
          return terms.has(one, term::kHasNonFinite) || terms.has(one, term::kHasPartial);
        });
    tables_.push_back(std::move(table));
    addLeaves(symbol);
  }
  std::ranges::transform(leaves_[entry->second], byRole.begin(), [](Term one) {
    return Value{0, one};
  });
  return byRole;
}

Roles::Span Roles::spanOf(Term term) {
  const term::Store& terms = context.terms;
  const auto isOpen = [&](Term part) {
    return part != term::kNone && terms.has(part, term::kHasChoice) && !spans_.contains(part);
  };
  for (std::vector<Term> open{term}; !open.empty();) {
    const Term part = open.back();
    if (!isOpen(part)) {
      open.pop_back();
      continue;
    }
    const term::Node& node = terms.node(part);
    Span span;
    if (const auto place = places_.find(part); place != places_.end())
      span = {place->second.second, place->second.second};
    const bool hasAll = node.op != Op::Input && node.op != Op::InputAt;
    const std::size_t depth = open.size();
    for (const Term operand : {node.op == Op::Input ? term::kNone : node.a,
                               hasAll ? node.b : term::kNone, hasAll ? node.c : term::kNone}) {
      if (isOpen(operand)) open.push_back(operand);
      if (const auto known = spans_.find(operand); known != spans_.end())
        span = {std::min(span.low, known->second.low), std::max(span.high, known->second.high)};
    }
    if (open.size() == depth) spans_[part] = span;
  }
  const auto known = spans_.find(term);
  return known == spans_.end() ? Span{} : known->second;
}

term::Substitution Roles::renaming(Permutation to) const {
  return {context.terms, term::kHasChoice, [this, to = std::move(to)](Term leaf) {
            const auto place = places_.find(leaf);
            return place == places_.end() ? leaf
                                          : leaves_[place->second.first][to(place->second.second)];
          }};
}

term::Substitution Roles::casting(Permutation rankOf) const {
  return {context.terms, term::kHasChoice, [this, rankOf = std::move(rankOf)](Term leaf) {
            const auto place = places_.find(leaf);
            return place == places_.end()
                       ? leaf
                       : tables_[place->second.first][rankOf(place->second.second)];
          }};
}

}  // namespace clprove::explore
