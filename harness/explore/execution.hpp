#pragma once

#include <deque>
#include <functional>
#include <map>
#include <vector>

#include "explore/group_partition.hpp"
#include "explore/launch.hpp"
#include "plan/plan.hpp"
#include "plan/result.hpp"
#include "plan/witness.hpp"
#include "support/invariant.hpp"
#include "term/traverse.hpp"

namespace clprove::explore {

/// One of the cases into which a plan is split.
struct Case {
  plan::Dispatch dispatch;
  term::Assignment fixed;  ///< Scalars that have one value in this case.
  /// For a scalar that the assumptions bound: the same value, in a form whose bounds are plain.
  std::map<term::Term, term::Term> clamped;
  /// Only the reverse schedule runs, and races are not looked for: a cheap way to a wrong result.
  bool isSample = false;
  /// The last kernel runs as one group with an unknown id, which shows safety but gives no result.
  bool anyGroup = false;
  /// If set, the last kernel runs only this partition of its groups.
  GroupPartition* partition = nullptr;
  /// If not empty, a search runs only these groups of the last kernel, in rising order.
  std::vector<std::uint64_t> groups;
  /// If not 0, the last kernel is launched with one row of so many groups.
  std::uint64_t fewerGroups = 0;

  /// Whether it leaves what the plan's launches would.
  [[nodiscard]] bool givesResult() const { return !anyGroup && groups.empty() && fewerGroups == 0; }
};

/// The memory of a plan at some point of one schedule.
struct World {
  std::vector<Storage> buffers;    ///< The plan's, then the programs' own variables.
  std::vector<Storage> reference;  ///< The same, as the references leave them.
  std::map<term::SymbolId, Storage> snapshots;
  std::vector<Ensured> ensured;
  bool isComplete = true;  ///< All of every launch has run.
};

/// Runs the launches of a plan, in one case, on symbolic or on replayed inputs.
class Execution {
 public:
  Execution(Context& context, const plan::Plan& plan, const std::vector<const ir::Function*>& code,
            const Case& chosen, Precisions& precisions, plan::Coverage& coverage);

  /// Puts the plan's assumptions and those of its preconditions into the context.
  void assume();
  /// Runs the other launches, and calls `sink` at the end of each schedule that must be told
  /// apart, until it returns false. May throw Restart.
  void run(const std::function<bool(World&)>& sink);

  /// A function that rewrites the plan's terms for this case, and reads snapshots from `world`.
  term::Substitution resolver(World& world);
  /// For when a result of the reference was skipped, but is needed. Throws Restart.
  [[noreturn]] void restartUnskipped() const;
  /// The bytes of a buffer: given, or needed so far.
  [[nodiscard]] Value sizeOf(std::uint32_t buffer) const;
  [[nodiscard]] Value localSizeOf(std::uint32_t launch, std::uint32_t parameter) const;
  /// Bounds the sizes that were left out. Throws GaveUp if one has no bound.
  void inferSizes();
  [[nodiscard]] const std::deque<Demand>& demands() const { return demands_; }
  [[nodiscard]] Grid gridOf(std::uint32_t launch) const;

 private:
  struct Extent {
    Value bytes;
    Demand* demand = nullptr;
    [[nodiscard]] Value value() const { return demand != nullptr ? Value{demand->bytes()} : bytes; }
  };

  Extent extentOf(term::Term count, std::uint32_t unit, const std::string& name,
                  std::uint32_t elementSize);
  const Backing& backingOf(const ir::Object& object, const Extent& extent);
  Backing& addBacking(const term::Layout& layout, const Extent& extent, term::SymbolId symbol,
                      std::span<const std::uint8_t> bytes);
  void addProgramVariables(std::uint32_t launch);
  [[nodiscard]] std::pair<std::uint32_t, std::string> variableKey(std::uint32_t launch,
                                                                  std::uint32_t object) const;
  void bindObject(Launch& launch, std::uint32_t object);
  void bindArguments(Launch& launch, World& world);
  bool runFrom(std::size_t position, World& world, const std::function<bool(World&)>& sink);
  void runPartition(World& world);
  bool runOnce(Launch& launch, std::vector<Storage>& buffers);
  void takeSnapshots(std::uint32_t launch, World& world);
  [[nodiscard]] Launch prepare(std::uint32_t launch, World& world);

  Context& context_;
  const plan::Plan& plan_;
  const Case& case_;
  Precisions& precisions_;
  plan::Coverage& coverage_;

  std::vector<std::uint32_t> order_;  ///< The launches after the preconditions.
  std::uint32_t lastKernel_ = 0;
  World initial_;
  std::deque<Backing> backings_;
  std::deque<Demand> demands_;
  std::vector<Extent> extents_;  ///< Of World::buffers.
  std::map<std::pair<std::uint32_t, std::uint32_t>, Extent>
      localExtents_;  ///< By launch and parameter.
  std::map<std::pair<std::uint32_t, std::uint32_t>, const Backing*>
      objectBackings_;  ///< By launch and object.
  std::map<std::pair<std::uint32_t, std::string>, std::uint32_t>
      variables_;  ///< By program and name.
};

/// Whether several parameters name the buffer, one of them `restrict`.
bool aliasesRestrict(const plan::Launch& launch, const ir::Function& function,
                     std::uint32_t buffer);

/// Repeats a run for as long as it asks for more precision.
template <typename Run>
auto untilSettled(const Precisions& precisions, const Run& run) {
  const auto height = [&] {
    std::uint64_t sum = 0;
    for (const auto& [function, precision] : precisions) sum += precision.height();
    return sum;
  };
  while (true) {
    const std::uint64_t before = height();
    try {
      return run();
    } catch (const Restart&) {
      CLPROVE_ASSERT(height() > before);
    }
  }
}

}  // namespace clprove::explore
