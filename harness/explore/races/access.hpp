#pragma once

#include <cstdint>
#include <vector>

#include "explore/value.hpp"
#include "ir/instruction.hpp"

namespace clprove::explore {

/// What an access does, as far as races and the order of atomics are concerned.
struct Use {
  bool isAtomic = false;
  bool writes = false;    ///< As the memory model sees it: `atomic_or(p, 0)` does.
  bool modifies = false;  ///< It may change the value: `atomic_or(p, 0)` does not.
  /// Atomics of one family, other than 0, give the same state in any order.
  std::uint8_t family = 0;

  friend bool operator==(const Use&, const Use&) = default;
};

inline constexpr Use kRead{};
inline constexpr Use kWrite{false, true, true};

/// Whether two unordered atomics on the same bytes may give another result in the other order.
inline bool orderMatters(Use a, Use b) {
  return (a.modifies || b.modifies) && (a.family == 0 || a.family != b.family);
}

/// One access to shared memory.
struct Access {
  Value offset;  ///< From the start of the region.
  Value value;   ///< What a plain write stores.
  std::uint64_t item = 0;
  term::Term guard = term::kTrue;
  std::uint32_t pc = 0;
  std::uint32_t object = 0;
  std::uint32_t region = 0;  ///< Objects that alias share one.
  std::uint32_t epoch = 0;   ///< How many Syncs of its group came before.
  std::uint32_t copy = 0;    ///< Which asynchronous copy of the group does it; 0 for the work-item.
  std::uint32_t event = 0;   ///< That copy's event.
  std::uint32_t instant = 0;  ///< In lock step: see WarpOrder.
  std::uint8_t size = 0;
  Use use;
  bool isLocal = false;
  bool isImage = false;

  /// The flag that a barrier or a fence needs to order it.
  [[nodiscard]] std::uint8_t space() const {
    return isLocal ? ir::kLocalMemory : isImage ? ir::kImageMemory : ir::kGlobalMemory;
  }
};

/// Work-items of one group have met.
struct Sync {
  term::Term guard = term::kTrue;  ///< That all of them have; false where `arrivals` tells.
  std::uint8_t spaces = 0;         ///< The ir::Spaces that it orders.
  bool wholeGroup = true;  ///< Where anybody has come, the others of the group access nothing more.
  std::uint64_t firstItem = 0;  ///< Of those who may have met, whose ids are consecutive.
  std::uint64_t itemCount = 0;
  Value awaited;  ///< The event whose copies it completes, or 0.
  /// If they differ in that: for each of them, that it has come. It orders only those that have.
  std::vector<term::Term> arrivals;

  [[nodiscard]] term::Term arrivalOf(std::uint64_t item) const {
    if (item - firstItem >= itemCount) return term::kFalse;
    return arrivals.empty() ? guard : arrivals[item - firstItem];
  }
};

/// Decides which accesses are ordered, and reports the conflicts among the rest.
class RaceDetector {
 public:
  virtual ~RaceDetector() = default;
  virtual void record(const Access& access) = 0;
  virtual void synchronise(const Sync& sync) = 0;
};

}  // namespace clprove::explore
