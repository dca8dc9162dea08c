#include "explore/run/obligations.hpp"

#include <algorithm>

#include <utility>
#include "explore/context.hpp"
#include "explore/order/laws.hpp"

namespace clprove::explore {

using solver::Answer;
using term::Term;
using Status = Obligation::Status;

namespace {

/// What each obligation gets before any gets more.
constexpr std::uint64_t kWorkOfFirstLook = 1 << 21;
constexpr std::size_t kFewConditions = 4;

constexpr const char* kNotLookedInto = "it was not looked into";

/// Asks in growing batches, and only while that needs next to nothing of Z3.
Answer anyAtLittleCost(solver::Solver& solver, std::span<const Term> conditions) {
  constexpr std::uint64_t kMostQueries = 4;
  const std::uint64_t before = solver.statistics().z3Queries;
  for (std::size_t size = 2; !conditions.empty();) {
    const std::uint64_t queries = solver.statistics().z3Queries - before;
    if (queries > kMostQueries) return {.reason = kNotLookedInto};
    if (queries == 0) size *= 2;
    const std::span<const Term> batch = conditions.first(std::min(size, conditions.size()));
    Answer answer = solver.any(batch, term::View::Ieee, solver::Effort::Quick);
    if (answer.status != Answer::Status::Unsat) return answer;
    conditions = conditions.subspan(batch.size());
  }
  return {Answer::Status::Unsat};
}

}  // namespace

void Obligations::add(const FaultKey& key, Term condition) {
  const auto [entry, isNew] = all_.try_emplace(key);
  Obligation& obligation = entry->second;
  // A waived race must be noticed in each case, since it makes values arbitrary there.
  if (isNew && context_.session.isReported(key) &&
      !(key.kind == plan::Kind::DataRace && context_.waives(key))) {
    obligation.status = Status::Reported;
  }
  if (obligation.status == Status::Reported)
    isDoomed_ |= condition == term::kTrue && !context_.tolerates(key);
  if (obligation.isCertain || obligation.status == Status::Sat ||
      obligation.status == Status::Reported)
    return;
  condition = context_.terms.both(context_.path, condition);
  if (condition == term::kFalse) return;
  if (condition == term::kTrue) {
    obligation.isCertain = true;
    obligation.conditions.clear();
    isDoomed_ |= !context_.tolerates(key) && !(context_.isSearching && awaitAssumptions);
  }
  if (obligation.conditions.empty() || obligation.conditions.back() != condition)
    obligation.conditions.push_back(condition);
  if (context_.isSearching) review(key, obligation);
}

bool Obligations::isSettled(const FaultKey& key) {
  const auto found = all_.find(key);
  if (found == all_.end()) return false;
  Obligation& obligation = found->second;
  if (!awaitAssumptions && obligation.conditions.size() >= obligation.nextReview) {
    obligation.nextReview = std::min<std::size_t>(obligation.nextReview * 4, 1 << 16);
    review(key, obligation);
  }
  return obligation.isCertain || obligation.status != Status::Open;
}

void Obligations::reviewAll() {
  const auto isPendingError = [&](const auto& entry) {
    return !entry.second.conditions.empty() && !context_.tolerates(entry.first);
  };
  for (auto& [key, obligation] : all_) {
    if (obligation.isCertain && !context_.tolerates(key)) review(key, obligation);
  }
  if (std::ranges::count_if(all_, isPendingError) > 1) {
    for (auto& entry : all_) {
      const Fuel fuel(context_.session.budget, kWorkOfFirstLook);
      if (isPendingError(entry)) review(entry.first, entry.second, false);
    }
  }
  for (const bool isTolerated : {false, true}) {
    for (auto& [key, obligation] : all_) {
      if (context_.tolerates(key) == isTolerated) review(key, obligation);
    }
  }
}

bool Obligations::areDischarged() const {
  return std::ranges::all_of(all_, [&](const auto& entry) {
    const auto& [key, obligation] = entry;
    return context_.tolerates(key) ||
           (obligation.status == Status::Open && obligation.conditions.empty());
  });
}

bool Obligations::reviewForCandidate() {
  for (const auto& [key, obligation] : all_) {
    if (!hasCandidate_ && !context_.tolerates(key)) isSettled(key);
  }
  return hasCandidate_;
}

bool Obligations::mayHaveCandidate() {
  return isDoomed_ || hasCandidate_ || std::ranges::any_of(all_, [&](const auto& entry) {
           const std::vector<Term>& conditions = entry.second.conditions;
           if (conditions.empty() || context_.tolerates(entry.first) ||
               (awaitAssumptions && context_.terms.has(conditions[0], term::kHasChoice)))
             return false;
           const Answer answer =
               context_.solver().check(conditions[0], term::View::Ieee, solver::Effort::Quick);
           return answer.status == Answer::Status::Sat;
         });
}

Answer Obligations::ask(const FaultKey& key, Obligation& obligation) {
  std::vector<Term>& conditions = obligation.conditions;
  Laws& laws = context_.laws();
  const bool hasLaws = !laws.empty() && !context_.isSearching;
  if (hasLaws) laws.dropImpossible(conditions);
  if (conditions.empty()) return {Answer::Status::Unsat};
  // Once the plan is refuted, further faults are worth only a short search.
  const bool isFurther = context_.session.isRefuted || (hasCandidate_ && !context_.isSearching);
  const bool isWarning = context_.isMereWarning(key.kind);
  // Questions about an open order are slow even when brief, and these need no answer.
  if ((isWarning || isFurther) && (hasLaws || context_.premises.hasAxioms()) &&
      !context_.isSearching && !obligation.isCertain) {
    if (!isWarning || hasCandidate_) return {.reason = kNotLookedInto};
    if (conditions.size() > kFewConditions) {
      obligation.status = Status::Undecided;
      obligation.reason = kNotLookedInto;
      conditions.resize(kFewConditions);
    }
  }
  if (const Term first = conditions[0];
      hasLaws && context_.approximations.allows(Approximation::SkipAxioms) &&
      !context_.tolerates(key) && context_.terms.has(first, term::kHasChoice)) {
    context_.approximations.take(Approximation::SkipAxioms);
    context_.premises.dropAxioms();
    conditions = {context_.terms.both(first, laws.factsOf(laws.lawsOf({&first, 1})))};
    Answer answer = context_.solver().check(conditions[0], term::View::Ieee, solver::Effort::Quick);
    return answer.status == Answer::Status::Sat ? answer : Answer{.reason = kNotLookedInto};
  }
  if (isFurther) return anyAtLittleCost(context_.solver(), conditions);
  return context_.solver().any(conditions, term::View::Ieee,
                               isWarning ? solver::Effort::Quick : solver::Effort::Full);
}

/// Unless it `isFinal`, what the fuel does not suffice for stays open.
void Obligations::review(const FaultKey& key, Obligation& obligation, bool isFinal) {
  if (obligation.status == Status::Sat || obligation.conditions.empty()) return;
  const Budget& budget = context_.session.budget;
  budget.workOn(context_.code[key.launch]->siteOf(key.pc).location);
  Answer answer = ask(key, obligation);
  if (answer.status == Answer::Status::Unknown && !isFinal && budget.fuelLeft() == 0 &&
      context_.approximations.overApproximate())
    return;
  const std::vector<Term> conditions = std::exchange(obligation.conditions, {});
  if (answer.status == Answer::Status::Unknown) {
    obligation.status = Status::Undecided;
    obligation.reason = std::move(answer.reason);
  } else if (answer.status == Answer::Status::Sat) {
    obligation.status = Status::Sat;
    obligation.witness = std::move(answer.witness);
    obligation.schedule = context_.trail.turns();
    term::Evaluator evaluate(context_.terms, obligation.witness);
    const auto met = std::ranges::find_if(conditions, [&](Term one) { return evaluate(one) != 0; });
    obligation.conditions = {met == conditions.end() ? conditions.front() : *met};
    hasCandidate_ |= !context_.tolerates(key);
    isDoomed_ |= context_.isSearching && hasCandidate_ && !awaitAssumptions;
  }
}

}  // namespace clprove::explore
