#include "plan/json/forms.hpp"
#include "plan/names.hpp"

namespace clprove::plan {

static void describe(const Archive& archive, NamedValue& named) {
  auto& [name, value] = named;
  archive.field("name", name).field("value", value);
}

static void describe(const Archive& archive, Mismatch& mismatch) {
  auto& [name, expected, actual] = mismatch;
  archive.field("name", name).field("expected", expected).field("actual", actual);
}

static void describe(const Archive& archive, Timeline::Lane& lane) {
  auto& [name, group] = lane;
  archive.field("name", name).field("group", group);
}

static void describe(const Archive& archive, Timeline::Step& step) {
  auto& [action, lane, cell, value, location, faulty, staleness] = step;
  archive.member("action").enumerator(action, kActionNames);
  archive.field("lane", lane).field("cell", cell).field("value", value);
  archive.field("location", location).field("faulty", faulty);
  if (archive.isAtLeast(4)) archive.field("staleness", staleness);
}

static void describe(const Archive& archive, Timeline& timeline) {
  auto& [title, lanes, cells, steps, workItems] = timeline;
  archive.field("title", title).field("lanes", lanes).field("cells", cells).field("steps", steps);
  archive.field("workItems", workItems);
  for (const Timeline::Step& step : steps)
    archive.require(step.lane < lanes.size() && (!step.cell || *step.cell < cells.size()),
                    "a step names a lane or a cell that is not there");
}

static void describe(const Archive& archive, SumTree::Node& node) {
  auto& [label, value, mark, parent] = node;
  archive.member("mark").enumerator(mark, kMarkNames);
  archive.field("label", label).field("value", value).field("parent", parent);
}

static void describe(const Archive& archive, SumTree& tree) {
  auto& [name, nodes] = tree;
  archive.field("name", name).field("nodes", nodes);
  for (std::size_t i = 0; i < nodes.size(); ++i)
    archive.require(!nodes[i].parent || *nodes[i].parent < i, "a node comes before its parent");
}

static void describe(const Archive& archive, Outcome& outcome) {
  auto& [schedule, cells] = outcome;
  archive.field("schedule", schedule).field("cells", cells);
}

void describe(const Archive& archive, Explanation& explanation) {
  auto& [inputs, mismatches, timelines, outcomes, sum] = explanation;
  archive.field("inputs", inputs).field("mismatches", mismatches).field("timelines", timelines);
  archive.field("outcomes", outcomes).field("sum", sum);
}

}  // namespace clprove::plan
