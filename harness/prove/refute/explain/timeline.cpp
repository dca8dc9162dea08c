#include "prove/refute/explain/timeline.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace clprove::prove {
namespace {

using Step = plan::Timeline::Step;

class Recorder : public Events {
 public:
  Recorder(const Focus& subject, const Selection& selection, const plan::Finding& finding)
      : Events(subject), selection_(selection), finding_(finding) {
    timeline_.workItems = focus.grid.itemCount();
    for (const std::uint64_t workItem : focus.workItems)
      timeline_.lanes.push_back({focus.grid.itemName(workItem), groupName(workItem)});
  }

  plan::Timeline timeline() && {
    if (!others_.empty()) {
      const std::string group = groupName(*others_.begin());
      const bool joinsLast =
          group == groupName(*others_.rbegin()) && group == timeline_.lanes.back().group;
      timeline_.lanes.push_back({"another work-item", joinsLast ? group : ""});
    }
    // Neighbouring cells stand together.
    std::vector<std::uint32_t> place(cells_.size());
    std::vector<plan::NamedValue> sorted;
    for (const auto& [key, index] : cells_) {
      place[index] = sorted.size();
      sorted.push_back(timeline_.cells[index]);
    }
    timeline_.cells = std::move(sorted);
    for (Step& step : timeline_.steps)
      if (step.cell) step.cell = place[*step.cell];
    return std::move(timeline_);
  }

 private:
  struct UnshownWrite {
    std::uint64_t workItem = 0;
    Step step;
  };

  [[nodiscard]] std::string groupName(std::uint64_t workItem) const {
    return focus.grid.groupName(focus.grid.groupOf(workItem));
  }

  void take(const Event& event) override {
    if (event.number > selection_.events.rbegin()->first) return;
    if (const auto chosen = selection_.events.find(event.number);
        chosen != selection_.events.end()) {
      catchUp();
      timeline_.steps.push_back(stepFor(event));
      timeline_.steps.back().faulty = chosen->second;
      return;
    }
    if (event.action != Action::Fault && laneOf(event.workItem)) ++leftOut_;
    if (event.access == nullptr || event.action == Action::Read) return;
    if (!selection_.cells.contains(cellOf(*event.access))) return;
    const Step step = stepFor(event);
    std::erase_if(writes_, [&](const UnshownWrite& write) { return write.step.cell == step.cell; });
    writes_.push_back({event.workItem, step});
  }

  /// Before a selected event come a gap for the lanes' own steps that were passed over, and the
  /// last write to each cell.
  void catchUp() {
    if (timeline_.steps.empty()) {
      // What came before the first step is in the initial values.
      for (const UnshownWrite& write : writes_)
        timeline_.cells[*write.step.cell].value = write.step.value;
      writes_.clear();
    }
    for (const UnshownWrite& write : writes_) {
      if (laneOf(write.workItem))
        --leftOut_;
      else
        others_.insert(write.workItem);
    }
    if (leftOut_ > 0)
      timeline_.steps.push_back({.action = Action::Gap,
                                 .value = fmt::format("{} {}step{} left out", leftOut_,
                                                      timeline_.steps.empty() ? "earlier " : "",
                                                      leftOut_ == 1 ? "" : "s")});
    for (const UnshownWrite& write : writes_) timeline_.steps.push_back(write.step);
    writes_.clear();
    leftOut_ = 0;
  }

  Step stepFor(const Event& event) {
    Step step{event.action, laneOf(event.workItem).value_or(focus.workItems.size())};
    if (event.site != nullptr) step.location = event.site->location;
    if (event.action == Action::Fault) {
      step.value = finding_.message;
      if (!finding_.labels.empty()) step.location = finding_.labels.front().site.location;
    }
    if (event.access != nullptr) {
      const auto [cell, isNew] = cells_.emplace(cellOf(*event.access), timeline_.cells.size());
      if (isNew) timeline_.cells.push_back({nameOf(*event.access), event.access->before()});
      step.cell = cell->second;
      step.value = event.access->after();
      step.staleness = event.access->staleness;
    }
    return step;
  }

  [[nodiscard]] std::string nameOf(const Access& access) const {
    const bool oneGroup = timeline_.lanes.front().group == timeline_.lanes.back().group;
    return access.cell() + (access.isLocal && !oneGroup ? " of " + groupName(access.workItem) : "");
  }

  const Selection& selection_;
  const plan::Finding& finding_;
  plan::Timeline timeline_;
  std::map<CellKey, std::uint32_t> cells_;
  std::vector<UnshownWrite> writes_;
  std::set<std::uint64_t> others_;
  std::uint64_t leftOut_ = 0;
};

}  // namespace

plan::Timeline recordTimeline(const Focus& focus, const Selection& selection,
                              const plan::Finding& finding, const plan::Witness& witness,
                              const Replayer& replay) {
  if (selection.events.empty()) return {};
  Recorder recorder(focus, selection, finding);
  replay(witness, &recorder);
  return std::move(recorder).timeline();
}

}  // namespace clprove::prove
