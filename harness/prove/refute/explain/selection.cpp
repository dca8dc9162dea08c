#include "prove/refute/explain/selection.hpp"

#include <algorithm>
#include <deque>

namespace clprove::prove {
namespace {

constexpr std::size_t kEventsPerLane = 6;
/// Of a race, less is shown around the two accesses, so that both are in view.
constexpr std::size_t kEventsBeforeRace = 3;
constexpr std::size_t kEventsAfterRace = 2;

class Selector : public Events {
 public:
  explicit Selector(const Focus& subject)
      : Events(subject), recent_(focus.workItems.size()), culprits_(focus.culprits.size()) {}

  [[nodiscard]] Selection selection() const {
    Selection result;
    const bool isRace = culprits_.size() > 1;
    const auto keep = [&](const Trail& trail, std::size_t most) {
      for (std::size_t i = trail.size() - std::min(most, trail.size()); i < trail.size(); ++i) {
        result.events[trail[i].number] |= trail[i].faulty;
        if (trail[i].cell) result.cells.insert(*trail[i].cell);
      }
    };
    for (const Trail& trail : recent_) keep(trail, isRace ? kEventsAfterRace : kEventsPerLane);
    keep(stale_, kEventsPerLane);
    if (lastBarrier_) result.events.emplace(*lastBarrier_, false);
    std::map<std::uint64_t, std::uint64_t> workItemByTime;
    for (std::size_t i = 0; i < culprits_.size(); ++i) {
      if (culprits_[i].empty()) continue;
      keep(culprits_[i], isRace ? kEventsBeforeRace : kEventsPerLane);
      result.events[culprits_[i].back().number] = true;
      workItemByTime[culprits_[i].back().number] = focus.culprits[i].workItem;
    }
    if (!culprits_.empty() && workItemByTime.size() == culprits_.size())
      result.firstCulprit = workItemByTime.begin()->second;
    return result;
  }

 private:
  struct Seen {
    std::uint64_t number = 0;
    std::optional<CellKey> cell;
    bool faulty = false;
    bool writes = false;
  };
  using Trail = std::deque<Seen>;

  void take(const Event& event) override {
    const auto lane = laneOf(event.workItem);
    if (done_ || !lane) return;
    // These faults are in how the work-items end up, and a wrong result is in a last write.
    const bool stuck =
        focus.key.kind == plan::Kind::BarrierDivergence || focus.key.kind == plan::Kind::Deadlock;
    if (event.action == Action::Fault) {
      // Other work-items may commit the same fault first.
      done_ = !stuck && std::none_of(culprits_.begin(), culprits_.end(),
                                     [](const Trail& trail) { return trail.empty(); });
      if (!stuck && culprits_.empty()) note(*lane, {event.number, std::nullopt, true});
    } else if (event.action == Action::Barrier) {
      noteBarrier(event);
    } else if (event.access == nullptr) {
      note(*lane, {event.number, std::nullopt, stuck});
    } else {
      note(*lane, {event.number, cellOf(*event.access), false, event.action != Action::Read});
      if (!event.access->staleness.empty()) stale_.push_back(recent_[*lane].back());
      noteCulprit(event, *lane);
    }
  }

  void note(std::uint32_t lane, Seen seen) {
    if (recent_[lane].size() == kEventsPerLane) recent_[lane].pop_front();
    recent_[lane].push_back(std::move(seen));
  }

  void noteBarrier(const Event& event) {
    std::size_t passing = 0;
    for (std::uint32_t lane = 0; lane < recent_.size(); ++lane) {
      if (focus.grid.groupOf(focus.workItems[lane]) != focus.grid.groupOf(event.workItem)) continue;
      note(lane, {event.number});
      ++passing;
    }
    if (passing == recent_.size()) lastBarrier_ = event.number;
  }

  /// The name of the object is not compared, since one buffer may be passed under two.
  void noteCulprit(const Event& event, std::uint32_t lane) {
    const Access& access = *event.access;
    if (focus.offset < access.offset || focus.offset >= access.offset + access.size) return;
    for (std::size_t i = 0; i < culprits_.size(); ++i) {
      const Focus::Culprit& culprit = focus.culprits[i];
      if (culprit.workItem == event.workItem && culprit.site == *event.site)
        culprits_[i] = recent_[lane];
    }
    done_ = culprits_.size() > 1 &&
            std::all_of(culprits_.begin(), culprits_.end(),
                        [&](const Trail& trail) {
                          return !trail.empty() && trail.back().number >= lastBarrier_.value_or(0);
                        }) &&
            std::any_of(culprits_.begin(), culprits_.end(),
                        [](const Trail& trail) { return trail.back().writes; });
  }

  std::vector<Trail> recent_;    ///< By lane.
  std::vector<Trail> culprits_;  ///< Each one's latest access, with what led up to it.
  Trail stale_;
  std::optional<std::uint64_t> lastBarrier_;  ///< That all lanes passed together.
  bool done_ = false;
};

}  // namespace

Selection selectEvents(const Focus& focus, const plan::Witness& witness, const Replayer& replay) {
  Selector selector(focus);
  replay(witness, &selector);
  return selector.selection();
}

}  // namespace clprove::prove
