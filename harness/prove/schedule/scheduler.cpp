#include "prove/schedule/scheduler.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "prove/ledger/samples.hpp"
#include "prove/refute/cross_check.hpp"
#include "prove/refute/non_finite.hpp"
#include "prove/refute/trials.hpp"
#include "prove/schedule/contenders.hpp"
#include "support/text.hpp"

namespace clprove::prove {

namespace {

using Role = Contender::Role;

/// About a fifth of a second.
constexpr std::uint64_t kFirstFuel = 1 << 20;
constexpr std::uint64_t kGrowth = 4;
constexpr std::uint64_t kFuelOfFarthestFault = 1 << 26;
/// After a refuted or undecided case, only this much is spent on looking for other faults.
constexpr std::uint64_t kCasesAfterFailure = 64;
constexpr std::uint64_t kItemsAfterFailure = 1 << 14;
constexpr std::uint64_t kWorkAfterFault = 1 << 21;

/// One contender on one subject.
struct Entrant {
  const Contender* contender;
  std::uint64_t fuel = kFirstFuel;  ///< Of its next turn.
  bool isLive = true;
  Refinement refinement;
  std::vector<plan::Finding> gaps;  ///< Of its last turn.
};

/// A candidate that did not replay rests on an approximation; it neither refutes nor goes away.
plan::Finding gapFrom(const Subject& subject, const Candidate& candidate) {
  const explore::Code& code = subject.session.codeOf(*subject.task.code[candidate.key.launch]);
  const bool isResult = candidate.key.kind == plan::Kind::WrongResult;
  plan::Finding gap{
      .kind = plan::Kind::Limit,
      .message = fmt::format("could not rule out {}, but the input found for it does not show it",
                             plan::name(candidate.key.kind)),
      .labels = {{isResult ? Site{code.function.location, {}} : code.siteOf(candidate.key.pc), {}}},
      .notes = {"it rests on a value that the device, the order of atomics or a waived fault "
                "decides"},
      .help = "clamp or check such a value before it is used"};
  for (std::uint32_t pc = 0; subject.task.settings.lockStep == 1 && pc < code.steps.size(); ++pc) {
    if (!code.at(pc).isNonUniform || !code.mayComeApart(pc, ir::Reconvergence::WhereUniform))
      continue;
    gap.labels.push_back(
        {code.siteOf(pc), "work-items that parted before need not be together here"});
    gap.help = "call it where control flow is uniform, or assume more with --lock-step";
    break;
  }
  return gap;
}

class Scheduler {
 public:
  Scheduler(const Subject& plan, Ledger& ledger, Findings& findings, CasePrecisions& precisions)
      : plan_(plan), ledger_(ledger), findings_(findings), precisions_(precisions) {}

  /// Works through the cases, and gives the reasons for the first that stays open.
  std::vector<plan::Finding> sweep() {
    const Cases& cases = plan_.cases;
    ledger_.open(cases);
    precisions_.clear();
    tried_.clear();
    std::vector<plan::Finding> gaps;
    std::uint64_t sinceFailure = 0;
    std::optional<Fuel> afterFault;
    for (std::uint64_t number = 0; number < cases.count() && ledger_.isOpen(number); ++number) {
      if (findings_.hasError() && !afterFault) afterFault.emplace(budget_, kWorkAfterFault);
      if (findings_.hasError() || !gaps.empty()) ++sinceFailure;
      if (sinceFailure > kCasesAfterFailure || sinceFailure * cases.work() > kItemsAfterFailure ||
          budget_.fuelLeft() == 0 || timeOut_)
        break;
      if (cases.count() > 1)
        budget_.progress(fmt::format("case {} of {}", number + 1, cases.count()));
      std::vector<plan::Finding> ofCase = decide({plan_.task, plan_.session, cases, number});
      if (cases.areSamples() && !ledger_.isOpen(number))
        noteCovered({describeScalars(plan_.session.terms, cases.at(number).fixed)});
      if (gaps.empty()) gaps = std::move(ofCase);
    }
    while (!ledger_.isComplete() && !isOver() && isAnyLive(wholePlan_)) takeWholePlanTurns();
    if (gaps.empty() && cases.omission()) gaps = {*cases.omission()};
    if (timeOut_ && cases.areSamples()) gaps.clear();
    if (timeOut_) gaps.push_back(*timeOut_);
    if (gaps.empty() && budget_.fuelLeft() == 0)
      gaps = {{.message = "the work that was allowed for this check is spent"}};
    // That a run stops at a loop or a size says less than what a summary lacked.
    for (const Entrant& entrant : wholePlan_) {
      if (entrant.gaps.empty() || entrant.isLive || entrant.contender->method->covers(plan_) == 0 ||
          (!cases.leavesScalarsOpen() && !timeOut_))
        continue;
      if (cases.areSamples() && !timeOut_) gaps.clear();
      if (std::ranges::count(gaps, entrant.gaps[0].message, &plan::Finding::message) == 0)
        gaps.push_back(entrant.gaps[0]);
    }
    if (!gaps.empty() && !covered_.empty())
      gaps.back().notes.push_back("it is proved for " + clprove::join(covered_, "; "));
    if (!gaps.empty() && safeGroups_ != 0 && cases.count() == 1) {
      gaps.front().notes.push_back(fmt::format("safety is proved for a launch of {} group{}",
                                               safeGroups_, safeGroups_ == 1 ? "" : "s"));
    }
    return gaps;
  }

