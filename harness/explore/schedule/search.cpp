#include "explore/schedule/search.hpp"

#include <absl/container/flat_hash_set.h>
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "explore/schedule/stepper.hpp"
#include "support/error.hpp"

namespace clprove::explore {

using Grain = Interpreter::Grain;

namespace {

constexpr std::uint64_t kMostStates = 2'000'000;
/// A schedule longer than this for each work-item comes from a loop with no bound.
constexpr std::uint64_t kMostStepsEach = 512;
/// Once a launch is refuted, only so many more states are searched for other faults.
constexpr std::uint64_t kStatesAfterFault = 256;

/// A depth-first search that finds strongly connected components as it goes (Tarjan). A wait is a
/// cycle, and a deadlock is a component with no way out.
class Search {
 public:
  Search(Launch& launch, Stepper& stepper, Footprints* footprints, const OutcomeSink& sink)
      : launch_(launch),
        context_(launch.context),
        stepper_(stepper),
        footprints_(footprints),
        sink_(sink) {}

  /// False if it was ended.
  bool run(const std::vector<State>& initial) {
    numbers_.clear();
    isOpen_.clear();
    schedules = 0;
    const std::size_t depth = context_.schedule.size();
    for (const State& state : initial) {
      visit(state);
      while (!frames_.empty() && !ended_) {
        context_.schedule.resize(depth + frames_.size() - 1);
        proceed(frames_.back());
      }
      context_.schedule.resize(depth);
      if (ended_) break;
    }
    return !ended_;
  }

  [[nodiscard]] std::uint64_t states() const { return numbers_.size(); }
  std::uint64_t schedules = 0;
  bool sawWait = false;

 private:
  struct Frame {
    State state;
    StateKey key;
    std::uint32_t number = 0;
    std::uint32_t lowest = 0;  ///< The earliest open state that it is known to reach.
    std::vector<std::uint32_t> choices;
    std::size_t taken = 0;
    std::vector<State> successors;  ///< Of the latest choice, yet to be visited.
    bool escapes = false;
  };

  /// In a cycle, a reduced set of choices could put a work-item off for ever.
  void joinCycle(Frame& frame, std::uint32_t lowest) {
    sawWait = true;
    frame.lowest = std::min(frame.lowest, lowest);
    for (const std::uint32_t slot : frame.state.enabled()) {
      if (std::find(frame.choices.begin(), frame.choices.end(), slot) == frame.choices.end()) {
        frame.choices.push_back(slot);
      }
    }
  }

  void finish(State& state) {
    ++schedules;
    if (state.isBroken || !outcomes_.insert(stepper_.keys.ofOutcome(state)).second) return;
    context_.path = state.path;
    ended_ |= !sink_(state.buffers);
  }

  void checkLimits() {
    if (context_.isDoomed() && !context_.isReplay() && ++sinceFault_ > kStatesAfterFault)
      ended_ = true;
    if (numbers_.size() % 1024 == 0)
      context_.session.budget.progress(fmt::format("{} states", numbers_.size()));
    if (numbers_.size() < kMostStates) return;
    throw GaveUp(GaveUp::Reason::Limit,
                 fmt::format("the search of schedules stopped at {} states", kMostStates),
                 "check a launch with fewer work-items", launch_.code.function.location);
  }

  void cutOff(const State& state) {
    if (std::exchange(wasCut_, true)) return;
    const std::uint32_t pc = state.slots[state.enabled()[0]].item->pc;
    context_.gaps.push_back(
        {.kind = plan::Kind::Limit,
         .message =
             fmt::format("a schedule has no known end; {} steps were searched", frames_.size()),
         .labels = {{launch_.code.siteOf(pc), "a work-item keeps coming back here"}},
         .help = "bound the inputs that the loop rests on, with --arg"});
  }

  /// A failed attempt may still acquire. That can only hide races, so the state before it serves.
  static bool isWait(const Frame& before, const State& after, const StateKey& key) {
    return std::equal(key.begin(), key.end() - 1, before.key.begin()) &&
           after.history.onlyOrdersMoreThan(before.state.history);
  }

  void visit(State state) {
    StateKey key = stepper_.keys.of(state);
    if (!frames_.empty() && isWait(frames_.back(), state, key))
      return joinCycle(frames_.back(), frames_.back().number);
    const auto [entry, isNew] = numbers_.try_emplace(key, numbers_.size());
    const std::uint32_t number = entry->second;
    if (!isNew && isOpen_[number]) return joinCycle(frames_.back(), number);
    std::vector<std::uint32_t> choices;
    if (isNew) {
      checkLimits();
      choices = footprints_ != nullptr ? footprints_->persistentSet(state) : state.enabled();
      if (choices.empty()) {
        finish(state);
      } else if (frames_.size() >= kMostStepsEach * state.slots.size()) {
        cutOff(state);
        choices.clear();
      }
      isOpen_.push_back(!choices.empty());
    }
    if (choices.empty()) {
      if (!frames_.empty()) frames_.back().escapes = true;
      return;
    }
    open_.push_back(number);
    frames_.push_back({std::move(state), std::move(key), number, number, std::move(choices)});
  }

