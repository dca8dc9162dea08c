#include "prove/refute/explain/explain.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "plan/open_sizes.hpp"
#include "prove/ledger/goals.hpp"
#include "prove/refute/explain/outcomes.hpp"
#include "prove/refute/explain/switches.hpp"
#include "prove/refute/explain/timeline.hpp"
#include "prove/refute/explain/wrong_sum.hpp"
#include "support/error.hpp"

namespace clprove::prove {
namespace {

using plan::Witness;

constexpr std::size_t kMostLanes = 4;
constexpr std::uint64_t kWorkForLeaders = 1 << 20;
constexpr std::uint64_t kWorkOfSimplifying = 1 << 22;
constexpr std::uint64_t kMostInterleaved = 256;
constexpr std::uint64_t kItemsWorthNarrowing = 1 << 13;

/// Finds the last write of a kernel to the cell of a given name.
class LastWrite : public AccessObserver {
 public:
  LastWrite(const plan::Plan& plan, const std::string& cell) : plan_(plan), cell_(cell) {}

  void access(const Access& access) override {
    if (access.kind == Access::Kind::Read || !cell_.starts_with(access.object)) return;
    if (plan_.launches[access.launch].role != plan::Launch::Role::Kernel) return;
    if (access.cell() != cell_) return;
    culprit = {access.workItem, *access.site};
    launch = access.launch;
    offset = access.offset;
    value = access.after();
  }

  std::optional<Focus::Culprit> culprit;
  std::uint32_t launch = 0;
  std::int64_t offset = 0;
  std::string value;

 private:
  const plan::Plan& plan_;
  const std::string& cell_;
};

class Explainer {
 public:
  Explainer(explore::ReplayedFault& fault, const Task& task, const Replayer& replay)
      : fault_(fault),
        finding_(fault.finding),
        witness_(*finding_.witness),
        task_(task),
        replay_(replay) {}

  /// Only schedules that give the very same finding are taken, so its text stays true.
  void simplifySchedule() {
    const auto stillShows = [&](const Witness& other) { return shows(other); };
    witness_ = withFewerSwitches(withFewerWeakSteps(witness_, stillShows), stillShows);
    witness_ = withFewerWeakSteps(witness_, stillShows);
    if (witness_.schedule.empty()) return;
    for (const explore::ReplayedFault& again : replay_(witness_, nullptr)) {
      if (again.key == fault_.key) finding_.notes = again.finding.notes;
    }
  }

  void addTimelines() {
    const std::optional<Focus> focus = chooseFocus();
    if (!focus) return;
    // A wrong result needs all the groups, and its timeline only its own.
    const Witness shown = narrowed(*focus);
    if (finding_.kind != plan::Kind::WrongResult) witness_ = shown;
    const Selection selection = selectEvents(*focus, shown, replay_);
    if (finding_.kind == plan::Kind::DataRace && focus->culprits.size() == 2 &&
        selection.firstCulprit && addBothOrders(*focus, *selection.firstCulprit))
      return;
    plan::Timeline timeline = recordTimeline(*focus, selection, finding_, shown, replay_);
    if (!timeline.steps.empty()) finding_.explanation.timelines = {std::move(timeline)};
  }

 private:
  static std::vector<std::string> actualValues(const plan::Finding& finding) {
    std::vector<std::string> values;
    values.reserve(finding.explanation.mismatches.size());
    for (const plan::Mismatch& mismatch : finding.explanation.mismatches)
      values.push_back(mismatch.actual);
    return values;
  }

  [[nodiscard]] bool shows(const Witness& candidate) const {
    const std::vector<explore::ReplayedFault> seen = replay_(candidate, nullptr);
    return std::any_of(seen.begin(), seen.end(), [&](const explore::ReplayedFault& other) {
      return other.key == fault_.key && other.workItems == fault_.workItems &&
             other.finding.message == finding_.message &&
             actualValues(other.finding) == actualValues(finding_);
    });
  }

  [[nodiscard]] explore::Grid gridOf(std::uint32_t launch) const {
    return {plan::geometryAt(task_.plan, launch, witness_.inputs),
            witness_.dispatch.localSizes.at(launch), witness_.dispatch.subGroupSize};
  }

  [[nodiscard]] bool suitsNarrowing(std::uint32_t launch) const {
    return launch == task_.lastKernel() && witness_.schedule.empty() && witness_.groups.empty() &&
           gridOf(launch).itemCount() >= task_.largeFrom.value_or(kItemsWorthNarrowing);
  }

  [[nodiscard]] LastWrite lastWrite(const Witness& witness) const {
    LastWrite last(task_.plan, finding_.explanation.mismatches.front().name);
    replay_(witness, &last);
    return last;
  }

  /// Naming every group spares a replay the references.
  [[nodiscard]] Witness kernelsAlone() const {
    Witness witness = witness_;
    if (const std::uint32_t launch = task_.lastKernel(); suitsNarrowing(launch)) {
      witness.groups.resize(gridOf(launch).groupCount());
      std::iota(witness.groups.begin(), witness.groups.end(), 0);
    }
    return witness;
  }

  /// The witness with only the groups in focus, if the launch is large and they alone do the same.
  [[nodiscard]] Witness narrowed(const Focus& focus) const {
    if (!suitsNarrowing(focus.launch)) return witness_;
    std::set<std::uint64_t> groups;
    for (const std::uint64_t workItem : focus.workItems)
      groups.insert(focus.grid.groupOf(workItem));
    Witness narrow = witness_;
    narrow.groups.assign(groups.begin(), groups.end());
    const bool doesTheSame = finding_.explanation.mismatches.empty()
                                 ? shows(narrow)
                                 : lastWrite(narrow).value == lastValue_;
    return doesTheSame ? narrow : witness_;
  }

