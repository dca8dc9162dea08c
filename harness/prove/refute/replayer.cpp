#include "prove/refute/replayer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "explore/execution.hpp"
#include "plan/field_bounds.hpp"
#include "plan/open_sizes.hpp"
#include "prove/evidence.hpp"
#include "prove/ledger/goals.hpp"
#include "prove/refute/explain/cells.hpp"
#include "prove/refute/judge.hpp"
#include "support/error.hpp"
#include "term/evaluate.hpp"
#include "term/float_bits.hpp"

namespace clprove::prove {

using explore::ReplayedFault;
using Role = plan::Launch::Role;

namespace {

std::vector<plan::NamedValue> describeInputs(const plan::Plan& plan,
                                             const term::Assignment& inputs) {
  const auto show = [&](term::SymbolId id, std::uint64_t bits) {
    const term::Scalar scalar = plan.terms->symbol(id).scalar;
    const auto buffer = std::ranges::find(plan.buffers, id, &plan::Buffer::contents);
    if (buffer != plan.buffers.end() && buffer->bounds)
      bits = term::Evaluator(*plan.terms, inputs)(plan::withinBounds(
          *plan.terms, plan.terms->constant(scalar.type, bits), scalar.isSigned, *buffer->bounds));
    return term::formatValue(scalar, bits);
  };
  std::vector<plan::NamedValue> values;
  for (const bool arrays : {false, true}) {
    for (const auto& [cell, bits] : inputs.cells) {
      const term::Symbol& symbol = plan.terms->symbol(cell.first);
      if (symbol.isArray == arrays)
        values.push_back({cellName(plan, cell.first, cell.second),
                          show(cell.first, plan::boundedCell(plan, inputs, cell))});
    }
  }
  for (const auto& [id, bits] : inputs.rest) {
    const term::Symbol& symbol = plan.terms->symbol(id);
    if (!symbol.isArray && inputs.cells.contains({id, 0})) continue;
    values.push_back({symbol.isArray ? "the rest of " + symbol.name : symbol.name, show(id, bits)});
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
                      ReplayedFault& fault) {
  const std::uint32_t launch = fault.key.launch;
  const plan::Geometry& geometry = task.plan.launches[launch].geometry;
  const explore::Facts& facts = session.codeOf(*task.code[launch]).facts;
  std::vector<std::string>& notes = fault.finding.notes;
  if (!geometry.local && facts.dependsOnGroups && task.code[launch]->isKernel) {
    std::string size;
    for (unsigned d = 0; d < geometry.dimensions; ++d)
      size += fmt::format("{}{}", d == 0 ? "" : ",", witness.dispatch.localSizes[launch][d]);
    notes.push_back("this is with a local size of " + size + ", which a runtime may choose");
  }
  if (task.plan.launches[launch].openGlobal) {
    const plan::Extent global = plan::geometryAt(task.plan, launch, witness.inputs).global;
    std::string size;
    for (unsigned d = 0; d < geometry.dimensions; ++d)
      size += fmt::format("{}{}", d == 0 ? "" : ",", global[d]);
    notes.push_back("this is with a global size of " + size);
  }
  if (facts.usesSubGroups)
    notes.push_back(fmt::format("this is with sub-groups of {}", witness.dispatch.subGroupSize));
  for (const auto& [name, bits] : witness.choices) {
    if (bits == 0) continue;
    notes.push_back(
        name.starts_with("the address") ? "this is with " + name + " as a device may choose it"
        : name.starts_with("the value")
            ? fmt::format("this is with {} for {}, which a waived fault leaves open", bits, name)
            : "this is on a device where " + name);
  }
  if (witness.delaysAtomics)
    notes.emplace_back("this is with atomics that take effect only at a barrier for their memory");
  const auto isKernel = [](const plan::Launch& other) { return other.role == Role::Kernel; };
  const auto& launches = task.plan.launches;
  if (isKernel(launches[launch]) && fault.key.kind != plan::Kind::WrongResult &&
      std::count_if(launches.begin(), launches.end(), isKernel) > 1) {
    notes.push_back(
        fmt::format("this is in launch {}",
                    std::count_if(launches.begin(), launches.begin() + launch + 1, isKernel)));
  }
}

Replay replayAs(Strictness strictness, const Task& task, explore::Session& session,
                const plan::Witness& witness, explore::Observer* observer,
                const EvidenceSink& sink) {
  const explore::Case chosen{witness.dispatch};
  explore::Precisions precisions;
  for (const ir::Function* function : task.code) {
    // Barrier intervals know nothing of acquire and release, and would see races that are none.
    precisions[function].search = session.codeOf(*function).facts.synchronises;
  }
  const auto run = [&](explore::Observer* watcher) {
    plan::Coverage coverage;
    explore::Context context(session, &witness, watcher);
    explore::Execution execution(context, task.plan, task.code, chosen, precisions, coverage);
    execution.assume();
    if (context.replay.assumptionFailed) return Replay{false, {}};
    const std::uint64_t decisions = session.terms.roundedDecisions();
    const auto judge = [&](explore::World& world) {
      const bool mayBeTipped = strictness == Strictness::BeyondRounding &&
                               witness.floats == plan::Witness::Floats::AsClaimed &&
                               resultView(task) == term::View::Real &&
                               session.terms.roundedDecisions() != decisions;
      if (witness.floats == plan::Witness::Floats::NonFinite) {
        judgeFiniteness(task, context, execution, world);
      } else if (world.isComplete && !context.isDoomed() && !mayBeTipped) {
        judgeGoals(task, context, execution, world, strictness);
      }
      if (sink && watcher == observer)
        sink(gatherEvidence(task, context, execution, chosen, world));
      return true;
    };
    // What the rest of a run assumes might rule its input out.
    const bool mayStop = watcher == nullptr && !sink &&
                         std::ranges::none_of(task.plan.launches, [&](const plan::Launch& launch) {
                           return launch.role != Role::Precondition &&
                                  context.code[&launch - task.plan.launches.data()]->facts.assumes;
                         });
    if (mayStop) context.approximations.allow(explore::Approximation::StopAtCandidate);
    try {
      execution.run(judge);
    } catch (const GaveUp&) {
      if (!mayStop || !context.replay.hasError) throw;
    }
    if (context.replay.assumptionFailed) return Replay{false, {}};
    return Replay{true, std::move(context.replay.faults)};
  };
  // The precision is settled first, since an observer must see each event once.
  Replay replay = explore::untilSettled(precisions, [&] { return run(nullptr); });
  if (observer != nullptr)
    replay = explore::untilSettled(precisions, [&] { return run(observer); });

  for (ReplayedFault& fault : replay.faults) {
    fault.finding.inReference = task.plan.launches[fault.key.launch].role == Role::Reference;
    fault.finding.witness = witness;
    fault.finding.explanation.inputs = describeInputs(task.plan, witness.inputs);
    describeDispatch(task, session, witness, fault);
    suggestBounds(task, witness, fault.finding);
  }
  return replay;
}

}  // namespace

Replay replayWitness(const Task& task, explore::Session& session, const plan::Witness& witness,
                     explore::Observer* observer, const EvidenceSink& sink) {
  return replayAs(Strictness::Exact, task, session, witness, observer, sink);
}

Replay replayForFaults(const Task& task, explore::Session& session, const plan::Witness& witness) {
  return replayAs(Strictness::BeyondRounding, task, session, witness, nullptr, {});
}

}  // namespace clprove::prove
