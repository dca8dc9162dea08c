#include "explore/execution.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "explore/schedule/barrier_intervals.hpp"
#include "explore/search/search.hpp"
#include "plan/open_sizes.hpp"

namespace clprove::explore {

using Role = plan::Launch::Role;
using term::kI64;
using term::Op;
using term::Term;

Execution::Execution(Context& context, const plan::Plan& plan,
                     const std::vector<const ir::Function*>& code, const Case& chosen,
                     Precisions& precisions, plan::Coverage& coverage)
    : context_(context), plan_(plan), case_(chosen), precisions_(precisions), coverage_(coverage) {
  for (const ir::Function* function : code)
    context.code.push_back(&context.session.codeOf(*function));
  // References run first, so that each outcome of the kernels can be judged as it comes.
  for (const Role role : {Role::Reference, Role::Kernel, Role::Postcondition}) {
    for (std::uint32_t launch = 0; launch < plan.launches.size(); ++launch) {
      if (plan.launches[launch].role != role) continue;
      order_.push_back(launch);
      if (role == Role::Kernel) lastKernel_ = launch;
      context.obligations.awaitAssumptions |=
          context.code[launch]->facts.assumes || !precisions[code[launch]].unordered.empty();
    }
  }
  for (const plan::Buffer& buffer : plan.buffers) {
    extents_.push_back(
        extentOf(buffer.count, buffer.element.size, buffer.name, buffer.element.size));
    Backing& backing = addBacking(buffer.element, extents_.back(), buffer.contents, buffer.fixed);
    if (buffer.bounds)
      backing.bound(
          {resolver(initial_)((*buffer.bounds)[0]), resolver(initial_)((*buffer.bounds)[1])});
    if (!buffer.fieldBounds.empty())
      backing.bound(plan::BoundedFields(context.terms, context.session.intervals, buffer,
                                        [&](Term end) { return resolver(initial_)(end); }));
    initial_.buffers.emplace_back(backing);
  }
  for (std::uint32_t launch = 0; launch < plan.launches.size(); ++launch)
    addProgramVariables(launch);
  initial_.reference = initial_.buffers;
}

term::Substitution Execution::resolver(World& world) {
  term::Store& terms = context_.terms;
  const bool pinsInputs =
      context_.isReplay() || !case_.fixed.cells.empty() || !case_.clamped.empty();
  const auto replace = [this, &terms, &world](Term leaf) {
    const term::Node node = terms.node(leaf);
    const Value index = context_.nominal(node.op == Op::Input ? Value{terms.immediate(leaf)}
                                                              : context_.value(node.a));
    if (const auto found = world.snapshots.find(node.c); found != world.snapshots.end()) {
      Storage& storage = found->second;
      const Term cell = context_.term(index, kI64);
      const Term inside =
          terms.compare(Op::Ult, cell, context_.number(storage.backing().size / node.type.bytes()));
      const Term anything = inside == term::kTrue ? leaf : context_.unknowns.fresh(node.type);
      if (inside == term::kFalse) return anything;
      const Value offset =
          context_.value(terms.binary(Op::Mul, cell, context_.number(node.type.bytes())));
      return terms.ite(inside, context_.term(storage.read(offset, node.type, inside), node.type),
                       anything);
    }
    if (terms.symbol(node.c).role != term::Symbol::Role::Input || !index.isConcrete()) return leaf;
    if (context_.isReplay()) {
      return terms.constant(node.type, context_.witness->inputs.get(terms, node.c, index.bits));
    }
    if (const auto clamped = case_.clamped.find(leaf); clamped != case_.clamped.end())
      return clamped->second;
    const auto pinned = case_.fixed.cells.find({node.c, index.bits});
    return pinned == case_.fixed.cells.end() ? leaf : terms.constant(node.type, pinned->second);
  };
  return {terms, static_cast<std::uint8_t>(term::kHasSnapshot | (pinsInputs ? term::kHasInput : 0)),
          replace};
}

Grid Execution::gridOf(std::uint32_t launch) const {
  plan::Geometry geometry =
      plan::geometryAt(plan_, launch, context_.isReplay() ? context_.witness->inputs : case_.fixed);
  const plan::Extent& local = case_.dispatch.localSizes[launch];
  if (case_.fewerGroups != 0 && launch == lastKernel_)
    geometry.global = {case_.fewerGroups * local[0], local[1], local[2]};
  return {geometry, local, case_.dispatch.subGroupSize};
}

Value Execution::sizeOf(std::uint32_t buffer) const { return extents_[buffer].value(); }

Value Execution::localSizeOf(std::uint32_t launch, std::uint32_t parameter) const {
  const auto found = localExtents_.find({launch, parameter});
  return found == localExtents_.end() ? Value{} : found->second.value();
}

void Execution::inferSizes() {
  for (Demand& demand : demands_) demand.resolve(context_);
}

void Execution::assume() {
  for (const auto& [scalar, clamped] : case_.clamped)
    context_.assume(context_.terms.eq(scalar, clamped));
  term::Substitution resolve = resolver(initial_);
  for (const plan::Assumption& assumption : plan_.assumptions)
    context_.assume(resolve(assumption.condition));
  for (std::uint32_t number = 0; number < plan_.launches.size(); ++number) {
    if (plan_.launches[number].role != Role::Precondition) continue;
    World scratch = initial_;
    Launch launch = prepare(number, scratch);
    runOnce(launch, scratch.buffers);
    initial_.ensured = std::move(scratch.ensured);
  }
}

void Execution::takeSnapshots(std::uint32_t launch, World& world) {
  for (const plan::Snapshot& snapshot : plan_.snapshots) {
    if (snapshot.launch == launch)
      world.snapshots.insert_or_assign(snapshot.symbol, world.buffers[snapshot.buffer]);
  }
}

bool Execution::runOnce(Launch& launch, std::vector<Storage>& buffers) {
  GroupChoice choice{.reversed = case_.isSample, .isSample = case_.isSample};
  if (const plan::Witness* witness = context_.witness) {
    const bool isScheduled =
        std::any_of(witness->schedule.begin(), witness->schedule.end(),
                    [&](const plan::Turn& turn) { return turn.launch == launch.index; });
    choice.reversed = witness->reversed;
    choice.delaysAtomics = witness->delaysAtomics;
    if (launch.index == lastKernel_) choice.only = witness->groups;
    if (!choice.only.empty()) choice.leaders = witness->leaders;
    std::erase_if(choice.only,
                  [&](std::uint64_t group) { return group >= launch.grid.groupCount(); });
    if (isScheduled || launch.precision.search) return followSchedule(launch, buffers, choice.only);
  }
  choice.symbolic = case_.anyGroup && launch.index == lastKernel_;
  if (launch.index == lastKernel_) choice.partition = case_.partition;
  launch.bind(buffers, false);
  return runBarrierIntervals(launch, choice);
}

bool Execution::runFrom(std::size_t position, World& world,
                        const std::function<bool(World&)>& sink) {
  for (; position < order_.size(); ++position) {
    const std::uint32_t number = order_[position];
    const Role role = plan_.launches[number].role;
    if (role == Role::Postcondition && !world.isComplete) continue;
    // Some of the groups give no result to compare.
    const bool isPartial =
        context_.isReplay() ? !context_.witness->groups.empty() : !case_.givesResult();
    if ((role == Role::Reference || role == Role::Postcondition) && isPartial) continue;
    if (role != Role::Kernel && context_.isReplay() &&
        context_.witness->floats == plan::Witness::Floats::NonFinite)
      continue;
    const auto memoryOf = [&](World& where) -> std::vector<Storage>& {
      return role == Role::Reference ? where.reference : where.buffers;
    };
    Launch launch = prepare(number, world);
    launch.isKernel = role == Role::Kernel;
    const bool everyAccess = context_.session.settings.allSchedules && role == Role::Kernel;
    if (!context_.isReplay() && (everyAccess || launch.precision.search)) {
      SearchOptions options{.everyAccess = everyAccess};
      if (number == lastKernel_) options.groups = case_.groups;
      return searchSchedules(launch, memoryOf(world), options, coverage_,
                             [&](std::vector<Storage>& outcome) {
                               World next = world;
                               memoryOf(next) = outcome;
                               takeSnapshots(number, next);
                               return runFrom(position + 1, next, sink);
                             });
    }
    world.isComplete &= runOnce(launch, memoryOf(world));
    takeSnapshots(number, world);
  }
  return sink(world);
}

/// The kernel goes first, so that the reference can skip what this partition has no use for.
void Execution::runPartition(World& world) {
  const auto runWhole = [&](std::uint32_t number, std::vector<Storage>& buffers) {
    Launch launch = prepare(number, world);
    world.isComplete &= runOnce(launch, buffers);
  };
  Relevance& relevance = context_.relevance;
  std::vector<std::string> notes = context_.notes;
  relevance.startNoting();
  runWhole(order_[1], world.buffers);
  // The notes keep the order that a single process gives them.
  notes.swap(context_.notes);
  relevance.startSkipping(context_.unknowns.fresh(kI64));
  try {
    runWhole(order_[0], world.reference);
  } catch (const Relevance::Needed&) {
    world.reference = initial_.reference;
    runWhole(order_[0], world.reference);
  }
  relevance.finish();
  for (const std::string& note : notes) context_.note(note);
}

void Execution::restartUnskipped() const {
  precisions_[&context_.code[order_[0]]->function].runsWhole = true;
  throw Restart{};
}

void Execution::run(const std::function<bool(World&)>& sink) {
  World world = initial_;
  const bool needsAll = std::ranges::any_of(
      precisions_, [](const auto& entry) { return entry.second.search || entry.second.runsWhole; });
  const bool skips = case_.partition != nullptr && order_.size() == 2 &&
                     plan_.launches[order_[0]].role == Role::Reference && plan_.snapshots.empty() &&
                     !needsAll;
  if (skips) runPartition(world);
  runFrom(skips ? order_.size() : 0, world, sink);
}

}  // namespace clprove::explore
