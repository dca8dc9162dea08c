#include "prove/replayer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "explore/execution.hpp"
#include "prove/evidence.hpp"
#include "prove/explain/cells.hpp"
#include "prove/goals.hpp"
#include "support/error.hpp"
#include "term/float_bits.hpp"

namespace clprove::prove {

using explore::Sighting;
using Role = plan::Launch::Role;
using term::Term;

namespace {

constexpr std::size_t kMostMismatches = 8;

/// Judges goals on concrete values.
class Judge {
 public:
  Judge(const Task& task, explore::Context& context)
      : context_(context),
        view_(resultView(task)),
        exact_(context.terms, context.witness->inputs) {}

  /// True only if the sides differ for certain.
  bool differ(const solver::Equation& goal) {
    term::Store& terms = context_.terms;
    if (context_.hasGuessed &&
        (terms.has(goal.actual, term::kHasChoice) || terms.has(goal.expected, term::kHasChoice)))
      return false;
    if (view_ == term::View::Real) {
      return exact_.integer(
                 terms.verbatim(term::Op::Eq, term::kBool, goal.actual, goal.expected)) == 0;
    }
    const term::Type type = terms.type(goal.actual);
    const std::uint64_t actual = bits(goal.actual);
    const std::uint64_t expected = bits(goal.expected);
    return actual != expected &&
           !(type.isFloat() && term::isNan(type, actual) && term::isNan(type, expected));
  }

  plan::Mismatch show(const std::string& name, const solver::Equation& goal, term::Scalar scalar) {
    plan::Mismatch shown{name, term::formatValue(scalar, bits(goal.expected)),
                         term::formatValue(scalar, bits(goal.actual))};
    if (shown.expected == shown.actual && scalar.type.isFloat()) {
      // They differ by less than rounding hides.
      shown.expected = fmt::format("{}", exact_.real(goal.expected).value_or(0));
      shown.actual = fmt::format("{}", exact_.real(goal.actual).value_or(0));
    }
    return shown;
  }

 private:
  std::uint64_t bits(Term term) { return context_.nominal(context_.value(term)).bits; }

