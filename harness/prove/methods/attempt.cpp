#include "prove/methods/attempt.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "explore/races/any_two_groups.hpp"

namespace clprove::prove {

using explore::Approximation;
using explore::Obligation;
using solver::Answer;
using term::kTrue;
using term::Term;
using term::View;

namespace {

bool searches(const explore::Precisions& precisions) {
  return std::ranges::any_of(precisions, [](const auto& entry) { return entry.second.search; });
}

class Attempter {
 public:
  Attempter(const Subject& subject, const explore::Case& chosen, Refinement& refinement,
            const AttemptOptions& options)
      : subject_(subject),
        task_(subject.task),
        cases_(subject.cases.count()),
        case_(chosen),
        refinement_(refinement),
        options_(options),
        context_(subject.session, nullptr, nullptr),
        execution_(context_, task_.plan, task_.code, chosen, refinement.precisions,
                   shown_.coverage) {
    if (!refinement.approximates) return;
    context_.approximations.allow(Approximation::SkipAxioms);
    context_.approximations.allow(Approximation::StopAtCandidate);
    if (!hasGoals(task_)) context_.approximations.allow(Approximation::HavocTableReads);
  }

  Outcome run() {
    const std::uint64_t byZ3 = context_.session.solver.statistics().equationsByZ3;
    const bool hasEnded = survives([&] { explore(); });
    if (shown_.inputs == Inputs::None) return std::move(result_);
    const bool isReviewed = survives([&] {
      context_.obligations.reviewAll();
      for (const auto& [key, obligation] : context_.obligations.all()) followUp(key, obligation);
    });
    if (hasEnded && isReviewed && context_.gaps.empty() && !result_.refines &&
        context_.approximations.overApproximate())
      survives([&] { discharge(); });
    result_.gaps.insert(result_.gaps.begin(), context_.gaps.begin(), context_.gaps.end());
    if (context_.approximations.tookAny() && (shown_.duties & kSafety) == 0) {
      refinement_.approximates = false;
      result_.refines = true;
    }
    shown_.assumptions.insert(shown_.assumptions.begin(), context_.notes.begin(),
                              context_.notes.end());
    plan::Coverage& coverage = shown_.coverage;
    coverage.schedules = std::max<std::uint64_t>(coverage.schedules, 1);
    coverage.claimsByZ3 =
        std::min(coverage.claims, context_.session.solver.statistics().equationsByZ3 - byZ3);
    return std::move(result_);
  }

 private:
  bool survives(const std::function<void()>& work) {
    try {
      work();
      return true;
    } catch (const GaveUp& reason) {
      if (!result_.gaps.empty()) return false;
      plan::Finding& gap = result_.gaps.emplace_back(gapFrom(reason));
      if (shown_.coverage.states != 0) {
        gap.notes.push_back(fmt::format("{} states and {} complete schedules were covered",
                                        shown_.coverage.states, shown_.coverage.schedules));
      }
      return false;
    }
  }

  void discharge() {
    if (!context_.obligations.areDischarged() || wasCutShort_) return;
    execution_.inferSizes();
    for (const explore::Demand& demand : execution_.demands()) {
      std::uint64_t& needed = shown_.neededElements[demand.name()];
      needed = std::max(needed, demand.elements());
    }
    CLPROVE_ASSERT(context_.obligations.areDischarged());
    shown_.duties = kSafety | kTermination | (ends_ != 0 && judged_ == ends_ ? kClaims : 0);
  }

  void explore() {
    execution_.assume();
    Inputs inputs = inputsOfAssumptions();
    comparesResults_ = inputs != Inputs::NoneFinite;
    const std::size_t stated = context_.premises.assumptions().size();
    if (inputs != Inputs::None) execution_.run([&](explore::World& world) { return judge(world); });
    if (context_.premises.assumptions().size() != stated) inputs = inputsOfAssumptions();
    // A search keeps what the code assumes with each path.
    if (inputs != Inputs::None && assumes_ && !sawPossibleEnd_) {
      inputs = ends_ == 0 && !mayLackExecutions() ? Inputs::None : Inputs::Unknown;
      if (ends_ != 0) giveUpOnInputs("no schedule was found that does");
    }
    // The inputs that meet them may be those that a loop was not followed for.
    shown_.inputs = inputs == Inputs::None && !context_.gaps.empty() ? Inputs::Unknown : inputs;
  }

