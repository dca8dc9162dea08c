#include "explore/context.hpp"

#include <algorithm>
#include <utility>

#include "explore/guards.hpp"
#include "explore/order/laws.hpp"

namespace clprove::explore {

using plan::Kind;
using solver::Answer;
using term::kFalse;
using term::kTrue;
using term::Term;

namespace {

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

bool isWarning(Kind kind) { return kind == Kind::BenignRace || kind == Kind::SignedOverflow; }

}  // namespace

Context::Context(Session& shared, const plan::Witness* replayed, Observer* watcher)
    : session(shared),
      terms(shared.terms),
      witness(replayed),
      observer(watcher),
      laws_(std::make_unique<Laws>(*this)) {
  if (witness == nullptr) return;
  evaluator_ = std::make_unique<term::Evaluator>(terms, witness->inputs);
}

Context::~Context() = default;

Value Context::nominal(Value value) {
  return value.isConcrete() || !isReplay() ? value : Value{(*evaluator_)(value.term)};
}

std::uint64_t Context::freshIndex(std::uint32_t launch, std::uint64_t asker,
                                  std::uint32_t& serial) {
  if (!isSearching) return nextIndex_++;
  const auto [entry, isNew] = indices_.try_emplace({launch, asker, serial++}, nextIndex_);
  if (isNew) ++nextIndex_;
  return entry->second;
}

Term Context::arbitrary(term::Type type, std::uint64_t index) {
  const auto [entry, isNew] = arbitrarySymbols_.try_emplace(type.code());
  if (isNew) {
    entry->second = session.symbol({"any", {type}, term::Symbol::Role::Choice, true});
  }
  return terms.input(entry->second, index);
}

std::optional<bool> Context::decide(Term guard, Term condition) {
  if (isReplay()) return (*evaluator_)(condition) != 0;
  if (const auto known = knownUnder(terms, guard, condition)) return known;
  if (const auto known = knownUnder(terms, path, condition)) return known;
  return session.intervals.truth(condition);
}

bool Context::mayHold(Term condition, solver::Effort effort) {
  if (condition == kTrue || condition == kFalse) return condition == kTrue;
  if (isReplay()) return (*evaluator_)(condition) != 0;
  return solver().check(terms.both(path, condition), term::View::Ieee, effort).status !=
         Answer::Status::Unsat;
}

void Context::assume(Term condition) {
  if (condition == kTrue) return;
  if (isReplay()) {
    assumptionFailed |= (*evaluator_)(condition) == 0;
  } else if (isSearching) {
    path = terms.both(path, condition);
  } else if (assumptions.empty() || assumptions.back() != condition) {
    assumptions.push_back(condition);
    solverIsStale_ = true;
  }
}

void Context::addAxiom(Term condition) {
  if (condition == kTrue) return;
  // Other schedules give the same unknowns other meanings.
  if (isSearching) return assume(condition);
  axioms_.push_back(condition);
  solverIsStale_ = true;
}

solver::Solver& Context::solver() {
  if (solverIsStale_) {
    std::vector<Term> all = assumptions;
    if (!skipAxioms.wasTaken) all.insert(all.end(), axioms_.begin(), axioms_.end());
    session.solver.setAssumptions(std::move(all));
    solverIsStale_ = false;
  }
  return session.solver;
}

Answer Context::checkAssumptions(term::View view) {
  if (assumptions.empty()) return {.status = Answer::Status::Sat};
  session.solver.setAssumptions(assumptions);
  solverIsStale_ = true;
  return session.solver.check(kTrue, view);
}

void Context::note(const std::string& assumption) {
  if (std::find(notes.begin(), notes.end(), assumption) == notes.end()) notes.push_back(assumption);
}

bool Context::waives(const FaultKey& key) const {
  const Code& function = *code[key.launch];
  return session.waives(key.kind, function.siteOf(key.pc)) ||
         session.waives(key.kind, function.siteOf(key.otherPc));
}

bool Context::tolerates(const FaultKey& key) const {
  return (isWarning(key.kind) && !session.settings.strict) || waives(key);
}

void Context::oblige(const FaultKey& key, Term condition) {
  const auto [entry, isNew] = obligations.try_emplace(key);
  Obligation& obligation = entry->second;
  // A waived race must be noticed in each case, since it makes values arbitrary there.
  if (isNew && session.isReported(key) && !(key.kind == Kind::DataRace && waives(key))) {
    obligation.status = Obligation::Status::Reported;
  }
  if (obligation.status == Obligation::Status::Reported)
    doomed_ |= condition == kTrue && !tolerates(key);
  if (obligation.isCertain || obligation.status == Obligation::Status::Sat ||
      obligation.status == Obligation::Status::Reported)
    return;
  condition = terms.both(path, condition);
  if (condition == kFalse) return;
  if (condition == kTrue) {
    obligation.isCertain = true;
    obligation.conditions.clear();
    doomed_ |= !tolerates(key);
  }
  if (obligation.conditions.empty() || obligation.conditions.back() != condition) {
    obligation.conditions.push_back(condition);
  }
  if (isSearching) review(key, obligation);
}

bool Context::isSettled(const FaultKey& key) {
  if (isReplay()) {
    return std::any_of(faults.begin(), faults.end(),
                       [&](const ReplayedFault& fault) { return fault.key == key; });
  }
  const auto found = obligations.find(key);
  if (found == obligations.end()) return false;
  Obligation& obligation = found->second;
  if (!assumesLater && obligation.conditions.size() >= obligation.nextReview) {
    obligation.nextReview = std::min<std::size_t>(obligation.nextReview * 4, 1 << 16);
    review(key, obligation);
  }
  return obligation.isCertain || obligation.status != Obligation::Status::Open;
}

/// Asks about one condition, without the axioms.
Answer Context::candidateWithoutAxioms(Term condition) {
  solverIsStale_ |= !std::exchange(skipAxioms.wasTaken, true);
  Answer answer = solver().check(condition, term::View::Ieee, solver::Effort::Quick);
  if (answer.status != Answer::Status::Sat) return {.reason = kNotLookedInto};
  return answer;
}

void Context::review(const FaultKey& key, Obligation& obligation) {
  if (obligation.status == Obligation::Status::Sat || obligation.conditions.empty()) return;
  session.budget.workOn(code[key.launch]->siteOf(key.pc).location);
  const bool hasLaws = !laws_->empty() && !isSearching;
  if (hasLaws) laws_->dropImpossible(obligation.conditions);
  if (obligation.conditions.empty()) return;
  // Once the plan is refuted, further faults are worth only a short search.
  const bool isOptional = (isWarning(key.kind) && !session.settings.strict) || session.isRefuted ||
                          (hasCandidate_ && !isSearching);
  // Questions about an open order are slow even when brief, and these need no answer.
  if (isOptional && (hasLaws || !axioms_.empty()) && !isSearching && !obligation.isCertain) {
    if (!isWarning(key.kind) || hasCandidate_ || obligation.conditions.size() > kFewConditions) {
      obligation.status = Obligation::Status::Undecided;
      obligation.reason = kNotLookedInto;
      obligation.conditions.resize(isWarning(key.kind) && !hasCandidate_ ? kFewConditions : 0);
    }
    if (obligation.conditions.empty()) return;
  }
  Answer answer;
  const Term first = obligation.conditions[0];
  if (hasLaws && skipAxioms.isAllowed && !tolerates(key) && terms.has(first, term::kHasChoice)) {
    obligation.conditions = {terms.both(first, laws_->factsOf(laws_->lawsOf({&first, 1})))};
    answer = candidateWithoutAxioms(obligation.conditions[0]);
  } else if (session.isRefuted || (hasCandidate_ && !isSearching)) {
    answer = anyAtLittleCost(solver(), obligation.conditions);
  } else {
    answer = solver().any(obligation.conditions, term::View::Ieee,
                          isOptional ? solver::Effort::Quick : solver::Effort::Full);
  }
  std::vector<Term> conditions = std::move(obligation.conditions);
  obligation.conditions.clear();
  if (answer.status == Answer::Status::Unknown) {
    obligation.status = Obligation::Status::Undecided;
    obligation.reason = std::move(answer.reason);
  } else if (answer.status == Answer::Status::Sat) {
    obligation.status = Obligation::Status::Sat;
    obligation.witness = std::move(answer.witness);
    obligation.schedule = schedule;
    term::Evaluator evaluate(terms, obligation.witness);
    const auto met = std::find_if(conditions.begin(), conditions.end(),
                                  [&](Term condition) { return evaluate(condition) != 0; });
    obligation.conditions = {met == conditions.end() ? conditions.front() : *met};
    hasCandidate_ |= !tolerates(key);
    doomed_ |= isSearching && hasCandidate_;
  }
}

bool Context::shows(const FaultKey& key, Term condition) {
  if (isSettled(key) || (hasGuessed && terms.has(condition, term::kHasChoice))) return false;
  return (*evaluator_)(condition) != 0;
}

void Context::recordFault(const FaultKey& key, ReplayedFault fault) {
  fault.key = key;
  fault.finding.kind = key.kind;
  fault.finding.severity = waives(key)      ? plan::Severity::Note
                           : tolerates(key) ? plan::Severity::Warning
                                            : plan::Severity::Error;
  doomed_ |= !tolerates(key);
  faults.push_back(std::move(fault));
  if (observer != nullptr) observer->fault(key);
}

}  // namespace clprove::explore
