#include "cli/check/planning.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/build_options.hpp"
#include "cli/check/arguments.hpp"
#include "cli/check/conditions.hpp"
#include "cli/check/element_types.hpp"
#include "cli/check/reference.hpp"
#include "cli/check/sides.hpp"
#include "cli/check/values.hpp"
#include "driver/geometry.hpp"
#include "prove/prove.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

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

using driver::Placement;

Sides globalSides(const char* flag, const std::string& text, const Names& names,
                  term::Store& store) {
  try {
    return parseSides(text, names, store, driver::kMaxWorkItems, driver::kMaxWorkItems);
  } catch (const Error& error) {
    throw Error(fmt::format("{} {}: {}", flag, quoteWord(text), error.what()));
  }
}

plan::Assumption describe(const Placement& placement, const Request& request) {
  const plan::Geometry& geometry = placement.geometry;
  std::string text = driver::describeLaunch(geometry, placement.open ? request.global : "");
  if (!request.grid.empty()) {
    text = fmt::format("the grid is {}, and each block is {}", request.grid,
                       driver::formatExtent(geometry.local.value(), geometry.dimensions));
  }
  if (!placement.open) return {.text = text};
  return {placement.isValid, text + ", for the values that make that a valid launch"};
}

/// The global size of a grid of blocks. The block gets as many dimensions.
std::string globalOf(const char* flag, const std::string& grid, std::optional<Sizes>& block) {
  if (!block) throw Error(fmt::format("{} needs the size of a block too: add --block", flag));
  std::vector<std::string> sides;
  if (mayBeExpression(grid)) {
    for (const std::string_view side : splitItems(grid)) sides.emplace_back(side);
  } else {
    const Sizes sizes = parseSizes(grid);
    for (unsigned axis = 0; axis < sizes.dimensions; ++axis)
      sides.push_back(std::to_string(sizes.extent[axis]));
  }
  if (sides.size() > 3) throw Error(fmt::format("{} has at most three dimensions", flag));
  block->dimensions = std::max<unsigned>(block->dimensions, sides.size());
  sides.resize(block->dimensions, "1");
  for (unsigned axis = 0; axis < sides.size(); ++axis)
    sides[axis] = fmt::format("({})*{}", sides[axis], block->extent[axis]);
  return join(sides, ",");
}

/// With its grids as global sizes too.
Request withGlobalSizes(Request request) {
  if (!request.grid.empty()) {
    request.global = globalOf("--grid", request.grid, request.local);
  }
  if (!request.referenceGrid.empty()) {
    if (!request.referenceLocal) request.referenceLocal = request.local;
    request.referenceGlobal =
        globalOf("--against-grid", request.referenceGrid, request.referenceLocal);
  }
  return request;
}

Placement requestedPlacement(const Request& request, const Names& names, term::Store& store) {
  const auto [global, open, isValid] = globalSides(
      request.grid.empty() ? "--global" : "--grid, in threads", request.global, names, store);
  plan::Geometry geometry{.dimensions = global.dimensions, .global = global.extent};
  if (request.local) {
    requireDimensions("--local", *request.local, global, 1);
    geometry.local = request.local->extent;
  }
  if (request.offset) {
    requireDimensions("--offset", *request.offset, global, 0);
    geometry.offset = request.offset->extent;
  }
  return {geometry, open, isValid};
}

/// A reference kernel is launched like the kernel, as far as the flags and its own needs allow.
Placement referencePlacement(const Request& request, const ir::Function& reference,
                             Placement placement, const Names& names, term::Store& store) {
  plan::Geometry& geometry = placement.geometry;
  if (!reference.isKernel) return {{.local = plan::Extent{1, 1, 1}}};
  if (reference.requiredLocalSize) geometry.local.reset();
  if (!request.referenceGlobal.empty()) {
    const Sides sides = globalSides("--against-global", request.referenceGlobal, names, store);
    const Sizes* global = &sides.most;
    placement.open = sides.open;
    placement.isValid = sides.isValid;
    bool keepsLocal = geometry.local && global->dimensions == geometry.dimensions && !sides.open;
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
    return driver::checkedPlacement(placement, reference, store);
  } catch (const Error& error) {
    throw Error(fmt::format("--against: {}", error.what()));
  }
}

