#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <deque>
#include <optional>

#include "explore/search/atomic_steps.hpp"
#include "explore/search/state.hpp"

namespace clprove::explore {

/// Lets a wait that can end go before all other steps, on the guess that it would gain nothing by
/// a store that is yet to come. The groups then leave a barrier in one order.
///
/// The state keeps such a load until its cell is written by somebody who knows of it. Had the load
/// been put off, only stores that do not know of it could have come first. Each of those must take
/// the last place, end the wait in just the same way, and carry on the release sequences from which
/// the load has read. Otherwise the search starts again, and that load is never early.
///
/// Side conditions: the kernel synchronises, so that the search tries all orders of a cell's
/// stores, and no total order constrains the load. An update that leaves no message is a load.
class EarlyLoads {
 public:
  EarlyLoads(Launch& launch, const AtomicUses& uses, Interpreter& interpreter,
             HappensBefore& happensBefore, const ModificationOrder& cells, Bundles& bundles)
      : launch_(launch),
        uses_(uses),
        interpreter_(interpreter),
        happensBefore_(happensBefore),
        cells_(cells),
        bundles_(bundles) {}

  /// Whether the work-item stands at a load that may be early.
  [[nodiscard]] bool admits(const WorkItem& item) const;
  [[nodiscard]] bool admits(const Target& target, const Operation& ofLatest) const;
  /// Notes, in the state that has been entered, that it is about to be.
  void add(Member& member, const Target& target);
  /// For a store that has been made there. May throw Restart.
  void judge(const Operation& store);
  /// For an operation that is about to try any other place than the last. May throw Restart.
  void judgeStale(const Operation& operation) const;

 private:
  /// The later stores that are sure to hand over no less than a load has taken.
  enum class Heirs : std::uint8_t {
    Updates,
    OwnStores,  ///< Those too of a work-item that alone writes the cell, in every schedule.
    All,
  };
  struct Load {
    WorkItem item;
    std::uint32_t cell;
    Value value;
    Heirs heirs;
    std::uint32_t mark;  ///< By which Knowledge holds it.
  };
  /// The first that any schedule has shown to write a cell.
  struct Writer {
    std::uint64_t item = 0;
    bool isAlone = true;
    std::optional<std::uint32_t> reliedOnBy;  ///< The instruction of a load.
  };

  [[noreturn]] void withdraw(std::uint32_t pc) const;
  bool endsAlike(const Load& load, Value value);

  Launch& launch_;
  const AtomicUses& uses_;
  Interpreter& interpreter_;
  HappensBefore& happensBefore_;
  const ModificationOrder& cells_;
  Bundles& bundles_;
  std::deque<Load> loads_;
  absl::flat_hash_map<Words, std::uint32_t> numbers_;
  absl::flat_hash_map<std::uint32_t, std::uint32_t> someLoadOf_;  ///< By cell: its instruction.
  absl::flat_hash_map<std::uint32_t, Writer> writers_;            ///< By cell.
};

}  // namespace clprove::explore