  [[nodiscard]] bool isOver() const { return timeOut_ || findings_.hasError(); }

  term::Assignment example;

 private:
  static bool isAnyLive(const std::vector<Entrant>& entrants) {
    return std::ranges::any_of(entrants, &Entrant::isLive);
  }

  static std::vector<Entrant> entrantsFor(const Subject& subject) {
    std::vector<Entrant> entrants;
    for (const Contender& contender : contenders()) {
      if ((contender.role == Role::WholePlan) != subject.scope.has_value() &&
          !subject.task.settings.disables(contender.technique.name) &&
          contender.isWorthTrying(subject))
        entrants.push_back({&contender});
    }
    return entrants;
  }

  void noteCovered(const std::vector<std::string>& values) {
    for (const std::string& one : values) {
      if (std::ranges::count(covered_, one) == 0) covered_.push_back(one);
    }
  }

  void takeWholePlanTurns() {
    const std::uint64_t before = budget_.workSpent();
    for (Entrant& entrant : wholePlan_) {
      if (entrant.isLive && !ledger_.isComplete() && !isOver())
        takeTurn(plan_, entrant, entrant.fuel);
    }
    workOnWholePlan_ += budget_.workSpent() - before;
  }

  std::vector<plan::Finding> decide(const Subject& subject) {
    std::vector<Entrant> entrants = entrantsFor(subject);
    const auto of = [&](Role role) -> Entrant* {
      const auto found = std::ranges::find_if(
          entrants, [&](const Entrant& one) { return one.contender->role == role; });
      return found == entrants.end() ? nullptr : &*found;
    };
    const auto isLive = [&](Role role) {
      return std::ranges::any_of(
          entrants, [&](const Entrant& one) { return one.isLive && one.contender->role == role; });
    };
    const bool wasRefuted = findings_.hasError();
    const auto isOpen = [&] {
      return ledger_.isOpen(subject.scope.value()) && !timeOut_ &&
             findings_.hasError() == wasRefuted;
    };
    Entrant* const search = of(Role::Search);
    Entrant* const plain = of(Role::Plain);
    const auto setSearching = [&](bool isOn) {
      for (Entrant& one : entrants) {
        if (&one == search || one.contender->role == Role::Aide) one.isLive = isOn;
      }
    };
    setSearching(plain == nullptr);
    bool hasSearched = plain == nullptr;
    do {
      // Samples can only refute, so they get the smaller share.
      const std::uint64_t share = plan_.cases.areSamples() ? kGrowth : 1;
      while (isOpen() && !wasRefuted && isAnyLive(wholePlan_) &&
             (share + 1) * workOnWholePlan_ <= share * (budget_.workSpent() - workAtStart_))
        takeWholePlanTurns();
      for (Entrant& entrant : entrants) {
        const Role role = entrant.contender->role;
        if (!entrant.isLive || !isOpen() || (role == Role::Plain && isLive(Role::Parallel)))
          continue;
        // A search is seldom the faster one, so it stays a turn behind.
        const bool searches = role == Role::Search || role == Role::Aide;
        if (searches && isLive(Role::Plain) && kGrowth * entrant.fuel >= plain->fuel) continue;
        // What follows the search only says how far that has got, so it stays behind in turn.
        if (role == Role::Aide && search != nullptr && &entrant > search && search->isLive &&
            kGrowth * kGrowth * entrant.fuel > search->fuel)
          continue;
        // A run of every group cannot pause, so only what might spare it is worth its restart.
        const bool runsAll = role == Role::Parallel || role == Role::Plain;
        const bool hasCheaperRival = isAnyLive(wholePlan_) || isLive(Role::Shortcut);
        const bool isAlone =
            !isAnyLive(wholePlan_) && std::ranges::none_of(entrants, [&](const Entrant& other) {
              return other.isLive && &other != &entrant && !(runsAll && &other == plain);
            });
        takeTurn(subject, entrant,
                 isAlone && role != Role::Trials && role != Role::Aide ? Budget::kUnlimited
                                                                       : entrant.fuel,
                 runsAll && !hasCheaperRival);
        if (&entrant == plain && search != nullptr && !hasSearched &&
            needsSearch(subject, lastRefinement_)) {
          search->refinement.precisions = lastRefinement_.precisions;
          setSearching(hasSearched = true);
        }
      }
    } while (isOpen() && !wasRefuted && std::ranges::any_of(entrants, [](const Entrant& one) {
               return one.isLive && one.contender->role != Role::Trials &&
                      one.contender->role != Role::Aide;
             }));
    if (!isOpen()) return {};
    for (const Entrant* entrant : {search, plain}) {
      if (entrant != nullptr && !entrant->gaps.empty()) return entrant->gaps;
    }
    return {{.message = "no method that is enabled could decide this launch"}};
  }

