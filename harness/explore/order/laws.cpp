#include "explore/order/laws.hpp"

#include <algorithm>
#include <queue>

#include "explore/guards.hpp"
#include "term/term_map.hpp"

namespace clprove::explore {

using term::kNone;
using term::kTrue;
using term::Op;
using term::Term;

namespace {

/// The search for the unknowns of a term ends at either of these.
constexpr std::size_t kMostLaws = 6;
constexpr std::size_t kMostVisits = 512;
/// After this many conditions that the laws leave open, the rest are not tried.
constexpr unsigned kMostFailures = 16;

/// Whether the guards are the two sides of a branch, or lie within them.
bool excludeEachOther(const term::Store& terms, Term first, Term second) {
  for (; terms.node(second).op == Op::And; second = terms.node(second).a) {
    if (knownUnder(terms, first, terms.node(second).b) == false) return true;
  }
  return knownUnder(terms, first, second) == false;
}

}  // namespace

std::uint32_t Laws::open() {
  batches_.emplace_back();
  return batches_.size() - 1;
}

void Laws::close(std::uint32_t batch, std::vector<Reservation> reservations, Term before,
                 Term after) {
  Totals& totals = batches_[batch];
  totals.reservations = std::move(reservations);
  std::stable_sort(totals.reservations.begin(), totals.reservations.end(),
                   [](const Reservation& a, const Reservation& b) { return a.item < b.item; });
  for (const Reservation& reservation : totals.reservations) totals.most += reservation.most;
  if (after == kNone) return;
  totals.reserved = terms_.binary(Op::Sub, after, before);
  totals_.insert(after);
}

std::vector<Law> Laws::lawsOf(std::span<const Term> roots) const {
  std::vector<Law> found;
  absl::flat_hash_set<Term> seen;
  std::priority_queue<Term> open(roots.begin(), roots.end());
  while (!open.empty() && found.size() < kMostLaws && seen.size() < kMostVisits) {
    const Term term = open.top();
    open.pop();
    if (!terms_.has(term, term::kHasChoice) || totals_.contains(term) || !seen.insert(term).second)
      continue;
    if (const auto law = laws_.find(term); law != laws_.end()) found.push_back(law->second);
    for (const Term operand : term::operands(terms_.node(term))) open.push(operand);
  }
  return found;
}

Term Laws::boundsOf(const Law& law) {
  if (law.kind != Law::Kind::Reserves) return kTrue;
  const Totals& totals = batches_[law.batch];
  const term::Type type = terms_.type(law.value);
  const std::uint64_t most = totals.reservations.empty() ? mostReserved(type) : totals.most;
  const Term end = endOf(law);
  Term bounds = terms_.both(terms_.compare(Op::Ule, law.value, end),
                            terms_.compare(Op::Ule, end, terms_.constant(type, most)));
  if (totals.reserved != kNone)
    bounds = terms_.both(bounds, terms_.compare(Op::Ule, end, totals.reserved));
  return terms_.either(terms_.negate(law.guard), bounds);
}

Kinship Laws::kinshipOf(std::uint32_t first, std::uint32_t second) {
  if (first == 0 || second == 0) return {};
  const Totals& mine = batches_[first];
  const Totals& theirs = batches_[second];
  if (first == second) return {true, mine.most};
  if (mine.reservations.empty() || theirs.reservations.empty()) return {};
  const auto [entry, isNew] = jointly_.try_emplace(std::minmax(first, second), 0);
  if (!isNew) return {false, entry->second};
  // A work-item that adds to one counter or to the other, as in a partition, counts once.
  std::uint64_t saved = 0;
  auto other = theirs.reservations.begin();
  for (const Reservation& own : mine.reservations) {
    while (other != theirs.reservations.end() && other->item < own.item) ++other;
    if (other == theirs.reservations.end() || other->item != own.item) continue;
    if (excludeEachOther(terms_, own.guard, other->guard)) saved += std::min(own.most, other->most);
    ++other;
  }
  if (saved != 0) entry->second = mine.most + theirs.most - saved;
  return {false, entry->second};
}

Term Laws::relate(const Law& a, const Law& b, Kinship kinship) {
  if (a.kind != b.kind || a.op != b.op || terms_.type(a.value) != terms_.type(b.value))
    return kTrue;
  Term onOneCell = kTrue;
  Term onTwoCells = kTrue;
  if (a.kind == Law::Kind::Reserves) {
    onOneCell = terms_.either(terms_.compare(Op::Ule, endOf(a), b.value),
                              terms_.compare(Op::Ule, endOf(b), a.value));
    if (kinship.most != 0) {
      onTwoCells = terms_.compare(Op::Ule, terms_.binary(Op::Add, endOf(a), endOf(b)),
                                  terms_.constant(terms_.type(a.value), kinship.most));
    }
  } else if (a.kind == Law::Kind::Claims) {
    onOneCell = terms_.negate(terms_.both(a.value, b.value));
  } else {
    onOneCell = terms_.either(terms_.eq(terms_.binary(a.op, b.value, a.amount), b.value),
                              terms_.eq(terms_.binary(a.op, a.value, b.amount), a.value));
  }
  const Term isOneCell = kinship.isSame ? terms_.eq(a.cell, b.cell) : term::kFalse;
  return terms_.either(terms_.negate(terms_.both(a.guard, b.guard)),
                       terms_.ite(isOneCell, onOneCell, onTwoCells));
}

Term Laws::factsOf(const std::vector<Law>& laws) {
  Term facts = kTrue;
  for (auto law = laws.begin(); law != laws.end(); ++law) {
    facts = terms_.both(facts, boundsOf(*law));
    for (auto other = laws.begin(); other != law; ++other)
      facts = terms_.both(facts, relate(*law, *other, kinshipOf(law->batch, other->batch)));
  }
  return facts;
}

Pattern Laws::patternOf(std::span<const Term> roots, std::span<const Term> opaque) {
  return generalise(context_.session, roots, [&](Term term) {
    return totals_.contains(term) || std::ranges::find(opaque, term) != opaque.end();
  });
}

bool Laws::isImpossible(Term condition) {
  if (const auto known = impossible_.find(condition); known != impossible_.end())
    return known->second;
  const solver::Answer answer =
      context_.solver().check(condition, term::View::Ieee, solver::Effort::Quick);
  return impossible_[condition] = answer.status == solver::Answer::Status::Unsat;
}

void Laws::dropImpossible(std::vector<Term>& conditions) {
  unsigned failures = 0;
  std::erase_if(conditions, [&](Term condition) {
    if (failures >= kMostFailures) return false;
    const std::vector<Law> laws = lawsOf({&condition, 1});
    if (laws.empty()) return false;
    context_.session.budget.check();
    const Term informed = terms_.both(condition, factsOf(laws));
    if (isImpossible(patternOf({&informed, 1}).roots[0])) return true;
    ++failures;
    return false;
  });
}

}  // namespace clprove::explore
