// Loop summaries with the two-thread reduction; harness/summary has the parts. If one arbitrary
// work-item is safe and ends, whatever it loads from memory that anybody writes, and no two such
// conflict, then the launch is safe for all values of its scalars and all local sizes. Its results
// are then compared in closed form, at one arbitrary cell.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "prove/ledger/samples.hpp"
#include "prove/methods/attempt.hpp"
#include "summary/summary.hpp"
#include "term/evaluate.hpp"
#include "term/float_bits.hpp"

namespace clprove::prove {

namespace {

constexpr std::uint64_t kMostPins = 32;
constexpr std::uint64_t kWorkOfSamples = 1 << 19;
constexpr double kElementsOfExactRun = 1 << 17;
constexpr double kElementsOfReplay = 1 << 26;
constexpr std::uint64_t kElementsOfLongSum = 1 << 21;
constexpr std::uint64_t kElementsOfFarSample = 1 << 18;
constexpr std::uint64_t kWorkOfFarSamples = 1 << 24;

/// It knows no bits of floats, and only kernels may assume.
bool knowsResults(const Subject& subject) {
  const Task& task = subject.task;
  const auto isOpen = [&](const plan::Buffer& buffer) {
    return !task.plan.terms->isConstant(buffer.count);
  };
  // A model that spells out each claim and each sum is no smaller in closed form.
  bool knows = !task.settings.exactFloats && !task.settings.audit &&
               (task.plan.claims.empty() || !task.plan.loops.empty() ||
                std::ranges::any_of(task.plan.buffers, isOpen));
  for (std::uint32_t launch = 0; launch < task.code.size(); ++launch)
    knows &= task.plan.launches[launch].role <= plan::Launch::Role::Kernel ||
             !subject.factsOf(launch).assumes;
  return knows;
}

class SummaryRun {
 public:
  SummaryRun(const Subject& subject, Refinement& refinement)
      : subject_(subject), refinement_(refinement) {}

  Outcome run() {
    for (const summary::Pins& pins : allPins()) {
      try {
        if (holdsWith(pins)) continue;
      } catch (const GaveUp& reason) {
        if (task_.budget.fuelLeft() == 0 || task_.budget.secondsLeft() == 0) throw;
        giveUp(gapFrom(reason));
      }
      return std::move(outcome_);
    }
    shown_.duties = kSafety | kTermination | (comparesResults_ ? kClaims : 0);
    shown_.coverage.schedules = 1;
    shown_.coverage.arguments = {
        "summaries: one arbitrary work-item in one arbitrary iteration stands for all, and no two "
        "unordered accesses conflict"};
    return std::move(outcome_);
  }

 private:
  /// A tree has no closed form for all sizes of a group, so one launch of a fixed size takes each.
  [[nodiscard]] std::set<std::optional<plan::Extent>> localSizes() const {
    const std::uint32_t kernel = task_.lastKernel();
    const plan::Launch& launch = task_.plan.launches[kernel];
    const auto tellsGroups = [&](std::uint32_t other) {
      return subject_.factsOf(other).dependsOnGroups;
    };
    bool pins = refinement_.unrollsMore && comparesResults_ && !launch.openGlobal &&
                !subject_.cases.omission() && tellsGroups(kernel);
    for (std::uint32_t other = 0; other < task_.code.size(); ++other)
      pins &= other == kernel || !tellsGroups(other);
    std::set<std::optional<plan::Extent>> sizes;
    for (std::uint64_t number = 0; pins && number < subject_.cases.dispatchCount(); ++number)
      sizes.insert(subject_.cases.at(number).dispatch.localSizes[kernel]);
    if (sizes.empty() || sizes.size() > kMostPins) sizes = {std::nullopt};
    return sizes;
  }

  /// A flag or a small radius in a product is best taken value by value.
  [[nodiscard]] std::vector<summary::Pins> allPins() const {
    std::vector<summary::Pins> all;
    for (const term::Assignment& scalars :
         subject_.cases.valuesOfNarrowScalars(refinement_.unrollsMore ? kMostPins : 2, kMostPins)) {
      for (const std::uint32_t subGroupSize : subject_.cases.subGroupSizes()) {
        for (const std::optional<plan::Extent>& localSize : localSizes())
          all.push_back({.scalars = scalars, .localSize = localSize, .subGroupSize = subGroupSize});
      }
    }
    return all;
  }

  [[nodiscard]] std::optional<summary::Goals> goals() const {
    if (!comparesResults_) return std::nullopt;
    summary::Goals goals{.ofReference = inputsOfReference(task_),
                         .hasRanges = floatInputsOf(task_).someHaveRange};
    const std::vector<bool> compared = comparedBuffers(task_);
    for (std::uint32_t buffer = 0; buffer < compared.size(); ++buffer) {
      if (compared[buffer]) goals.compared.push_back(buffer);
      if (isOutput(task_, task_.plan.buffers[buffer])) goals.outputs.push_back(buffer);
    }
    return goals;
  }

