#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include <absl/container/flat_hash_map.h>
#include "explore/races/access.hpp"

namespace clprove::explore {

/// Time as a Shadow counts it: the barrier intervals of all groups, in the order that they run.
struct IntervalClock {
  std::uint32_t now = 1;
  std::uint32_t groupStart = 1;
  /// When each work-item of the group last touched a cell. Those of a larger group share entries.
  std::array<std::uint32_t, 1024> lastTouches{};

  std::uint32_t& lastTouchOf(std::uint64_t item) { return lastTouches[item % lastTouches.size()]; }
};

/// A word a cell that tells whether its accesses could conflict. It clears most kernels at the
/// cost of a few instructions an access; when it cannot, the accesses are logged and compared.
class Shadow {
 public:
  /// Local memory is new in each group, so earlier groups do not count. One that `isSparse` suits
  /// a few work-items with long strides, and has no summary.
  Shadow(unsigned cellShift, IntervalClock& clock, bool isLocal, bool isSparse = false)
      : shift_(cellShift), clock_(&clock), isLocal_(isLocal), isSparse_(isSparse) {}

  /// Accesses conflict unless they have the same mode, and that is not kExclusive.
  static constexpr std::uint8_t kShared = 1;
  static constexpr std::uint8_t kExclusive = 63;
  static std::uint8_t modeOf(Use use) {
    if (!use.modifies) return kShared + (use.isAtomic ? 1 : 0) + (use.writes ? 1 : 0);
    return use.family == 0 ? kExclusive : kShared + 2 + use.family;
  }

  /// 0 stands for no access.
  static std::uint32_t join(std::uint32_t seen, std::uint32_t mode) {
    return seen == 0 || seen == mode ? mode : mode == 0 ? seen : kExclusive;
  }
  static bool conflicts(std::uint32_t seen, std::uint32_t mode) {
    return seen != 0 && (seen != mode || mode == kExclusive);
  }

  /// For each cell, the mode of all its accesses together.
  [[nodiscard]] std::string summary() const {
    std::string modes(pages_.size() << kPageBits, 0);
    for (std::size_t page = 0; page < pages_.size(); ++page) {
      for (std::size_t at = 0; at < pages_[page].size(); ++at) {
        modes[page << kPageBits | at] =
            static_cast<char>(join(pages_[page][at].inEarlierGroups, pages_[page][at].inGroup));
      }
    }
    return modes;
  }

  /// False if the access may conflict with an earlier one. `item` is the index in the group.
  bool touch(std::uint64_t offset, unsigned bytes, std::uint8_t mode, std::uint32_t item) {
    clock_->lastTouchOf(item) = clock_->now;
    bool clear = touchCell(offset >> shift_, mode, item);
    for (std::uint64_t index = offset >> shift_; index < (offset + bytes - 1) >> shift_;) {
      clear &= touchCell(++index, mode, item);
    }
    return clear;
  }

 private:
  static constexpr unsigned kPageBits = 12;
  static constexpr std::uint32_t kSeveral = (1U << 14) - 1;

  struct Cell {
    std::uint32_t interval;
    std::uint32_t item : 14;  ///< Who touched it in that interval.
    std::uint32_t inInterval : 6;
    std::uint32_t inGroup : 6;
    std::uint32_t inEarlierGroups : 6;
  };

  [[gnu::noinline]] Cell& makeRoom(std::uint64_t index) {
    if (isSparse_) return scattered_[index];
    const std::uint64_t page = index >> kPageBits;
    if (page >= pages_.size()) pages_.resize(page + 1);
    pages_[page].resize(1U << kPageBits);
    return pages_[page][index & ((1U << kPageBits) - 1)];
  }

  bool touchCell(std::uint64_t index, std::uint32_t mode, std::uint32_t item) {
    const std::uint64_t page = index >> kPageBits;
    Cell& stored = page < pages_.size() && !pages_[page].empty()
                       ? pages_[page][index & ((1U << kPageBits) - 1)]
                       : makeRoom(index);
    Cell cell = stored;
    bool clear = true;
    if (cell.interval != clock_->now) {
      if (cell.interval < clock_->groupStart) {
        cell.inEarlierGroups = isLocal_ ? 0 : join(cell.inEarlierGroups, cell.inGroup);
        cell.inGroup = 0;
      }
      cell.interval = clock_->now;
      cell.inInterval = 0;
      cell.item = item < kSeveral ? item : kSeveral;
    } else if (cell.item != item || cell.item == kSeveral) {
      clear = !conflicts(cell.inInterval, mode);
      cell.item = kSeveral;
    }
    cell.inInterval = join(cell.inInterval, mode);
    cell.inGroup = join(cell.inGroup, mode);
    stored = cell;
    return clear && !conflicts(cell.inEarlierGroups, mode);
  }

  unsigned shift_;
  IntervalClock* clock_;
  bool isLocal_;
  bool isSparse_;
  std::vector<std::vector<Cell>> pages_;
  absl::flat_hash_map<std::uint64_t, Cell> scattered_;
};

}  // namespace clprove::explore
