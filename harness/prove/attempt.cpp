#include "prove/attempt.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "explore/races/any_two_groups.hpp"
#include "prove/evidence.hpp"
#include "prove/goals.hpp"

namespace clprove::prove {

using explore::Obligation;
using solver::Answer;
using term::kTrue;
using term::Term;

namespace {

class Attempter {
 public:
  Attempter(const Task& task, explore::Session& session, const explore::Case& chosen,
            explore::Precisions& precisions, bool wantsEvidence)
      : task_(task),
        case_(chosen),
        wantsEvidence_(wantsEvidence),
        context_(session, nullptr, nullptr),
        execution_(context_, task.plan, task.code, chosen, precisions, result_.coverage) {
    context_.skipAxioms.isAllowed = chosen.allowsShortcuts;
    context_.havocTableReads.isAllowed =
        chosen.allowsShortcuts && !hasGoals(task) && !wantsEvidence;
  }

  Attempt run() {
    try {
      explore();
    } catch (const GaveUp& reason) {
      plan::Finding& gap = result_.gaps.emplace_back(gapFrom(reason));
      if (result_.coverage.states != 0) {
        gap.notes.push_back(fmt::format("{} states and {} complete schedules were covered",
                                        result_.coverage.states, result_.coverage.schedules));
      }
    }
    if (result_.isVacuous) return std::move(result_);
    try {
      reviewObligations();
      for (auto& [key, obligation] : context_.obligations) followUp(key, obligation);
      if (result_.isProof() && !context_.skipAxioms.wasTaken) inferSizes();
    } catch (const GaveUp& reason) {
      if (result_.gaps.empty()) result_.gaps.push_back(gapFrom(reason));
    }
    result_.gaps.insert(result_.gaps.begin(), context_.gaps.begin(), context_.gaps.end());
    result_.assumptions = context_.notes;
    result_.restsOnShortcut =
        context_.skipAxioms.wasTaken || (context_.havocTableReads.wasTaken && !result_.isProof());
    result_.coverage.schedules = std::max<std::uint64_t>(result_.coverage.schedules, 1);
    return std::move(result_);
  }

 private:
  void explore() {
    execution_.assume();
    if (!canBeMet()) return;
    const std::size_t stated = context_.assumptions.size();
    execution_.run([&](explore::World& world) { return judge(world); });
    if (context_.assumptions.size() != stated && !canBeMet()) return;
    result_.isVacuous =
        sawImpossibleEnd_ && !sawPossibleEnd_ && !hasFault() && context_.gaps.empty();
  }

  bool canBeMet() {
    const bool overReals = hasGoals(task_) && !task_.settings.exactFloats;
    Answer answer = context_.checkAssumptions(term::View::Ieee);
    if (answer.status == Answer::Status::Sat && overReals)
      answer = context_.checkAssumptions(term::View::Real);
    if (answer.status == Answer::Status::Unknown) {
      result_.gaps.push_back(
          {.kind = plan::Kind::Limit,
           .message = "could not show that any input meets the assumptions: " + answer.reason,
           .help = "state them more simply, with ranges where you can"});
    }
    // The inputs that meet them may be those that a loop was not followed for.
    result_.isVacuous = answer.status == Answer::Status::Unsat && context_.gaps.empty();
    return answer.status != Answer::Status::Unsat;
  }

  /// Errors come first, so that warnings do not use up the time.
  void reviewObligations() {
    for (const bool certain : {true, false}) {
      for (const bool tolerated : {false, true}) {
        for (auto& [key, obligation] : context_.obligations) {
          if (obligation.isCertain == certain && context_.tolerates(key) == tolerated)
            context_.review(key, obligation);
        }
      }
    }
  }

  [[nodiscard]] bool hasFault() const {
    return std::any_of(
        context_.obligations.begin(), context_.obligations.end(), [&](const auto& entry) {
          return entry.second.status == Obligation::Status::Sat && !context_.tolerates(entry.first);
        });
  }

  /// The end of one schedule. False if no more are needed.
  bool judge(explore::World& world) {
    const bool assumes = std::any_of(context_.code.begin(), context_.code.end(),
                                     [](const explore::Code* code) { return code->facts.assumes; });
    if (assumes && !context_.mayHold(context_.path)) {
      sawImpossibleEnd_ = true;
      return true;
    }
    sawPossibleEnd_ = true;
    reviewObligations();
    if (hasFault() || context_.skipAxioms.wasTaken || case_.anyGroup || context_.session.isRefuted)
      return true;
    if (!world.isComplete) {
      // The run stopped for a fault, which the assumptions then ruled out.
      result_.gaps.push_back(
          {.kind = plan::Kind::Limit, .message = "a launch could not be run to its end"});
      return false;
    }
    execution_.inferSizes();
    const Goals goals(task_, context_, execution_, world,
                      case_.partition != nullptr ? &result_.comparisons : nullptr);
    result_.coverage.claims = std::max(result_.coverage.claims, goals.total());
    result_.comparesFloats |= goals.involvesFloats();
    if (!meets(goals)) return false;
    if (wantsEvidence_) {
      plan::Evidence evidence = gatherEvidence(task_, context_, execution_, case_, world);
      if (result_.evidence) mergeEvidence(*result_.evidence, evidence);
      if (!result_.evidence) result_.evidence = std::move(evidence);
    }
    return true;
  }

