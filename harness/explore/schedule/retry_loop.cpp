#include "explore/schedule/retry_loop.hpp"

#include <algorithm>

#include "explore/guards.hpp"
#include "explore/schedule/weak_swaps.hpp"
#include "explore/substitute.hpp"

namespace clprove::explore {

using term::kNone;
using term::Op;
using term::Term;

namespace {

/// A retry reads its cell again no more often than this.
constexpr unsigned kMostReads = 4;

struct Retry {
  Term expected = kNone;
  Term proceeds = term::kTrue;
  std::optional<PendingPath> exit;  ///< The path that gives up, unless `proceeds` always holds.
};

/// Fails the attempt and runs to the next. That must expect a value which was read after this
/// attempt began: a loop that never looks again would never end.
std::optional<Retry> failAndRetry(Launch& launch, Interpreter& interpreter, WorkItem& item,
                                  const Place& place) {
  Context& context = launch.context;
  term::Store& terms = context.terms;
  const AtomicCall call(launch, item);
  const std::uint32_t pc = item.pc;
  const Term guard = item.guard;
  const std::vector<PendingPath> waiting = item.waiting;
  const std::vector<LoopCount> loops = item.loops;
  const std::uint64_t changes = launch.sharedChanges;
  const Term path = context.path;

  std::vector<Term> seen{launch.arbitrary(item, call.type)};
  context.path =
      terms.both(path, terms.compare(Op::Ne, seen[0], context.term(call.expected, call.type)));
  interpreter.forgetLastTrip();
  interpreter.pass(item, {0, seen[0]});
  interpreter.run(item);
  while (item.stop == Stop::Atomic && item.pc != pc && seen.size() <= kMostReads) {
    const AtomicCall read(launch, item);
    if (read.use.modifies || read.type != call.type || read.pointer.object != call.pointer.object ||
        read.pointer.offset != call.pointer.offset) {
      break;
    }
    interpreter.memory.announce(item, place, call.type, read.useInAnyOrder(), {});
    seen.push_back(launch.arbitrary(item, call.type));
    interpreter.pass(item, {0, seen.back()});
    interpreter.run(item);
  }
  context.path = path;
  item.loops = loops;
  if (item.stop != Stop::Atomic || item.pc != pc || launch.sharedChanges != changes)
    return std::nullopt;
  settleWeakSwap(launch, interpreter, item);
  const AtomicCall again(launch, item);
  if (again.pointer.object != call.pointer.object || again.pointer.offset != call.pointer.offset)
    return std::nullopt;
  Retry retry{again.expected.term};
  if (std::find(seen.begin(), seen.end(), retry.expected) == seen.end()) return std::nullopt;
  if (item.guard == guard && item.waiting.size() == waiting.size()) return retry;

  retry.proceeds = guard == term::kTrue ? item.guard : lastConjunct(terms, item.guard);
  std::vector<PendingPath> others = item.waiting;
  const auto exit = std::find_if(others.begin(), others.end(), [&](const PendingPath& pending) {
    return pending.guard == terms.both(guard, terms.negate(retry.proceeds));
  });
  if (item.guard != terms.both(guard, retry.proceeds) || exit == others.end()) return std::nullopt;
  retry.exit = *exit;
  others.erase(exit);
  return others == waiting ? std::optional(retry) : std::nullopt;
}

/// Whether the second failure gives up as the first does, but on the value that it has seen.
bool givesUpAlike(Context& context, const Retry& first, const Retry& second) {
  if (!first.exit || !second.exit) return !first.exit && !second.exit;
  const auto relate = [&](Value pattern, Value actual) {
    return replaceLeaf(context.terms, pattern, first.expected, second.expected) == actual;
  };
  return first.exit->pc == second.exit->pc && relate({0, first.proceeds}, {0, second.proceeds}) &&
         std::equal(first.exit->live.begin(), first.exit->live.end(), second.exit->live.begin(),
                    relate);
}

/// Whether `special` is `general` with `value` for `unknown`.
bool isInstance(const Launch& launch, const WorkItem& general, Term unknown, Term value,
                const WorkItem& special) {
  const auto relate = [&](Value pattern, Value actual) {
    return replaceLeaf(launch.context.terms, pattern, unknown, value) == actual;
  };
  const std::vector<ir::Reg>& live = launch.code.liveBefore(general.pc);
  return std::all_of(
             live.begin(), live.end(),
             [&](ir::Reg reg) { return relate(general.registers[reg], special.registers[reg]); }) &&
         std::equal(general.memory.begin(), general.memory.end(), special.memory.begin(),
                    [&](const Storage& a, const Storage& b) { return a.matches(b, relate); });
}

/// Reordered stands for its first operand over the reals, which is where floats commute.
Term withoutCasts(const term::Store& terms, Term term) {
  while (terms.node(term).op == Op::Bitcast ||
         (terms.node(term).op == Op::Reordered && terms.type(term).isFloat())) {
    term = terms.node(term).a;
  }
  return term;
}

}  // namespace

std::optional<RetriedUpdate> summariseRetryLoop(Launch& launch, Interpreter& interpreter,
                                                WorkItem& item, const Place& place) {
  Context& context = launch.context;
  const AtomicCall call(launch, item);
  const WorkItem first = item;
  term::Store& terms = context.terms;
  const std::optional<Retry> once = failAndRetry(launch, interpreter, item, place);
  if (!once) return std::nullopt;
  const Term old = once->expected;
  WorkItem second = item;
  const std::optional<Retry> twice = failAndRetry(launch, interpreter, item, place);
  const Term guess = context.term(call.expected, call.type);
  if (!twice || !isInstance(launch, second, old, twice->expected, item) ||
      !isInstance(launch, second, old, guess, first) || !givesUpAlike(context, *once, *twice) ||
      context.decide(first.guard, replaceLeaf(terms, once->proceeds, old, guess)) != true) {
    return std::nullopt;
  }

  second.serial = item.serial;
  item = std::move(second);
  const Term stored = context.term(AtomicCall(launch, item).operand, call.type);
  return RetriedUpdate{old, terms.ite(once->proceeds, stored, old), once->proceeds};
}

std::optional<Op> commutingOpOf(term::Store& terms, const RetriedUpdate& update) {
  const term::Node& node = terms.node(withoutCasts(terms, update.updated));
  const auto isOld = [&](Term term) {
    return term == update.old ||
           (terms.node(term).op == Op::Bitcast && terms.node(term).a == update.old);
  };
  const auto isFree = [&](Term term) {
    return replaceLeaf(terms, term, update.old, terms.constant(terms.type(update.old), 0)) == term;
  };
  switch (node.op) {
    case Op::Ite: {
      // A choice of the larger or the smaller of two floats, which no NaN may upset.
      const bool isNegated = terms.node(node.a).op == Op::Not;
      const Term test = isNegated ? terms.node(node.a).a : node.a;
      const term::Node& order = terms.node(test);
      if ((order.op != Op::FLt && order.op != Op::FLe) || isOld(order.a) == isOld(order.b)) break;
      const Term other = isOld(order.a) ? order.b : order.a;
      const auto is = [&](Term arm, Term side) {
        return terms.bitcast(arm, terms.type(side)) == side;
      };
      const auto [yes, no] = isNegated ? std::pair(node.c, node.b) : std::pair(node.b, node.c);
      if (!isFree(other) || terms.has(other, term::kHasNonFinite)) break;
      if (is(yes, order.a) && is(no, order.b)) return Op::FMin;
      if (is(yes, order.b) && is(no, order.a)) return Op::FMax;
      break;
    }
    case Op::Sub:
    case Op::FSub:
      if (!isOld(node.a) || !isFree(node.b)) break;
      return node.op == Op::Sub ? Op::Add : Op::FAdd;
    case Op::Fma:
    case Op::FMulAdd:
      if (!isOld(node.c) || !isFree(node.a) || !isFree(node.b)) break;
      return Op::FAdd;
    case Op::Add:
    case Op::Mul:
    case Op::And:
    case Op::Or:
    case Op::Xor:
    case Op::SMin:
    case Op::SMax:
    case Op::UMin:
    case Op::UMax:
    case Op::FAdd:
    case Op::FMul:
    case Op::FMin:
    case Op::FMax:
      if ((isOld(node.a) && isFree(node.b)) || (isOld(node.b) && isFree(node.a))) return node.op;
      break;
    default: break;
  }
  return std::nullopt;
}

}  // namespace clprove::explore
