#include "prove/prove.hpp"

#include <algorithm>

#include "prove/evidence.hpp"
#include "prove/ledger/samples.hpp"
#include "prove/refute/replayer.hpp"
#include "prove/schedule/scheduler.hpp"
#include "summary/summary.hpp"

namespace clprove::prove {

namespace {

/// Evidence may take this much work, which is some seconds, or so many times the proof's.
constexpr std::uint64_t kWorkOfEvidence = 1 << 25;
constexpr std::uint64_t kProofsPerEvidence = 16;
constexpr std::uint64_t kWorkOfElement = 64;
constexpr std::uint64_t kWorkOfSides = 1 << 24;

void requireUsableTolerance(const Task& task) {
  const plan::Plan& plan = task.plan;
  const auto hasOwn = [](const plan::Claim& claim) { return claim.tolerance.has_value(); };
  if (task.settings.exactFloats &&
      (task.settings.tolerance || std::ranges::any_of(plan.claims, hasOwn)))
    throw Error("--float exact demands the same bits, so it cannot go with a tolerance");
  if (task.settings.tolerance && plan.claims.empty() &&
      std::ranges::count(plan.launches, plan::Launch::Role::Reference, &plan::Launch::role) == 0)
    throw Error("--rtol and --atol bound the distance to a reference; name one with --against");
}

void requireFit(const Task& task, const plan::Witness& witness) {
  constexpr std::uint64_t kLargestSide = 1 << 16;
  const auto& launches = task.plan.launches;
  const auto isSize = [](const plan::Extent& size) {
    return std::all_of(size.begin(), size.end(),
                       [](std::uint64_t side) { return side > 0 && side <= kLargestSide; }) &&
           size[0] * size[1] * size[2] <= kLargestSide;
  };
  const auto& sizes = witness.dispatch.localSizes;
  if (sizes.size() != launches.size() || witness.dispatch.subGroupSize == 0 ||
      !std::all_of(sizes.begin(), sizes.end(), isSize) ||
      std::none_of(launches.begin(), launches.end(), [](const plan::Launch& launch) {
        return launch.role == plan::Launch::Role::Kernel;
      })) {
    throw Error("the counterexample's local sizes do not fit its launches");
  }
}

}  // namespace

std::vector<Technique> techniques() {
  std::vector<Technique> all = scheduledTechniques();
  for (const Technique& tactic : solver::tactics()) all.push_back(tactic);
  return all;
}

struct Verifier::State {
  const Task& task;
  explore::Session session{*task.plan.terms, task.settings, task.budget};
  std::optional<Cases> cases;
  CasePrecisions precisions;
  bool isWholePlan = false;  ///< One run has proved all cases.
};

Verifier::Verifier(const Task& task) : state_(new State{task}) {}
Verifier::~Verifier() = default;

plan::Result Verifier::decide() {
  auto& [task, session, cases, precisions, isWholePlan] = *state_;
  requireUsableTolerance(task);
  Ledger ledger(task);
  Findings findings(task, session);
  std::vector<plan::Finding> gaps;
  try {
    cases.emplace(task, session);
    gaps = schedule(task, session, *cases, ledger, findings, precisions);
  } catch (const GaveUp& reason) {
    gaps = {gapFrom(reason)};
  }
  isWholePlan = ledger.isClosedAsWhole();
  return ledger.close(findings.take(), std::move(gaps));
}

std::vector<std::string> Verifier::collectEvidence(const EvidenceSink& sink,
                                                   std::uint64_t mostElements) {
  auto& [task, session, cases, precisions, isWholePlan] = *state_;
  CLPROVE_ASSERT(cases.has_value());
  const Activity phase(task.budget, Level::Phase, "evidence");
  const Fuel fuel(task.budget,
                  std::max(kWorkOfEvidence, kProofsPerEvidence * task.budget.workSpent()));
  // A run with open scalars would have to follow loops with no bound.
  const bool takesSamples = cases->leavesScalarsOpen() && isWholePlan;
  std::vector<std::string> sizes;
  bool goesOn = true;
  const auto add = [&, &task = task, &session = session](const explore::Case& chosen,
                                                         explore::Precisions& known) {
    const auto evidence = evidenceOf(task, session, chosen, known);
    goesOn = !evidence || sink(*evidence);
    const std::string text = describeScalars(session.terms, chosen.fixed);
    if (evidence && takesSamples && std::ranges::count(sizes, text) == 0) sizes.push_back(text);
  };
  try {
    if (cases->work() > fuel.left()) task.budget.burn(cases->work());
    for (std::uint64_t number = 0;
         goesOn && number < (takesSamples ? cases->samples().size() : cases->count()); ++number)
      add(takesSamples ? cases->samples()[number] : cases->at(number), precisions[number]);
  } catch (const GaveUp&) {
    if (!fuel.ranOut()) throw;
    throw GaveUp(GaveUp::Reason::Limit, "working out what this launch leaves takes too long");
  }
  for (const explore::Case& large :
       takesSamples ? cases->largeSamples(mostElements) : std::vector<explore::Case>()) {
    const Fuel ofSample(task.budget, kWorkOfElement * mostElements);
    try {
      explore::Precisions known;
      if (goesOn) add(large, known);
    } catch (const GaveUp&) {
      // The sizes that are listed say that it was left out.
    }
  }
  phase.succeed();
  return sizes;
}

std::vector<std::vector<std::string>> neededSides(const Task& task,
                                                  const std::vector<term::Term>& sides) {
  explore::Session session(*task.plan.terms, task.settings, task.budget);
  const Fuel fuel(task.budget, kWorkOfSides);
  return summary::neededSides(session, task.plan, task.code, task.lastKernel(), sides);
}

plan::Result replay(const Task& task, const plan::Witness& witness, const EvidenceSink& sink) {
  requireFit(task, witness);
  explore::Session session(*task.plan.terms, task.settings, task.budget);
  Ledger ledger(task);
  Findings findings(task, session);
  std::vector<plan::Finding> gaps;
  try {
    Replay replayed = replayWitness(task, session, witness, nullptr, sink);
    if (!replayed.meetsAssumptions)
      throw Error("the counterexample's input does not meet the assumptions");
    findings.add(std::move(replayed.faults));
    ledger.enter(kWholePlan, kAllDuties,
                 {.duties = kAllDuties, .inputs = Inputs::Some, .coverage = {.schedules = 1}});
  } catch (const GaveUp& reason) {
    gaps = {gapFrom(reason)};
  }
  return ledger.close(findings.take(), std::move(gaps));
}

}  // namespace clprove::prove