  explore::Context& context_;
  term::View view_;
  term::ExactEvaluator exact_;
};

void judgeGoals(const Task& task, explore::Context& context, const Goals& goals) {
  Judge judge(task, context);
  std::vector<std::size_t> failed;
  for (std::size_t goal = 0; goal < goals.open().size() && failed.size() < kMostMismatches;
       ++goal) {
    if (judge.differ(goals.open()[goal])) failed.push_back(goal);
  }
  if (failed.empty()) return;
  Sighting sighting;
  plan::Finding& finding = sighting.finding;
  for (const std::size_t goal : failed) {
    if (goals.scalarOf(goal).type == term::kBool) continue;
    finding.explanation.mismatches.push_back(
        judge.show(goals.nameOf(goal), goals.open()[goal], goals.scalarOf(goal)));
  }
  const std::size_t first = failed.front();
  const std::string name = goals.nameOf(first);
  if (goals.sourceOf(first) == Goals::Source::Output) {
    finding.message = fmt::format("wrong result: {} is never written", name);
  } else if (goals.scalarOf(first).type == term::kBool) {
    finding.message = name.empty() ? "wrong result: a claim does not hold"
                                   : fmt::format("wrong result: {} does not hold", name);
  } else {
    const plan::Mismatch& shown = finding.explanation.mismatches.front();
    finding.message = fmt::format("wrong result: {} is {}, but should be {}",
                                  name.empty() ? "the result" : name, shown.actual, shown.expected);
  }
  finding.labels.push_back(goals.labelOf(first));
  context.fault(wrongResultKey(task), term::kTrue, [&] { return sighting; });
}

bool usesFloats(const Task& task) {
  const term::Store& terms = *task.plan.terms;
  const auto inCode = [](const ir::Function* function) {
    return std::any_of(function->registers.begin(), function->registers.end(),
                       [](const ir::Register& reg) { return reg.type.isFloat(); });
  };
  const auto inClaim = [&](const plan::Claim& claim) {
    return terms.has(claim.actual, term::kHasFloat) || terms.has(claim.expected, term::kHasFloat);
  };
  return std::any_of(task.code.begin(), task.code.end(), inCode) ||
         std::any_of(task.plan.claims.begin(), task.plan.claims.end(), inClaim);
}

std::vector<plan::NamedValue> describeInputs(const plan::Plan& plan,
                                             const term::Assignment& inputs) {
  std::vector<plan::NamedValue> values;
  for (const bool arrays : {false, true}) {
    for (const auto& [cell, bits] : inputs.cells) {
      const term::Symbol& symbol = plan.terms->symbol(cell.first);
      if (symbol.isArray == arrays)
        values.push_back(
            {cellName(plan, cell.first, cell.second), term::formatValue(symbol.scalar, bits)});
    }
  }
  for (const auto& [id, bits] : inputs.rest) {
    const term::Symbol& symbol = plan.terms->symbol(id);
    if (!symbol.isArray && inputs.cells.contains({id, 0})) continue;
    values.push_back({symbol.isArray ? "the rest of " + symbol.name : symbol.name,
                      term::formatValue(symbol.scalar, bits)});
  }
  return values;
}

/// A stray index often means only that a size argument was left open.
void suggestBounds(const Task& task, const plan::Witness& witness, plan::Finding& finding) {
  if (finding.kind != plan::Kind::OutOfBounds && finding.kind != plan::Kind::DataRace) return;
  constexpr std::uint64_t kImplausible = 1 << 20;
  for (const auto& [cell, bits] : witness.inputs.cells) {
    const term::Symbol& symbol = task.plan.terms->symbol(cell.first);
    if (symbol.isArray || symbol.range || symbol.scalar.type.isFloat() || bits < kImplausible)
      continue;
    finding.help =
        fmt::format("{0} may hold any value here; if it never is {1}, say so with --arg {0}=LO..HI",
                    symbol.name, term::formatValue(symbol.scalar, bits));
    return;
  }
}

/// Says what the runtime chose, where the plan left that open and the kernel can tell.
void describeDispatch(const Task& task, explore::Session& session, const plan::Witness& witness,
                      Sighting& sighting) {
  const std::uint32_t launch = sighting.key.launch;
  const plan::Geometry& geometry = task.plan.launches[launch].geometry;
  const explore::Facts& facts = session.codeOf(*task.code[launch]).facts;
  std::vector<std::string>& notes = sighting.finding.notes;
  if (!geometry.local && facts.dependsOnGroups && task.code[launch]->isKernel) {
    std::string size;
    for (unsigned d = 0; d < geometry.dimensions; ++d)
      size += fmt::format("{}{}", d == 0 ? "" : ",", witness.dispatch.localSizes[launch][d]);
    notes.push_back("this is with a local size of " + size + ", which a runtime may choose");
  }
  if (facts.usesSubGroups)
    notes.push_back(fmt::format("this is with sub-groups of {}", witness.dispatch.subGroupSize));
  const auto isKernel = [](const plan::Launch& other) { return other.role == Role::Kernel; };
  const auto& launches = task.plan.launches;
  if (isKernel(launches[launch]) && sighting.key.kind != plan::Kind::WrongResult &&
      std::count_if(launches.begin(), launches.end(), isKernel) > 1) {
    notes.push_back(
        fmt::format("this is in launch {}",
                    std::count_if(launches.begin(), launches.begin() + launch + 1, isKernel)));
  }
}

}  // namespace

Replay replayWitness(const Task& task, explore::Session& session, const plan::Witness& witness,
                     explore::Observer* observer, const EvidenceSink& sink) {
  const explore::Case chosen{witness.dispatch};
  explore::Strategies strategies;
  for (const ir::Function* function : task.code) {
    // Barrier intervals know nothing of acquire and release, and would see races that are none.
    strategies[function].search = session.codeOf(*function).facts.synchronises;
  }
  const auto run = [&](explore::Observer* watcher) {
    plan::Coverage coverage;
    explore::Context context(session, &witness, watcher);
    explore::Execution execution(context, task.plan, task.code, chosen, strategies, coverage);
    execution.assume();
    if (context.assumptionFailed) return Replay{false, {}};
    execution.run([&](explore::World& world) {
      if (world.isComplete && !context.isDoomed())
        judgeGoals(task, context, Goals(task, context, execution, world));
      if (sink && watcher == observer)
        sink(gatherEvidence(task, context, execution, chosen, world));
      return true;
    });
    return context.assumptionFailed ? Replay{false, {}}
                                    : Replay{true, std::move(context.sightings)};
  };
  // The strategy is settled first, since an observer must see each event once.
  Replay replay = explore::untilSettled([&] { return run(nullptr); });
  if (observer != nullptr) replay = explore::untilSettled([&] { return run(observer); });

  for (Sighting& sighting : replay.sightings) {
    sighting.finding.inReference = task.plan.launches[sighting.key.launch].role == Role::Reference;
    sighting.finding.witness = witness;
    sighting.finding.explanation.inputs = describeInputs(task.plan, witness.inputs);
    describeDispatch(task, session, witness, sighting);
    suggestBounds(task, witness, sighting.finding);
  }
  return replay;
}

Replay replayForFaults(const Task& task, explore::Session& session, const plan::Witness& witness) {
  Replay replay = replayWitness(task, session, witness);
  if (resultView(task) == term::View::Real && usesFloats(task)) {
    std::erase_if(replay.sightings, [](const Sighting& sighting) {
      return sighting.key.kind == plan::Kind::WrongResult;
    });
  }
  return replay;
}

}  // namespace clprove::prove
