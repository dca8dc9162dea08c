#include "solver/portfolio.hpp"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <array>
#include <utility>

#include "solver/alternatives.hpp"
#include "solver/cases.hpp"
#include "solver/choices.hpp"
#include "solver/exchanges.hpp"
#include "solver/logic.hpp"
#include "solver/positions.hpp"
#include "solver/samples.hpp"
#include "solver/shapes.hpp"
#include "solver/sweep.hpp"
#include "solver/tournaments.hpp"
#include "term/traverse.hpp"

namespace clprove::solver {
namespace {

using term::kFalse;
using term::kNone;
using term::Op;
using term::Term;
using Status = Answer::Status;

/// What each strategy may spend in one round.
struct Round {
  std::uint64_t work;        ///< Of Z3, on one query.
  std::uint64_t plainCases;  ///< Cases that are decided without Z3.
  std::uint64_t z3Cases;     ///< Cases that each go to Z3, with a quarter of the work.
  std::uint64_t terms;       ///< Terms rebuilt for cases.
};

constexpr std::array<Round, 7> kRounds{{
    {0, 300, 0, 4'000'000},
    {200'000, 5'000, 0, 8'000'000},
    {1'000'000, 70'000, 70, 16'000'000},
    {5'000'000, 70'000, 600, 32'000'000},
    {25'000'000, 1'100'000, 5'000, 64'000'000},
    {125'000'000, 1'100'000, 70'000, 128'000'000},
    {1'000'000'000, 0, 0, 0},
}};
constexpr std::array<Round, 3> kQuickRounds{
    {{0, 70, 0, 20'000}, {200'000, 0, 0, 0}, {1'000'000, 300, 0, 500'000}}};
/// Inner terms are merged before this round, when what is easy has been decided.
constexpr std::size_t kSweepingRound = 2;
/// After this round, a question whose only models rest on an approximation is given up.
constexpr std::size_t kLastHopefulRound = 3;
constexpr std::size_t kBatchSize = 64;
constexpr unsigned kSamples = 96;
constexpr unsigned kQuickSamples = 16;
constexpr unsigned kSamplesOfCase = 6;

/// Conditions under the same assumptions.
struct Group {
  Term given = term::kTrue;
  std::vector<Term> conditions;
};

std::vector<Question> questionsOf(const Group& group) {
  std::vector<Question> questions;
  questions.reserve(group.conditions.size());
  for (const Term condition : group.conditions) questions.push_back({condition, group.given});
  return questions;
}

}  // namespace

/// Each strategy removes from a Group the conditions that it shows impossible, and says whether it
/// has found a witness, which is then in `witness_`.
class Portfolio::State {
 public:
  State(Workspace& workspace, term::View view, bool isAudit)
      : workspace_(workspace),
        store_(workspace.store),
        view_(view),
        isAudit_(isAudit),
        normalForms_(store_, view, workspace.budget),
        prover_(workspace, view, isAudit ? nullptr : &normalForms_),
        alternatives_(store_, workspace.intervals, workspace.budget, view),
        shapes_(store_) {}

  term::NormalForms& normalForms() { return normalForms_; }

  Answer decide(std::vector<Question> questions, Effort effort, const term::Assignment& anchor) {
    const Budget& budget = workspace_.budget;
    const bool isQuick = effort == Effort::Quick;
    prover_.startOver();
    const std::vector<std::uint64_t> shapes = keepDistinct(questions);
    std::erase_if(questions,
                  [&](const Question& question) { return isPlainlyImpossible(question); });
    if (sample(questions, isQuick ? kQuickSamples : kSamples, &anchor)) return found();

    std::vector<Group> groups = grouped(questions);
    for (Group& group : groups) {
      rewrite(group);
      if (!isQuick && !isAudit_) dropEqualPositions(store_, budget, group.conditions);
    }
    const std::span<const Round> rounds = isQuick ? std::span<const Round>(kQuickRounds) : kRounds;
    for (std::size_t round = 0; round < rounds.size() && !groups.empty(); ++round) {
      reason_.clear();
      isThorough_ = !isQuick && round <= 2;
      for (Group& group : groups) {
        if (!isQuick && round == kSweepingRound) sweep(group);
        if (attempt(group, rounds[round], true)) return found();
        if (!group.conditions.empty() && !isThorough_ && round != 0) break;
      }
      std::erase_if(groups, [](const Group& group) { return group.conditions.empty(); });
      if (!isQuick && sampleLonger(groups, round, anchor)) return found();
      if (budget.fuelLeft() == 0 || (!reason_.empty() && round >= kLastHopefulRound)) break;
    }
    if (!groups.empty())
      return {Status::Unknown,
              {},
              reason_.empty() ? "Z3 gave no answer within the work that it had" : reason_};
    impossibleShapes_.insert(shapes.begin(), shapes.end());
    return {Status::Unsat};
  }

 private:
  Answer found() { return {Status::Sat, std::move(witness_)}; }

  static std::vector<Group> grouped(std::vector<Question>& questions) {
    std::stable_sort(questions.begin(), questions.end(),
                     [](const Question& a, const Question& b) { return a.given < b.given; });
    std::vector<Group> groups;
    for (const Question& question : questions) {
      if (groups.empty() || groups.back().given != question.given)
        groups.push_back({question.given});
      groups.back().conditions.push_back(question.condition);
    }
    return groups;
  }

  /// Keeps one question of each shape that is not known to be impossible, and returns those shapes.
  /// Questions that share most of their terms would take quadratic time, so there is a limit.
  std::vector<std::uint64_t> keepDistinct(std::vector<Question>& questions) {
    absl::flat_hash_set<std::uint64_t> seen;
    std::int64_t credit = 4'000'000 + 4 * static_cast<std::int64_t>(store_.size());
    std::erase_if(questions, [&](const Question& question) {
      if (credit < 0) return false;
      credit += 64;
      const std::uint64_t shape = shapes_.of(question, credit);
      return impossibleShapes_.contains(shape) || !seen.insert(shape).second;
    });
    return {seen.begin(), seen.end()};
  }

  bool isPlainlyImpossible(const Question& question) {
    if (question.condition == kFalse || question.given == kFalse) return true;
    if (isAudit_) return false;
    workspace_.budget.check();
    term::Intervals& intervals = workspace_.intervals;
    if (intervals.truth(question.condition) == false) return true;
    // The bounds that a guard gives hold in one view, and an assumption on floats is in the other.
    const bool mayDiffer = view_ == term::View::Real && store_.has(question.given, term::kHasFloat);
    const Term given = mayDiffer ? term::kTrue : question.given;
    const auto excludes = [&](Term guard, Term condition) {
      return guard != term::kTrue && intervals.under(guard, condition).unsignedHigh == 0;
    };
    const term::Node& node = store_.node(question.condition);
    if (node.op != Op::And) return excludes(given, question.condition);
    return excludes(store_.both(given, node.a), node.b);
  }

  bool sample(std::span<const Question> questions, unsigned count, const term::Assignment* anchor) {
    if (questions.empty()) return false;
    auto witness = findBySampling(store_, workspace_.budget, questions,
                                  {view_, workspace_.options.seed, count, anchor});
    if (witness) witness_ = std::move(*witness);
    return witness.has_value();
  }

  /// Z3 is slow to find what one input in ten thousand shows, above all among IEEE floats.
  bool sampleLonger(const std::vector<Group>& groups, std::size_t round,
                    const term::Assignment& anchor) {
    constexpr std::uint64_t kStepsPerWork = 4;
    constexpr std::uint64_t kMostSteps = 100'000'000;
    const std::uint64_t steps = std::min(kStepsPerWork * kRounds[round].work, kMostSteps);
    if (groups.empty() || steps == 0 || workspace_.budget.fuelLeft() == 0) return false;
    std::vector<Question> questions;
    for (const Group& group : groups)
      for (const Term condition : group.conditions) questions.push_back({condition, group.given});
    auto witness = findByLongSampling(store_, workspace_.budget, questions,
                                      {view_, workspace_.options.seed + round, 0, &anchor}, steps);
    if (witness) witness_ = std::move(*witness);
    return witness.has_value();
  }

  void dropByNormalForm(Group& group) {
    if (isAudit_) return;

    for (const Term condition : group.conditions) {
      if (const term::Node* equation = deniedEquation(store_, condition)) {
        normalForms_.announce(equation->a);
        normalForms_.announce(equation->b);
      }
    }
    std::erase_if(group.conditions, [&](Term condition) { return failsByNormalForm(condition); });
  }

  bool failsByNormalForm(Term condition) {
    if (const term::Node* equation = deniedEquation(store_, condition))
      return normalForms_.equal(equation->a, equation->b);
    return normalForms_.normalize(condition) == kFalse;
  }

  /// Tries forms of the conditions that suit the normal forms, but would not help Z3.
  void dropByOtherForms(Group& group) {
    if (isAudit_) return;
    const std::vector<Term> ordered =
        orderTournaments(store_, workspace_.intervals, group.conditions, view_);
    std::vector<Term> open;
    for (std::size_t i = 0; i < ordered.size(); ++i) {
      const Term condition = group.conditions[i];
      if (ordered[i] != condition && failsByNormalForm(ordered[i])) continue;
      const std::vector<Term> cases = splitByChoices(store_, condition);
      if (cases.empty() ||
          !std::ranges::all_of(cases, [&](Term one) { return failsByNormalForm(one); }))
        open.push_back(condition);
    }
    group.conditions = std::move(open);
  }

  /// Replaces the conditions by equivalent ones that are easier.
  void rewrite(Group& group) {
    dropByNormalForm(group);
    std::vector<Term> easier = liftChosenReads(store_, group.conditions);
    for (Term& condition : easier) condition = undoExchanges(store_, condition, view_);
    if (easier != group.conditions) {
      group.conditions = disjuncts(store_, easier);
      dropByNormalForm(group);
    }
    dropByOtherForms(group);
  }

  void sweep(Group& group) {
    const auto areEqual = [&](Term a, Term b) {
      Group differ{group.given, {store_.negate(store_.eq(a, b))}};
      std::int64_t credit = 0;
      const std::uint64_t shape = shapes_.of({differ.conditions[0], differ.given}, credit);
      if (impossibleShapes_.contains(shape)) return true;
      if (workspace_.budget.fuelLeft() == 0) return false;
      if (decideCase(differ, kRounds[kSweepingRound]) || !differ.conditions.empty()) return false;
      impossibleShapes_.insert(shape);
      return true;
    };
    const std::vector<Term> merged = mergeEqualTerms(
        store_, group.conditions, {view_, workspace_.options.seed, kSamples}, areEqual);
    reason_.clear();
    group.conditions = disjuncts(store_, merged);
    dropByNormalForm(group);
  }

  bool attempt(Group& group, const Round& round, bool isOutermost) {
    const bool isThorough = isThorough_ && isOutermost;
    // Assumptions about choices are those about the order of atomics.
    const bool suitsDiagrams = workspace_.suitsAlternatives == group.given ||
                               (isThorough && store_.has(group.given, term::kHasChoice));
    if (round.work != 0 && isOutermost && suitsDiagrams) {
      const auto count = static_cast<std::ptrdiff_t>(
          excludeByAlternatives(group.conditions, group.given, round.work));
      group.conditions.erase(group.conditions.begin(), group.conditions.begin() + count);
    }
    if (round.work != 0 && askZ3(group, {round.work}, isThorough, isOutermost && !suitsDiagrams))
      return true;
    if (!isAudit_ && splitCases(group, {0, round.plainCases, 0, round.terms}, isOutermost))
      return true;
    return round.z3Cases > 1 && splitCases(group,
                                           {isOutermost ? round.work / 4 : round.work,
                                            round.z3Cases, round.z3Cases, round.terms},
                                           isOutermost);
  }

  /// How many of the first conditions are impossible. It goes on for as long as it gets further.
  std::size_t excludeByAlternatives(std::span<const Term> conditions, Term given,
                                    std::uint64_t work) {
    constexpr std::uint64_t kStepsPerWork = 8;
    constexpr std::uint64_t kMostWork = 5'000'000;
    std::size_t count = 0;
    while (!isAudit_ && work <= kMostWork && count < conditions.size() &&
           workspace_.budget.fuelLeft() != 0) {
      const std::uint64_t trust = workspace_.suitsAlternatives == given ? 3 : 1;
      const std::size_t more =
          alternatives_.exclude(conditions.subspan(count), given, trust * work * kStepsPerWork);
      if (more == 0) break;
      count += more;
      workspace_.suitsAlternatives = given;
    }
    if (count == 0) workspace_.suitsAlternatives = kNone;
    return count;
  }

  /// Stops at the first condition that stays open, unless `isThorough`. Diagrams get one try, once
  /// Z3 has failed.
  bool askZ3(Group& group, Slice slice, bool isThorough, bool triesDiagrams) {
    const std::span<const Term> all = group.conditions;
    std::vector<Term> open;
    for (std::size_t next = 0; next < all.size();) {
      if (!open.empty() && !isThorough) {
        open.insert(open.end(), all.begin() + next, all.end());
        break;
      }
      const std::span<const Term> batch =
          all.subspan(next, std::min(kBatchSize, all.size() - next));
      const Status ofAll = ask(batch, group.given, slice);
      if (ofAll == Status::Sat) return true;
      if (ofAll == Status::Unknown && std::exchange(triesDiagrams, false)) {
        const std::size_t excluded =
            excludeByAlternatives(all.subspan(next), group.given, slice.work);
        next += excluded;
        if (excluded != 0) continue;
      }
      next += batch.size();
      if (ofAll == Status::Unsat) continue;
      // One by one for as long as that pays: each failure costs a slice in every encoding.
      unsigned failures = 0;
      for (const Term& condition : batch) {
        const bool isWorthTrying = batch.size() > 1 && failures < (isThorough ? 2 : 1);
        const Status status =
            isWorthTrying ? ask({&condition, 1}, group.given, slice) : Status::Unknown;
        if (status == Status::Sat) return true;
        if (status == Status::Unsat) continue;
        open.push_back(condition);
        ++failures;
      }
      isThorough &= failures < 2;
    }
    group.conditions = std::move(open);
    return false;
  }

  Status ask(std::span<const Term> conditions, Term given, Slice slice) {
    if (prover_.refutesWeaker(conditions, given, slice)) return Status::Unsat;
    Answer answer = prover_.ask({anyOf(store_, conditions), given}, slice);
    if (answer.status == Status::Sat) witness_ = std::move(answer.witness);
    if (!answer.reason.empty()) reason_ = std::move(answer.reason);
    return answer.status;
  }

  bool splitCases(Group& group, const Round& round, bool isOutermost) {
    if (group.conditions.empty() || round.plainCases < 2 || workspace_.budget.fuelLeft() == 0)
      return false;
    std::vector<Term> open;
    for (Split& split : chooseSplits(store_, workspace_.intervals, group.conditions, group.given,
                                     round.plainCases)) {
      const bool isWorthTrying =
          split.cell != kNone && (open.empty() || (isOutermost && round.work == 0));
      const Status status =
          isWorthTrying ? decideCases(split, group.given, round) : Status::Unknown;
      if (status == Status::Sat) return true;
      if (status == Status::Unknown)
        open.insert(open.end(), split.conditions.begin(), split.conditions.end());
    }
    group.conditions = std::move(open);
    return false;
  }

  /// Tries the cases from both ends inward, where they are hardest, and gives up at the first that
  /// stays open.
  Status decideCases(const Split& split, Term given, const Round& round) {
    const std::uint64_t count = split.values.size();
    const Question whole{anyOf(store_, split.conditions), given};
    const std::uint64_t size = term::reachable(store_, whole.roots()).size();
    if (count == 0 || count * size > round.terms) return Status::Unknown;
    const Round share{round.work, round.plainCases / count, round.z3Cases / count,
                      round.terms / count};
    const term::Node& cell = store_.node(split.cell);
    for (std::uint64_t i = 0; i < count; ++i) {
      const std::uint64_t value = split.values[i % 2 == 0 ? count - 1 - i / 2 : i / 2];
      if (workspace_.budget.fuelLeft() == 0) return Status::Unknown;
      Group group = specialise(split, given, store_.constant(cell.type, value));
      if (group.conditions.empty()) continue;
      const std::uint64_t key = Question{anyOf(store_, group.conditions), group.given}.key();
      if (impossibleCases_.contains(key)) continue;
      workspace_.budget.spend(size);
      if (decideCase(group, share)) {
        witness_.cells[{cell.c, store_.immediate(split.cell)}] = value;
        witness_ = cellsRead(store_, whole, witness_);
        return holds(store_, whole, view_, witness_) ? Status::Sat : Status::Unknown;
      }
      if (!group.conditions.empty()) return Status::Unknown;
      impossibleCases_.insert(key);
    }
    return Status::Unsat;
  }

  Group specialise(const Split& split, Term given, Term value) {
    term::Substitution fix(store_, store_.node(split.cell).flags & kHasCell,
                           [&](Term leaf) { return leaf == split.cell ? value : leaf; });
    Group group{fix(given)};
    for (const Term condition : split.conditions) group.conditions.push_back(fix(condition));
    group.conditions = disjuncts(store_, group.conditions);
    std::erase_if(group.conditions, [&](Term condition) {
      return isPlainlyImpossible({condition, group.given});
    });
    return group;
  }

  bool decideCase(Group& group, const Round& share) {
    rewrite(group);
    if (sample(questionsOf(group), kSamplesOfCase, nullptr)) return true;
    return attempt(group, share, false);
  }

  Workspace& workspace_;
  term::Store& store_;
  term::View view_;
  bool isAudit_;
  term::NormalForms normalForms_;
  Prover prover_;
  Alternatives alternatives_;
  Shapes shapes_;
  absl::flat_hash_set<std::uint64_t> impossibleShapes_;
  absl::flat_hash_set<std::uint64_t> impossibleCases_;

  // Of the current call.
  bool isThorough_ = false;  ///< Goes on past an open condition, since another may have a witness.
  term::Assignment witness_;
  std::string reason_;
};

Portfolio::Portfolio(Workspace& workspace, term::View view, bool isAudit)
    : state_(std::make_unique<State>(workspace, view, isAudit)) {}
Portfolio::~Portfolio() = default;

Answer Portfolio::decide(std::vector<Question> questions, Effort effort,
                         const term::Assignment& anchor) {
  return state_->decide(std::move(questions), effort, anchor);
}

term::NormalForms& Portfolio::normalForms() { return state_->normalForms(); }

}  // namespace clprove::solver