  bool holdsWith(const summary::Pins& pins) {
    using enum plan::Launch::Role;
    summary::Summary summary(
        subject_.session, task_.plan, task_.code, pins,
        refinement_.unrollsMore ? summary::Unrolling::All : summary::Unrolling::WhereIndicesNeedIt,
        goals());
    for (const plan::Launch::Role role : {Kernel, Reference, Postcondition}) {
      for (std::uint32_t launch = 0; launch < task_.code.size(); ++launch) {
        if (task_.plan.launches[launch].role != role || (role != Kernel && !comparesResults_))
          continue;
        const summary::Safety safety = summary.checkSafety(launch);
        if (!isSafe(safety, launch, pins.subGroupSize)) return false;
        if (safety.isVacuous) return role == Kernel;
      }
    }
    return !comparesResults_ || areRight(summary.checkResults(), pins.subGroupSize);
  }

  bool giveUp(plan::Finding gap) {
    // The plainer summary has the plainer reason.
    if (!refinement_.unrollsMore) refinement_.firstGaps = {std::move(gap)};
    outcome_.gaps = refinement_.firstGaps;
    outcome_.refines = !std::exchange(refinement_.unrollsMore, true);
    return false;
  }

  /// False if the exact run of the case suspects a fault.
  bool survives(const explore::Case& chosen) {
    Refinement refinement;
    Outcome one = attempt(subject_, chosen, refinement);
    if (one.refines && one.candidates.empty()) one = attempt(subject_, chosen, refinement);
    std::erase_if(one.candidates, [](const Candidate& candidate) { return candidate.isTolerated; });
    outcome_.candidates.insert(outcome_.candidates.end(), one.candidates.begin(),
                               one.candidates.end());
    return one.candidates.empty();
  }

  bool areRight(const summary::Results& results, std::uint32_t subGroupSize) {
    if (!results.hold) {
      plan::Finding gap{.message = "could not show for all sizes that the result is right",
                        .labels = {{{results.where, {}}, {}}},
                        .help = "try fixed sizes, or narrow ranges"};
      if (!results.shortfall.empty()) gap.message += ": " + results.shortfall;
      if (survivesSuspects(results.suspects, subGroupSize, gap) && !results.shortfall.empty())
        survivesLargeSizes();
      return giveUp(std::move(gap));
    }
    shown_.coverage.claims = results.claims;
    shown_.assumptions.insert(shown_.assumptions.end(), results.assumptions.begin(),
                              results.assumptions.end());
    shown_.addFloats(0, results.bound);
    if (!results.computesWithFloats || !results.isOverReals) return true;
    FloatInputs inputs = floatInputsOf(task_);
    inputs.someLackRange |= results.readsBitsAsFloats;
    shown_.caveats |= floats::kNoRounding | (results.mayOverflow ? floats::kNoOverflow : 0) |
                      (inputs.someLackRange ? floats::kFiniteInputs : 0);
    const bool skipsOpenCells = results.skipsOpenCells && inputs.someLackRange;
    if (skipsOpenCells) shown_.assumptions.emplace_back(floats::kSkippedCellsFinite);
    if (results.tellsZerosApart)
      shown_.assumptions.emplace_back("a sum that is zero has the same sign on both sides");
    if (!skipsOpenCells && !results.tellsZerosApart && !inputs.someHaveRange) return true;
    // What is only assumed here, an exact run can refute.
    if (!survivesAll(subject_.cases.samples(), kWorkOfSamples)) return false;
    if (results.overflowsWithSize) replayLongSums();
    return true;
  }

  /// With each float at the end of its range that is farther from zero.
  void replayLongSums() {
    const term::Store& terms = subject_.session.terms;
    for (const explore::Case& large : subject_.cases.largeSamples(kElementsOfLongSum)) {
      plan::Witness witness{.inputs = large.fixed,
                            .dispatch = large.dispatch,
                            .floats = plan::Witness::Floats::Spoiled};
      for (term::SymbolId id = 0; id < terms.symbolCount(); ++id) {
        const auto& [name, scalar, role, isArray, range] = terms.symbol(id);
        if (role == term::Symbol::Role::Input && scalar.type.isFloat() && range)
          witness.inputs.rest[id] =
              -term::toDouble(scalar.type, range->low) > term::toDouble(scalar.type, range->high)
                  ? range->low
                  : range->high;
      }
      outcome_.candidates.push_back({.key = wrongResultKey(task_), .witness = std::move(witness)});
    }
  }

