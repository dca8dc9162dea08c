#include "solver/portfolio/portfolio.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace clprove::solver {

using Kind = Step::Kind;

namespace {

constexpr std::array<QueryBudget, 7> kRounds{{
    {0, 300, 0, 4'000'000, true},
    {200'000, 5'000, 0, 8'000'000, true},
    {1'000'000, 70'000, 70, 16'000'000, true},
    {5'000'000, 70'000, 600, 32'000'000},
    {25'000'000, 1'100'000, 5'000, 64'000'000},
    {125'000'000, 1'100'000, 70'000, 128'000'000},
    {1'000'000'000, 0, 0, 0},
}};
constexpr std::array<QueryBudget, 3> kQuickRounds{
    {{0, 70, 0, 20'000}, {200'000, 0, 0, 0}, {1'000'000, 300, 0, 500'000}}};
/// Inner terms are merged before this round, when what is easy has been decided.
constexpr std::size_t kSweepingRound = 2;
/// After this round, a question whose only models rest on an approximation is given up.
constexpr std::size_t kLastHopefulRound = 3;
constexpr std::size_t kBatchSize = 64;
constexpr unsigned kSamples = 96;
constexpr unsigned kQuickSamples = 16;
constexpr unsigned kSamplesOfCase = 6;
constexpr std::uint64_t kSamplingStepsPerWork = 4;
constexpr std::uint64_t kMostSamplingSteps = 100'000'000;

}  // namespace

Portfolio::Portfolio(Workspace& workspace, term::View view, bool isAudit)
    : tactics(workspace, view, isAudit,
              [this](Goal& goal, const QueryBudget& share) {
                return witnessIf(solveCase(goal, share));
              }),
      workspace_(workspace),
      view_(view),
      isAudit_(isAudit) {}

std::optional<term::Assignment> Portfolio::solve(std::span<Goal> goals, Effort effort,
                                                 const term::Assignment& anchor) {
  tactics.startOver();
  return witnessIf(solveRounds(goals, effort == Effort::Quick, anchor));
}

std::string Portfolio::reason() const {
  return reason_.empty() ? "Z3 gave no answer within the work that it had" : reason_;
}

std::optional<term::Assignment> Portfolio::witnessIf(bool isFound) {
  return isFound ? std::optional(std::move(witness_)) : std::nullopt;
}

bool Portfolio::solveRounds(std::span<Goal> goals, bool isQuick, const term::Assignment& anchor) {
  const std::uint64_t seed = workspace_.options.seed;
  reason_.clear();
  if (workspace_.budget.fuelLeft() == 0) return false;
  for (Goal& goal : goals) apply(goal, TacticId::Intervals);
  if (sample(goals, {view_, seed, isQuick ? kQuickSamples : kSamples, &anchor})) return true;
  for (Goal& goal : goals) {
    rewrite(goal);
    if (!isQuick) apply(goal, TacticId::MtbddEquality);
  }
  const auto rounds = isQuick ? std::span<const QueryBudget>(kQuickRounds) : kRounds;
  for (std::size_t number = 0; number < rounds.size(); ++number) {
    const QueryBudget& round = rounds[number];
    reason_.clear();
    for (Goal& goal : goals) {
      if (!isQuick && number == kSweepingRound && !goal.isClosed()) {
        apply(goal, TacticId::Sweeping, round);
        apply(goal, TacticId::NormalForm);
        reason_.clear();
      }
      if (search(goal, round, true)) return true;
      if (!goal.isClosed() && !round.isThorough && number != 0) break;
    }
    if (std::ranges::all_of(goals, &Goal::isClosed) || workspace_.budget.fuelLeft() == 0) break;
    // Z3 is slow to find what one input in ten thousand shows, above all among IEEE floats.
    const std::uint64_t steps = std::min(kSamplingStepsPerWork * round.work, kMostSamplingSteps);
    if (!isQuick && steps != 0 && sample(goals, {view_, seed + number, 0, &anchor}, steps))
      return true;
    if (!reason_.empty() && number >= kLastHopefulRound) break;
  }
  return false;
}

bool Portfolio::solveCase(Goal& goal, const QueryBudget& share) {
  apply(goal, TacticId::Intervals);
  rewrite(goal);
  return sample({&goal, 1}, {view_, workspace_.options.seed, kSamplesOfCase}) ||
         search(goal, share, false);
}

bool Portfolio::note(Step step) {
  if (!step.reason.empty()) reason_ = std::move(step.reason);
  if (step.kind == Kind::Sat) witness_ = std::move(step.witness);
  return step.kind == Kind::Sat;
}

bool Portfolio::apply(Goal& goal, TacticId id, const QueryBudget& budget) {
  return note(goal.apply(tactics[id], budget));
}

bool Portfolio::sample(std::span<const Goal> goals, Sampling sampling, std::uint64_t steps) {
  std::vector<Question> questions;
  for (const Goal& goal : goals) {
    for (const term::Term one : goal.query().conditions)
      questions.push_back({one, goal.query().given});
  }
  if (questions.empty() || !tactics.has(TacticId::Sampling)) return false;
  const Budget& budget = workspace_.budget;
  const Activity activity(budget, Level::Tactic, name(TacticId::Sampling));
  auto witness = steps == 0
                     ? findBySampling(workspace_.store, budget, questions, sampling)
                     : findByLongSampling(workspace_.store, budget, questions, sampling, steps);
  if (!witness && steps == 0 && questions.size() == 1)
    witness = sampleInParts(workspace_.store, budget, questions[0], sampling);
  if (!witness) return false;
  activity.succeed();
  witness_ = std::move(*witness);
  return true;
}

void Portfolio::rewrite(Goal& goal) {
  apply(goal, TacticId::NormalForm);
  bool isRestated = false;
  for (const TacticId id : {TacticId::IteLifting, TacticId::CompareExchange})
    isRestated |= goal.apply(tactics[id], {}).kind == Kind::Equivalent;
  if (isRestated) apply(goal, TacticId::NormalForm);
  apply(goal, TacticId::Argmin);
  apply(goal, TacticId::IteCases);
}

bool Portfolio::search(Goal& goal, const QueryBudget& round, bool isOutermost) {
  if (goal.isClosed()) return false;
  const term::Term given = goal.query().given;
  const QueryBudget ofZ3{.work = round.work, .isThorough = round.isThorough && isOutermost};
  // Assumptions about choices are those about the order of atomics.
  const bool suitsValues = workspace_.suitsGuardedValues == given ||
                           (ofZ3.isThorough && workspace_.store.has(given, term::kHasChoice));
  if (round.work != 0) {
    if (isOutermost && suitsValues) apply(goal, TacticId::GuardedValues, ofZ3);
    const bool isFound = askInBatches(goal, ofZ3, isOutermost && !suitsValues);
    goal.compact();
    if (isFound) return true;
  }
  if (!isAudit_ &&
      apply(goal, TacticId::CaseSplit, {0, round.plainCases, 0, round.terms, isOutermost}))
    return true;
  return apply(
      goal, TacticId::CaseSplit,
      {isOutermost ? round.work / 4 : round.work, round.z3Cases, round.z3Cases, round.terms});
}

/// Guarded values get one try, once Z3 has failed.
bool Portfolio::askInBatches(Goal& goal, QueryBudget budget, bool triesGuardedValues) {
  for (std::size_t next = 0; next < goal.size();) {
    const std::size_t count = std::min(kBatchSize, goal.size() - next);
    const Kind ofAll = ask(goal, budget, next, count);
    if (ofAll == Kind::Sat) return true;
    if (ofAll != Kind::Unsat && std::exchange(triesGuardedValues, false)) {
      goal.compact();
      next = 0;
      if (goal.apply(tactics[TacticId::GuardedValues], budget).kind != Kind::Unchanged) continue;
    }
    // One by one for as long as that pays: each failure costs its work in every encoding.
    unsigned failures = ofAll == Kind::Unsat || count > 1 ? 0 : 1;
    for (std::size_t at = next; ofAll != Kind::Unsat && count > 1 && at < next + count; ++at) {
      const Kind ofOne = ask(goal, budget, at, 1);
      if (ofOne == Kind::Sat) return true;
      if (ofOne != Kind::Unsat && ++failures == (budget.isThorough ? 2 : 1)) return false;
    }
    if (failures != 0 && !budget.isThorough) break;
    next += count;
  }
  return false;
}

Kind Portfolio::ask(Goal& goal, const QueryBudget& budget, std::size_t first, std::size_t count) {
  constexpr std::uint64_t kPatience = 1 << 16;
  std::array order{TacticId::Orderings, TacticId::Coefficients, TacticId::ZeroOne, TacticId::Z3};
  if (workLostOnOrderings_ > kPatience) std::rotate(order.begin(), order.begin() + 1, order.end());
  for (const TacticId id : order) {
    const std::uint64_t before = workspace_.budget.workSpent();
    Step step = goal.applyToPart(tactics[id], budget, first, count);
    if (id == TacticId::Orderings) {
      workLostOnOrderings_ += workspace_.budget.workSpent() - before;
      if (step.kind == Kind::Unsat) workLostOnOrderings_ = 0;
    }
    if (step.kind == Kind::Unsat) return Kind::Unsat;
    if (note(std::move(step))) return Kind::Sat;
  }
  return Kind::Unchanged;
}

}  // namespace clprove::solver
