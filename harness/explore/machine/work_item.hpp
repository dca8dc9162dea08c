#pragma once

#include <absl/container/inlined_vector.h>

#include <array>
#include <cstdint>
#include <vector>

#include "explore/memory/storage.hpp"
#include "explore/value.hpp"

namespace clprove::explore {

/// A path of a work-item that waits further on in the code, to be joined or resumed.
struct PendingPath {
  std::uint32_t pc = 0;
  term::Term guard = term::kTrue;
  absl::InlinedVector<Value, 8> live;  ///< The registers that are live at `pc`.
  friend bool operator==(const PendingPath&, const PendingPath&) = default;
};

/// How often a loop has gone round under an ever narrower guard.
struct LoopCount {
  std::uint32_t pc = 0;
  term::Term guard = term::kTrue;
  std::uint32_t trips = 0;
  std::uint64_t counters = 0;  ///< The sum of its concrete registers at the last look.
};

/// Why a work-item is not running. Unless it has ended, its `pc` is at the instruction.
enum class Stop : std::uint8_t {
  None,
  Convergent,  ///< It waits for the others of its group or sub-group.
  Atomic,
  Fence,   ///< Only where schedules are searched.
  Access,  ///< Only where every access is scheduled.
  Pause,   ///< Only in lock step.
  Ended,
};

/// The guards of the running path and of the waiting ones exclude each other, and together cover
/// every case that can occur.
struct WorkItem {
  std::uint32_t pc = 0;
  term::Term guard = term::kTrue;
  Stop stop = Stop::None;
  bool hangs = false;  ///< It was ended because it never would.
  std::vector<Value> registers;
  std::vector<PendingPath> waiting;  ///< By falling `pc`; among equals, in the order of arrival.
  std::vector<Storage> memory;       ///< Its private objects.
  std::vector<LoopCount> loops;
  std::uint32_t serial = 0;  ///< For Context::freshIndex.

  std::uint64_t id = 0;
  std::uint32_t index = 0;  ///< In its group.
  std::array<std::uint32_t, 3> localId{};
  std::array<std::uint32_t, 3> groupSize{};
  std::array<Value, 3> groupId;

  /// The instruction at which the running path must give way to a waiting one.
  [[nodiscard]] std::uint32_t horizon() const {
    return waiting.empty() ? ~std::uint32_t{0} : waiting.back().pc;
  }
};

/// Whether a work-item has come back to the very state that it had.
bool isAsItWas(const Code& code, const WorkItem& before, const WorkItem& after);

}  // namespace clprove::explore