  /// Small sizes get an exact run, and larger ones a replay on inputs that should show the fault.
  bool survivesSuspects(const std::vector<summary::Example>& suspects, std::uint32_t subGroupSize,
                        plan::Finding& gap) {
    std::multimap<double, const summary::Example*> bySize;
    for (const summary::Example& suspect : suspects)
      bySize.emplace(elementsAt(task_, suspect.inputs), &suspect);
    for (const auto& [elements, suspect] : bySize) {
      plan::Witness witness = witnessOf(*suspect, task_.lastKernel(), subGroupSize, false);
      witness.inputs = subject_.cases.withAllSizes(witness.inputs);
      if (elements <= kElementsOfExactRun) {
        if (!survives({witness.dispatch, witness.inputs})) return false;
        continue;
      }
      if (gap.notes.empty())
        gap.notes = {"it may be wrong for " +
                     describeScalars(subject_.session.terms, witness.inputs)};
      if (elements <= kElementsOfReplay) replayFar(witness, suspect->telling);
      break;
    }
    return true;
  }

  /// First with only the telling cells set, and then with all.
  void replayFar(const plan::Witness& sizes, const std::vector<term::Assignment::Cell>& telling) {
    const term::Store& terms = subject_.session.terms;
    const auto unusual = [&](term::SymbolId id) {
      const term::Symbol& symbol = terms.symbol(id);
      const std::uint64_t one =
          symbol.scalar.type.isFloat() ? term::fromDouble(symbol.scalar.type, 1) : 1;
      return !symbol.range                                                ? one
             : term::Assignment{}.get(terms, id, 0) == symbol.range->high ? symbol.range->low
                                                                          : symbol.range->high;
    };
    std::array witnesses{sizes, sizes};
    for (term::SymbolId id = 0; id < terms.symbolCount(); ++id) {
      const term::Symbol& symbol = terms.symbol(id);
      if (symbol.role != term::Symbol::Role::Input) continue;
      if (symbol.isArray) witnesses[1].inputs.rest[id] = unusual(id);
      for (plan::Witness& witness : witnesses) {
        if (!symbol.isArray) witness.inputs.cells.try_emplace({id, 0}, unusual(id));
      }
    }
    for (const term::Assignment::Cell& cell : telling)
      witnesses[0].inputs.cells[cell] = unusual(cell.first);
    for (const plan::Witness& witness : std::span(witnesses).subspan(telling.empty() ? 1 : 0))
      outcome_.candidates.push_back({.key = wrongResultKey(task_), .witness = witness});
  }

  bool survivesAll(const std::vector<explore::Case>& samples, std::uint64_t work) {
    const Fuel fuel(task_.budget, work);
    return std::ranges::all_of(
        samples, [&](const explore::Case& sample) { return fuel.left() == 0 || survives(sample); });
  }

  bool survivesLargeSizes() {
    return survivesAll(subject_.cases.largeSamples(kElementsOfFarSample), kWorkOfFarSamples);
  }

  bool isSafe(const summary::Safety& safety, std::uint32_t launch, std::uint32_t subGroupSize) {
    std::optional<plan::Finding> gap;
    for (const summary::Suspicion& suspicion : safety.suspicions) {
      if (suspicion.example) {
        outcome_.candidates.push_back(
            {.key = suspicion.key,
             .witness = witnessOf(*suspicion.example, launch, subGroupSize,
                                  !safety.assumesOfItems && launch == task_.lastKernel()),
             .isTolerated = suspicion.isWarning,
             .leavesDataOpen = !suspicion.isWarning});
      }
      if (!suspicion.isWarning && !gap) gap = gapOf(suspicion);
    }
    if (gap) return giveUp(*gap);
    shown_.assumptions.insert(shown_.assumptions.end(), safety.assumptions.begin(),
                              safety.assumptions.end());
    for (const auto& [name, elements] : safety.neededElements)
      shown_.neededElements[name] = std::max(shown_.neededElements[name], elements);
    if (task_.plan.launches[launch].role != plan::Launch::Role::Kernel) return true;
    const Inputs inputs = safety.isVacuous                         ? Inputs::None
                          : hasInput(safety, launch, subGroupSize) ? Inputs::Some
                                                                   : Inputs::Unknown;
    if (inputs == Inputs::Unknown)
      outcome_.gaps.push_back({.message = "could not show that any input meets the assumptions",
                               .help = "state them more simply, with ranges where you can"});
    shown_.inputs = inputs == Inputs::Unknown ? inputs : std::max(shown_.inputs, inputs);
    return inputs != Inputs::Unknown;
  }

