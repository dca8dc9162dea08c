#include "prove/ledger/cases.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "prove/ledger/entry_assumptions.hpp"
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

}  // namespace

Cases::Cases(const Task& task, explore::Session& session) : task_(task), session_(session) {
  for (const plan::Launch& launch : task.plan.launches) {
    work_ += launch.geometry.global[0] * launch.geometry.global[1] * launch.geometry.global[2];
  }
  findDispatches();
  findScalars();
  splitWithin(std::min(kFewCases, kLittleWork / work_));
}

std::vector<plan::Extent> Cases::localSizesOf(std::uint32_t launch) {
  const plan::Geometry& geometry = task_.plan.launches[launch].geometry;
  const ir::Function& function = *task_.code[launch];
  if (geometry.local) return {*geometry.local};
  if (function.requiredLocalSize) return {*function.requiredLocalSize};
  // Groups of one are the worst case for a kernel that cannot tell: nothing orders anything.
  if (!session_.codeOf(function).facts.dependsOnGroups) return {{1, 1, 1}};
  const bool mayBePartial = function.allowsPartialGroups && function.isKernel;
  if (geometry.global != plan::Extent{1, 1, 1}) {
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

void Cases::findDispatches() {
  const std::vector<plan::Launch>& launches = task_.plan.launches;
  const auto kernel =
      std::find_if(launches.begin(), launches.end(),
                   [](const plan::Launch& launch) { return launch.role == Role::Kernel; });
  if (kernel == launches.end()) throw Error("nothing is launched, so there is nothing to check");
  // A condition that runs on the kernel's launch sees the kernel's groups.
  const auto followsKernel = [&](const plan::Launch& launch) {
    return (launch.role == Role::Precondition || launch.role == Role::Postcondition) &&
           launch.geometry.global == kernel->geometry.global && !launch.geometry.local &&
           (kernel->geometry.local ||
            session_.codeOf(*task_.code[kernel - launches.begin()]).facts.dependsOnGroups);
  };
  dispatches_.emplace_back();
  std::set<std::optional<std::uint32_t>> required;  // Of the launches that use sub-groups.
  for (std::uint32_t launch = 0; launch < launches.size(); ++launch) {
    if (session_.codeOf(*task_.code[launch]).facts.usesSubGroups) {
      required.insert(task_.code[launch]->requiredSubGroupSize);
    }
    const std::vector<plan::Extent> sizes =
        followsKernel(launches[launch]) ? std::vector<plan::Extent>(1) : localSizesOf(launch);
    if (dispatches_.size() * sizes.size() > kMostDispatches) {
      throw GaveUp(
          GaveUp::Reason::Limit,
          fmt::format("a runtime has more than {} ways to choose the local sizes", kMostDispatches),
          "give the local size");
    }
    for (const plan::Dispatch& earlier : std::exchange(dispatches_, {})) {
      for (const plan::Extent& size : sizes)
        dispatches_.emplace_back(earlier).localSizes.push_back(size);
    }
  }
  for (plan::Dispatch& dispatch : dispatches_) {
    for (std::uint32_t launch = 0; launch < launches.size(); ++launch) {
      if (followsKernel(launches[launch]))
        dispatch.localSizes[launch] = dispatch.localSizes[kernel - launches.begin()];
    }
  }
  if (required.empty()) return;
  std::optional<std::uint32_t> subGroupSize = task_.settings.subGroupSize;
  if (!subGroupSize && required.size() == 1) subGroupSize = *required.begin();
  assumptions.push_back(
      fmt::format("sub-groups are runs of {} consecutive work-items",
                  subGroupSize ? std::to_string(*subGroupSize) : "1, 2, 4, 8, 16, 32 or 64"));
  for (plan::Dispatch dispatch : std::exchange(dispatches_, {})) {
    for (std::uint32_t size = subGroupSize.value_or(1);
         size <= subGroupSize.value_or(kLargestSubGroup); size *= 2) {
      dispatch.subGroupSize = size;
      dispatches_.push_back(dispatch);
    }
  }
}

std::vector<Term> Cases::steeringTerms() const {
  std::vector<Term> terms;
  for (const plan::Buffer& buffer : task_.plan.buffers) terms.push_back(buffer.count);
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
  steering_ = leaves.size();
  if (leaves.empty()) return;

  // Assumptions often bound a scalar more tightly than its range does.
  const Term assumed = entryAssumptions(task_, session_);
  for (const Term leaf : leaves) {
    const term::SymbolId symbol = terms.node(leaf).c;
    const term::Interval range = session_.intervals.under(assumed, leaf);
    const bool isSigned = terms.symbol(symbol).scalar.isSigned;
    const std::uint64_t first = isSigned ? range.signedLow : range.unsignedLow;
    const std::uint64_t span = (isSigned ? range.signedHigh : range.unsignedHigh) - first;
    const term::Type type = terms.type(leaf);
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
  while (split_ < scalars_.size() &&
         (scalars_[split_].count == 1 || count() * scalars_[split_].count <= mostCases))
    ++split_;
  return split_ != before;
}

bool Cases::refine() { return splitWithin(kMostCases); }

std::uint64_t Cases::count() const {
  std::uint64_t total = dispatches_.size();
  for (std::size_t at = 0; at < split_; ++at) total *= scalars_[at].count;
  return total;
}

std::optional<explore::Case> Cases::unsplit() const {
  if (dispatches_.size() != 1) return std::nullopt;
  return explore::Case{.dispatch = dispatches_[0], .clamped = clamped_};
}

explore::Case Cases::at(std::uint64_t number) const {
  explore::Case result{dispatches_[number % dispatches_.size()]};
  result.clamped = clamped_;
  number /= dispatches_.size();
  for (std::size_t at = 0; at < split_; ++at) {
    const Scalar& scalar = scalars_[at];
    result.fixed.cells[{scalar.symbol, 0}] =
        (scalar.first + number % scalar.count) &
        session_.terms.symbol(scalar.symbol).scalar.type.mask();
    result.clamped.erase(session_.terms.input(scalar.symbol));
    number /= scalar.count;
  }
  return result;
}

}  // namespace clprove::prove
