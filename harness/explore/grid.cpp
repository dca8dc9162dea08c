#include "explore/grid.hpp"

#include <algorithm>

namespace clprove::explore {

namespace {

plan::Extent unflatten(std::uint64_t linear, const plan::Extent& size) {
  return {linear % size[0], linear / size[0] % size[1], linear / size[0] / size[1]};
}

std::string formatId(const plan::Extent& id, unsigned dimensions) {
  std::string text = std::to_string(id[0]);
  for (unsigned d = 1; d < dimensions; ++d) text += ", " + std::to_string(id[d]);
  return dimensions == 1 ? text : "(" + text + ")";
}

}  // namespace

Grid::Grid(const plan::Geometry& geometry, const plan::Extent& localSize, std::uint32_t subGroup)
    : dimensions(geometry.dimensions),
      global(geometry.global),
      local(localSize),
      offset(geometry.offset),
      subGroupSize(subGroup) {
  for (unsigned d = 0; d < 3; ++d) groups[d] = (global[d] + local[d] - 1) / local[d];
}

plan::Extent Grid::groupId(std::uint64_t group) const { return unflatten(group, groups); }

plan::Extent Grid::sizeOf(std::uint64_t group) const {
  plan::Extent size = groupId(group);
  for (unsigned d = 0; d < 3; ++d) size[d] = std::min(local[d], global[d] - size[d] * local[d]);
  return size;
}

std::uint64_t Grid::itemAt(const plan::Extent& id) const {
  std::uint64_t group = 0;
  for (unsigned d = 3; d-- > 0;) group = group * groups[d] + id[d] / local[d];
  std::uint64_t index = 0;
  for (unsigned d = 3; d-- > 0;) index = index * sizeOf(group)[d] + id[d] % local[d];
  return group * groupSize() + index;
}

std::string Grid::itemName(std::uint64_t item) const {
  const plan::Extent group = groupId(groupOf(item));
  plan::Extent id = unflatten(item % groupSize(), sizeOf(groupOf(item)));
  for (unsigned d = 0; d < 3; ++d) id[d] += offset[d] + group[d] * local[d];
  return "work-item " + formatId(id, dimensions);
}

std::string Grid::groupName(std::uint64_t group) const {
  return "group " + formatId(groupId(group), dimensions);
}

}  // namespace clprove::explore