  void takeTurn(const Subject& subject, Entrant& entrant, std::uint64_t work,
                bool stepsAreFree = false) {
    const Contender& contender = *entrant.contender;
    const Activity activity(budget_, Level::Method, contender.technique.name);
    const bool wasRefuted = findings_.hasError();
    lastRefinement_ = entrant.refinement;
    Outcome outcome;
    std::optional<plan::Witness> found;
    bool ranOut = false;
    {
      const Fuel fuel(budget_, work, stepsAreFree);
      try {
        if (contender.method != nullptr) outcome = contender.method->run(subject, lastRefinement_);
        if (contender.method == nullptr && !wasRefuted) found = scout(subject);
      } catch (const GaveUp& reason) {
        outcome.gaps = {prove::gapFrom(reason)};
      }
      ranOut = fuel.ranOut();
    }
    if (!outcome.example.cells.empty()) example = outcome.example;
    if (found) findings_.confirmSeeded(*found);
    noteCovered(outcome.covered);
    safeGroups_ = std::max(safeGroups_, outcome.safeGroups);
    {
      // A summary's candidate may take a work-item through very many iterations.
      const bool mayBeFar = contender.role == Role::WholePlan;
      // One of a wrong result is of a size that was chosen to be within reach.
      const bool isOfResult = !outcome.candidates.empty() &&
                              outcome.candidates.back().key.kind == plan::Kind::WrongResult;
      const Fuel fuel(budget_, mayBeFar && !isOfResult ? kGrowth * work : Budget::kUnlimited);
      confirm(subject, outcome);
      ranOut |=
          mayBeFar && fuel.ranOut() && work < kFuelOfFarthestFault && outcome.discharge.duties == 0;
    }
    // Sizes come out larger if the solver was cut short.
    if (contender.method != nullptr && (!ranOut || outcome.discharge.neededElements.empty()))
      ledger_.enter(subject.scope, contender.method->covers(subject), outcome.discharge);
    const bool isClosed = subject.scope ? !ledger_.isOpen(*subject.scope) : ledger_.isComplete();
    if (isClosed || findings_.hasError() != wasRefuted) activity.succeed();
    if (isClosed && subject.scope && !lastRefinement_.precisions.empty())
      precisions_[*subject.scope] = lastRefinement_.precisions;
    if (!isClosed && budget_.secondsLeft() == 0) timeOut_ = prove::gapFrom(budget_.outOfTime());

    entrant.gaps = std::move(outcome.gaps);
    entrant.isLive = (ranOut && budget_.fuelLeft() != 0) || outcome.refines;
    if (ranOut) entrant.fuel = std::min(kGrowth * entrant.fuel, Budget::kUnlimited);
    // A question that lacked fuel may have raised the precision for nothing.
    if (!ranOut) entrant.refinement = lastRefinement_;
  }

