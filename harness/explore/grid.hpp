#pragma once

#include <cstdint>
#include <string>

#include "plan/plan.hpp"

namespace clprove::explore {

/// A launch's index space, once the runtime has made its choices. A work-item's id is its group's
/// linear id times the size of a full group, plus its linear id in the group.
struct Grid {
  Grid(const plan::Geometry& geometry, const plan::Extent& localSize, std::uint32_t subGroup);

  [[nodiscard]] std::uint64_t groupCount() const { return groups[0] * groups[1] * groups[2]; }
  [[nodiscard]] std::uint64_t groupSize() const { return local[0] * local[1] * local[2]; }
  [[nodiscard]] std::uint64_t itemCount() const { return global[0] * global[1] * global[2]; }
  [[nodiscard]] bool isUniform() const { return groupCount() * groupSize() == itemCount(); }
  [[nodiscard]] std::uint64_t groupOf(std::uint64_t item) const { return item / groupSize(); }
  /// A number that the work-items of one sub-group share.
  [[nodiscard]] std::uint64_t subGroupOf(std::uint64_t item) const {
    return item - item % groupSize() % subGroupSize;
  }

  [[nodiscard]] plan::Extent groupId(std::uint64_t group) const;
  /// Smaller than `local` for the last groups of a launch that is not uniform.
  [[nodiscard]] plan::Extent sizeOf(std::uint64_t group) const;

  /// The work-item with this global id, less the offset.
  [[nodiscard]] std::uint64_t itemAt(const plan::Extent& id) const;

  /// By global id: "work-item 8", "work-item (3, 1)".
  [[nodiscard]] std::string itemName(std::uint64_t item) const;
  [[nodiscard]] std::string groupName(std::uint64_t group) const;

  unsigned dimensions;
  plan::Extent global;
  plan::Extent local;
  plan::Extent offset;
  plan::Extent groups{};
  std::uint32_t subGroupSize;
};

}  // namespace clprove::explore