  std::optional<Focus> chooseFocus() {
    std::uint32_t launch = fault_.key.launch;
    std::vector<std::uint64_t> workItems = fault_.workItems;
    std::vector<Focus::Culprit> culprits;
    std::int64_t offset = fault_.offset;
    if (finding_.kind == plan::Kind::DataRace || finding_.kind == plan::Kind::BenignRace) {
      for (std::size_t i = 0; i < std::min(workItems.size(), finding_.labels.size()); ++i)
        culprits.push_back({workItems[i], finding_.labels[i].site});
    } else if (!finding_.explanation.mismatches.empty()) {
      const LastWrite last = lastWrite(kernelsAlone());
      if (!last.culprit) return std::nullopt;
      lastValue_ = last.value;
      launch = last.launch;
      offset = last.offset;
      culprits = {*last.culprit};
      workItems = {last.culprit->workItem};
    }
    if (launch >= task_.plan.launches.size()) return std::nullopt;

    // A fault that needs a schedule involves whoever the schedule names.
    std::vector<plan::Turn> turns = witness_.schedule;
    std::stable_partition(turns.begin(), turns.end(),
                          [](const plan::Turn& turn) { return turn.age != 0; });
    if (workItems.empty() && !turns.empty()) launch = turns.front().launch;
    for (const plan::Turn& turn : turns)
      if (turn.launch == launch && workItems.size() < kMostLanes &&
          std::find(workItems.begin(), workItems.end(), turn.workItem) == workItems.end())
        workItems.push_back(turn.workItem);
    if (workItems.empty()) return std::nullopt;
    workItems.resize(std::min(workItems.size(), kMostLanes));
    const std::uint64_t faulty = workItems.front();
    std::sort(workItems.begin(), workItems.end());
    workItems.erase(std::unique(workItems.begin(), workItems.end()), workItems.end());
    return Focus{fault_.key, launch, gridOf(launch), workItems, faulty, culprits, offset};
  }

  /// The other way round; then step by step, which loses an update where any order would not.
  [[nodiscard]] std::vector<Witness> otherSchedules(const Focus& focus) const {
    std::vector<Witness> others;
    Witness other = witness_;
    other.grain = Witness::Grain::None;
    other.schedule.clear();
    for (const bool reversed : {true, false}) {
      other.reversed = reversed;
      if (reversed != witness_.reversed || !witness_.schedule.empty()) others.push_back(other);
    }
    if (focus.grid.itemCount() > kMostInterleaved) return others;
    // After a schedule's last turn, all work-items take turns.
    other.grain = Witness::Grain::Accesses;
    for (const Focus::Culprit& culprit : focus.culprits)
      other.schedule.push_back({focus.launch, culprit.workItem});
    others.push_back(other);
    return others;
  }

  /// Looks for a schedule that orders a race differently, to another end.
  bool addBothOrders(const Focus& focus, std::uint64_t first) {
    const std::uint64_t second =
        focus.culprits[focus.culprits[0].workItem == first ? 1 : 0].workItem;
    for (const Witness& other : otherSchedules(focus)) {
      const bool interleaved = other.grain == Witness::Grain::Accesses;
      Pair pair{witness_, other};
      const std::optional<Disagreement> found = findDisagreement(pair, fault_, task_, replay_);
      if (!found) continue;
      const std::array selections{selectEvents(focus, pair[0], replay_),
                                  selectEvents(focus, pair[1], replay_)};
      if (!interleaved && selections[1].firstCulprit == first) continue;

      const std::array<std::string, 2> titles{
          focus.grid.itemName(first) + " first",
          interleaved ? "taking turns" : focus.grid.itemName(second) + " first"};
      plan::Explanation both = finding_.explanation;
      both.inputs.insert(both.inputs.begin(), found->inputs.begin(), found->inputs.end());
      for (std::size_t i = 0; i < 2; ++i) {
        both.timelines.push_back(recordTimeline(focus, selections[i], finding_, pair[i], replay_));
        both.timelines.back().title = titles[i];
        both.outcomes.push_back({titles[i], found->cells[i]});
      }
      finding_.explanation = std::move(both);
      witness_ = pair[0];
      return true;
    }
    return false;
  }

  explore::ReplayedFault& fault_;
  plan::Finding& finding_;
  Witness& witness_;
  const Task& task_;
  const Replayer& replay_;
  std::string lastValue_;  ///< What the last write to a wrong cell stores.
};

}  // namespace

void explain(explore::ReplayedFault& fault, const Task& task, const Replayer& replay,
             const std::optional<Inequality>& inequality) {
  const auto ifAffordable = [](const auto& step) {
    try {
      step();
    } catch (const GaveUp&) {
      // The finding stands without this part of its explanation.
    }
  };
  // What leaders show may lie after very many steps, and each part takes a few more replays.
  const Fuel fuel(task.budget,
                  fault.finding.witness->leaders.empty() ? Budget::kUnlimited : kWorkForLeaders);
  Explainer explainer(fault, task, replay);
  if (inequality) ifAffordable([&] { explainWrongSum(fault.finding, task, *inequality); });
  ifAffordable([&] {
    const Fuel ofSchedule(task.budget, kWorkOfSimplifying);
    explainer.simplifySchedule();
  });
  ifAffordable([&] { explainer.addTimelines(); });
}

}  // namespace clprove::prove