  void confirm(const Subject& subject, Outcome& outcome) {
    for (const Candidate& candidate : outcome.candidates) {
      try {
        const Fuel fuel(budget_,
                        candidate.isTolerated && !subject.scope ? kFirstFuel : Budget::kUnlimited);
        findings_.confirm(candidate);
      } catch (const GaveUp& reason) {
        if (!candidate.isTolerated) outcome.gaps.push_back(prove::gapFrom(reason));
      }
    }
    for (const Candidate& candidate : outcome.candidates) {
      if (!candidate.isTolerated && outcome.gaps.empty())
        outcome.gaps.push_back(gapFrom(subject, candidate));
    }
  }

  /// Trials of this case and of a few later ones, so that a hard case keeps no plain fault waiting.
  std::optional<plan::Witness> scout(Subject subject) {
    const std::uint64_t first = subject.scope.value();
    const std::uint64_t last = subject.cases.count() - 1;
    const bool isFirst = !tried_.contains(last);
    for (std::uint64_t gap = 0;; gap = kGrowth * gap + 1) {
      subject.scope = std::min(first + gap, last);
      if (!tried_.contains(*subject.scope)) {
        if (auto witness = runTrials(subject, subject.cases.at(*subject.scope), example))
          return witness;
        tried_.insert(*subject.scope);
      }
      if (subject.scope == last || !isFirst) return std::nullopt;
    }
  }

  const Subject& plan_;
  const Budget& budget_ = plan_.task.budget;
  Ledger& ledger_;
  Findings& findings_;
  CasePrecisions& precisions_;
  std::vector<Entrant> wholePlan_ = entrantsFor(plan_);
  std::uint64_t workAtStart_ = budget_.workSpent();
  std::uint64_t workOnWholePlan_ = isCostlyByCases(plan_) ? 0 : kFirstFuel / 2;
  std::vector<std::string> covered_;  ///< See Outcome.
  std::uint64_t safeGroups_ = 0;      ///< Likewise.
  Refinement lastRefinement_;         ///< As the last turn left it.
  std::set<std::uint64_t> tried_;     ///< The cases whose trials have shown nothing.
  std::optional<plan::Finding> timeOut_;
};

}  // namespace

std::vector<Technique> scheduledTechniques() {
  std::vector<Technique> all{kCrossCheck, kNonFiniteTrials};
  for (const Contender& contender : contenders()) all.push_back(contender.technique);
  return all;
}

std::vector<plan::Finding> schedule(const Task& task, explore::Session& session, Cases& cases,
                                    Ledger& ledger, Findings& findings,
                                    CasePrecisions& precisions) {
  const Subject plan{task, session, cases, kWholePlan};
  const std::uint64_t start = task.budget.workSpent();
  Scheduler scheduler(plan, ledger, findings, precisions);
  std::vector<plan::Finding> gaps;
  {
    const Activity phase(task.budget, Level::Phase, "prove");
    gaps = scheduler.sweep();
    if (!ledger.isComplete() && !scheduler.isOver() && cases.refine()) gaps = scheduler.sweep();
    if (ledger.isComplete() || findings.hasError()) phase.succeed();
  }
  if (ledger.isComplete() && !findings.hasError())
    crossCheck(plan, scheduler.example, task.budget.workSpent() - start, findings);
  if (ledger.isComplete() && !findings.hasError())
    lookForNonFinite(plan, scheduler.example, findings);
  return gaps;
}

}  // namespace clprove::prove
