// The part of Tracer that unrolls or summarises a loop.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "summary/trace/tracer.hpp"

namespace clprove::summary {

using ir::Opcode;

namespace {

constexpr unsigned kMostUnrolled = 65;
constexpr std::uint64_t kMostUnrolledSteps = 1 << 16;

}  // namespace

/// How far the trace had come, so that a loop can be traced anew.
struct Tracer::Mark {
  explicit Mark(Tracer& owner) : tracer(owner) {}

  void restore() const {
    Trace& trace = tracer.trace_;
    trace.paths.resize(paths);
    trace.loops.resize(loops);
    trace.accesses.resize(accesses);
    trace.checks.resize(checks);
    trace.meetings.resize(meetings);
    trace.assumed.resize(assumed);
    trace.loops[tracer.loop_].hints.resize(hints);
    tracer.indices_.resize(indices);
    tracer.fixedAccesses_ = accesses;
    tracer.initialValues_.clear();
    tracer.arrivals_ = arrivals;
  }

  Tracer& tracer;
  std::size_t paths = tracer.trace_.paths.size();
  std::size_t loops = tracer.trace_.loops.size();
  std::size_t accesses = tracer.trace_.accesses.size();
  std::size_t checks = tracer.trace_.checks.size();
  std::size_t meetings = tracer.trace_.meetings.size();
  std::size_t assumed = tracer.trace_.assumed.size();
  std::size_t hints = tracer.trace_.loops[tracer.loop_].hints.size();
  std::size_t indices = tracer.indices_.size();
  Arrivals arrivals = tracer.arrivals_;
};

void Tracer::runLoop(const explore::LoopSpan& span, State state) {
  const Mark mark(*this);
  fixedAccesses_ = mark.accesses;
  const auto known = isUnrolled_.find(&span);
  const bool isFirst = known == isUnrolled_.end();
  LoopId id = isFirst || !known->second ? summarise(span, state) : 0;
  if (id == 0 || (isFirst && needsUnrolling(trace_.loops[id], mark.indices))) {
    if (id != 0) mark.restore();
    if ((isUnrolled_[&span] = unroll(span, state))) return;
    mark.restore();
    id = summarise(span, state);
  }
  if (const Alternates alternates = alternatesOf(trace_.loops[id]); !alternates.empty()) {
    mark.restore();
    summarise(span, std::move(state), alternates);
  }
}

/// Follows the code that works out a hint, and keeps nothing else of it.
void Tracer::takeHint(State state, std::uint32_t start) {
  std::uint32_t end = start;
  while (end < code_.function.code.size() && code_.at(end).opcode != Opcode::Hint) ++end;
  if (loop_ == 0 || end >= trace_.loops[loop_].span->last) return;
  const Mark mark(*this);
  fixedAccesses_ = mark.accesses;
  arrivals_.clear();
  arrivals_[start].push_back(std::move(state));
  hint_ = kNone;
  runWithin({.last = end});
  const bool isPlain = hint_ != kNone && trace_.loops.size() == mark.loops;
  mark.restore();
  if (isPlain) trace_.loops[loop_].hints.push_back(hint_);
}

bool Tracer::unroll(const explore::LoopSpan& span, State state) {
  const std::uint64_t start = steps_;
  for (unsigned round = 0; round < kMostUnrolled && steps_ - start < kMostUnrolledSteps; ++round) {
    arrivals_[span.first].push_back(std::move(state));
    std::optional<State> back = runWithin(span);
    if (!back) return true;
    state = std::move(*back);
  }
  return false;
}

/// A summary forgets the cells of private arrays, and the constants that a variable goes
/// through, such as powers of two.
bool Tracer::needsUnrolling(const Loop& loop, std::size_t firstIndex) {
  const auto varies = [&](Term term) {
    return (symbols_.dependenceOf(term).iterations >> loop.depth & 1) != 0;
  };
  if (unrolling_ == Unrolling::All ||
      std::any_of(indices_.begin() + static_cast<std::ptrdiff_t>(firstIndex), indices_.end(),
                  varies))
    return true;
  return std::ranges::any_of(loop.carried, [&](const Carried& one) {
    const auto isOwn = [&](Term part) {
      const Op op = terms_.node(part).op;
      return part == one.head || (op != Op::Input && op != Op::InputAt);
    };
    return one.step == kNone && one.next != one.head && terms_.isConstant(one.entry) &&
           !terms_.isConstant(one.next) && !terms_.type(one.head).isFloat() &&
           std::ranges::all_of(term::reachable(terms_, {&one.next, 1}), isOwn);
  });
}

/// Gives each value that the loop may change a symbol.
std::vector<Tracer::Slot> Tracer::openLoop(LoopId id, State& state, const Alternates& alternates) {
  Loop& loop = trace_.loops[id];
  std::set<ir::Reg> written;
  std::vector<bool> isStored(setting_.memories.size());
  std::vector<bool> isReset(setting_.memories.size());
  for (std::uint32_t pc = loop.span->first; pc < loop.span->last; ++pc) {
    const ir::Instruction& instruction = code_.at(pc);
    const Opcode opcode = instruction.opcode;
    written.insert(instruction.result);
    loop.meets |= explore::isConvergent(opcode);
    if (opcode == Opcode::Reset) isReset[instruction.immediate] = true;
    if (opcode != Opcode::Store && opcode != Opcode::Copy && opcode != Opcode::Fill &&
        opcode != Opcode::Atomic)
      continue;
    const auto& object = code_.function.registers[instruction.operands[0]].constant;
    object ? void(isStored[setting_.memories[*object].region] = true)
           : isStored.assign(isStored.size(), true);
  }
  std::vector<Slot> slots;
  const std::uint32_t line = code_.siteOf(loop.span->first).location.line;
  const auto carry = [&](Term& value, Slot slot) {
    const auto index = static_cast<std::uint32_t>(slots.size());
    const Term head = symbols_.add(terms_.type(value),
                                   {.kind = Origin::Kind::Carried,
                                    .loop = id,
                                    .index = index,
                                    .name = fmt::format("carried{}(line {})", index + 1, line),
                                    .own = {0, 1U << loop.depth, id},
                                    .sources = {value}});
    loop.carried.push_back({head, std::exchange(value, head), head});
    slots.push_back(slot);
    if (const auto odd = alternates.find(index); odd != alternates.end())
      value = terms_.ite(terms_.eq(terms_.binary(Op::URem, loop.iteration, number(2)), number(0)),
                         loop.carried.back().entry, odd->second);
  };
  for (const ir::Reg reg : code_.liveBefore(loop.span->first)) {
    Value& value = state.registers[reg];
    if (!written.contains(reg) || value.term == kNone) continue;
    carry(value.term, {reg});
    loop.carried.back().mayBeUndefined = value.undefined != kFalse;
    if (value.undefined != kFalse) carry(value.undefined, {reg, true});
  }
  editCells(state, [&](const Place& place, Cell& cell) {
    const bool isShared = setting_.memories[place.region].isShared();
    if (isReset[place.region] || (isShared && loop.meets)) return true;
    if (!isStored[place.region]) return false;
    if (isShared || place.base != number(0) || cell.value.undefined != kFalse) return true;
    const Type declared = setting_.memories[place.region].object->element.cell().type;
    if (declared.bits() == terms_.type(cell.value.term).bits())
      cell.value.term = terms_.bitcast(cell.value.term, declared);
    carry(cell.value.term, {.place = place});
    return false;
  });
  for (auto& interval : state.intervals) {
    if (loop.meets) interval.assign(1, {.before = id});
  }
  return slots;
}

void Tracer::closeLoop(LoopId id, const std::vector<Slot>& slots, const std::optional<State>& back,
                       std::size_t firstSymbol) {
  pc_ = trace_.loops[id].span->last;
  if (back) {
    for (std::size_t at = 0; at < slots.size(); ++at) {
      const Slot& slot = slots[at];
      Carried& one = trace_.loops[id].carried[at];
      const auto cell = back->cells.find(slot.place);
      const Type type = terms_.type(one.head);
      if (slot.reg != ir::kNoReg) {
        const Value& value = back->registers[slot.reg];
        one.next = slot.isUndefined ? value.undefined : value.term;
        const bool tracksUndefined =
            slot.isUndefined || (at + 1 < slots.size() && slots[at + 1].isUndefined);
        if (!tracksUndefined) use(*back, slot.reg);
      } else if (cell != back->cells.end() &&
                 terms_.type(cell->second.value.term).bits() == type.bits()) {
        one.next = terms_.bitcast(cell->second.value.term, type);
      } else {
        one.next = unknown(type, {.own = eachTime()});
      }
    }
    trace_.loops[id].back = back->path;
  }
  Loop& loop = trace_.loops[id];
  loop.endAccess = trace_.accesses.size();
  findInductionVariables(loop, firstSymbol);
}

/// Replaces "the last barrier before this iteration" by the one before the loop, or one of an
/// earlier iteration.
void Tracer::resolveIntervals(LoopId id, const State& entry, const std::optional<State>& back,
                              Arrivals& exits) {
  const Loop& loop = trace_.loops[id];
  if (!loop.meets) return;
  const auto isOpen = [&](const LastBarrier& last) { return last.before == id; };
  std::array<std::vector<LastBarrier>, 2> earlier = entry.intervals;
  for (const Ordered memory : {kLocal, kGlobal}) {
    if (!back) continue;
    const bool alwaysMeets = std::ranges::none_of(back->intervals[memory], isOpen);
    const Term isFirst = terms_.eq(loop.iteration, number(0));
    for (LastBarrier& last : earlier[memory])
      last.when = terms_.both(last.when, alwaysMeets ? isFirst : kTrue);
    for (LastBarrier last : back->intervals[memory]) {
      if (isOpen(last)) continue;
      last.whenBefore = alwaysMeets ? last.when : kTrue;
      last.previous = id;
      last.when = terms_.negate(isFirst);
      std::fill(last.iterations.begin() + loop.depth - 1, last.iterations.end(), kNone);
      if (alwaysMeets)
        last.iterations[loop.depth - 1] = terms_.binary(Op::Sub, loop.iteration, number(1));
      if (std::ranges::count(earlier[memory], last) == 0) earlier[memory].push_back(last);
    }
  }
  const auto resolve = [&](std::vector<LastBarrier>& interval, Ordered memory) {
    const auto open = std::ranges::find_if(interval, isOpen);
    if (open == interval.end()) return;
    const Term when = open->when;
    interval.erase(open);
    for (const LastBarrier& last : earlier[memory])
      interval.emplace_back(last).when = terms_.both(when, last.when);
  };
  for (std::size_t at = loop.firstAccess; at < loop.endAccess; ++at) {
    Access& access = trace_.accesses[at];
    resolve(access.interval,
            setting_.memories[access.object].space == ir::Space::Local ? kLocal : kGlobal);
  }
  for (auto& [pc, states] : exits) {
    for (const Ordered memory : {kLocal, kGlobal}) resolve(states[0].intervals[memory], memory);
  }
}

/// Past the loop, its symbols are those of the iteration in which it is left.
void Tracer::leaveLoop(LoopId id, Arrivals exits) {
  Loop& loop = trace_.loops[id];
  const Dependence outside{.loop = loop.parent};
  Origin count{
      .kind = Origin::Kind::Count,
      .loop = id,
      .name = fmt::format("iterations(line {})", code_.siteOf(loop.span->first).location.line),
      .own = outside,
      .hidden = 1U << loop.depth};
  for (const auto& [pc, states] : exits) loop.exits.push_back(states[0].path);
  for (const PathId exit : loop.exits) count.sources.push_back(conditionBetween(loop.body, exit));
  loop.count = symbols_.add(term::kI64, std::move(count));
  std::optional<term::Substitution> atExit;
  atExit.emplace(terms_, term::kHasChoice, [&](Term leaf) {
    const Origin* origin = symbols_.originOf(leaf);
    if (origin == nullptr || origin->own.loop != id) return leaf;
    if (leaf == loop.iteration) return loop.count;
    if (origin->kind == Origin::Kind::Carried) {
      const Carried& one = loop.carried[origin->index];
      if (one.next == one.head) return one.entry;
      if (one.step != kNone)
        return terms_.binary(Op::Add, one.entry,
                             terms_.binary(Op::Mul, (*atExit)(one.step),
                                           terms_.resize(loop.count, terms_.type(leaf), false)));
    }
    return symbols_.add(
        terms_.type(leaf),
        {.kind = Origin::Kind::Exit,
         .loop = id,
         .isSigned = origin->isSigned,
         .own = outside,
         .sources = {leaf, (symbols_.dependenceOf(leaf).iterations >> loop.depth & 1) != 0
                               ? loop.count
                               : leaf},
         .hidden = 1U << loop.depth});
  });
  const auto leave = [&](Term& term) { term = term == kNone ? kNone : (*atExit)(term); };
  PathId rest = trace_.paths[loop.body].parent;
  for (auto& [pc, states] : exits) {
    State& state = states[0];
    for (const ir::Reg reg : code_.liveBefore(pc)) {
      leave(state.registers[reg].term);
      leave(state.registers[reg].undefined);
    }
    editCells(state, [&](const Place& place, Cell& cell) {
      if (symbols_.dependenceOf(place.base).loop == id) return true;
      leave(cell.value.term);
      leave(cell.value.undefined);
      return false;
    });
    for (auto& interval : state.intervals) {
      for (LastBarrier& last : interval) {
        leave(last.when);
        if (last.previous >= id) last.whenBefore = kTrue;
        std::ranges::for_each(last.iterations, leave);
      }
    }
    // The loop ends, so it takes the last way out if no other.
    const Term isTaken =
        pc == exits.rbegin()->first ? kTrue : (*atExit)(conditionBetween(loop.body, state.path));
    state.path = extend(rest, isTaken);
    if (pc != exits.rbegin()->first) rest = extend(rest, terms_.negate(isTaken));
    arrivals_[pc].push_back(std::move(state));
  }
}

LoopId Tracer::summarise(const explore::LoopSpan& span, State state, const Alternates& alternates) {
  const auto id = static_cast<LoopId>(trace_.loops.size());
  const unsigned depth = trace_.loops[loop_].depth + 1;
  if (depth > kDeepestNest) refuse("loops that nest so deeply");
  const std::size_t firstSymbol = symbols_.count();
  const State entry = state;
  trace_.paths.push_back({state.path, kTrue, id, true, trace_.paths[state.path].depth + 1});
  state.path = trace_.paths.size() - 1;
  const Term iteration = symbols_.add(
      term::kI64,
      {.kind = Origin::Kind::Iteration,
       .loop = id,
       .name = fmt::format("iteration(line {})", code_.siteOf(span.first).location.line),
       .own = {0, 1U << depth, id}});
  trace_.loops.push_back({.span = &span,
                          .parent = loop_,
                          .depth = depth,
                          .body = state.path,
                          .iteration = iteration,
                          .firstAccess = trace_.accesses.size()});
  const std::vector<Slot> slots = openLoop(id, state, alternates);

  Arrivals outer = std::exchange(arrivals_, {});
  arrivals_[span.first].push_back(std::move(state));
  loop_ = id;
  std::optional<State> back = runWithin(span);
  if (back) assumeWayBack(trace_.loops[id], *back);
  if (arrivals_.empty()) refuse("a loop with no way out");
  // The way back counts among the paths that wait.
  std::vector<std::uint32_t> targets;
  for (const auto& waiting : arrivals_) targets.push_back(waiting.first);
  if (back) arrivals_[span.first].push_back({back->path});
  for (const std::uint32_t pc : targets) {
    State merged = mergeAll(pc);
    arrivals_[pc].push_back(std::move(merged));
  }
  arrivals_.erase(span.first);
  Arrivals exits = std::exchange(arrivals_, std::move(outer));
  closeLoop(id, slots, back, firstSymbol);
  loop_ = trace_.loops[id].parent;
  resolveIntervals(id, entry, back, exits);
  leaveLoop(id, std::move(exits));
  return id;
}

}  // namespace clprove::summary
