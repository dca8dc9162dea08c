#include "explore/ordering/atomic_uses.hpp"

#include <algorithm>
#include <set>

#include "explore/ordering/happens_before.hpp"
#include "explore/schedule/weak_meetings.hpp"

namespace clprove::explore {

using ir::AtomicOp;
using ir::Order;

namespace {

std::vector<std::uint32_t> regionsOfAtomic(const Launch& launch, const ir::Instruction& atomic) {
  const auto object = launch.code.function.registers[atomic.operands[0]].constant;
  std::vector<std::uint32_t> regions;
  for (std::uint32_t at = 0; at < launch.bindings.size(); ++at) {
    if (object.value_or(at) == at && launch.bindings[at].isShared())
      regions.push_back(launch.bindings[at].region);
  }
  return regions;
}

bool isLoose(const ir::Function& function, const ir::Instruction& atomic) {
  if (atomic.atomic == AtomicOp::Load || atomic.atomic == AtomicOp::Store) return false;
  const auto operand = function.registers[atomic.operands[2]].constant;
  const bool keepsOnes = atomic.atomic == AtomicOp::And || atomic.atomic == AtomicOp::UMin;
  return atomic.result == ir::kNoReg ||
         (atomic.atomic != AtomicOp::Exchange && operand == (keepsOnes ? atomic.type.mask() : 0));
}

/// Whether it may wait, or a step must choose what it does.
bool needsTurn(const Code& code, std::uint32_t pc) {
  const ir::Instruction& atomic = code.at(pc);
  return !code.function.registers[atomic.operands[0]].constant || atomic.operands.size() > 4 ||
         mayWaitAt(code, pc);
}

/// One past the last instruction from which this one can be reached, or a later one.
std::uint32_t endOfReach(const Code& code, std::uint32_t pc) {
  for (const LoopSpan& loop : code.facts.loops) {
    if (loop.contains(pc)) pc = loop.last;
  }
  return pc + 1;
}

bool isFencedAtOnce(const Code& code, std::uint32_t atomic) {
  std::set<std::uint32_t> seen;
  for (std::vector<std::uint32_t> open{atomic + 1}; !open.empty();) {
    const std::uint32_t pc = open.back();
    open.pop_back();
    const ir::Instruction& one = code.at(pc);
    const bool acquires = one.opcode == ir::Opcode::Fence && one.scope == ir::Scope::Device &&
                          (one.spaces & ir::kGlobalMemory) != 0 &&
                          Synchroniser{.order = one.order}.acquires();
    if (!seen.insert(pc).second || acquires) continue;
    if (isConvergent(one.opcode) ||
        (one.opcode == ir::Opcode::Atomic && one.atomic != AtomicOp::Load))
      return false;
    for (const std::uint32_t next : code.successorsOf(pc)) open.push_back(next);
  }
  return true;
}

bool isUnscheduledIn(const plan::Witness& witness, std::uint32_t launch, std::uint32_t region) {
  return std::ranges::count(witness.unscheduled, plan::UnscheduledObject{launch, region}) != 0;
}

}  // namespace

bool mayWaitAt(const Code& code, std::uint32_t pc) {
  const auto mayWaitIn = [&](const LoopSpan& loop) { return loop.contains(pc) && !loop.control; };
  return code.at(pc).result != ir::kNoReg && std::ranges::any_of(code.facts.loops, mayWaitIn);
}

bool waitsByLoads(const Code& code) {
  return std::ranges::any_of(code.facts.loops, [&](const LoopSpan& loop) {
    bool loads = false;
    for (std::uint32_t pc = 0; !loop.control && pc <= loop.last; ++pc) {
      if (!loop.contains(pc) || code.at(pc).opcode != ir::Opcode::Atomic) continue;
      if (code.at(pc).atomic != AtomicOp::Load) return false;
      loads = true;
    }
    return loads;
  });
}

AtomicUses::AtomicUses(Launch& launch, bool everyAccess)
    : regions(launch.bindings.size()), takesEveryAccess(everyAccess), reachEnd_(regions.size()) {
  const Code& code = launch.code;
  const Precision& precision = launch.precision;
  const plan::Witness* const witness = launch.context.witness;
  std::vector<std::uint32_t> atomics;
  bool hasSequential = false;
  std::set<std::uint32_t> storedLessThanSequentially;
  std::set<std::uint32_t> writtenSequentially;
  for (std::uint32_t pc = 0; pc < code.steps.size(); ++pc) {
    const ir::Instruction& one = code.at(pc);
    hasSequential |= one.order == Order::Sequential;
    if (one.opcode != ir::Opcode::Atomic) continue;
    atomics.push_back(pc);
    if (code.facts.hasFences && isFencedAtOnce(code, pc)) fencesAtOnce.insert(pc);
    for (const std::uint32_t region : regionsOfAtomic(launch, one)) {
      AtomicUse& use = regions[region];
      use.isUsed = true;
      // An atomic that is not scheduled orders nothing, which is exact only if none does.
      use.isScheduled |=
          everyAccess ||
          (witness != nullptr ? !isUnscheduledIn(*witness, launch.index, region)
                              : needsTurn(code, pc) || precision.contended.contains(region) ||
                                    (code.facts.synchronises && !precision.isAbstract));
      use.hasLoadsOrStores |= one.atomic == AtomicOp::Load || one.atomic == AtomicOp::Store ||
                              one.atomic == AtomicOp::CompareExchange;
      use.hasLooseUpdates |= isLoose(code.function, one);
      use.hasWeakStores |= one.atomic == AtomicOp::Store &&
                           (one.order == Order::Relaxed || one.scope != ir::Scope::Device);
      if (one.order != Order::Sequential) {
        if (one.atomic == AtomicOp::Store) storedLessThanSequentially.insert(region);
      } else if (one.atomic != AtomicOp::Load) {
        writtenSequentially.insert(region);
      }
      reachEnd_[region] = std::max(reachEnd_[region], endOfReach(code, pc));
    }
  }
  // A sequentially consistent release hands both address spaces over.
  for (const std::uint32_t region : writtenSequentially)
    regions[region].hasWeakStores |= storedLessThanSequentially.contains(region);
  for (const std::uint32_t pc : atomics) {
    const ir::Instruction& one = code.at(pc);
    if (std::ranges::none_of(regionsOfAtomic(launch, one),
                             [&](std::uint32_t region) { return regions[region].isScheduled; }))
      continue;
    areSequential &= one.order == Order::Sequential && (one.atomic != AtomicOp::CompareExchange ||
                                                        one.failureOrder == Order::Sequential);
    const auto end = code.function.code.begin() + endOfReach(code, pc);
    // A meeting that excuses the ended waits for them all the same, and orders nothing of theirs.
    meetsWeakly |=
        launch.grid.groupSize() > 1 &&
        (!atomicsPastWeakMeetings(launch, pc, false).empty() ||
         std::any_of(code.function.code.begin(), end,
                     [](const ir::Instruction& meeting) { return meeting.excusesEnded; }));
  }
  if (witness != nullptr) {
    readsStale = std::ranges::any_of(witness->schedule, [&](const plan::Turn& turn) {
      return turn.launch == launch.index && turn.age != 0;
    });
  } else {
    readsStale = everyAccess || precision.readsStale || precision.isAbstract || meetsWeakly;
  }
  keepsTotalOrder = readsStale && hasSequential && !precision.isAbstract;
}

}  // namespace clprove::explore
