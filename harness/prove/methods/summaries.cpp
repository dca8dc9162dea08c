// Loop summaries with the two-thread reduction; harness/summary has the parts. If one arbitrary
// work-item is safe and ends, whatever it loads from memory that anybody writes, and no two such
// conflict, then the launch is safe for all values of its scalars and all local sizes.
#include <fmt/core.h>

#include <algorithm>

#include "prove/methods/attempt.hpp"
#include "summary/summary.hpp"
#include "term/evaluate.hpp"

namespace clprove::prove {

namespace {

constexpr std::uint64_t kMostPins = 32;

class SummaryRun {
 public:
  SummaryRun(const Subject& subject, Refinement& refinement)
      : subject_(subject), refinement_(refinement) {}

  Outcome run() {
    for (const summary::Pins& pins : allPins()) {
      for (std::uint32_t launch = 0; launch < task_.code.size(); ++launch) {
        if (task_.plan.launches[launch].role == plan::Launch::Role::Kernel &&
            !checkKernel(launch, pins))
          return std::move(outcome_);
      }
    }
    shown_.duties = kSafety | kTermination;
    shown_.coverage = {
        .schedules = 1,
        .arguments = {"summaries: one arbitrary work-item in one arbitrary iteration stands for "
                      "all, and no two unordered accesses conflict"}};
    return std::move(outcome_);
  }

 private:
  /// A flag or a small radius in a product is best taken value by value.
  [[nodiscard]] std::vector<summary::Pins> allPins() const {
    std::vector<summary::Pins> all;
    for (const term::Assignment& scalars :
         subject_.cases.valuesOfNarrowScalars(refinement_.unrollsMore ? kMostPins : 2, kMostPins)) {
      for (const std::uint32_t subGroupSize : subject_.cases.subGroupSizes())
        all.push_back({.scalars = scalars, .subGroupSize = subGroupSize});
    }
    return all;
  }

  bool checkKernel(std::uint32_t launch, const summary::Pins& pins) {
    const std::uint32_t subGroupSize = pins.subGroupSize;
    const summary::Safety safety = summary::checkSafety(
        subject_.session, task_.plan, task_.code, launch, pins,
        refinement_.unrollsMore ? summary::Unrolling::All : summary::Unrolling::WhereIndicesNeedIt);
    for (const summary::Suspicion& suspicion : safety.suspicions) {
      if (suspicion.example) {
        outcome_.candidates.push_back(
            {.key = suspicion.key,
             .witness = witnessOf(*suspicion.example, launch, subGroupSize,
                                  !safety.assumesOfItems && launch == task_.lastKernel()),
             .isTolerated = suspicion.isWarning,
             .leavesDataOpen = !suspicion.isWarning});
      }
      if (!suspicion.isWarning && outcome_.gaps.empty()) outcome_.gaps.push_back(gapOf(suspicion));
    }
    if (!outcome_.gaps.empty()) {
      // The plainer summary has the plainer reason.
      if (refinement_.unrollsMore) outcome_.gaps = refinement_.firstGaps;
      refinement_.firstGaps = outcome_.gaps;
      outcome_.refines = !std::exchange(refinement_.unrollsMore, true);
      return false;
    }
    shown_.assumptions.insert(shown_.assumptions.end(), safety.assumptions.begin(),
                              safety.assumptions.end());
    for (const auto& [name, elements] : safety.neededElements)
      shown_.neededElements[name] = std::max(shown_.neededElements[name], elements);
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
    return (!safety.assumesOfItems && !othersAssume) ||
           meetsAssumptions(subject_, witnessOf(example, launch, subGroupSize, false));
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
    if (suspicion.key.kind == plan::Kind::Unsupported)
      return {.kind = plan::Kind::Unsupported,
              .message = code.function.messages[code.at(suspicion.key.pc).immediate],
              .labels = gap.labels};
    if (suspicion.loop) gap.labels.push_back({*suspicion.loop, "this loop was summarised"});
    return gap;
  }

  const Subject& subject_;
  const Task& task_ = subject_.task;
  Refinement& refinement_;
  Outcome outcome_;
  Discharge& shown_ = outcome_.discharge;
};

class Summaries final : public Method {
 public:
  /// It knows no results, nothing of what a waived fault spoils, and no `restrict`.
  [[nodiscard]] Duties covers(const Subject& subject) const override {
    const Task& task = subject.task;
    const auto spoils = [](const plan::Waiver& waiver) {
      return waiver.kind != plan::Kind::SignedOverflow && waiver.kind != plan::Kind::BenignRace &&
             waiver.kind != plan::Kind::NonFinite;
    };
    bool applies = !subject.scope && !hasGoals(task) && !task.settings.allSchedules &&
                   std::ranges::none_of(task.settings.waivers, spoils);
    for (std::uint32_t launch = 0; launch < task.code.size(); ++launch) {
      for (std::uint32_t buffer = 0; buffer < task.plan.buffers.size(); ++buffer)
        applies &=
            !explore::aliasesRestrict(task.plan.launches[launch], *task.code[launch], buffer);
    }
    return applies ? kSafety | kTermination : 0;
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
