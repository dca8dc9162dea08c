#include "explore/schedule/lock_step.hpp"

#include <algorithm>
#include <set>

#include "ir/divergence.hpp"

namespace clprove::explore {

using ir::Opcode;

LockStep::LockStep(Launch& launch, Interpreter& interpreter, Atomic atomic)
    : order(launch.context, launch.context.session.settings.lockStep, launch.grid.groupSize()),
      launch_(launch),
      interpreter_(interpreter),
      atomic_(std::move(atomic)),
      width_(launch.context.session.settings.lockStep),
      rejoins_(ir::postDominators(launch.code.function)) {
  interpreter.pauseAt(findPauses());
}

/// The accesses to shared memory that anybody writes, and the branches and loops that decide on
/// those or on a meeting.
std::vector<bool> LockStep::findPauses() const {
  const ir::Function& function = launch_.code.function;
  const std::set<std::uint32_t> written = launch_.regionsOf(launch_.code.facts.written);
  const auto isWatched = [&](ir::Reg reg) {
    const auto object = function.registers[reg].constant;
    return !object || (launch_.bindings[*object].isShared() &&
                       written.contains(launch_.bindings[*object].region));
  };
  std::vector<bool> pauses(function.code.size());
  std::vector<std::uint32_t> stopsBefore{0};
  for (std::uint32_t pc = 0; pc < pauses.size(); ++pc) {
    const Opcode opcode = function.code[pc].opcode;
    const std::vector<ir::Reg>& operands = function.code[pc].operands;
    if (opcode == Opcode::Load || opcode == Opcode::Store || opcode == Opcode::Fill ||
        opcode == Opcode::Copy)
      pauses[pc] = isWatched(operands[0]) || (opcode == Opcode::Copy && isWatched(operands[2]));
    const bool stops = pauses[pc] || isConvergent(opcode);
    stopsBefore.push_back(stopsBefore.back() + (stops ? 1 : 0));
  }
  const std::vector<LoopSpan>& loops = launch_.code.facts.loops;
  for (std::uint32_t pc = 0; pc < pauses.size(); ++pc) {
    if (function.code[pc].opcode != Opcode::Branch) continue;
    std::uint32_t first = pc;
    for (const LoopSpan& loop : loops) {
      if (loop.contains(pc) && !loop.contains(rejoins_[pc])) first = std::min(first, loop.first);
    }
    pauses[pc] = stopsBefore[rejoins_[pc]] != stopsBefore[first];
  }
  for (const LoopSpan& loop : loops) {
    const auto end = pauses.begin() + loop.last;
    pauses[loop.last] = stopsBefore[loop.last] != stopsBefore[loop.first] ||
                        std::find(pauses.begin() + loop.first, end, true) != end;
  }
  return pauses;
}

void LockStep::advance(Members group, bool reversed) {
  const std::size_t count = (group.size() + width_ - 1) / width_;
  for (std::size_t turn = 0; turn < count; ++turn) {
    const std::size_t first = (reversed ? count - 1 - turn : turn) * width_;
    advanceWarp(group.subspan(first, std::min<std::size_t>(width_, group.size() - first)),
                reversed);
  }
}

/// The lanes of a vector are stored one by one here, but in no order on a device.
bool LockStep::continuesStore(std::uint32_t pc) const {
  return lastStore_ && launch_.code.at(pc).opcode == Opcode::Store &&
         launch_.code.at(pc).site == launch_.code.at(*lastStore_).site;
}

void LockStep::advanceWarp(Members warp, bool reversed) {
  const std::uint32_t number = warp[0]->index / width_;
  std::vector<WorkItem*> running;
  lastStore_.reset();
  while (true) {
    running.clear();
    for (WorkItem* item : warp) {
      interpreter_.run(*item);
      if (item->stop == Stop::Ended || (!running.empty() && item->pc > running[0]->pc)) continue;
      if (!running.empty() && item->pc < running[0]->pc) running.clear();
      running.push_back(item);
    }
    if (running.empty()) return;
    const std::uint32_t pc = running[0]->pc;
    order.reach(number, pc);
    if (running[0]->stop == Stop::Convergent) return;

    const Opcode opcode = launch_.code.at(pc).opcode;
    if (opcode == Opcode::Branch) {
      notePartings(warp, running);
    } else {
      order.tick(number, continuesStore(pc));
      lastStore_ = opcode == Opcode::Store ? std::optional(pc) : std::nullopt;
    }
    if (reversed) std::ranges::reverse(running);
    for (WorkItem* item : running) {
      item->stop == Stop::Atomic ? atomic_(*item) : interpreter_.resume(*item);
    }
  }
}

void LockStep::notePartings(Members warp, Members running) {
  Context& context = launch_.context;
  term::Store& terms = context.terms;
  const auto conditionOf = [&](const WorkItem* item) {
    return context.nominal(interpreter_.operand(*item, 0));
  };
  const Value first = conditionOf(running[0]);
  if (std::ranges::all_of(running,
                          [&](const WorkItem* item) { return conditionOf(item) == first; }))
    return;
  std::vector<WarpOrder::Ways> ways(warp.size(), {term::kFalse, term::kFalse});
  for (const WorkItem* item : running) {
    const term::Term condition = context.term(conditionOf(item), term::kBool);
    ways[item->index % width_] = {terms.both(item->guard, condition),
                                  terms.both(item->guard, terms.negate(condition))};
  }
  order.part(warp[0]->index / width_, std::move(ways), rejoins_[running[0]->pc]);
}

}  // namespace clprove::explore
