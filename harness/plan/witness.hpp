#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "plan/plan.hpp"
#include "term/assignment.hpp"

namespace clprove::plan {

/// What a plan leaves to the runtime.
struct Dispatch {
  std::vector<Extent> localSizes;  ///< One for each launch.
  std::uint32_t subGroupSize = 1;
};

/// A work-item takes one step: its next scheduled operation and what follows up to the one after.
struct Turn {
  std::uint32_t launch = 0;
  std::uint64_t workItem = 0;  ///< Linear group id * full group size + linear local id.
  /// How many of the latest stores to its cell the operation comes before; a load is then stale.
  std::uint32_t age = 0;
  bool fails = false;  ///< It is a weak compare-exchange that fails spuriously.
};

/// An object whose atomics take no turns, but are carried out as they are reached.
struct UnscheduledObject {
  std::uint32_t launch = 0;
  std::uint32_t object = 0;
  friend bool operator==(const UnscheduledObject&, const UnscheduledObject&) = default;
};

/// One execution of a plan: all that a replay needs.
struct Witness {
  /// Which operations the turns schedule.
  enum class Grain : std::uint8_t {
    None,  ///< Groups run in order, and their work-items in order from barrier to barrier.
    Atomics,
    Accesses,  ///< Every access to shared memory, and barriers.
  };
  /// What is wrong with its floats.
  enum class Floats : std::uint8_t {
    AsClaimed,  ///< Nothing, or a claim fails as it is stated.
    Spoiled,    ///< Overflow, underflow or a domain error spoils a claim that holds over the reals.
    NonFinite,  ///< A kernel makes an infinity or NaN, and stores it.
  };
  term::Assignment inputs;  ///< Only the plan's own symbols.
  Dispatch dispatch;
  Grain grain = Grain::None;
  std::vector<Turn> schedule;  ///< After its end, the work-items take turns.
  bool reversed = false;       ///< With Grain::None, groups and work-items run last to first.
  /// If not empty, the execution stops after these groups of the last kernel, by linear id.
  std::vector<std::uint64_t> groups;
  /// With Grain::None, a relaxed atomic whose result is not used takes effect as late as it may.
  bool delaysAtomics = false;
  /// By name, what a device or a waived fault decides: addresses, constants and spoiled values.
  std::map<std::string, std::uint64_t> choices;
  Floats floats = Floats::AsClaimed;
  /// With `groups`: these work-items run first from each barrier, and the execution stops at their
  /// first error. In a kernel with no barrier no others run.
  std::vector<std::uint64_t> leaders;
  std::vector<UnscheduledObject> unscheduled;  ///< With Grain::Atomics.
};

}  // namespace clprove::plan
