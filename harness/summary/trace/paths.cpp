// The part of Tracer that splits and joins paths.
#include <algorithm>

#include "summary/trace/tracer.hpp"

namespace clprove::summary {

using ir::Opcode;

namespace {

constexpr std::uint64_t kMostTracedSteps = 1 << 20;

}  // namespace

Tracer::Tracer(Setting& setting, Unrolling unrolling)
    : setting_(setting),
      terms_(setting.terms),
      symbols_(setting.symbols),
      code_(setting.code),
      unrolling_(unrolling) {}

Trace Tracer::run() {
  State state{.registers = std::vector<Value>(code_.function.registers.size())};
  for (ir::Reg reg = 0; reg < state.registers.size(); ++reg) {
    if (const auto& constant = code_.function.registers[reg].constant)
      state.registers[reg] = {terms_.constant(code_.typeOf(reg), *constant)};
  }
  for (const auto& [reg, value] : setting_.arguments) state.registers[reg] = {value};
  for (auto& interval : state.intervals) interval.assign(1, {});
  arrivals_[0].push_back(std::move(state));
  runWithin({.last = static_cast<std::uint32_t>(code_.function.code.size())});
  return std::move(trace_);
}

PathId Tracer::extend(PathId path, Term condition) {
  if (condition == kTrue) return path;
  trace_.paths.push_back(
      {path, condition, trace_.paths[path].loop, false, trace_.paths[path].depth + 1});
  return trace_.paths.size() - 1;
}

Term Tracer::conditionBetween(PathId ancestor, PathId path) {
  Term all = kTrue;
  for (const PathId node : trace_.between(ancestor, path))
    all = terms_.both(all, trace_.paths[node].condition);
  return all;
}

/// The same number on this path, clamped to what its guards allow. Only for a scaled float, of
/// which the translator knows no position.
Term Tracer::narrowed(PathId path, Term conversion) {
  const term::Node node = terms_.node(conversion);
  if (node.op != Op::FToS && node.op != Op::FToU) return conversion;
  const Op inner = terms_.node(node.a).op;
  if (inner != Op::FMul && inner != Op::FDiv && inner != Op::FMulAdd && inner != Op::Fma)
    return conversion;
  term::Intervals& intervals = setting_.session.intervals;
  const term::Interval known = intervals.under(conditionBetween(0, path), conversion);
  if (known.signedLow < 0 || intervals.of(conversion).signedLow >= 0) return conversion;
  return terms_.binary(Op::UMin, conversion, terms_.constant(node.type, known.unsignedHigh));
}

/// Whether each other path has parted from this one at a branch. The paths that wait are all that
/// there are, so two that are joined below such an ancestor are the whole of it.
bool Tracer::isAlone(PathId ancestor, const std::vector<State>& others) {
  const auto hasParted = [&](const State& other) {
    const PathId fork = trace_.commonAncestor(ancestor, other.path);
    return fork != ancestor && fork != other.path &&
           trace_.paths[trace_.between(fork, ancestor)[0]].condition ==
               terms_.negate(trace_.paths[trace_.between(fork, other.path)[0]].condition);
  };
  return std::ranges::all_of(others, hasParted) &&
         std::ranges::all_of(arrivals_, [&](const auto& entry) {
           return std::ranges::all_of(entry.second, hasParted);
         });
}

void Tracer::merge(State& into, const State& other, Term isFirst, std::uint32_t pc) {
  const auto either = [&](const Value& a, const Value& b) {
    if (a == b || b.term == kNone || a.term == kNone) return a.term == kNone ? b : a;
    // What an uninitialised value is does not matter.
    const Term term = a.undefined == kTrue   ? b.term
                      : b.undefined == kTrue ? a.term
                                             : terms_.ite(isFirst, a.term, b.term);
    return Value{term, terms_.ite(isFirst, a.undefined, b.undefined)};
  };
  const std::vector<ir::Reg>& live = code_.liveBefore(pc);
  for (const ir::Reg reg : live)
    into.registers[reg] = either(into.registers[reg], other.registers[reg]);
  editCells(into, [&](const Place& place, Cell& cell) {
    const auto theirs = other.cells.find(place);
    if (theirs == other.cells.end() ||
        terms_.type(theirs->second.value.term).bits() != terms_.type(cell.value.term).bits())
      return true;
    const Type type = terms_.type(cell.value.term);
    cell.value = either(cell.value, {terms_.bitcast(theirs->second.value.term, type),
                                     theirs->second.value.undefined});
    if (cell.store == theirs->second.store || theirs->second.store == 0)
      cell.store = theirs->second.store;
    if (cell.store == theirs->second.store || cell.store == 0) return false;
    const Term position = number(place.position - setting_.memories[place.region].start);
    trace_.accesses.push_back({Access::Kind::Written, pc, place.region, into.path,
                               terms_.binary(Op::Add, place.base, position), type.bytes()});
    cell.store = trace_.accesses.size();
    return false;
  });
  for (const Ordered memory : {kLocal, kGlobal}) {
    std::vector<LastBarrier>& mine = into.intervals[memory];
    if (mine == other.intervals[memory]) continue;
    for (LastBarrier& last : mine) last.when = terms_.both(isFirst, last.when);
    for (LastBarrier last : other.intervals[memory]) {
      last.when = terms_.both(terms_.negate(isFirst), last.when);
      const auto same = std::ranges::find_if(mine, [&](const LastBarrier& one) {
        return one.meeting == last.meeting && one.before == last.before &&
               one.iterations == last.iterations && one.whenBefore == last.whenBefore &&
               one.previous == last.previous;
      });
      same == mine.end() ? mine.push_back(last)
                         : void(same->when = terms_.either(same->when, last.when));
    }
  }
  setting_.session.budget.burn((live.size() + into.cells.size()) / 4);
}

/// Those that parted last are joined first.
Tracer::State Tracer::mergeAll(std::uint32_t pc) {
  std::vector<State> states = std::move(arrivals_.extract(pc).mapped());
  while (states.size() > 1) {
    std::pair<std::size_t, std::size_t> pair;
    PathId fork = 0;
    for (std::size_t second = 1; second < states.size(); ++second) {
      for (std::size_t first = 0; first < second; ++first) {
        const PathId common = trace_.commonAncestor(states[first].path, states[second].path);
        if (common >= fork) std::tie(pair, fork) = std::pair(std::pair(first, second), common);
      }
    }
    State a = std::move(states[pair.first]);
    const State b = std::move(states[pair.second]);
    for (const std::size_t at : {pair.second, pair.first})
      states.erase(states.begin() + static_cast<std::ptrdiff_t>(at));
    const Term isFirst = conditionBetween(fork, a.path);
    const Term isSecond = conditionBetween(fork, b.path);
    a.path = isAlone(fork, states) ? fork : extend(fork, terms_.either(isFirst, isSecond));
    // The two exclude each other, so the shorter condition says which it is.
    const std::vector<PathId> toSecond = trace_.between(fork, b.path);
    merge(a, b, toSecond.size() == 1 ? terms_.negate(isSecond) : isFirst, pc);
    states.push_back(std::move(a));
  }
  return std::move(states[0]);
}

void Tracer::branch(State state, const ir::Instruction& instruction) {
  const Term condition = use(state, instruction.operands[0]);
  std::optional<bool> truth = setting_.session.intervals.truth(condition);
  const Term opposite = terms_.negate(condition);
  if (condition == hinting_ || opposite == hinting_) {
    truth = opposite == hinting_;
    takeHint(state, *truth ? instruction.otherwise : instruction.target);
  }
  for (PathId path = state.path; path != 0 && !truth; path = trace_.paths[path].parent) {
    if (const Term known = trace_.paths[path].condition; known == condition || known == opposite)
      truth = known == condition;
  }
  if (truth)
    return arrivals_[*truth ? instruction.target : instruction.otherwise].push_back(
        std::move(state));
  State other = state;
  setting_.session.budget.burn((state.registers.size() + 8 * state.cells.size()) / 64);
  state.path = extend(state.path, condition);
  other.path = extend(other.path, opposite);
  arrivals_[instruction.target].push_back(std::move(state));
  arrivals_[instruction.otherwise].push_back(std::move(other));
}

std::optional<Tracer::State> Tracer::runWithin(const explore::LoopSpan& span) {
  while (!arrivals_.empty() && arrivals_.begin()->first <= span.last) {
    pc_ = arrivals_.begin()->first;
    State state = mergeAll(pc_);
    for (;; ++pc_) {
      const explore::LoopSpan* inner = nullptr;
      for (const explore::LoopSpan& loop : code_.facts.loops) {
        if (loop.contains(pc_) && loop.last < span.last) inner = &loop;
      }
      if (inner != nullptr) {
        const auto inside = arrivals_.upper_bound(pc_);
        if (inner->first != pc_ || (inside != arrivals_.end() && inside->first <= inner->last))
          refuse("a jump into a loop");
        runLoop(*inner, std::move(state));
        break;
      }
      if (++steps_ > kMostTracedSteps) refuse("so much code");
      if (steps_ % 64 == 0) setting_.session.budget.burn(128);
      const ir::Instruction& instruction = code_.at(pc_);
      if (instruction.opcode == Opcode::Return) break;
      if (instruction.opcode == Opcode::Jump && instruction.target <= pc_) return state;
      if (instruction.opcode == Opcode::Branch) {
        branch(std::move(state), instruction);
        break;
      }
      if (instruction.opcode != Opcode::Jump) execute(state, instruction);
      const std::uint32_t next = instruction.opcode == Opcode::Jump ? instruction.target : pc_ + 1;
      if (next != pc_ + 1 || next > span.last || arrivals_.contains(next)) {
        arrivals_[next].push_back(std::move(state));
        break;
      }
    }
  }
  return std::nullopt;
}

}  // namespace clprove::summary