  /// Whether a fault may have kept a search from some executions, or from their ends.
  [[nodiscard]] bool mayLackExecutions() const {
    return context_.isDoomed() ||
           std::ranges::any_of(context_.obligations.all(), [](const auto& entry) {
             using enum plan::Kind;
             const plan::Kind kind = entry.first.kind;
             return (kind == DataRace || kind == Deadlock || kind == BarrierDivergence) &&
                    entry.second.status != Obligation::Status::Open;
           });
  }

  Inputs inputsOfAssumptions() {
    Answer answer = context_.premises.checkAssumptions(View::Ieee);
    if (answer.status == Answer::Status::Unsat) return Inputs::None;
    if (answer.status == Answer::Status::Sat && hasGoals(task_) && !task_.settings.exactFloats) {
      Answer finite = context_.premises.checkAssumptions(View::Real);
      if (finite.status == Answer::Status::Unsat) return Inputs::NoneFinite;
      answer = std::move(finite);
    }
    if (answer.status == Answer::Status::Unknown) return giveUpOnInputs(answer.reason);
    const plan::Witness example = witnessFrom(std::move(answer.witness), {});
    result_.example = example.inputs;
    // What an open order allows, no real one may give.
    const auto isOnChoice = [&](Term one) { return context_.terms.has(one, term::kHasChoice); };
    if ((leavesOrderOpen() || context_.premises.hasAxioms()) &&
        std::ranges::any_of(context_.premises.assumptions(), isOnChoice) &&
        !prove::meetsAssumptions(subject_, example))
      return giveUpOnInputs("they rest on the order of atomics");
    return Inputs::Some;
  }

  Inputs giveUpOnInputs(const std::string& reason) {
    result_.gaps.push_back(
        {.kind = plan::Kind::Limit,
         .message = "could not show that any input meets the assumptions: " + reason,
         .help = "state them more simply, with ranges where you can"});
    return Inputs::Unknown;
  }

  [[nodiscard]] bool leavesOrderOpen() const {
    return std::ranges::any_of(refinement_.precisions, [](const auto& entry) {
      return !entry.second.unordered.empty() && !entry.second.search;
    });
  }

  /// The end of one schedule. False if no more are needed.
  bool judge(explore::World& world) {
    if (assumes_ && context_.path != kTrue) {
      const Answer::Status status =
          context_.solver()
              .check(context_.path, View::Ieee,
                     sawPossibleEnd_ ? solver::Effort::Quick : solver::Effort::Full)
              .status;
      if (status == Answer::Status::Unsat) return true;
      sawPossibleEnd_ |= status == Answer::Status::Sat;
    }
    sawPossibleEnd_ |= context_.path == kTrue;
    ++ends_;
    context_.obligations.reviewAll();
    if (context_.obligations.hasCandidate() || !context_.approximations.overApproximate() ||
        !case_.givesResult() || context_.session.isRefuted)
      return true;
    if (!world.isComplete) {
      // The run stopped for a fault, which the assumptions then ruled out.
      result_.gaps.push_back(
          {.kind = plan::Kind::Limit, .message = "a launch could not be run to its end"});
    }
    wasCutShort_ = !world.isComplete || !meetsGoals(world);
    judged_ += wasCutShort_ ? 0 : 1;
    return !wasCutShort_;
  }