  bool meets(const Goals& goals) {
    if (goals.open().empty()) return true;
    task_.budget.progress(fmt::format("proving {} results", goals.open().size()));
    term::Store& terms = context_.terms;
    const term::View view = resultView(task_);
    Answer answer = context_.solver().anyDiffer(goals.open(), view);
    if (answer.status != Answer::Status::Unsat && context_.path != kTrue) {
      std::vector<solver::Equation> inThisCase = goals.open();
      for (solver::Equation& goal : inThisCase)
        goal.actual = terms.ite(context_.path, goal.actual, goal.expected);
      answer = context_.solver().anyDiffer(inThisCase, view);
    }
    if (answer.status == Answer::Status::Unsat) return true;
    const explore::FaultKey key = wrongResultKey(task_);
    if (answer.status == Answer::Status::Unknown) {
      if (context_.tolerates(key)) return true;
      result_.gaps.push_back(
          {.kind = plan::Kind::Limit,
           .message = "could not decide whether the result is right: " + answer.reason,
           .labels = {goals.labelOf(0)},
           .help = "try a smaller launch, ranges for the inputs, or a longer --timeout"});
      return false;
    }
    const std::size_t failed = firstFailure(goals, answer);
    const solver::Equation& goal = goals.open()[failed];
    const Term differs =
        terms.both(context_.path, terms.compare(term::Op::Ne, goal.actual, goal.expected));
    Candidate candidate{
        key,
        witnessFrom(context_.solver().shrink(differs, view, answer.witness), context_.schedule),
        context_.tolerates(key)};
    if (goals.sourceOf(failed) != Goals::Source::Output) {
      candidate.inequality = {goals.nameOf(failed), goal.actual, goal.expected,
                              goals.scalarOf(failed).isSigned};
    }
    if (result_.candidates.empty()) result_.candidates.push_back(std::move(candidate));
    return context_.tolerates(key);
  }

  std::size_t firstFailure(const Goals& goals, const Answer& answer) {
    term::Evaluator ieee(context_.terms, answer.witness);
    term::ExactEvaluator exact(context_.terms, answer.witness);
    for (std::size_t at = answer.firstOpen; at < goals.open().size(); ++at) {
      const Term same = context_.terms.eq(goals.open()[at].actual, goals.open()[at].expected);
      if (task_.settings.exactFloats ? ieee(same) == 0 : exact.integer(same) == 0) return at;
    }
    return answer.firstOpen;
  }

  plan::Witness witnessFrom(term::Assignment inputs, const std::vector<plan::Turn>& schedule) {
    plan::Witness witness{
        .dispatch = case_.dispatch, .schedule = schedule, .reversed = case_.isSample};
    if (!schedule.empty()) {
      witness.grain = task_.settings.allSchedules ? plan::Witness::Grain::Accesses
                                                  : plan::Witness::Grain::Atomics;
    }
    if (case_.anyGroup) {
      witness.groups = explore::groupsIn(context_.session,
                                         execution_.gridOf(wrongResultKey(task_).launch), inputs);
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

  void followUp(const explore::FaultKey& key, Obligation& obligation) {
    if (obligation.status == Obligation::Status::Open ||
        obligation.status == Obligation::Status::Reported)
      return;
    const bool isTolerated = context_.tolerates(key);
    if (isTolerated && key.kind == plan::Kind::DataRace) result_.waivedRaces.push_back(key);
    if (obligation.status == Obligation::Status::Sat) {
      solver::Solver& solver = context_.solver();
      term::Assignment inputs = std::move(obligation.witness);
      if (!meetsAssumptions(inputs)) {
        Answer complete = solver.check(obligation.conditions[0], term::View::Ieee);
        if (complete.status == Answer::Status::Sat) inputs = std::move(complete.witness);
      }
      inputs = solver.shrink(obligation.conditions[0], term::View::Ieee, std::move(inputs));
      result_.candidates.push_back(
          {key, witnessFrom(std::move(inputs), obligation.schedule), isTolerated});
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
    return std::all_of(context_.assumptions.begin(), context_.assumptions.end(),
                       [&](Term condition) { return evaluate(condition) != 0; });
  }

  void inferSizes() {
    execution_.inferSizes();
    for (const explore::Demand& demand : execution_.demands()) {
      std::uint64_t& needed = result_.neededElements[demand.name()];
      needed = std::max(needed, demand.elements());
    }
  }

  const Task& task_;
  const explore::Case& case_;
  bool wantsEvidence_;
  Attempt result_;
  explore::Context context_;
  explore::Execution execution_;
  bool sawPossibleEnd_ = false;
  bool sawImpossibleEnd_ = false;
};

}  // namespace

bool Attempt::isProof() const {
  return gaps.empty() && !restsOnShortcut &&
         std::all_of(candidates.begin(), candidates.end(),
                     [](const Candidate& candidate) { return candidate.isTolerated; });
}

plan::Finding gapFrom(const GaveUp& reason) {
  plan::Finding finding{
      .kind = reason.reason == GaveUp::Reason::Limit ? plan::Kind::Limit : plan::Kind::Unsupported,
      .message = reason.what(),
      .help = reason.help};
  if (reason.location.line != 0) finding.labels.push_back({{reason.location, {}}, {}});
  return finding;
}

Attempt attemptCase(const Task& task, explore::Session& session, const explore::Case& chosen,
                    explore::Precisions& precisions, bool wantsEvidence) {
  const auto run = [&] {
    return Attempter(task, session, chosen, precisions, wantsEvidence).run();
  };
  if (!chosen.isSample) return explore::untilSettled(run);
  try {
    return run();
  } catch (const explore::Restart&) {
    return {.gaps = {{.message = "one schedule could not be run on its own"}}};
  }
}

}  // namespace clprove::prove