  bool hasInput(const summary::Safety& safety, std::uint32_t launch, std::uint32_t subGroupSize) {
    if (!safety.example) return false;
    summary::Example example = *safety.example;
    term::Evaluator evaluate(subject_.session.terms, example.inputs);
    if (!std::ranges::all_of(safety.premises,
                             [&](term::Term premise) { return evaluate(premise) != 0; })) {
      subject_.session.solver.setAssumptions(safety.premises);
      solver::Answer near = subject_.session.solver.nearest(example.inputs);
      subject_.session.solver.setAssumptions({});
      if (near.status != solver::Answer::Status::Sat) return false;
      example.inputs = std::move(near.witness);
    }
    const bool othersAssume = std::ranges::any_of(task_.code, [&](const ir::Function* other) {
      const auto index = std::ranges::find(task_.code, other) - task_.code.begin();
      return index != launch && task_.plan.launches[index].role == plan::Launch::Role::Kernel &&
             subject_.factsOf(index).assumes;
    });
    if (!safety.assumesOfItems && !othersAssume) return true;
    const plan::Witness witness = witnessOf(example, launch, subGroupSize, false);
    return meetsAssumptions(subject_, witness) || hasContentsFor(subject_, witness);
  }

  [[nodiscard]] plan::Witness witnessOf(const summary::Example& example, std::uint32_t launch,
                                        std::uint32_t subGroupSize, bool isNarrowed) const {
    explore::Case chosen{subject_.cases.at(0).dispatch, example.inputs};
    chosen.dispatch.subGroupSize = subGroupSize;
    for (std::uint32_t other = 0; example.localSize && other < task_.code.size(); ++other) {
      const plan::Launch& one = task_.plan.launches[other];
      if (other == launch || (one.role != plan::Launch::Role::Kernel && !one.geometry.local &&
                              one.geometry.global == task_.plan.launches[launch].geometry.global))
        chosen.dispatch.localSizes[other] = *example.localSize;
    }
    plan::Witness witness{.inputs = example.inputs, .dispatch = chosen.dispatch};
    const explore::Grid grid = subject_.gridIn(chosen);
    for (std::size_t at = 0; isNarrowed && at < example.items.size(); ++at) {
      witness.leaders.push_back(grid.itemAt(example.items[at]));
      if (std::ranges::count(witness.groups, grid.groupOf(witness.leaders.back())) == 0)
        witness.groups.push_back(grid.groupOf(witness.leaders.back()));
    }
    std::ranges::sort(witness.groups);
    return witness;
  }

  [[nodiscard]] plan::Finding gapOf(const summary::Suspicion& suspicion) const {
    const explore::Code& code = subject_.session.codeOf(*task_.code[suspicion.key.launch]);
    plan::Finding gap{
        .message =
            fmt::format("could not rule out {} here for all sizes", plan::name(suspicion.key.kind)),
        .labels = {{code.siteOf(suspicion.key.otherPc), {}}},
        .notes = {"the fact that is missing: " + suspicion.reason},
        .help = suspicion.loop
                    ? "try narrower ranges, or state what the loop keeps with __invariant"
                    : "try narrower ranges"};
    const ir::Instruction& instruction = code.at(suspicion.key.pc);
    if (suspicion.key.kind == plan::Kind::Unsupported)
      return {
          .kind = plan::Kind::Unsupported,
          .message = instruction.opcode == ir::Opcode::Unsupported
                         ? code.function.messages[instruction.immediate]
                         : "a summary cannot follow a pointer that a loop moves to another object",
          .labels = gap.labels};
    if (suspicion.loop) gap.labels.push_back({*suspicion.loop, "this loop was summarised"});
    return gap;
  }

  const Subject& subject_;
  const Task& task_ = subject_.task;
  Refinement& refinement_;
  bool comparesResults_ = hasGoals(task_) && knowsResults(subject_);
  Outcome outcome_;
  Discharge& shown_ = outcome_.discharge;
};

class Summaries final : public Method {
 public:
  /// It knows nothing of what a waived fault spoils, and no `restrict`.
  [[nodiscard]] Duties covers(const Subject& subject) const override {
    const Task& task = subject.task;
    const auto spoils = [](const plan::Waiver& waiver) {
      return waiver.kind != plan::Kind::SignedOverflow && waiver.kind != plan::Kind::BenignRace &&
             waiver.kind != plan::Kind::NonFinite;
    };
    bool applies = !subject.scope && (!hasGoals(task) || knowsResults(subject)) &&
                   !task.settings.allSchedules &&
                   std::ranges::none_of(task.settings.waivers, spoils);
    for (std::uint32_t launch = 0; launch < task.code.size(); ++launch) {
      for (std::uint32_t buffer = 0; buffer < task.plan.buffers.size(); ++buffer)
        applies &=
            !explore::aliasesRestrict(task.plan.launches[launch], *task.code[launch], buffer);
    }
    return applies ? kAllDuties : 0;
  }

  Outcome run(const Subject& subject, Refinement& refinement) const override {
    return SummaryRun(subject, refinement).run();
  }
};

}  // namespace

const Method& summaries() {
  static const Summaries method;
  return method;
}

}  // namespace clprove::prove
