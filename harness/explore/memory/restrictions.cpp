#include "explore/memory/restrictions.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "explore/races/conflict.hpp"

namespace clprove::explore {

namespace {

void requireApart(Launch& launch, const Access& a, const Access& b) {
  const Binding& first = launch.bindings[a.object];
  const Binding& second = launch.bindings[b.object];
  if (a.object == b.object || a.region != b.region || (!a.use.writes && !b.use.writes) ||
      (!first.object->isRestrict && !second.object->isRestrict))
    return;
  launch.charge(Meter::kGeneralStep, b.pc);
  term::Store& terms = launch.context.terms;
  const FaultKey key{plan::Kind::UndefinedBehavior, launch.index, std::min(a.pc, b.pc),
                     std::max(a.pc, b.pc)};
  const term::Term meet =
      terms.both(terms.both(a.guard, b.guard), Conflicts(launch, false).overlap(a, b));
  launch.context.fault(key, meet, [&] {
    const auto cell = [&](const Binding& binding) {
      return binding.nameAt(
          static_cast<std::int64_t>(std::max(a.offset.bits, b.offset.bits) - binding.start));
    };
    const auto deed = [](const Access& one) {
      return one.use.writes ? "writes here" : "reads here";
    };
    ReplayedFault fault = launch.faultAt(
        b.item, b.pc,
        fmt::format("undefined behaviour: {} is also {}, although {} is restrict", cell(second),
                    cell(first),
                    (second.object->isRestrict ? second : first).object->variable.name),
        deed(b));
    fault.finding.labels.push_back(
        {launch.code.siteOf(a.pc), launch.nameOf(a.item) + " " + deed(a)});
    fault.workItems.push_back(a.item);
    fault.finding.help = "pass distinct buffers, or drop `restrict`";
    return fault;
  });
}

void addDistinct(std::vector<Access>& accesses, const Access& access) {
  const auto isAlike = [&](const Access& other) {
    return other.pc == access.pc && other.object == access.object && other.use == access.use &&
           other.offset == access.offset && other.guard == access.guard;
  };
  if (std::ranges::none_of(accesses, isAlike)) accesses.push_back(access);
}

}  // namespace

void Restrictions::record(Launch& launch, Access access) {
  // In a search, the accesses of all schedules gather here.
  access.guard = launch.context.terms.both(launch.context.path, access.guard);
  for (const Access& earlier : symbolic_) requireApart(launch, earlier, access);
  if (!access.offset.isConcrete()) {
    std::vector<std::pair<std::uint32_t, std::uint64_t>> bytes;
    for (const auto& [byte, accesses] : concrete_) {
      if (byte.first == access.region) bytes.push_back(byte);
    }
    std::ranges::sort(bytes);
    for (const auto& byte : bytes) {
      for (const Access& earlier : concrete_[byte]) {
        if (earlier.offset.bits == byte.second) requireApart(launch, earlier, access);
      }
    }
    return addDistinct(symbolic_, access);
  }
  for (unsigned byte = 0; byte < access.size; ++byte) {
    std::vector<Access>& here = concrete_[{access.region, access.offset.bits + byte}];
    for (const Access& earlier : here) requireApart(launch, earlier, access);
    addDistinct(here, access);
  }
}

}  // namespace clprove::explore
