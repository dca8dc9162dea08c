#include "explore/schedule/convergent_operations.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/error.hpp"

namespace clprove::explore {

using ir::Opcode;
using term::kFalse;
using term::kTrue;
using term::Op;
using term::Term;

namespace {

const char* nameOf(Opcode opcode) {
  switch (opcode) {
    case Opcode::Barrier: return "barrier";
    case Opcode::AsyncCopy: return "copy";
    case Opcode::Wait: return "wait";
    default: return "collective operation";
  }
}

}  // namespace

WorkItem* ConvergentOperations::earliest(Members members) const {
  WorkItem* leader = excusing_.firstReady(members);
  if (leader != nullptr) return leader;
  std::vector<std::uint64_t> first;
  const bool mustNotBlame = context_.isReplay() && launch_.code.function.isCuda;
  for (WorkItem* item : members) {
    if (item->stop != Stop::Convergent) continue;
    // One that asks who is active waits for nobody, so it must not be taken to hold up the others.
    if (mustNotBlame && launch_.code.at(item->pc).isNonUniform) return item;
    std::vector<std::uint64_t> here = positionOf(launch_, *item);
    if (leader == nullptr || here < first) {
      leader = item;
      first = std::move(here);
    }
  }
  return leader;
}

Members ConvergentOperations::scopeOf(Members group, const WorkItem& item) const {
  if (launch_.code.at(item.pc).isMasked) return excusing_.scopeOf(group, item);
  // The search would let no lane pass before all others of its warp have stopped.
  if (launch_.isStepped && launch_.code.function.isCuda && launch_.code.at(item.pc).isNonUniform) {
    throw GaveUp(
        GaveUp::Reason::Unsupported,
        "the schedules of this launch must be searched, and it asks which lanes are active", {},
        launch_.code.siteOf(item.pc).location);
  }
  if (launch_.code.at(item.pc).scope != ir::Scope::SubGroup) return group;
  const std::size_t first = item.index - item.index % launch_.grid.subGroupSize;
  return group.subspan(first,
                       std::min<std::size_t>(launch_.grid.subGroupSize, group.size() - first));
}

std::vector<ir::Reg> ConvergentOperations::uniformRegisters(
    const ir::Instruction& instruction) const {
  std::vector<ir::Reg> registers;
  registers.reserve(instruction.iterations.size() + instruction.operands.size());
  for (const std::uint32_t loop : instruction.iterations) {
    registers.push_back(launch_.code.function.loops[loop].counter);
  }
  if (instruction.opcode != Opcode::Collective) {
    registers.insert(registers.end(), instruction.operands.begin(), instruction.operands.end());
  } else if (instruction.collective == ir::Collective::Broadcast) {
    registers.push_back(instruction.operands[1]);
  }
  std::erase_if(registers, [&](ir::Reg reg) {
    return launch_.code.function.registers[reg].constant.has_value();
  });
  return registers;
}

/// When those at the meeting differ in whether they are there, or in what must be the same.
Term ConvergentOperations::disagreement(Members present, const WorkItem& leader) {
  term::Store& terms = context_.terms;
  const std::vector<ir::Reg> uniform = uniformRegisters(launch_.code.at(leader.pc));
  Term result = kFalse;
  for (const WorkItem* item : present) {
    if (item->guard != leader.guard) {
      result = terms.either(result, terms.binary(Op::Xor, item->guard, leader.guard));
    }
    for (const ir::Reg reg : uniform) {
      launch_.requireDefined(*item, item->registers[reg], item->guard,
                             [] { return "is an argument that work-items must agree on"; });
      if (item->registers[reg] == leader.registers[reg]) continue;
      const term::Type type = launch_.code.typeOf(reg);
      const Term differs = terms.compare(Op::Ne, context_.term(item->registers[reg], type),
                                         context_.term(leader.registers[reg], type));
      result = terms.either(result, terms.both(leader.guard, differs));
    }
  }
  return result;
}

ReplayedFault ConvergentOperations::describeDivergence(Members members,
                                                       const WorkItem& leader) const {
  const ir::Instruction& instruction = launch_.code.at(leader.pc);
  const std::vector<ir::Reg> uniform = uniformRegisters(instruction);
  const auto agrees = [&](const WorkItem* item) {
    return item->stop == Stop::Convergent && item->pc == leader.pc &&
           std::all_of(uniform.begin(), uniform.end(), [&](ir::Reg reg) {
             return context_.nominal(item->registers[reg]) ==
                    context_.nominal(leader.registers[reg]);
           });
  };
  const WorkItem& other = **std::find_if_not(members.begin(), members.end(), agrees);
  ReplayedFault result = launch_.faultAt(
      leader.id, leader.pc,
      fmt::format("barrier divergence: this {} is reached by only {} of the {} work-items of {}{}",
                  nameOf(instruction.opcode), std::count_if(members.begin(), members.end(), agrees),
                  members.size(), instruction.scope == ir::Scope::SubGroup ? "a sub-group of " : "",
                  launch_.grid.groupName(launch_.grid.groupOf(leader.id))),
      "waits here");
  result.workItems.push_back(other.id);
  const std::string name = launch_.nameOf(other.id);
  const auto sameTrip = [&](std::uint32_t loop) {
    const ir::Reg counter = launch_.code.function.loops[loop].counter;
    return other.registers[counter] == leader.registers[counter];
  };
  if (other.stop != Stop::Convergent) {
    result.finding.notes.push_back(name + (other.stop == Stop::Ended ? " ends" : " goes on") +
                                   " without reaching it");
  } else if (other.pc != leader.pc) {
    result.finding.labels.push_back({launch_.code.siteOf(other.pc), name + " waits here instead"});
  } else if (std::all_of(instruction.iterations.begin(), instruction.iterations.end(), sameTrip)) {
    result.finding.notes.push_back(name + " reaches it with other arguments");
  } else {
    result.finding.notes.push_back(name + " reaches it in another iteration of the loop");
  }
  return result;
}

void ConvergentOperations::barrier(Sync sync, const WorkItem& leader) {
  const Value spaces = context_.nominal(interpreter_.operand(leader, 0));
  if (spaces.isConcrete()) {
    sync.spaces = spaces.bits;
    launch_.races->synchronise(sync);
    return;
  }
  term::Store& terms = context_.terms;
  const Term guard = sync.guard;
  for (const std::uint8_t space : {ir::kLocalMemory, ir::kGlobalMemory, ir::kImageMemory}) {
    const Term bit = terms.constant(term::kI32, space);
    sync.spaces = space;
    sync.guard = terms.both(guard, terms.eq(terms.binary(Op::And, spaces.term, bit), bit));
    launch_.races->synchronise(sync);
  }
}

bool ConvergentOperations::hold(Members members, WorkItem& leader, Copies& copies) {
  term::Store& terms = context_.terms;
  if (std::any_of(members.begin(), members.end(),
                  [](const WorkItem* item) { return item->hangs; })) {
    return false;
  }
  if (launch_.code.at(leader.pc).excusesEnded || launch_.code.at(leader.pc).isMasked)
    return excusing_.hold(members, leader);
  std::vector<WorkItem*> present;
  const std::vector<std::uint64_t> here = positionOf(launch_, leader);
  Term anyArrives = kFalse;
  for (WorkItem* item : members) {
    if (item->stop != Stop::Convergent || item->pc != leader.pc ||
        positionOf(launch_, *item) != here)
      continue;
    if (present.empty() || present.back()->guard != item->guard)
      anyArrives = terms.either(anyArrives, item->guard);
    present.push_back(item);
  }
  if (launch_.code.at(leader.pc).isNonUniform) {
    const std::vector<Value> results = collective(launch_, interpreter_, members, present);
    for (std::size_t at = 0; at < present.size(); ++at)
      interpreter_.pass(*present[at], results[at]);
    return true;
  }
  const bool complete = present.size() == members.size();
  const Term diverges = complete ? disagreement(present, leader) : anyArrives;
  const FaultKey key = launch_.key(plan::Kind::BarrierDivergence, leader.pc);
  const bool isCertain = context_.isReplay() ? context_.mayHold(diverges) : diverges == kTrue;
  if (isCertain) tellOfBarrier(launch_, present, leader, false);
  context_.fault(key, diverges, [&] { return describeDivergence(members, leader); });
  if (isCertain && !context_.waives(key)) return false;

  // Unless it is waived, divergence is ruled out or ends in a fault, so one guard stands for all.
  Sync sync{.guard = complete ? leader.guard : kFalse,
            .wholeGroup = launch_.code.at(leader.pc).scope != ir::Scope::SubGroup,
            .firstItem = members[0]->id,
            .itemCount = members.size()};
  const bool mayBeMeaningless = diverges != kFalse && (context_.waives(key) || !complete);
  if (mayBeMeaningless) sync.guard = terms.both(sync.guard, terms.negate(diverges));
  std::vector<Value> results(present.size());
  switch (launch_.code.at(leader.pc).opcode) {
    case Opcode::Barrier:
      tellOfBarrier(launch_, present, leader, true);
      barrier(sync, leader);
      break;
    case Opcode::Collective:
      if (!mayBeMeaningless) results = collective(launch_, interpreter_, members, members);
      for (std::size_t at = 0; mayBeMeaningless && at < present.size(); ++at) {
        results[at] = {0, launch_.arbitrary(*present[at], launch_.code.at(leader.pc).type)};
      }
      break;
    case Opcode::AsyncCopy:
      results.assign(present.size(), copies.start(launch_, interpreter_, leader));
      break;
    default:
      sync.awaited = context_.nominal(interpreter_.operand(leader, 0));
      launch_.races->synchronise(sync);
      copies.await(context_, sync);
      break;
  }
  for (std::size_t at = 0; at < present.size(); ++at) interpreter_.pass(*present[at], results[at]);
  return true;
}

bool ConvergentOperations::holdPlainBarrier(Members group) {
  const WorkItem& leader = *group[0];
  if (leader.stop != Stop::Convergent || excusing_.hasExcused()) return false;
  const ir::Instruction& instruction = launch_.code.at(leader.pc);
  if (instruction.opcode != Opcode::Barrier || instruction.scope == ir::Scope::SubGroup)
    return false;
  const std::vector<ir::Reg> uniform = uniformRegisters(instruction);
  for (const WorkItem* item : group) {
    if (item->stop != Stop::Convergent || item->pc != leader.pc || item->guard != kTrue)
      return false;
    for (const ir::Reg reg : uniform) {
      if (item->registers[reg] != Value{leader.registers[reg].bits}) return false;
    }
  }
  tellOfBarrier(launch_, group, leader, true);
  barrier({.firstItem = leader.id, .itemCount = group.size()}, leader);
  for (WorkItem* item : group) {
    ++item->pc;
    item->stop = Stop::None;
  }
  return true;
}

}  // namespace clprove::explore
