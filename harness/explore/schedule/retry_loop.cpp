#include "explore/schedule/retry_loop.hpp"

#include <algorithm>

#include "explore/substitute.hpp"

namespace clprove::explore {

using term::kNone;
using term::Op;
using term::Term;

namespace {

/// A retry reads its cell again no more often than this.
constexpr unsigned kMostReads = 4;

/// Fails the attempt and runs to the next. Gives the value that one expects, if it is one that was
/// read after this attempt began: a loop that never looks again would never end.
Term failAndRetry(Launch& launch, Interpreter& interpreter, WorkItem& item, const Place& place) {
  Context& context = launch.context;
  term::Store& terms = context.terms;
  const AtomicCall call(launch, item);
  const std::uint32_t pc = item.pc;
  const Term guard = item.guard;
  const std::size_t waiting = item.waiting.size();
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
  if (item.stop != Stop::Atomic || item.pc != pc || item.guard != guard ||
      item.waiting.size() != waiting || launch.sharedChanges != changes) {
    return kNone;
  }
  const Term expected = AtomicCall(launch, item).expected.term;
  return std::find(seen.begin(), seen.end(), expected) == seen.end() ? kNone : expected;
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
  const Term old = failAndRetry(launch, interpreter, item, place);
  if (old == kNone) return std::nullopt;
  WorkItem second = item;
  const Term next = failAndRetry(launch, interpreter, item, place);
  if (next == kNone || !isInstance(launch, second, old, next, item) ||
      !isInstance(launch, second, old, context.term(call.expected, call.type), first)) {
    return std::nullopt;
  }

  second.serial = item.serial;
  item = std::move(second);
  return RetriedUpdate{old, context.term(AtomicCall(launch, item).operand, call.type)};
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