  bool meetsGoals(explore::World& world) {
    execution_.inferSizes();
    const Goals goals(task_, context_, execution_, world, options_.comparisons);
    shown_.coverage.claims = std::max(shown_.coverage.claims, goals.total());
    if (!comparesResults_) shown_.caveats |= floats::kNoRounding | floats::kFiniteInputs;
    if (goals.open().empty() || !comparesResults_) return true;
    task_.budget.progress(fmt::format("proving {} results", goals.open().size()));
    task_.budget.workOn(goals.labelOf(0).site.location);
    floats::Ruling ruling = decide(goals);
    const explore::FaultKey key = wrongResultKey(task_);
    if (ruling.status == Answer::Status::Unknown) {
      if (context_.tolerates(key)) return true;
      result_.gaps.push_back(
          {.kind = plan::Kind::Limit,
           .message = "could not decide whether the result is right: " + ruling.reason,
           .labels = {goals.labelOf(ruling.goal)},
           .help = ruling.help.empty()
                       ? "try a smaller launch, ranges for the inputs, or a longer --timeout"
                       : ruling.help});
      return false;
    }
    if (ruling.status == Answer::Status::Unsat) {
      shown_.addFloats(ruling.caveats, ruling.bound);
      shown_.assumptions.insert(shown_.assumptions.end(), ruling.assumptions.begin(),
                                ruling.assumptions.end());
      return true;
    }
    Candidate candidate{key, witnessFrom(std::move(ruling.witness), context_.trail.turns()),
                        context_.tolerates(key), leavesOrderOpen()};
    if (ruling.isSpoiled) {
      // If it does not replay, the next run lists "no overflow" instead.
      refinement_.seeksSpoiled = false;
      result_.refines = true;
      candidate.witness.floats = plan::Witness::Floats::Spoiled;
    } else if (goals.sourceOf(ruling.goal) != Goals::Source::Output &&
               !goals.toleranceOf(ruling.goal)) {
      const solver::Equation& goal = goals.open()[ruling.goal];
      candidate.inequality = {goals.nameOf(ruling.goal), goal.actual, goal.expected,
                              goals.scalarOf(ruling.goal).isSigned};
    }
    if (result_.candidates.empty()) result_.candidates.push_back(std::move(candidate));
    return context_.tolerates(key);
  }

  floats::Ruling decide(const Goals& goals) {
    floats::Problem problem{context_.terms,
                            context_.solver(),
                            context_.session.intervals,
                            task_.budget,
                            task_.settings.seed,
                            goals.open(),
                            [&](std::size_t goal) { return goals.toleranceOf(goal); },
                            context_.path};
    const View view = resultView(task_);
    if (view == View::Ieee || !goals.involvesFloats()) return floats::decideDirectly(problem, view);
    problem.isRelaxed = std::ranges::any_of(task_.plan.programs, &Program::relaxesMath);
    problem.seeksSpoiled = refinement_.seeksSpoiled;
    problem.peers = cases_ + ends_ - 1;
    problem.ofReference = inputsOfReference(task_);
    return floats::decide(problem);
  }

  plan::Witness witnessFrom(term::Assignment inputs, const std::vector<plan::Turn>& schedule) {
    plan::Witness witness{.dispatch = case_.dispatch,
                          .schedule = schedule,
                          .reversed = case_.isSample,
                          .groups = case_.groups,
                          .choices = context_.session.choicesIn(inputs)};
    if (!schedule.empty()) {
      witness.grain = task_.settings.allSchedules ? plan::Witness::Grain::Accesses
                                                  : plan::Witness::Grain::Atomics;
      witness.unscheduled = context_.unscheduled;
    }
    if (case_.anyGroup) {
      witness.groups =
          explore::groupsIn(context_.session, execution_.gridOf(task_.lastKernel()), inputs);
    }
    const auto isInternal = [&](term::SymbolId symbol) {
      return context_.terms.symbol(symbol).role != term::Symbol::Role::Input;
    };
    std::erase_if(inputs.cells, [&](const auto& cell) { return isInternal(cell.first.first); });
    std::erase_if(inputs.rest, [&](const auto& entry) { return isInternal(entry.first); });
    for (const auto& [cell, bits] : case_.fixed.cells) inputs.cells[cell] = bits;
    witness.inputs = std::move(inputs);
    return witness;
  }

