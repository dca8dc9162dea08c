#include "explore/schedule/weak_meetings.hpp"

#include <algorithm>

namespace clprove::explore {

using ir::Opcode;

namespace {

/// The flags for the memory that an atomic may be in.
std::uint8_t spacesOfAtomic(const Launch& launch, std::uint32_t atomic) {
  const auto object = launch.code.function.registers[launch.code.at(atomic).operands[0]].constant;
  if (!object) return ir::kLocalMemory | ir::kGlobalMemory;
  return launch.bindings[*object].space == ir::Space::Local ? ir::kLocalMemory : ir::kGlobalMemory;
}

std::optional<std::uint64_t> flagsOf(const Launch& launch, const ir::Instruction& instruction) {
  if (instruction.opcode == Opcode::Fence) return instruction.spaces;
  if (instruction.opcode != Opcode::Barrier) return 0;
  return launch.code.function.registers[instruction.operands[0]].constant;
}

}  // namespace

std::set<std::uint32_t> atomicsPastWeakMeetings(const Launch& launch, std::uint32_t atomic,
                                                bool stopsAtFences) {
  const std::uint8_t spaces = spacesOfAtomic(launch, atomic);
  std::set<std::uint32_t> found;
  std::set<std::pair<std::uint32_t, bool>> seen;
  for (std::vector<std::pair<std::uint32_t, bool>> open{{atomic + 1, false}}; !open.empty();) {
    auto [pc, hasMet] = open.back();
    open.pop_back();
    const ir::Instruction& instruction = launch.code.at(pc);
    // A sub-group's barrier does not order the atomic for the other sub-groups.
    const bool mayStop = instruction.opcode == Opcode::Fence
                             ? stopsAtFences
                             : instruction.scope != ir::Scope::SubGroup;
    if (!seen.emplace(pc, hasMet).second ||
        (mayStop && (flagsOf(launch, instruction).value_or(0) & spaces) == spaces))
      continue;
    if (instruction.opcode == Opcode::Atomic && hasMet) found.insert(pc);
    hasMet |= isConvergent(instruction.opcode) &&
              (flagsOf(launch, instruction).value_or(0) & spaces) != spaces;
    for (const std::uint32_t next : launch.code.successorsOf(pc)) open.emplace_back(next, hasMet);
  }
  return found;
}

bool mayOrder(const Launch& launch, std::uint32_t meeting, std::uint32_t atomic) {
  const std::optional<std::uint64_t> flags = flagsOf(launch, launch.code.at(meeting));
  return !flags || (*flags & spacesOfAtomic(launch, atomic)) != 0;
}

bool canBeDelayed(const Launch& launch, std::uint32_t atomic) {
  const ir::Function& function = launch.code.function;
  const ir::Instruction& instruction = launch.code.at(atomic);
  const auto object = function.registers[instruction.operands[0]].constant;
  if (!object || instruction.result != ir::kNoReg || launch.code.facts.synchronises) return false;
  const auto mayBeIt = [&](ir::Reg reg) {
    const auto other = function.registers[reg].constant;
    return !other || launch.bindings[*other].region == launch.bindings[*object].region;
  };
  const auto usesPlainly = [&](const ir::Instruction& later) {
    const bool copies = later.opcode == Opcode::Copy || later.opcode == Opcode::AsyncCopy;
    const bool accesses = copies || later.opcode == Opcode::Load || later.opcode == Opcode::Store ||
                          later.opcode == Opcode::Fill;
    return accesses && (mayBeIt(later.operands[0]) || (copies && mayBeIt(later.operands[2])));
  };
  std::uint32_t first = atomic;
  for (const LoopSpan& loop : launch.code.facts.loops) {
    if (loop.contains(atomic)) first = std::min(first, loop.first);
  }
  return std::none_of(function.code.begin() + first, function.code.end(), usesPlainly);
}

void WeakMeetings::note(const WorkItem& item, const Place& place, Use use) {
  if (!launch_.code.facts.meets || launch_.context.isReplay()) return;
  users_[{launch_.grid.groupOf(item.id), place.binding->region}].insert(
      {item.pc, item.id, place.offset.isConcrete() ? place.offset.bits : kAnyOffset, use.modifies,
       use.family});
}

void WeakMeetings::review() const {
  std::map<std::uint32_t, std::set<std::uint32_t>> followers;
  for (const auto& [key, users] : users_) {
    for (const User& first : users) {
      const ir::Instruction& atomic = launch_.code.at(first.pc);
      // The memory model lets a later atomic come before these.
      const bool canBePreceded = atomic.atomic == ir::AtomicOp::Store ||
                                 (!launch_.code.facts.synchronises &&
                                  (first.family != 0 || (atomic.atomic == ir::AtomicOp::Exchange &&
                                                         atomic.result == ir::kNoReg)));
      if (canBePreceded || atomic.order != ir::Order::Relaxed) continue;
      const auto [later, isNew] = followers.try_emplace(first.pc);
      if (isNew) later->second = atomicsPastWeakMeetings(launch_, first.pc, true);
      if (later->second.empty()) continue;
      for (const User& second : users) {
        const bool mayShareCell = first.offset == second.offset || first.offset == kAnyOffset ||
                                  second.offset == kAnyOffset;
        if (first.item == second.item || !mayShareCell || !second.modifies ||
            !later->second.contains(second.pc) ||
            !orderMatters({.modifies = first.modifies, .family = first.family},
                          {.modifies = second.modifies, .family = second.family}))
          continue;
        launch_.context.gaps.push_back(
            {.kind = plan::Kind::Unsupported,
             .message = "work-items meet between these atomics, but nothing there orders them",
             .labels = {{launch_.code.siteOf(second.pc), "this may take effect first"},
                        {launch_.code.siteOf(first.pc), "this may take effect later"}},
             .help = "put a barrier between them whose flag names their memory"});
        return;
      }
    }
  }
}

}  // namespace clprove::explore
