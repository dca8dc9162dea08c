#pragma once

#include <optional>
#include <string>
#include <vector>

#include "explore/execution.hpp"
#include "plan/open_sizes.hpp"
#include "prove/ledger/cases.hpp"
#include "prove/ledger/ledger.hpp"

namespace clprove::prove {

/// What a method is asked about: one case, or all at once.
struct Subject {
  const Task& task;
  explore::Session& session;
  const Cases& cases;
  Scope scope;

  [[nodiscard]] const explore::Facts& factsOf(std::size_t launch) const {
    return session.codeOf(*task.code[launch]).facts;
  }
  /// Of the last kernel.
  [[nodiscard]] explore::Grid gridIn(const explore::Case& chosen) const {
    const std::uint32_t last = task.lastKernel();
    return {plan::geometryAt(task.plan, last, chosen.fixed), chosen.dispatch.localSizes[last],
            chosen.dispatch.subGroupSize};
  }
};

/// The two sides of a failed claim or comparison, as terms over the plan's inputs.
struct Inequality {
  std::string name;  ///< "out[0]"
  term::Term actual = term::kNone;
  term::Term expected = term::kNone;
  bool isSigned = false;
};

/// An input on which a fault may show. Only its replay makes it a finding.
struct Candidate {
  explore::FaultKey key;
  plan::Witness witness;
  bool isTolerated = false;
  /// Its run left the order of atomics open, so the fault may need another schedule.
  bool leavesOrderOpen = false;
  std::optional<Inequality> inequality;
  bool leavesDataOpen = false;  ///< It may need other contents of the buffers than its own.
};

/// What a method keeps from one run on a subject to the next. Any value is sound.
struct Refinement {
  explore::Precisions precisions;
  bool approximates = true;              ///< See explore::Approximation.
  bool unrollsMore = false;              ///< See summary::Unrolling.
  std::vector<plan::Finding> firstGaps;  ///< From before that.
  bool seeksSpoiled = true;              ///< See floats::Problem.
};

/// What came of one run of a method. By default, nothing.
struct Outcome {
  Discharge discharge;
  std::vector<Candidate> candidates;
  std::vector<plan::Finding> gaps;
  std::vector<std::string>
      covered;  ///< Values of the scalars for which all holds, though that proves nothing.
  std::uint64_t safeGroups = 0;  ///< A smaller launch of so many groups has no fault.
  bool refines = false;          ///< It has raised its Refinement, so another run may show more.
  term::Assignment example;  ///< Lists the cells that the assumptions read, with values that do.
};

/// A way to discharge obligations. Which runs when is the scheduler's business.
class Method {
 public:
  virtual ~Method() = default;
  /// What a run on this subject may discharge. It states side conditions only, never costs.
  [[nodiscard]] virtual Duties covers(const Subject& subject) const = 0;
  /// Works within the Fuel in force. May throw GaveUp.
  virtual Outcome run(const Subject& subject, Refinement& refinement) const = 0;
};

// For one case.
const Method& everyGroup();
const Method& scheduleSearch();
const Method& symmetricSearch();
const Method& arbitraryGroup();
const Method& partitions();
// For the whole plan.
const Method& summaries();

/// Whether a launch's work-items can hand data over through atomics.
bool handsOver(const Subject& subject, std::size_t launch);
/// Has those launches searched under the abstractions of the symmetric search.
void searchAbstractly(const Subject& subject, Refinement& refinement);

/// Whether barrier intervals, at this precision, may allow a fault that no schedule has.
bool needsSearch(const Subject& subject, const Refinement& refinement);

}  // namespace clprove::prove