  void followUp(const explore::FaultKey& key, const Obligation& obligation) {
    if (obligation.status == Obligation::Status::Open ||
        obligation.status == Obligation::Status::Reported)
      return;
    const bool isTolerated = context_.tolerates(key);
    if (isTolerated && key.kind == plan::Kind::DataRace) {
      std::set<std::uint32_t>& raced = refinement_.precisions[task_.code[key.launch]].arbitrary;
      for (const std::uint32_t pc : {key.pc, key.otherPc})
        result_.refines |= raced.insert(pc).second;
    }
    if (obligation.status == Obligation::Status::Sat) {
      solver::Solver& solver = context_.solver();
      term::Assignment inputs = obligation.witness;
      if (!meetsAssumptions(inputs)) {
        Answer complete = solver.check(obligation.conditions[0], View::Ieee);
        if (complete.status == Answer::Status::Sat) inputs = std::move(complete.witness);
      }
      inputs = solver.shrink(obligation.conditions[0], View::Ieee, std::move(inputs));
      result_.candidates.push_back({key, witnessFrom(std::move(inputs), obligation.schedule),
                                    isTolerated, leavesOrderOpen()});
    } else if (!isTolerated) {
      result_.gaps.push_back(
          {.kind = plan::Kind::Limit,
           .message = fmt::format("could not rule out {} here: {}", plan::name(key.kind),
                                  obligation.reason),
           .labels = {{context_.code[key.launch]->siteOf(key.pc), {}}},
           .help = "try ranges for the inputs, a smaller launch, or a longer --timeout"});
    }
  }

  bool meetsAssumptions(const term::Assignment& inputs) {
    term::Evaluator evaluate(context_.terms, inputs);
    return std::ranges::all_of(context_.premises.assumptions(),
                               [&](Term condition) { return evaluate(condition) != 0; });
  }

  const Subject& subject_;
  const Task& task_;
  std::uint64_t cases_;
  const explore::Case& case_;
  Refinement& refinement_;
  const AttemptOptions& options_;
  Outcome result_;
  Discharge& shown_ = result_.discharge;
  explore::Context context_;
  explore::Execution execution_;
  const bool assumes_ = std::ranges::any_of(
      context_.code, [](const explore::Code* code) { return code->facts.assumes; });
  bool comparesResults_ = true;
  bool wasCutShort_ = false;
  bool sawPossibleEnd_ = false;
  std::uint64_t ends_ = 0;    ///< Of schedules that may happen.
  std::uint64_t judged_ = 0;  ///< Those of them at which the claims hold.
};

}  // namespace

bool meetsAssumptions(const Subject& subject, const plan::Witness& witness) {
  explore::Precisions precisions;
  return explore::untilSettled(precisions, [&] {
    plan::Coverage coverage;
    const explore::Case chosen{witness.dispatch};
    explore::Context run(subject.session, &witness, nullptr);
    explore::Execution execution(run, subject.task.plan, subject.task.code, chosen, precisions,
                                 coverage);
    execution.assume();
    execution.run([](explore::World&) { return true; });
    return !run.replay.assumptionFailed;
  });
}

bool hasContentsFor(const Subject& subject, plan::Witness witness) {
  const term::Store& terms = subject.session.terms;
  std::erase_if(witness.inputs.cells,
                [&](const auto& cell) { return terms.symbol(cell.first.first).isArray; });
  const explore::Case chosen{witness.dispatch, witness.inputs};
  explore::Precisions precisions;
  const Answer answer = explore::untilSettled(precisions, [&] {
    plan::Coverage coverage;
    explore::Context run(subject.session, nullptr, nullptr);
    explore::Execution(run, subject.task.plan, subject.task.code, chosen, precisions, coverage)
        .assume();
    return run.premises.checkAssumptions(View::Ieee);
  });
  witness.inputs.cells.insert(answer.witness.cells.begin(), answer.witness.cells.end());
  witness.inputs.rest = answer.witness.rest;
  return answer.status == Answer::Status::Sat && meetsAssumptions(subject, witness);
}

Outcome attempt(const Subject& subject, const explore::Case& chosen, Refinement& refinement,
                const AttemptOptions& options) {
  bool isFirst = true;
  return explore::untilSettled(refinement.precisions, [&]() -> Outcome {
    if (!std::exchange(isFirst, false) && !options.mayRestart) return {};
    if (options.maySearch || !searches(refinement.precisions))
      return Attempter(subject, chosen, refinement, options).run();
    return {.gaps = {{.message = "one schedule does not stand for all, so they must be searched"}}};
  });
}

}  // namespace clprove::prove