/// An image with no size given may have any in which the kernel's positions lie.
void assumeNeededSides(plan::Plan& plan, const Bound& bound, driver::Compiler& compiler) {
  term::Store& store = *plan.terms;
  std::vector<term::Term> sides;
  for (const OpenSide& side : bound.sides) sides.push_back(bound.names.at(side.name).value);
  const plan::Settings settings;
  const Budget budget;
  const auto ask = [&](const std::exception& reason) {
    return Error(fmt::format("the image '{0}' needs a size, since {1}: --buffer {0}=WxH",
                             bound.sides[0].image, reason.what()));
  };
  std::vector<std::vector<std::string>> needed;
  try {
    needed = prove::neededSides({plan, compiler.code(plan), settings, budget}, sides);
  } catch (const GaveUp& reason) {
    throw ask(reason);
  }
  for (std::size_t at = 0; at < sides.size(); ++at) {
    for (const std::string& text : needed[at]) {
      const Integer least = parseExpression(text, bound.names, store);
      term::Term holds =
          store.compare(term::Op::Sle, least.value, store.resize(sides[at], term::kI64, true));
      for (const term::Term condition : least.conditions) holds = store.both(holds, condition);
      plan.assumptions.push_back(
          {holds, fmt::format("{} is at least {}", bound.sides[at].name, text)});
    }
  }
}

}  // namespace

plan::Plan makePlan(const Request& given, const std::string& path, const std::string& text,
                    driver::Compiler& compiler, ImageSides sides) {
  const Request request = withGlobalSizes(given);
  const Program source = programOf(path, text, request.buildOptions);
  const ir::Function& kernel = compiler.kernel(source, request.kernel);

  plan::Plan plan{.name = kernel.name, .programs = {source}};
  const ir::Function typed = typedSignature(request, kernel, source, compiler);
  const std::vector<Condition> conditions = appendConditions(request, typed, plan.programs[0]);

  std::optional<ir::Function> reference;
  if (!request.reference.empty()) {
    if (!request.referenceFile.empty() && !isSameFile(request.referenceFile, path)) {
      const std::string& file = request.referenceFile;
      Program& own =
          plan.programs.emplace_back(programOf(file, readSource(file), request.buildOptions));
      // A reference beside a CUDA kernel is C++, whatever its file is called.
      if (source.isCuda() && !isKernelFile(file)) own.language = kCuda;
      if (own.language != source.language) {
        std::erase_if(own.options, [](const std::string& option) {
          return !option.starts_with("-D") && !option.starts_with("-U") &&
                 !option.starts_with("-I");
        });
      }
    }
    const Program& home = plan.programs.size() > 1 ? plan.programs.back() : source;
    reference =
        withNamesOf(request, kernel, compiler.compile(home).function(request.reference), plan);
  }
  if ((!request.referenceGlobal.empty() || request.referenceLocal) &&
      (!reference || !reference->isKernel)) {
    throw Error("--against-global and --against-local need --against to name a kernel");
  }

  const Bound bound = bindArguments(request, typed, plan, reference ? &*reference : nullptr);
  const Placement placement = driver::checkedPlacement(
      requestedPlacement(request, bound.names, *plan.terms), kernel, *plan.terms);
  plan.assumptions.insert(plan.assumptions.begin(), describe(placement, request));
  const auto launch = [&](Role role, std::size_t program, const ir::Function& function,
                          const Placement& where) {
    plan.launches.push_back({role, static_cast<std::uint32_t>(program), function.name,
                             where.geometry, argumentsFor(function, bound.arguments), where.open});
  };
  launch(Role::Kernel, 0, kernel, placement);
  if (reference) {
    const Placement own =
        referencePlacement(request, *reference, placement, bound.names, *plan.terms);
    launch(Role::Reference, plan.programs.size() - 1, *reference, own);
    if (own.open && own.isValid != placement.isValid)
      plan.assumptions.push_back({own.isValid, "the reference's launch is a valid one too"});
  }
  for (const Condition& condition : conditions) {
    const ir::Function code =
        withVariablesOf(kernel, compiler.compile(plan.programs[0]).function(condition.function));
    const plan::Geometry geometry = conditionGeometry(condition, code, placement.geometry);
    const bool asksIds =
        std::ranges::count(code.code, ir::Opcode::Id, &ir::Instruction::opcode) != 0;
    launch(condition.role, 0, code, {geometry, asksIds ? placement.open : std::nullopt});
    if (condition.role == Role::Precondition) plan.assumptions.push_back({.text = condition.text});
  }
  std::stable_sort(plan.launches.begin(), plan.launches.end(),
                   [](const auto& first, const auto& second) { return first.role < second.role; });
  if (!bound.sides.empty() && sides == ImageSides::Stated) assumeNeededSides(plan, bound, compiler);
  return plan;
}

}  // namespace clprove::cli
