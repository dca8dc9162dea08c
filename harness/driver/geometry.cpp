#include "driver/geometry.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "support/error.hpp"
#include "term/intervals.hpp"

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

constexpr plan::Extent kLargestGrid{(std::uint64_t{1} << 31) - 1, 65535, 65535};

void requireCudaLimits(const plan::Geometry& geometry, const ir::Function& kernel) {
  constexpr std::uint64_t kLargestBlock = 1024;
  constexpr std::uint64_t kDeepestBlock = 64;
  constexpr std::uint64_t kMostStaticShared = 48 << 10;
  const auto refuse = [](const std::string& reason) {
    throw Error(reason + ", so CUDA would refuse this launch");
  };
  if (geometry.offset != plan::Extent{}) throw Error("a CUDA launch has no offset");
  std::uint64_t shared = 0;
  for (const ir::Object& object : kernel.objects)
    shared += object.space == ir::Space::Local ? object.size : 0;
  if (shared > kMostStaticShared) {
    refuse(fmt::format("kernel '{}' declares {} bytes of shared memory, and the limit is {}",
                       kernel.name, shared, kMostStaticShared));
  }
  if (!geometry.local) return;
  const plan::Extent& block = *geometry.local;
  const std::string shown = formatExtent(block, geometry.dimensions);
  const std::uint64_t threads = block[0] * block[1] * block[2];
  if (threads > kLargestBlock || block[2] > kDeepestBlock)
    refuse(fmt::format("a block of {} has more than {} threads, or {} in z", shown, kLargestBlock,
                       kDeepestBlock));
  if (threads > kernel.largestGroup.value_or(threads)) {
    refuse(fmt::format("kernel '{}' has __launch_bounds__({}), but a block is {}", kernel.name,
                       *kernel.largestGroup, shown));
  }
  for (unsigned axis = 0; axis < 3; ++axis) {
    if (geometry.global[axis] / block[axis] > kLargestGrid.at(axis))
      refuse(fmt::format("the grid has more than {} blocks in {}", kLargestGrid.at(axis),
                         "xyz"[axis]));
  }
}

/// By its form, as a size that is rounded up is.
bool isMultiple(term::Store& store, term::Term size, std::uint64_t unit) {
  term::Intervals intervals(store);
  const term::Node& node = store.node(size);
  if (std::has_single_bit(unit)) return intervals.of(size).trailingZeros >= std::countr_zero(unit);
  if (node.op == term::Op::SExt || node.op == term::Op::ZExt)
    return isMultiple(store, node.a, unit);
  return node.op == term::Op::Mul && store.isConstant(node.b) &&
         store.immediate(node.b) % unit == 0 &&
         intervals.of(node.a).unsignedHigh <= (node.type.mask() >> 1) / store.immediate(node.b);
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
  if (kernel.isCuda && kernel.isKernel) requireCudaLimits(geometry, kernel);
  return geometry;
}

Placement openPlacement(std::span<const term::Term> sides, term::Store& store,
                        std::uint64_t longest, std::uint64_t largest) {
  const auto number = [&](std::uint64_t value) { return store.constant(term::kI64, value); };
  Placement placement{{.dimensions = static_cast<unsigned>(sides.size())},
                      {{number(1), number(1), number(1)}}};
  term::Intervals intervals(store);
  const auto require = [&](term::Term condition) {
    if (intervals.truth(condition) != true)
      placement.isValid = store.both(placement.isValid, condition);
  };
  term::Term product = number(1);
  for (std::size_t axis = 0; axis < sides.size(); ++axis) {
    const term::Term side = (*placement.open)[axis] = sides[axis];
    const std::uint64_t most = std::max<std::int64_t>(intervals.of(side).signedHigh, 0);
    placement.geometry.global[axis] = store.isConstant(side) ? most : std::min(most, longest);
    require(store.compare(term::Op::Slt, number(0), side));
    require(store.compare(term::Op::Sle, side, number(longest)));
    require(store.negate(store.compare(term::Op::SMulOverflows, product, side)));
    product = store.binary(term::Op::Mul, product, side);
  }
  if (std::ranges::all_of(sides, [&](term::Term side) { return store.isConstant(side); }))
    return {placement.geometry};
  require(store.compare(term::Op::Sle, product, number(largest)));
  return placement;
}

Placement checkedPlacement(Placement placement, const ir::Function& kernel, term::Store& store) {
  plan::Geometry& geometry = placement.geometry;
  const plan::Extent most = geometry.global;
  const auto isOpen = [&](unsigned axis) {
    return placement.open && !store.isConstant((*placement.open)[axis]);
  };
  for (unsigned axis = 0; axis < 3; ++axis) {
    if (isOpen(axis))
      geometry.global[axis] = std::max<std::uint64_t>(
          geometry.local.value_or(kernel.requiredLocalSize.value_or(plan::Extent{1, 1, 1}))[axis],
          1);
    if (isOpen(axis) && geometry.offset[axis] + most[axis] < most[axis])
      throw Error("the offset plus the global size does not fit in 64 bits");
  }
  geometry = checkedGeometry(geometry, kernel);
  geometry.global = most;
  for (unsigned axis = 0; axis < 3 && kernel.isCuda && geometry.local; ++axis) {
    const std::uint64_t longest = kLargestGrid.at(axis) * (*geometry.local)[axis];
    if (!isOpen(axis) || most[axis] <= longest) continue;
    geometry.global[axis] = longest;
    placement.isValid = store.both(
        placement.isValid,
        store.compare(term::Op::Sle, (*placement.open)[axis], store.constant(term::kI64, longest)));
  }
  for (unsigned axis = 0; axis < 3 && geometry.local && !kernel.allowsPartialGroups; ++axis) {
    if (!isOpen(axis) || isMultiple(store, (*placement.open)[axis], (*geometry.local)[axis]))
      continue;
    const term::Term rest = store.binary(term::Op::URem, (*placement.open)[axis],
                                         store.constant(term::kI64, (*geometry.local)[axis]));
    placement.isValid =
        store.both(placement.isValid, store.eq(rest, store.constant(term::kI64, 0)));
  }
  return placement;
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
