#include "explore/machine/work_item.hpp"

#include <algorithm>

namespace clprove::explore {

bool isAsItWas(const Code& code, const WorkItem& before, const WorkItem& after) {
  const auto isKept = [&](ir::Reg reg) { return before.registers[reg] == after.registers[reg]; };
  const auto areEqual = [](const Storage& a, const Storage& b) {
    return a.matches(b, std::equal_to<>());
  };
  return after.pc == before.pc && after.stop == before.stop && after.guard == before.guard &&
         after.waiting == before.waiting &&
         std::ranges::all_of(code.liveBefore(after.pc), isKept) &&
         std::ranges::equal(before.memory, after.memory, areEqual);
}

}  // namespace clprove::explore