  void leave() {
    const Frame frame = std::move(frames_.back());
    frames_.pop_back();
    const bool isRoot = frame.lowest == frame.number;
    if (isRoot) {
      if (!frame.escapes) stepper_.reportDeadlock(frame.state);
      for (; !open_.empty() && open_.back() >= frame.number; open_.pop_back())
        isOpen_[open_.back()] = false;
    }
    if (frames_.empty()) return;
    frames_.back().escapes |= isRoot || frame.escapes;
    if (!isRoot) joinCycle(frames_.back(), frame.lowest);
  }

  void proceed(Frame& frame) {
    const bool needsChoice = frame.successors.empty();
    if (needsChoice && frame.taken == frame.choices.size()) return leave();
    if (needsChoice) ++frame.taken;
    const std::uint32_t slot = frame.choices[frame.taken - 1];
    context_.schedule.push_back({launch_.index, frame.state.slots[slot].item->id});
    if (needsChoice) {
      frame.successors = stepper_.step(frame.state, slot);
      std::reverse(frame.successors.begin(), frame.successors.end());
    }
    State next = std::move(frame.successors.back());
    frame.successors.pop_back();
    visit(std::move(next));
  }

  Launch& launch_;
  Context& context_;
  Stepper& stepper_;
  Footprints* footprints_;
  const OutcomeSink& sink_;

  absl::flat_hash_map<StateKey, std::uint32_t> numbers_;
  absl::flat_hash_set<StateKey> outcomes_;
  std::vector<bool> isOpen_;  ///< By number: its component is not complete yet.
  std::vector<std::uint32_t> open_;
  std::vector<Frame> frames_;
  std::uint64_t sinceFault_ = 0;
  bool ended_ = false;
  bool wasCut_ = false;
};

/// Sets a variable for as long as it lives.
template <typename T>
class Override {
 public:
  Override(T& variable, T value) : variable_(variable), before_(std::exchange(variable, value)) {}
  ~Override() { variable_ = before_; }
  Override(const Override&) = delete;
  Override& operator=(const Override&) = delete;

 private:
  T& variable_;
  T before_;
};

}  // namespace

bool searchSchedules(Launch& launch, std::vector<Storage> buffers, bool everyAccess,
                     plan::Coverage& coverage, const OutcomeSink& sink) {
  Context& context = launch.context;
  const Override searching(context.isSearching, true);
  const Override path(context.path, context.path);
  Footprints footprints(launch);
  Footprints* reduction = everyAccess ? nullptr : &footprints;
  Stepper stepper(launch, everyAccess ? Grain::Accesses : Grain::Fences, reduction);
  Search search(launch, stepper, reduction, sink);
  const auto tally = [&] {
    coverage.states += search.states();
    coverage.schedules += search.schedules;
  };
  bool complete = true;
  try {
    const std::vector<State> initial = stepper.start(std::move(buffers));
    for (std::uint64_t seen = 0; complete && seen != footprints.version();) {
      seen = footprints.version();
      complete = search.run(initial);
    }
  } catch (const GaveUp&) {
    tally();
    throw;
  }
  tally();
  stepper.weakMeetings.review();
  if (search.sawWait) {
    context.note(
        "scheduling is fair: a work-item that waits for another does not keep it from running, "
        "which OpenCL does not promise");
  }
  if (stepper.assumesConsistency()) {
    context.note(
        "atomics on different cells are sequentially consistent, though their memory order is "
        "relaxed or weaker than that");
  }
  return complete;
}

bool followSchedule(Launch& launch, std::vector<Storage>& buffers) {
  Context& context = launch.context;
  const Override searching(context.isSearching, true);
  const bool everyAccess =
      context.witness->grain == plan::Witness::Grain::Accesses && launch.code.function.isKernel;
  Stepper stepper(launch, everyAccess ? Grain::Accesses : Grain::Fences, nullptr);
  State state = std::move(stepper.start(buffers).front());
  const auto take = [&](std::uint32_t slot) {
    if (state.isBroken || !isStep(state.slots[slot].item->stop)) return;
    state = std::move(stepper.step(std::move(state), slot).front());
  };
  for (const plan::Turn& turn : context.witness->schedule) {
    const auto slot =
        std::find_if(state.slots.begin(), state.slots.end(),
                     [&](const State::Slot& entry) { return entry.item->id == turn.workItem; });
    if (turn.launch == launch.index && slot != state.slots.end()) take(slot - state.slots.begin());
  }
  absl::flat_hash_set<StateKey> seen;
  for (auto enabled = state.enabled(); !enabled.empty(); enabled = state.enabled()) {
    if (seen.insert(stepper.keys.of(state)).second) {
      if (context.witness->reversed) std::reverse(enabled.begin(), enabled.end());
      for (const std::uint32_t slot : enabled) take(slot);
      continue;
    }
    // Taking turns goes round in a circle; only a search can tell whether anything else would not.
    bool ends = false;
    const OutcomeSink keep = [&](std::vector<Storage>& outcome) {
      buffers = outcome;
      ends = true;
      return false;
    };
    Search(launch, stepper, nullptr, keep).run({state});
    return ends;
  }
  buffers = std::move(state.buffers);
  return !state.isBroken;
}

}  // namespace clprove::explore
