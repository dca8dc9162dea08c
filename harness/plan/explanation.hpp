#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "support/source_location.hpp"

namespace clprove::plan {

struct NamedValue {
  std::string name;  ///< "in[3]", "n"
  std::string value;
};

struct Mismatch {
  std::string name;
  std::string expected;
  std::string actual;
};

/// The part of one execution that bears on a fault. Its size does not grow with the launch.
struct Timeline {
  struct Lane {
    std::string name;   ///< "work-item 8"
    std::string group;  ///< "group 0"; empty for the lane that stands for all other work-items.
  };
  struct Step {
    enum class Action : std::uint8_t {
      Read,
      Write,
      Atomic,
      Wait,     ///< The work-item reaches a barrier.
      Barrier,  ///< The lane's whole group passes one.
      Finish,
      Fault,  ///< One that is no access to a cell.
      Gap,    ///< Steps that are left out; `value` says how many.
    };
    Action action = Action::Read;
    std::uint32_t lane = 0;
    std::optional<std::uint32_t> cell;
    std::string value;  ///< What the cell holds after the step.
    SourceLocation location;
    bool faulty = false;
    std::string staleness;  ///< If an atomic misses the latest store: which one it meets instead.
  };

  std::string title;  ///< Tells the timelines of one finding apart.
  std::vector<Lane> lanes;
  std::vector<NamedValue> cells;  ///< With their values before the first step; "?" if unwritten.
  std::vector<Step> steps;
  std::uint64_t workItems = 0;  ///< In the whole launch.
};

/// What a kernel added up, in its own order, held against what it should have.
struct SumTree {
  enum class Mark : std::uint8_t { Right, Missing, Repeated, Extra };
  struct Node {
    std::string label;  ///< A summand, or a description of several; empty for an addition.
    std::string value;
    Mark mark = Mark::Right;
    std::optional<std::uint32_t> parent;  ///< An earlier node; none for the root and if Missing.
  };
  std::string name;  ///< "out[0]"
  std::vector<Node> nodes;
};

/// What one schedule leaves in the cells on which two schedules disagree.
struct Outcome {
  std::string schedule;  ///< "work-item 0 first"
  std::vector<NamedValue> cells;
};

/// A counterexample in the author's terms, ready to show.
struct Explanation {
  std::vector<NamedValue> inputs;  ///< Only those that matter.
  std::vector<Mismatch> mismatches;
  std::vector<Timeline> timelines;
  std::vector<Outcome> outcomes;  ///< None, or two that list the same cells.
  std::optional<SumTree> sum;
};

}  // namespace clprove::plan
