#include "cli/check/planning.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/build_options.hpp"
#include "cli/check/arguments.hpp"
#include "cli/check/conditions.hpp"
#include "cli/check/reference.hpp"
#include "driver/geometry.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace clprove::cli {
namespace {

using Role = plan::Launch::Role;

/// Sizes may have more dimensions than the global size, if those change nothing: 16,1 is 16.
void requireDimensions(const char* flag, const Sizes& sizes, const Sizes& global,
                       std::uint64_t fill) {
  const bool isPadded = std::all_of(sizes.extent.begin() + global.dimensions, sizes.extent.end(),
                                    [&](std::uint64_t size) { return size == fill; });
  const bool isCovered = std::all_of(global.extent.begin() + sizes.dimensions, global.extent.end(),
                                     [](std::uint64_t size) { return size == 1; });
  if (!isPadded || !isCovered) {
    throw Error(fmt::format("{} has {} dimension{}, but the global size has {}", flag,
                            sizes.dimensions, sizes.dimensions == 1 ? "" : "s", global.dimensions));
  }
}

plan::Geometry requestedGeometry(const Request& request) {
  const Sizes& global = request.global.value();
  plan::Geometry geometry{.dimensions = global.dimensions, .global = global.extent};
  if (request.local) {
    requireDimensions("--local", *request.local, global, 1);
    geometry.local = request.local->extent;
  }
  if (request.offset) {
    requireDimensions("--offset", *request.offset, global, 0);
    geometry.offset = request.offset->extent;
  }
  return geometry;
}

/// A reference kernel is launched like the kernel, as far as the flags and its own needs allow.
plan::Geometry referenceGeometry(const Request& request, const ir::Function& reference,
                                 plan::Geometry geometry) {
  if (!reference.isKernel) return {.local = plan::Extent{1, 1, 1}};
  if (reference.requiredLocalSize) geometry.local.reset();
  if (const std::optional<Sizes>& global = request.referenceGlobal) {
    bool keepsLocal = geometry.local && global->dimensions == geometry.dimensions;
    for (unsigned axis = 0; keepsLocal && axis < geometry.dimensions; ++axis) {
      keepsLocal = global->extent[axis] % (*geometry.local)[axis] == 0;
    }
    if (!keepsLocal) geometry.local.reset();
    std::fill(geometry.offset.begin() + global->dimensions, geometry.offset.end(), 0);
    geometry.dimensions = global->dimensions;
    geometry.global = global->extent;
  }
  if (const std::optional<Sizes>& local = request.referenceLocal) {
    requireDimensions("--against-local", *local, {geometry.global, geometry.dimensions}, 1);
    geometry.local = local->extent;
  }
  try {
    return driver::checkedGeometry(geometry, reference);
  } catch (const Error& error) {
    throw Error(fmt::format("--against: {}", error.what()));
  }
}

}  // namespace

plan::Plan makePlan(const Request& request, const std::string& path, const std::string& text,
                    driver::Compiler& compiler) {
  const Program source{.path = path, .text = text, .options = request.buildOptions};
  const ir::Function& kernel = compiler.kernel(source, request.kernel);
  const plan::Geometry geometry = driver::checkedGeometry(requestedGeometry(request), kernel);

  plan::Plan plan{.name = kernel.name, .programs = {source}};
  plan.assumptions.push_back({.text = driver::describeLaunch(geometry)});
  const std::vector<Condition> conditions = appendConditions(request, kernel, plan.programs[0]);

  const ir::Function* reference = nullptr;
  if (!request.reference.empty()) {
    if (!request.referenceFile.empty() && !isSameFile(request.referenceFile, path)) {
      plan.programs.push_back({.path = request.referenceFile,
                               .text = readSource(request.referenceFile),
                               .options = request.buildOptions});
    }
    const Program& home = plan.programs.size() > 1 ? plan.programs.back() : source;
    reference = &compiler.compile(home).function(request.reference);
  }
  if ((request.referenceGlobal || request.referenceLocal) &&
      (reference == nullptr || !reference->isKernel)) {
    throw Error("--against-global and --against-local need --against to name a kernel");
  }

  const Arguments arguments = bindArguments(
      request, reference != nullptr ? mergeParameters(kernel, *reference) : kernel.parameters,
      plan);
  const auto launch = [&](Role role, std::size_t program, const ir::Function& function,
                          const plan::Geometry& where) {
    plan.launches.push_back({role, static_cast<std::uint32_t>(program), function.name, where,
                             argumentsFor(function, arguments)});
  };
  launch(Role::Kernel, 0, kernel, geometry);
  if (reference != nullptr) {
    launch(Role::Reference, plan.programs.size() - 1, *reference,
           referenceGeometry(request, *reference, geometry));
  }
  for (const Condition& condition : conditions) {
    const ir::Function& code = compiler.compile(plan.programs[0]).function(condition.function);
    launch(condition.role, 0, code, conditionGeometry(condition, code, geometry));
    if (condition.role == Role::Precondition) plan.assumptions.push_back({.text = condition.text});
  }
  std::stable_sort(plan.launches.begin(), plan.launches.end(),
                   [](const auto& first, const auto& second) { return first.role < second.role; });
  return plan;
}

}  // namespace clprove::cli
