#include "explore/facts.hpp"

#include <algorithm>

#include "explore/influence.hpp"

namespace clprove::explore {

using ir::Opcode;
using term::Op;

namespace {

void markObject(const ir::Function& function, ir::Reg object, std::vector<bool>& marks) {
  if (const auto& constant = function.registers[object].constant) {
    marks[*constant] = true;
  } else {
    marks.assign(marks.size(), true);
  }
}

bool isSubGroupQuery(ir::Query query) { return query >= ir::Query::SubGroupId; }

bool isGroupQuery(ir::Query query) {
  return query != ir::Query::GlobalId && query != ir::Query::GlobalSize &&
         query != ir::Query::GlobalOffset && query != ir::Query::Dimensions;
}

bool isAddressOperand(const ir::Instruction& instruction, std::size_t operand) {
  switch (instruction.opcode) {
    case Opcode::Load:
    case Opcode::Store:
    case Opcode::Fill:
    case Opcode::Atomic: return operand < 2;
    case Opcode::Within:
    case Opcode::Copy:
    case Opcode::AsyncCopy: return true;
    default: return false;
  }
}

bool exposesOverflow(const ir::Instruction& instruction, std::size_t operand) {
  if (instruction.opcode != Opcode::Compute) return isAddressOperand(instruction, operand);
  switch (instruction.op) {
    case Op::Eq:
    case Op::Ne:
    case Op::Ult:
    case Op::Ule:
    case Op::Slt:
    case Op::Sle:
    case Op::SMin:
    case Op::SMax: return true;
    case Op::SDiv:
    case Op::UDiv:
    case Op::SRem:
    case Op::URem: return operand == 1;
    default: return false;
  }
}

bool steersControl(const ir::Instruction& instruction, std::size_t operand) {
  return instruction.opcode == Opcode::Branch || isAddressOperand(instruction, operand);
}

bool decidesBranch(const ir::Instruction& instruction, std::size_t /*operand*/) {
  return instruction.opcode == Opcode::Branch;
}

bool comesFromOutside(Opcode opcode) {
  return opcode == Opcode::Load || opcode == Opcode::Atomic || opcode == Opcode::Arbitrary ||
         opcode == Opcode::Undefine || isConvergent(opcode);
}

std::vector<LoopSpan> findLoops(const ir::Function& function) {
  const std::vector<ir::Instruction>& code = function.code;
  Influence influence = traceInfluence(function, decidesBranch);
  std::vector<LoopSpan> loops;
  for (std::uint32_t pc = 0; pc < code.size(); ++pc) {
    if (code[pc].opcode != Opcode::Jump || code[pc].target > pc) continue;
    LoopSpan loop{code[pc].target, pc, 0, influence.atLoops[code[pc].target]};
    for (std::uint32_t inside = loop.first; inside < pc; ++inside) {
      const ir::Instruction& branch = code[inside];
      if (influence.results[inside] && comesFromOutside(branch.opcode)) loop.control.reset();
      const bool leaves = (branch.opcode == Opcode::Branch && branch.otherwise > pc) ||
                          ((branch.opcode == Opcode::Branch || branch.opcode == Opcode::Jump) &&
                           branch.target > pc);
      loop.exits += leaves ? 1 : 0;
    }
    loops.push_back(loop);
  }
  return loops;
}

}  // namespace

bool isConvergent(Opcode opcode) {
  return opcode == Opcode::Barrier || opcode == Opcode::Collective || opcode == Opcode::AsyncCopy ||
         opcode == Opcode::Wait;
}

Facts::Facts(const ir::Function& function)
    : written(function.objects.size()),
      copiedTo(function.objects.size()),
      usedPlainly(function.objects.size()),
      needsLog(function.objects.size()),
      loops(findLoops(function)) {
  bool orders = false;
  for (const ir::Instruction& instruction : function.code) {
    const bool scoped = isConvergent(instruction.opcode) || instruction.opcode == Opcode::Atomic;
    usesSubGroups |= scoped && instruction.scope == ir::Scope::SubGroup;
    meets |= isConvergent(instruction.opcode);
    if (instruction.opcode == Opcode::Copy || instruction.opcode == Opcode::AsyncCopy ||
        instruction.opcode == Opcode::Fill)
      markObject(function, instruction.operands[0], copiedTo);
    switch (instruction.opcode) {
      case Opcode::Id:
        usesSubGroups |= isSubGroupQuery(instruction.query);
        dependsOnGroups |= isGroupQuery(instruction.query);
        break;
      case Opcode::AsyncCopy:
        copiesAsynchronously = true;
        markObject(function, instruction.operands[0], needsLog);
        markObject(function, instruction.operands[2], needsLog);
        [[fallthrough]];
      case Opcode::Copy:
        markObject(function, instruction.operands[2], usedPlainly);
        [[fallthrough]];
      case Opcode::Store:
      case Opcode::Fill: markObject(function, instruction.operands[0], written); [[fallthrough]];
      case Opcode::Load: markObject(function, instruction.operands[0], usedPlainly); break;
      case Opcode::Atomic:
        hasAtomics = true;
        hasWeakSwaps |= instruction.operands.size() > 4;
        usesAtomicResults |= instruction.result != ir::kNoReg;
        orders |= instruction.order != ir::Order::Relaxed;
        markObject(function, instruction.operands[0], written);
        if (instruction.scope != ir::Scope::Device) {
          dependsOnGroups = true;
          markObject(function, instruction.operands[0], needsLog);
        }
        break;
      case Opcode::Fence:
        hasFences = true;
        orders |= instruction.order != ir::Order::Relaxed;
        break;
      case Opcode::Barrier:
        ordersGlobalMemory |=
            (function.registers[instruction.operands[0]].constant.value_or(ir::kGlobalMemory) &
             ir::kGlobalMemory) != 0;
        break;
      case Opcode::Assume: assumes = true; break;
      case Opcode::Ensure: ensures = true; break;
      default: break;
    }
  }
  synchronises = hasAtomics && orders;
  tellsGroups = dependsOnGroups || meets || usesSubGroups ||
                std::any_of(function.objects.begin(), function.objects.end(),
                            [](const ir::Object& o) { return o.space == ir::Space::Local; });
  // Groups of one are the worst case for a fence of narrow scope, but not a case that a runtime
  // must choose; such a kernel is checked for each size, like any other that depends on it.
  dependsOnGroups = tellsGroups || synchronises;

  overflowMatters = traceInfluence(function, exposesOverflow).results;
  for (std::size_t pc = 0; pc < function.code.size(); ++pc) {
    overflowMatters[pc] = overflowMatters[pc] && function.code[pc].noSignedWrap;
  }
  steers = traceInfluence(function, steersControl).atEntry;
}

std::vector<bool> boundsLoops(const ir::Function& function, const Facts& facts) {
  const auto leavesLoop = [&](const ir::Instruction& instruction, std::size_t /*operand*/) {
    const auto pc = static_cast<std::uint32_t>(&instruction - function.code.data());
    return instruction.opcode == Opcode::Branch &&
           std::ranges::any_of(facts.loops, [&](const LoopSpan& loop) {
             return loop.contains(pc) &&
                    (!loop.contains(instruction.target) || !loop.contains(instruction.otherwise));
           });
  };
  return traceInfluence(function, leavesLoop).atEntry;
}

const LoopSpan* Facts::loopFrom(std::uint32_t first) const {
  const auto found = std::find_if(loops.rbegin(), loops.rend(),
                                  [&](const LoopSpan& loop) { return loop.first == first; });
  return found == loops.rend() ? nullptr : &*found;
}

const LoopSpan* Facts::loopTo(std::uint32_t last) const {
  const auto found = std::find_if(loops.begin(), loops.end(),
                                  [&](const LoopSpan& loop) { return loop.last == last; });
  return found == loops.end() ? nullptr : &*found;
}

bool Facts::leavesLoop(std::uint32_t from, std::uint32_t to) const {
  return std::any_of(loops.begin(), loops.end(), [&](const LoopSpan& loop) {
    return loop.contains(from) && !loop.contains(to);
  });
}

bool Facts::isInLoop(std::uint32_t pc) const {
  return std::any_of(loops.begin(), loops.end(),
                     [&](const LoopSpan& loop) { return loop.contains(pc); });
}

}  // namespace clprove::explore
