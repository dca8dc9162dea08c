#include "prove/ledger/cases.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "plan/open_sizes.hpp"
#include "prove/ledger/entry_assumptions.hpp"
#include "prove/ledger/samples.hpp"
#include "support/error.hpp"

namespace clprove::prove {

using Role = plan::Launch::Role;
using term::Term;

namespace {

constexpr std::uint64_t kLargestGroup = 4096;
constexpr std::uint32_t kLargestSubGroup = 64;
constexpr std::uint64_t kMostDispatches = 4096;
/// Splitting is the first choice while it stays within both of these.
constexpr std::uint64_t kFewCases = 1100;
constexpr std::uint64_t kLittleWork = 1 << 21;
constexpr std::uint64_t kMostCases = 1 << 16;
constexpr std::uint64_t kMostLocalSizes = 64;
constexpr std::uint64_t kMostItemsOfAllSizes = 1 << 28;
/// Sizes that leave a partial group are all checked only if that takes at most so many work-items.
constexpr std::uint64_t kMostItemsWithPartialGroups = 1 << 26;
constexpr std::size_t kSampledPartialSizes = 8;

/// With `divides` false, also those that leave a partial group.
std::vector<plan::Extent> localSizesWithin(const plan::Extent& global, bool divides) {
  std::vector<plan::Extent> sizes{{1, 1, 1}};
  for (unsigned d = 0; d < 3; ++d) {
    const std::vector<plan::Extent> earlier = sizes;
    for (std::uint64_t size = 2; size <= std::min(global[d], kLargestGroup); ++size) {
      if (divides && global[d] % size != 0) continue;
      for (plan::Extent extent : earlier) {
        extent[d] = size;
        if (extent[0] * extent[1] * extent[2] <= kLargestGroup) sizes.push_back(extent);
      }
    }
  }
  return sizes;
}

std::uint64_t itemsAt(const Task& task, const term::Assignment& values) {
  std::uint64_t items = 0;
  for (std::uint32_t launch = 0; launch < task.plan.launches.size(); ++launch) {
    const plan::Extent global = plan::geometryAt(task.plan, launch, values).global;
    items += std::min(static_cast<double>(global[0]) * global[1] * global[2], 0x1p44);
  }
  return items;
}

bool mayFuseAnywhere(const ir::Function* function) {
  return function->isCuda &&
         std::ranges::count(function->code, term::Op::FMul, &ir::Instruction::op) != 0;
}

}  // namespace

Cases::Cases(const Task& task, explore::Session& session) : task_(task), session_(session) {
  if (std::ranges::count(task.plan.launches, Role::Kernel, &plan::Launch::role) == 0)
    throw Error("nothing is launched, so there is nothing to check");
  findSubGroupSizes();
  if (task.settings.exactFloats && std::ranges::any_of(task.code, mayFuseAnywhere))
    assumptions.emplace_back(
        "no product is fused with a sum in another statement, as with -fmad=false");
  findScalars();
  if (!splitSizesWithin(kFewCases, kLittleWork)) {
    areSamples_ = true;
    startFrom(sampleScalars(task, session, steering_, assumed_));
    omission_ = {
        .kind = plan::Kind::Limit,
        .message = "the launch follows scalars that have too many values to check one by one",
        .help = "try narrower ranges"};
  }
  splitWithin(std::min(kFewCases, kLittleWork / work_));
}

void Cases::multiply(std::vector<term::Assignment>& all, const Scalar& scalar) const {
  for (const term::Assignment& earlier : std::exchange(all, {})) {
    for (std::uint64_t step = 0; step < scalar.count; ++step)
      all.emplace_back(earlier).cells[{scalar.symbol, 0}] = valueOf(scalar, step);
  }
}

std::vector<term::Assignment> Cases::valuesOfNarrowScalars(std::uint64_t widest,
                                                           std::uint64_t most) const {
  std::vector<Scalar> narrow = scalars_;
  narrow.insert(narrow.end(), sizes_.begin(), sizes_.end());
  std::ranges::stable_sort(narrow, {}, &Scalar::count);
  std::vector<Term> localSizes;
  for (const plan::Launch& launch : task_.plan.launches) {
    for (const plan::Argument& argument : launch.arguments) {
      if (const auto* local = std::get_if<plan::LocalArgument>(&argument);
          local != nullptr && local->bytes != term::kNone)
        localSizes.push_back(local->bytes);
    }
  }
  localSizes = term::reachable(session_.terms, localSizes);
  std::vector<term::Assignment> all(1);
  for (const bool takesLocal : {true, false}) {
    for (const Scalar& scalar : narrow) {
      const bool isLocal = std::ranges::count(localSizes, session_.terms.input(scalar.symbol)) != 0;
      if (isLocal == takesLocal && scalar.count != 0 && (isLocal || scalar.count <= widest) &&
          all.size() * scalar.count <= (isLocal ? kMostLocalSizes : most))
        multiply(all, scalar);
    }
  }
  return all;
}

bool Cases::splitSizesWithin(std::uint64_t mostCases, std::uint64_t mostWork) {
  std::vector<term::Assignment> all(1);
  for (const Scalar& scalar : sizes_) {
    if (scalar.count == 0 || all.size() * scalar.count > mostCases) return false;
    multiply(all, scalar);
  }
  if (!sizes_.empty() && all.size() * itemsAt(task_, all.back()) > mostWork) return false;
  areSamples_ = false;
  omission_.reset();
  startFrom(all);
  return true;
}

void Cases::startFrom(const std::vector<term::Assignment>& values) {
  starts_.clear();
  work_ = 1;
  for (const term::Assignment& one : values) {
    work_ = std::max(work_, itemsAt(task_, one));
    std::vector<plan::Dispatch> dispatches = dispatchesAt(one);
    if (areSamples_ && dispatches.size() > 2)
      dispatches = {dispatches[dispatches.size() / 2], dispatches.back()};
    for (plan::Dispatch& dispatch : dispatches) starts_.push_back({std::move(dispatch), one});
  }
}

const std::vector<explore::Case>& Cases::samples() const {
  if (areSamples_) return starts_;
  if (!samples_.empty()) return samples_;
  if (!leavesScalarsOpen() || !sizes_.empty()) {
    for (const std::uint64_t number : std::set<std::uint64_t>{0, count() / 2, count() - 1})
      samples_.push_back(at(number));
    return samples_;
  }
  for (term::Assignment& values : sampleScalars(task_, session_, steering_, assumed_))
    samples_.push_back(
        {starts_[samples_.size() * (starts_.size() / 3 + 1) % starts_.size()].dispatch,
         std::move(values)});
  return samples_;
}

std::vector<explore::Case> Cases::largeSamples(std::uint64_t mostElements) const {
  const term::Assignment small = withAllSizes(samples()[samples().size() / 4].fixed);
  std::vector<explore::Case> all;
  for (const term::SymbolId scalar : steering_) {
    if (const auto values = raised(task_, small, scalar, assumed_, mostElements)) {
      const std::vector<plan::Dispatch> dispatches = Cases(*this).dispatchesAt(*values);
      all.push_back({dispatches[dispatches.size() / 2], *values});
    }
  }
  return all;
}

std::uint64_t Cases::valueOf(const Scalar& scalar, std::uint64_t step) const {
  return (scalar.first + step) & session_.terms.symbol(scalar.symbol).scalar.type.mask();
}

std::vector<plan::Extent> Cases::localSizesOf(std::uint32_t launch,
                                              const plan::Geometry& geometry) {
  const ir::Function& function = *task_.code[launch];
  if (geometry.local) return {*geometry.local};
  if (function.requiredLocalSize) return {*function.requiredLocalSize};
  // Groups of one are the worst case for a kernel that cannot tell: nothing orders anything.
  if (!session_.codeOf(function).facts.dependsOnGroups) return {{1, 1, 1}};
  const bool mayBePartial = function.allowsPartialGroups && function.isKernel;
  if (task_.plan.launches[launch].geometry.global != plan::Extent{1, 1, 1}) {
    assumptions.push_back(fmt::format("the runtime picks a local size{} of at most {} work-items",
                                      mayBePartial ? "" : " that divides the global size,",
                                      kLargestGroup));
  }
  std::vector<plan::Extent> sizes = localSizesWithin(geometry.global, true);
  if (!mayBePartial) return sizes;
  std::vector<plan::Extent> others = localSizesWithin(geometry.global, false);
  std::erase_if(others, [&](const plan::Extent& size) {
    return explore::Grid(geometry, size, 1).isUniform();
  });
  if (others.size() > std::min(kMostItemsWithPartialGroups / work_, kMostDispatches / 2)) {
    others.resize(std::min(others.size(), kSampledPartialSizes));
    omission_ = {.kind = plan::Kind::Limit,
                 .message =
                     "from OpenCL 2.0 on a runtime may choose any local size, and leave the "
                     "last group smaller; those are too many to check",
                 .help = "give the local size, or build with -cl-uniform-work-group-size"};
  }
  sizes.insert(sizes.end(), others.begin(), others.end());
  return sizes;
}

std::vector<plan::Dispatch> Cases::dispatchesAt(const term::Assignment& values) {
  const std::vector<plan::Launch>& launches = task_.plan.launches;
  const auto kernel =
      std::find_if(launches.begin(), launches.end(),
                   [](const plan::Launch& launch) { return launch.role == Role::Kernel; });
  // A condition that runs on the kernel's launch sees the kernel's groups.
  const auto followsKernel = [&](const plan::Launch& launch) {
    return (launch.role == Role::Precondition || launch.role == Role::Postcondition) &&
           launch.geometry.global == kernel->geometry.global && !launch.geometry.local &&
           (kernel->geometry.local ||
            session_.codeOf(*task_.code[kernel - launches.begin()]).facts.dependsOnGroups);
  };
  std::vector<plan::Dispatch> dispatches(1);
  for (std::uint32_t launch = 0; launch < launches.size(); ++launch) {
    std::vector<plan::Extent> sizes =
        followsKernel(launches[launch])
            ? std::vector<plan::Extent>(1)
            : localSizesOf(launch, plan::geometryAt(task_.plan, launch, values));
    if (dispatches.size() * sizes.size() > kMostDispatches) {
      sizes.resize(
          std::min({sizes.size(), kSampledPartialSizes, kMostDispatches / dispatches.size()}));
      omission_ = {
          .kind = plan::Kind::Limit,
          .message = fmt::format("a runtime has more than {} ways to choose the local sizes",
                                 kMostDispatches),
          .help = "give the local size"};
    }
    for (const plan::Dispatch& earlier : std::exchange(dispatches, {})) {
      for (const plan::Extent& size : sizes)
        dispatches.emplace_back(earlier).localSizes.push_back(size);
    }
  }
  for (plan::Dispatch dispatch : std::exchange(dispatches, {})) {
    for (std::uint32_t launch = 0; launch < launches.size(); ++launch) {
      if (followsKernel(launches[launch]))
        dispatch.localSizes[launch] = dispatch.localSizes[kernel - launches.begin()];
    }
    for (const std::uint32_t size : subGroupSizes_)
      dispatches.emplace_back(dispatch).subGroupSize = size;
  }
  return dispatches;
}

void Cases::findSubGroupSizes() {
  std::set<std::optional<std::uint32_t>> required;  // Of the launches that use sub-groups.
  bool hasWarps = false;
  for (const ir::Function* function : task_.code) {
    if (!session_.codeOf(*function).facts.usesSubGroups) continue;
    required.insert(function->requiredSubGroupSize);
    hasWarps |= function->isCuda;
  }
  if (required.empty()) return;
  std::optional<std::uint32_t> subGroupSize = task_.settings.subGroupSize;
  if (!subGroupSize && required.size() == 1) subGroupSize = *required.begin();
  if (hasWarps && subGroupSize.value_or(ir::kMaskLanes) != ir::kMaskLanes)
    throw Error("a warp has 32 threads; leave out --sub-group-size");
  if (hasWarps) subGroupSize = ir::kMaskLanes;
  assumptions.push_back(
      fmt::format("sub-groups are runs of {} consecutive work-items",
                  subGroupSize ? std::to_string(*subGroupSize) : "1, 2, 4, 8, 16, 32 or 64"));
  subGroupSizes_.clear();
  for (std::uint32_t size = subGroupSize.value_or(1);
       size <= subGroupSize.value_or(kLargestSubGroup); size *= 2)
    subGroupSizes_.push_back(size);
}

std::vector<Term> Cases::steeringTerms() const {
  std::vector<Term> terms = plan::openSizes(task_.plan);
  for (const plan::Loop& loop : task_.plan.loops) terms.push_back(loop.count);
  for (const plan::Buffer& buffer : task_.plan.buffers) {
    terms.push_back(buffer.count);
    if (buffer.bounds) terms.insert(terms.end(), buffer.bounds->begin(), buffer.bounds->end());
    for (const plan::FieldBound& bound : buffer.fieldBounds)
      terms.insert(terms.end(), bound.ends.begin(), bound.ends.end());
  }
  for (std::size_t launch = 0; launch < task_.code.size(); ++launch) {
    const ir::Function& function = *task_.code[launch];
    const plan::Launch& planned = task_.plan.launches[launch];
    if (planned.role == Role::Precondition) continue;
    for (std::size_t at = 0; at < std::min(planned.arguments.size(), function.parameters.size());
         ++at) {
      if (const auto* local = std::get_if<plan::LocalArgument>(&planned.arguments[at]))
        terms.push_back(local->bytes);
      const auto* value = std::get_if<plan::ValueArgument>(&planned.arguments[at]);
      const std::vector<ir::Reg>& registers = function.parameters[at].registers;
      for (std::size_t field = 0;
           value != nullptr && field < std::min(registers.size(), value->fields.size()); ++field) {
        if (session_.codeOf(function).facts.steers[registers[field]])
          terms.push_back(value->fields[field]);
      }
    }
  }
  std::erase(terms, term::kNone);
  return terms;
}

void Cases::findScalars() {
  term::Store& terms = session_.terms;
  std::vector<Term> leaves = term::reachable(terms, steeringTerms());
  std::erase_if(leaves, [&](Term leaf) {
    const term::Node& node = terms.node(leaf);
    return node.op != term::Op::Input || node.type.isFloat() || terms.symbol(node.c).isArray ||
           terms.symbol(node.c).role != term::Symbol::Role::Input;
  });
  if (leaves.empty()) return;

  // Assumptions often bound a scalar more tightly than its range does.
  assumed_ = entryAssumptions(task_, session_);
  const std::vector<Term> followed = term::reachable(terms, plan::openSizes(task_.plan));
  for (const Term leaf : leaves) {
    const term::SymbolId symbol = terms.node(leaf).c;
    const term::Interval range = session_.intervals.under(assumed_, leaf);
    const bool isSigned = terms.symbol(symbol).scalar.isSigned;
    const std::uint64_t first = isSigned ? range.signedLow : range.unsignedLow;
    const std::uint64_t span = (isSigned ? range.signedHigh : range.unsignedHigh) - first;
    const term::Type type = terms.type(leaf);
    steering_.push_back(symbol);
    if (std::ranges::count(followed, leaf) != 0) {
      sizes_.push_back({symbol, first, span < kMostCases ? span + 1 : 0});
      continue;
    }
    if (span < kMostCases && span < type.mask()) scalars_.push_back({symbol, first, span + 1});
    const term::Interval stated = session_.intervals.of(leaf);
    Term clamped = leaf;
    if (isSigned ? range.signedLow > stated.signedLow : range.unsignedLow > stated.unsignedLow) {
      clamped = terms.binary(isSigned ? term::Op::SMax : term::Op::UMax, clamped,
                             terms.constant(type, first & type.mask()));
    }
    if (isSigned ? range.signedHigh < stated.signedHigh
                 : range.unsignedHigh < stated.unsignedHigh) {
      clamped = terms.binary(isSigned ? term::Op::SMin : term::Op::UMin, clamped,
                             terms.constant(type, (first + span) & type.mask()));
    }
    if (clamped != leaf) clamped_[leaf] = clamped;
  }
  std::stable_sort(scalars_.begin(), scalars_.end(),
                   [](const Scalar& a, const Scalar& b) { return a.count < b.count; });
}

bool Cases::splitWithin(std::uint64_t mostCases) {
  const std::size_t before = split_;
  while (!areSamples_ && split_ < scalars_.size() &&
         (scalars_[split_].count == 1 || count() * scalars_[split_].count <= mostCases))
    ++split_;
  return split_ != before;
}

term::Assignment Cases::withAllSizes(term::Assignment scalars) const {
  for (const term::SymbolId scalar : steering_)
    scalars.cells.try_emplace({scalar, 0}, scalars.get(session_.terms, scalar, 0));
  return scalars;
}

bool Cases::refine() {
  const bool hasAllSizes = areSamples_ && splitSizesWithin(kMostCases, kMostItemsOfAllSizes);
  return splitWithin(kMostCases) || hasAllSizes;
}

std::uint64_t Cases::count() const {
  std::uint64_t total = starts_.size();
  for (std::size_t at = 0; at < split_; ++at) total *= scalars_[at].count;
  return total;
}

explore::Case Cases::at(std::uint64_t number) const {
  explore::Case result = starts_[number % starts_.size()];
  if (!areSamples_) result.clamped = clamped_;
  number /= starts_.size();
  for (std::size_t at = 0; at < split_; ++at) {
    const Scalar& scalar = scalars_[at];
    result.fixed.cells[{scalar.symbol, 0}] = valueOf(scalar, number % scalar.count);
    result.clamped.erase(session_.terms.input(scalar.symbol));
    number /= scalar.count;
  }
  return result;
}

}  // namespace clprove::prove
