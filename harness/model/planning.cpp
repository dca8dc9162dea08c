#include "model/planning.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "driver/geometry.hpp"
#include "explore/facts.hpp"
#include "model/arguments.hpp"
#include "model/memory.hpp"
#include "support/error.hpp"

namespace clprove::model {
namespace {

plan::Extent extentOf(const std::vector<std::int64_t>& sizes, const char* what,
                      std::size_t dimensions, std::int64_t least) {
  if (sizes.size() != dimensions) {
    throw Error(fmt::format("the global size has {} dimensions, but the {} has {}", dimensions,
                            what, sizes.size()));
  }
  plan::Extent extent;
  extent.fill(least);
  for (std::size_t i = 0; i < dimensions; ++i) {
    if (sizes[i] < least) throw Error(fmt::format("the {} cannot be {}", what, sizes[i]));
    extent[i] = sizes[i];
  }
  return extent;
}

plan::Geometry geometryOf(const detail::Launch& launch) {
  const std::size_t dimensions = launch.global.sizes.size();
  plan::Geometry geometry{static_cast<unsigned>(dimensions),
                          extentOf(launch.global.sizes, "global size", dimensions, 1)};
  if (!launch.local.empty()) geometry.local = extentOf(launch.local, "local size", dimensions, 1);
  if (!launch.offset.empty()) geometry.offset = extentOf(launch.offset, "offset", dimensions, 0);
  return geometry;
}

driver::Placement placementOf(const detail::Launch& launch, term::Store& terms) {
  const plan::Geometry geometry = geometryOf(launch);
  if (launch.global.open.empty()) return {geometry};
  std::vector<term::Term> sides;
  sides.reserve(launch.global.open.size());
  for (const detail::Expression side : launch.global.open) sides.push_back(side.term);
  driver::Placement placement = driver::openPlacement(sides, terms);
  if (std::ranges::count(placement.geometry.global, 0) != 0)
    throw Error("the global size is never 1 or more");
  placement.geometry.local = geometry.local;
  placement.geometry.offset = geometry.offset;
  return placement;
}

std::uint32_t addProgram(plan::Plan& plan, const detail::KernelSource& source,
                         const KernelLoader& load) {
  Program program = load(source.file);
  program.options = source.options;
  const auto known = std::find(plan.programs.begin(), plan.programs.end(), program);
  if (known != plan.programs.end()) return known - plan.programs.begin();
  plan.programs.push_back(std::move(program));
  return plan.programs.size() - 1;
}

/// Adds the launch without its arguments, and gives its kernel.
const ir::Function& addLaunch(plan::Plan& plan, const detail::Launch& launch,
                              const KernelLoader& load, driver::Compiler& compiler) {
  try {
    const std::uint32_t program = addProgram(plan, launch.kernel, load);
    const ir::Function& kernel = compiler.kernel(plan.programs[program], launch.kernel.name);
    driver::Placement placement = placementOf(launch, *plan.terms);
    const term::Term hasItems = std::exchange(placement.isValid, term::kTrue);
    const auto [geometry, open, hasWholeGroups] =
        driver::checkedPlacement(placement, kernel, *plan.terms);
    plan.launches.push_back({plan::Launch::Role::Kernel, program, kernel.name, geometry, {}, open});
    if (hasItems != term::kTrue)
      plan.assumptions.push_back(
          {hasItems, kernel.name + " is launched with 1 to 2^40 work-items"});
    if (hasWholeGroups != term::kTrue)
      plan.assumptions.push_back(
          {hasWholeGroups,
           fmt::format("the global size of {} is a multiple of {}", kernel.name,
                       driver::formatExtent(geometry.local.value(), geometry.dimensions))});
    return kernel;
  } catch (const BuildError&) {
    throw;
  } catch (const Error& error) {
    misuse(launch.global.where, error.what());
  }
}

}  // namespace

plan::Plan finishPlan(Recording& recording, const KernelLoader& load, driver::Compiler& compiler) {
  std::set<std::uint32_t> writable;
  for (const detail::Launch& launch : recording.launches) {
    const ir::Function& kernel = addLaunch(recording.plan, launch, load, compiler);
    auto& arguments = recording.plan.launches.back().arguments;
    arguments = bindArguments(recording, launch, kernel);
    // Read off the code, since a kernel can cast `const` away.
    const std::vector<bool> written = explore::Facts(kernel).written;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      const auto* buffer = std::get_if<plan::BufferArgument>(&arguments[i]);
      if (buffer != nullptr && written[kernel.parameters[i].object]) {
        writable.insert(buffer->buffer);
      }
    }
  }
  for (std::uint32_t buffer = 0; buffer < recording.buffers.size(); ++buffer) {
    const BufferRecord& record = recording.buffers[buffer];
    if (record.access == detail::Access::Output && record.uses.empty()) {
      misuse(record.where, fmt::format("no launch is given the output '{}'",
                                       recording.plan.buffers[buffer].name));
    }
    if (record.access == detail::Access::Input && writable.contains(buffer)) {
      claimUnchanged(recording, buffer);
    }
  }
  return std::move(recording.plan);
}

}  // namespace clprove::model
