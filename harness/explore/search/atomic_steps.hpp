#pragma once

#include <optional>

#include "explore/ordering/modification_order.hpp"
#include "explore/races/history.hpp"
#include "explore/schedule/atomics.hpp"

namespace clprove::explore {

/// The atomic at which a work-item stands, with its cell. It lasts until its state is copied.
struct Target {
  AtomicCall call;
  Place place;
  std::uint32_t cell = 0;
  Value latest;
};

/// Carries out atomics and fences under the memory model, in the state that has been entered.
class AtomicSteps {
 public:
  AtomicSteps(Launch& launch, Interpreter& interpreter, HappensBefore& happensBefore,
              ModificationOrder& cells, History& history)
      : launch_(launch),
        context_(launch.context),
        interpreter_(interpreter),
        happensBefore_(happensBefore),
        cells_(cells),
        history_(history) {}

  /// Its address must be concrete. None if it is certain to fault, or in private memory.
  std::optional<Target> locate(WorkItem& item);
  /// How many positions the work-item may choose from, the latest being of age 0.
  [[nodiscard]] std::uint32_t agesOpenTo(const WorkItem& item, const Target& target) const;
  [[nodiscard]] const Message& messageAt(const Target& target, std::uint32_t age) const;
  [[nodiscard]] Value valueAt(const Target& target, std::uint32_t age) const;
  /// A compare-exchange `swaps` or is a load.
  [[nodiscard]] Operation describe(const WorkItem& item, const Target& target, std::uint32_t age,
                                   bool swaps) const;
  /// Whether the atomic may race with an earlier access, at some position.
  bool mayRace(const WorkItem& item, const Target& target);
  /// True only if taking this position would change nothing, and bring the work-item straight back.
  [[nodiscard]] bool plainlyWaits(const WorkItem& item, const Target& target,
                                  std::uint32_t age) const;
  /// False, with the state spoilt but nothing reported, if the model forbids it.
  bool perform(WorkItem& item, const Target& target, const Operation& operation);
  /// Carries out an atomic that is no step of the schedule.
  void performAtOnce(WorkItem& item);
  void fence(WorkItem& item);

 private:
  void tellOfStaleness(const WorkItem& item, const Target& target,
                       const Operation& operation) const;

  Launch& launch_;
  Context& context_;
  Interpreter& interpreter_;
  HappensBefore& happensBefore_;
  ModificationOrder& cells_;
  History& history_;
};

}  // namespace clprove::explore
