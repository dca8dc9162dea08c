// GCC 12 takes moving the unused part of an inlined vector for a mistake.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif

#include "explore/machine/paths.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "explore/guards.hpp"
#include "term/traverse.hpp"

namespace clprove::explore {

using term::kFalse;
using term::kTrue;
using term::Op;
using term::Term;

namespace {

/// How deep a loop with no bound is searched for faults.
constexpr std::uint32_t kSearchDepth = 64;
/// The same, where a bound may yet show: in the loop's condition, or at another exit.
constexpr std::uint32_t kOpaqueDepth = 256;
constexpr std::uint32_t kSeveralExitsDepth = 1 << 12;
/// A loop that waits on an unordered atomic's result is left to the search of schedules.
constexpr std::uint32_t kWaitingDepth = 16;
constexpr std::uint64_t kEasilySearched = 16;
constexpr std::uint32_t kMostFruitlessQuestions = 32;
constexpr std::uint64_t kMostTrips = 1 << 20;

/// The solver is asked at each of the first trips, and then ever more rarely: a few trips that
/// cannot happen cost less than a question for each.
bool isCheckpoint(std::uint32_t trips) { return trips <= 8 || std::popcount(trips) == 1; }

/// The inputs without a range that a condition rests on.
std::string unboundedInputs(const term::Store& terms, Term condition) {
  std::set<std::string> names;
  for (const Term term : term::reachable(terms, {&condition, 1})) {
    const term::Node& node = terms.node(term);
    if (node.op != Op::Input && node.op != Op::InputAt) continue;
    const term::Symbol& symbol = terms.symbol(node.c);
    if (symbol.role == term::Symbol::Role::Input && !symbol.range) names.insert(symbol.name);
  }
  std::string flags;
  for (const std::string& name : names) flags += fmt::format(" --arg {}=LO..HI", name);
  return flags;
}

}  // namespace

void Paths::park(WorkItem& item, std::uint32_t pc, Term guard) const {
  auto place = item.waiting.end();
  while (place != item.waiting.begin() && std::prev(place)->pc < pc) --place;
  PendingPath& pending =
      place == item.waiting.end() ? item.waiting.emplace_back() : *item.waiting.emplace(place);
  pending.pc = pc;
  pending.guard = guard;
  const std::vector<ir::Reg>& live = launch_.code.liveBefore(pc);
  pending.live.resize(live.size());
  for (std::size_t at = 0; at < live.size(); ++at) pending.live[at] = item.registers[live[at]];
}

void Paths::resume(WorkItem& item) const {
  const PendingPath& pending = item.waiting.back();
  const std::vector<ir::Reg>& live = launch_.code.liveBefore(pending.pc);
  for (std::size_t at = 0; at < live.size(); ++at) item.registers[live[at]] = pending.live[at];
  item.pc = pending.pc;
  item.guard = pending.guard;
  item.waiting.pop_back();
}

void Paths::branch(WorkItem& item, Term condition) {
  term::Store& terms = context_.terms;
  const ir::Instruction& instruction = launch_.code.at(item.pc);
  launch_.requireDefined(item, {0, condition}, item.guard, [] { return "decides a branch"; });
  std::optional<bool> taken = context_.decide(item.guard, condition);
  if (instruction.target == instruction.otherwise) taken = true;
  const Term ifTrue = taken ? kFalse : terms.both(item.guard, condition);
  const Term ifFalse = taken ? kFalse : terms.both(item.guard, terms.negate(condition));
  if (ifTrue == kFalse || ifFalse == kFalse) {
    item.pc = taken.value_or(ifFalse == kFalse) ? instruction.target : instruction.otherwise;
    return;
  }
  const bool trueFirst = instruction.target < instruction.otherwise;
  // A trip that cannot happen would still draw tickets, and each makes every question harder.
  if (!launch_.precision.unordered.empty() &&
      launch_.code.facts.leavesLoop(item.pc, std::max(instruction.target, instruction.otherwise)) &&
      !canHappen(item.pc, trueFirst ? ifTrue : ifFalse, 0)) {
    item.pc = std::max(instruction.target, instruction.otherwise);
    return;
  }
  park(item, std::max(instruction.target, instruction.otherwise), trueFirst ? ifFalse : ifTrue);
  item.pc = std::min(instruction.target, instruction.otherwise);
  item.guard = trueFirst ? ifTrue : ifFalse;
}

void Paths::join(WorkItem& item) {
  term::Store& terms = context_.terms;
  if (item.pc > item.horizon()) {
    park(item, item.pc, item.guard);
    resume(item);
  }
  // The latest to arrive are the most closely related, so their guards combine most simply.
  const std::vector<ir::Reg>& live = launch_.code.liveBefore(item.pc);
  for (; item.horizon() == item.pc; item.waiting.pop_back()) {
    const PendingPath& other = item.waiting.back();
    const JoinedGuards joined = joinGuards(terms, other.guard, item.guard);
    for (std::size_t at = 0; at < live.size(); ++at) {
      Value& mine = item.registers[live[at]];
      if (mine == other.live[at]) continue;
      const term::Type type = launch_.code.typeOf(live[at]);
      mine = context_.value(terms.ite(joined.selector, context_.term(other.live[at], type),
                                      context_.term(mine, type)));
    }
    item.guard = joined.either;
  }
  if (item.waiting.empty()) item.guard = kTrue;
}

void Paths::drop(WorkItem& item) {
  if (item.waiting.empty()) {
    item.pc = launch_.code.steps.size() - 1;
    item.guard = kTrue;
    return;
  }
  // The path that split from this one last now covers both.
  term::Store& terms = context_.terms;
  const Term common = earlierConjuncts(terms, item.guard);
  const Term sibling = terms.both(common, terms.negate(lastConjunct(terms, item.guard)));
  for (PendingPath& pending : item.waiting) {
    if (pending.guard == sibling) pending.guard = common;
  }
  resume(item);
  join(item);
}

void Paths::commit(WorkItem& item) {
  item.waiting.clear();
  item.guard = kTrue;
}

/// A loop that has always ended by itself so far is not asked about until it runs long.
bool Paths::canHappen(std::uint32_t pc, Term guard, std::uint32_t trips) {
  std::uint32_t& fruitless = fruitless_[pc];
  if (fruitless >= kMostFruitlessQuestions && trips < kSearchDepth) return true;
  launch_.workOn(pc);
  const bool possible = context_.mayHold(guard);
  fruitless = possible ? fruitless + 1 : 0;
  return possible;
}

bool Paths::isUnbounded(const WorkItem& item, std::uint32_t trips) {
  if (const auto earlier = cutAt_.find(item.pc); earlier != cutAt_.end()) return trips >= 8;
  if (trips < kSearchDepth) return false;
  if (launch_.code.facts.loopTo(item.pc)->exits > 1) {
    return trips >= (staysNarrow(item) ? kSeveralExitsDepth : 4 * kOpaqueDepth);
  }
  const std::optional<Term> farAway = distantBound(item.guard);
  if (!farAway) return trips >= kOpaqueDepth;
  return context_.mayHold(context_.terms.both(item.guard, *farAway));
}

/// Whether the loop's conditions stay small, as in a search along an array, so that going on to
/// find its end is cheap.
bool Paths::staysNarrow(const WorkItem& item) const {
  const term::Store& terms = context_.terms;
  const Term last = lastConjunct(terms, item.guard);
  return term::reachable(terms, {&last, 1}).size() < kSearchDepth;
}

/// If the latest condition compares an unknown with a constant: that the two are far apart.
std::optional<Term> Paths::distantBound(Term guard) const {
  term::Store& terms = context_.terms;
  Term condition = lastConjunct(terms, guard);
  if (terms.node(condition).op == Op::Not) condition = terms.node(condition).a;
  const term::Node& node = terms.node(condition);
  if ((node.op != Op::Slt && node.op != Op::Ult && node.op != Op::Eq) ||
      terms.type(node.a).isFloat()) {
    return std::nullopt;
  }
  const term::Type type = terms.type(node.a);
  if (type.mask() <= kMostTrips) return kFalse;
  if (term::reachable(terms, {&condition, 1}).size() >= kSearchDepth) return std::nullopt;
  const Term gap = terms.binary(Op::Sub, node.a, node.b);
  const Term shifted = terms.binary(Op::Add, gap, terms.constant(type, kMostTrips));
  return terms.compare(Op::Ult, terms.constant(type, 2 * kMostTrips), shifted);
}

void Paths::cut(WorkItem& item, std::uint32_t trips) {
  term::Store& terms = context_.terms;
  if (cutAt_.try_emplace(item.pc, trips).second) {
    const std::string flags = unboundedInputs(terms, lastConjunct(terms, item.guard));
    context_.gaps.push_back(
        {.kind = plan::Kind::Limit,
         .message = fmt::format("this loop has no known bound; {} iterations were searched", trips),
         .labels = {{launch_.code.siteOf(item.pc), "the loop goes round again here"}},
         .help = flags.empty() ? "bound the inputs that its condition rests on, with --arg"
                               : "bound what its condition rests on:" + flags});
  }
  // The inputs that go further are not followed, so no fault may be blamed on them.
  context_.addAxiom(terms.negate(terms.both(context_.path, item.guard)));
  drop(item);
}

/// A loop that also counts its trips, as one that probes a table does, may well end by itself.
bool Paths::waitsForAtomic(const WorkItem& item, LoopCount& count) const {
  if (launch_.precision.unordered.empty() || launch_.isStepped) return false;
  std::uint64_t counters = 0;
  for (const ir::Reg reg : launch_.code.liveBefore(item.pc)) counters += item.registers[reg].bits;
  const bool counts = std::exchange(count.counters, counters) != counters &&
                      launch_.code.facts.loopTo(item.pc)->exits > 1;
  const bool isSmall = launch_.grid.itemCount() <= kEasilySearched;
  return !counts && isCheckpoint(count.trips) && count.trips >= (isSmall ? 2 : kWaitingDepth) &&
         context_.terms.has(lastConjunct(context_.terms, item.guard), term::kHasChoice);
}

void Paths::repeat(WorkItem& item) {
  const std::uint32_t target = launch_.code.at(item.pc).target;
  // The loops within this one start afresh.
  std::erase_if(item.loops,
                [&](const LoopCount& loop) { return target <= loop.pc && loop.pc < item.pc; });
  auto count = std::find_if(item.loops.begin(), item.loops.end(),
                            [&](const LoopCount& loop) { return loop.pc == item.pc; });
  if (count == item.loops.end()) count = item.loops.insert(count, {item.pc});
  if (item.guard != count->guard && item.guard != kTrue) {
    count->trips = implies(context_.terms, item.guard, count->guard) ? count->trips + 1 : 1;
    if (count->guard == kTrue) count->trips = 1;
    count->guard = item.guard;
    const std::uint32_t trips = count->trips;
    // The first trip may be that of a concrete loop under a guard, which ends by itself.
    if (trips > 1 && isCheckpoint(trips)) {
      if (!canHappen(item.pc, item.guard, trips)) return drop(item);
      if (isUnbounded(item, trips)) return cut(item, trips);
    }
    if (waitsForAtomic(item, *count)) launch_.restartSearching();
  }
  item.pc = target;
}

}  // namespace clprove::explore
