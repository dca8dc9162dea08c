#include "explore/context.hpp"

#include <algorithm>
#include <utility>

#include "explore/guards.hpp"
#include "explore/order/laws.hpp"

namespace clprove::explore {

using solver::Answer;
using term::kFalse;
using term::kTrue;
using term::Term;

namespace {

/// A run looks for a candidate after this much work, and whenever its work has doubled.
constexpr std::uint64_t kWorkToFirstCheckpoint = 1 << 20;
constexpr std::uint64_t kShareOfCheckpoint = 8;
/// A replay goes on for this long after its first error.
constexpr std::uint64_t kWorkAfterError = 1 << 16;
constexpr std::size_t kMostWeakStepsShown = 8;

}  // namespace

Context::Context(Session& shared, const plan::Witness* replayed, Observer* watcher)
    : session(shared),
      terms(shared.terms),
      witness(replayed),
      observer(watcher),
      laws_(std::make_unique<Laws>(*this)),
      workToCheckpoint_(kWorkToFirstCheckpoint) {
  if (witness == nullptr) return;
  evaluator_ = std::make_unique<term::Evaluator>(terms, witness->inputs);
}

Context::~Context() = default;

Value Context::nominal(Value value) {
  return value.isConcrete() || !isReplay() ? value : Value{(*evaluator_)(value.term)};
}

std::optional<Term> Context::choice(const std::string& name, term::Type type, std::uint64_t index) {
  if (!isReplay()) return terms.input(session.namedChoice(name, type), index);
  const auto found = witness->choices.find(name);
  if (found == witness->choices.end()) return std::nullopt;
  return terms.constant(type, found->second & type.mask());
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
    replay.assumptionFailed |= (*evaluator_)(condition) == 0;
  } else if (isSearching) {
    path = terms.both(path, condition);
  } else {
    premises.assume(condition);
  }
}

void Context::addAxiom(Term condition) {
  if (condition == kTrue) return;
  // Other schedules give the same unknowns other meanings.
  if (isSearching) return assume(condition);
  premises.addAxiom(condition);
}

void Context::note(const std::string& assumption) {
  if (std::find(notes.begin(), notes.end(), assumption) == notes.end()) notes.push_back(assumption);
}

bool Context::waives(const FaultKey& key) const {
  const Code& function = *code[key.launch];
  return session.waives(key.kind, function.siteOf(key.pc)) ||
         session.waives(key.kind, function.siteOf(key.otherPc));
}

bool Context::isMereWarning(plan::Kind kind) const {
  return (kind == plan::Kind::BenignRace || kind == plan::Kind::SignedOverflow ||
          kind == plan::Kind::NonFinite) &&
         !session.settings.strict;
}

bool Context::isSettled(const FaultKey& key) {
  if (!isReplay()) return obligations.isSettled(key);
  return std::ranges::any_of(replay.faults,
                             [&](const ReplayedFault& fault) { return fault.key == key; });
}

void Context::checkpoint() {
  const std::uint64_t work = session.budget.workSpent() - workAtStart_;
  if (work < workToCheckpoint_ || !approximations.allows(Approximation::StopAtCandidate)) return;
  workToCheckpoint_ = 2 * work;
  const Fuel fuel(session.budget, work / kShareOfCheckpoint);
  if (isReplay() ? !replay.hasError : !obligations.mayHaveCandidate()) return;
  approximations.take(Approximation::StopAtCandidate);
  throw GaveUp(GaveUp::Reason::Limit, "the run was stopped at a suspected fault");
}

bool Context::shows(const FaultKey& key, Term condition) {
  if (isSettled(key) || (replay.hasGuessed && terms.has(condition, term::kHasChoice))) return false;
  return (*evaluator_)(condition) != 0;
}

void Context::recordFault(const FaultKey& key, ReplayedFault fault) {
  fault.key = key;
  fault.finding.kind = key.kind;
  fault.finding.severity = waives(key)      ? plan::Severity::Note
                           : tolerates(key) ? plan::Severity::Warning
                                            : plan::Severity::Error;
  if (!tolerates(key) && !std::exchange(replay.hasError, true))
    workToCheckpoint_ = session.budget.workSpent() - workAtStart_ + kWorkAfterError;
  const std::size_t shown = std::min(replay.weakSteps.size(), kMostWeakStepsShown);
  fault.finding.notes.insert(fault.finding.notes.end(), replay.weakSteps.end() - shown,
                             replay.weakSteps.end());
  replay.faults.push_back(std::move(fault));
  if (observer != nullptr) observer->fault(key);
}

}  // namespace clprove::explore
