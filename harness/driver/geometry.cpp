#include "driver/geometry.hpp"

#include <fmt/core.h>

#include "support/error.hpp"

namespace clprove::driver {
namespace {

void requireSize(const char* what, const plan::Extent& extent, unsigned dimensions,
                 std::uint64_t limit) {
  std::uint64_t total = 1;
  for (const std::uint64_t size : extent) {
    if (size == 0) {
      throw Error(
          fmt::format("the {} size {} has no work-items", what, formatExtent(extent, dimensions)));
    }
    if (__builtin_mul_overflow(total, size, &total) || total > limit) {
      throw Error(fmt::format("the {} size {} is past the limit of {} work-items", what,
                              formatExtent(extent, dimensions), limit));
    }
  }
}

void requireWholeGroups(const plan::Geometry& geometry, const plan::Extent& local) {
  plan::Extent rounded = geometry.global;
  for (unsigned axis = 0; axis < rounded.size(); ++axis) {
    rounded[axis] = (rounded[axis] + local[axis] - 1) / local[axis] * local[axis];
  }
  if (rounded == geometry.global) return;
  throw Error(fmt::format(
      "the local size {} does not divide the global size {}, so a runtime would refuse this "
      "launch; the next global size that it divides is {}",
      formatExtent(local, geometry.dimensions), formatExtent(geometry.global, geometry.dimensions),
      formatExtent(rounded, geometry.dimensions)));
}

}  // namespace

plan::Geometry checkedGeometry(plan::Geometry geometry, const ir::Function& kernel) {
  requireSize("global", geometry.global, geometry.dimensions, kMaxWorkItems);
  for (unsigned axis = 0; axis < geometry.global.size(); ++axis) {
    if (geometry.offset[axis] + geometry.global[axis] < geometry.offset[axis]) {
      throw Error("the offset plus the global size does not fit in 64 bits");
    }
  }
  if (const auto& required = kernel.requiredLocalSize) {
    const auto refuse = [&](const char* what, const plan::Extent& extent) {
      throw Error(fmt::format("kernel '{}' has reqd_work_group_size {}, but the {} size is {}",
                              kernel.name, formatExtent(*required, 3), what,
                              formatExtent(extent, geometry.dimensions)));
    };
    if (geometry.local && geometry.local != required) refuse("local", *geometry.local);
    for (unsigned axis = geometry.dimensions; axis < required->size(); ++axis) {
      if ((*required)[axis] != 1) refuse("global", geometry.global);
    }
    geometry.local = required;
  }
  if (geometry.local) {
    requireSize("local", *geometry.local, geometry.dimensions, kMaxGroupSize);
    if (!kernel.allowsPartialGroups) requireWholeGroups(geometry, *geometry.local);
  }
  return geometry;
}

std::string formatExtent(const plan::Extent& extent, unsigned dimensions) {
  std::string text = std::to_string(extent[0]);
  for (unsigned axis = 1; axis < dimensions; ++axis) text += fmt::format("x{}", extent[axis]);
  return text;
}

std::string describeLaunch(const plan::Geometry& geometry, const std::string& global) {
  const auto format = [&](const plan::Extent& extent) {
    return formatExtent(extent, geometry.dimensions);
  };
  std::string text = "the global size is " + (global.empty() ? format(geometry.global) : global);
  if (geometry.local) text += ", in groups of " + format(*geometry.local);
  if (geometry.offset != plan::Extent{}) text += ", at offset " + format(geometry.offset);
  return text;
}

}  // namespace clprove::driver
