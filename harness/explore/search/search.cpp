#include "explore/search/search.hpp"

#include <algorithm>
#include <utility>

#include "explore/run/override.hpp"
#include "explore/search/state_search.hpp"
#include "explore/symmetry/outcomes.hpp"
#include "explore/symmetry/symmetry.hpp"
#include "support/error.hpp"

namespace clprove::explore {

namespace {

/// So many versions of each work-item may be held at once.
constexpr std::uint64_t kCopiesOfItem = 4;

/// A kernel that cannot tell its groups may as well have one for each work-item, and then those are
/// symmetric too. Narrow scopes order less that way, which can only add faults.
void ungroupIfBlind(Launch& launch) {
  Grid& grid = launch.grid;
  if (launch.code.facts.tellsGroups || grid.dimensions != 1) return;
  grid.local[0] = 1;
  grid.groups[0] = grid.global[0];
}

std::vector<State> startAll(Stepper& stepper, std::vector<Storage> buffers) {
  const Launch& launch = stepper.launch;
  const std::uint64_t bytesOfGroup =
      kCopiesOfItem * launch.grid.groupSize() *
      (sizeof(Member) + launch.code.constants.size() * sizeof(Value));
  const std::uint64_t memory = launch.context.session.budget.memoryMib() << 20;
  std::vector<State> states;
  states.push_back(stepper.blank(std::move(buffers)));
  const std::size_t count = states[0].groups.size();
  std::uint64_t held = 0;
  for (std::uint32_t group = 0; group < count; ++group) {
    for (State& state : std::exchange(states, {})) {
      if (state.isBroken) {
        states.push_back(std::move(state));
        continue;
      }
      for (State& next : stepper.start(std::move(state), group)) {
        held += next.groups[group] ? bytesOfGroup : 0;
        states.push_back(std::move(next));
      }
    }
    launch.context.checkpoint();
    if (memory != 0 && held > memory) {
      throw GaveUp(GaveUp::Reason::Limit,
                   "the schedules of this launch must be searched, and its groups do not fit in "
                   "memory together",
                   "check a smaller launch, or raise --max-memory", launch.code.function.location);
    }
  }
  return states;
}

void noteUnscheduled(const Stepper& stepper) {
  std::vector<plan::UnscheduledObject>& all = stepper.launch.context.unscheduled;
  for (std::uint32_t region = 0; region < stepper.uses.regions.size(); ++region) {
    const plan::UnscheduledObject object{stepper.launch.index, region};
    const AtomicUse& use = stepper.uses.regions[region];
    if (use.isUsed && !use.isScheduled && std::ranges::count(all, object) == 0)
      all.push_back(object);
  }
}

void noteAssumptions(const Stepper& stepper, const StateSearch& search) {
  Context& context = stepper.launch.context;
  if (search.sawCycle || search.moves.sawWait) {
    context.note(
        "scheduling is fair: a work-item that waits for another does not keep it from running, "
        "which OpenCL does not promise");
  }
  if ((stepper.cells.hasSeveralCells && !stepper.uses.areSequential) || stepper.uses.meetsWeakly) {
    context.note(
        "there is no load buffering: no atomic reads a store that comes, through other atomics, "
        "after itself");
  }
}

}  // namespace

bool searchSchedules(Launch& launch, std::vector<Storage> buffers, const SearchOptions& options,
                     plan::Coverage& coverage, const OutcomeSink& sink) {
  using Grain = Interpreter::Grain;
  Context& context = launch.context;
  Precision& precision = launch.precision;
  const Override searching(context.isSearching, true);
  const Override path(context.path, context.path);
  const Override trail(context.trail, context.trail);
  const bool seeksSymmetry = precision.isAbstract && precision.peers != Peers::None;
  if (seeksSymmetry) ungroupIfBlind(launch);
  Stepper stepper(launch, options.everyAccess ? Grain::Accesses : Grain::Fences,
                  !options.everyAccess, options.groups);
  noteUnscheduled(stepper);
  std::vector<Symmetry> symmetries;
  StateSearch search(stepper, [&](State& end) {
    context.path = end.path;
    context.trail = end.trail;
    return symmetries.empty() || !precision.isOutcomeUsed
               ? sink(end.buffers)
               : forEachOutcome(symmetries, end.buffers, sink);
  });
  const auto tally = [&] {
    coverage.states += search.states;
    coverage.schedules += search.schedules;
  };
  bool complete = true;
  try {
    std::vector<State> initial = startAll(stepper, std::move(buffers));
    if (seeksSymmetry && initial.size() == 1) symmetries = Symmetry::impose(stepper, initial[0]);
    precision.usedSymmetry = !symmetries.empty();
    complete = search.run(initial);
  } catch (const GaveUp&) {
    tally();
    throw;
  }
  if (stepper.cells.hasBrokenReliance && !context.obligations.hasCandidate() &&
      precision.continuations != Continuations::Ignored) {
    precision.continuations = Continuations::Ignored;
    throw Restart{};
  }
  tally();
  stepper.weakMeetings.review();
  noteAssumptions(stepper, search);
  return complete;
}

}  // namespace clprove::explore
