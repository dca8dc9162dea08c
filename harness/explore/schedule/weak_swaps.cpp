#include "explore/schedule/weak_swaps.hpp"

#include "explore/run/override.hpp"

namespace clprove::explore {

using term::kFalse;
using term::kTrue;
using term::Term;

namespace {

constexpr unsigned kMostLoadsOfRetry = 4;

WorkItem afterAttempt(Launch& launch, Interpreter& interpreter, WorkItem item, Term fails,
                      Value found) {
  resolveSpuriousFailure(launch, item, fails);
  interpreter.forgetLastTrip();
  interpreter.pass(item, found);
  interpreter.run(item);
  return item;
}

bool isRetried(Launch& launch, Interpreter& interpreter, const WorkItem& item) {
  Context& context = launch.context;
  const AtomicCall call(launch, item);
  const std::uint64_t changes = launch.sharedChanges;
  WorkItem trial = afterAttempt(launch, interpreter, item, kTrue, call.expected);
  if (trial.stop == Stop::Atomic && trial.pc != item.pc) {
    const Term other = context.unknowns.fresh(call.type);
    const Term differs =
        context.terms.compare(term::Op::Ne, other, context.term(call.expected, call.type));
    const Override path(context.path, context.terms.both(context.path, differs));
    if (!isAsItWas(launch.code, trial, afterAttempt(launch, interpreter, item, kFalse, {0, other})))
      return false;
  }
  for (unsigned loads = 0; trial.stop == Stop::Atomic && trial.pc != item.pc; ++loads) {
    const AtomicCall load(launch, trial);
    if (loads == kMostLoadsOfRetry || load.use.modifies || load.type != call.type ||
        load.pointer.object != call.pointer.object || load.pointer.offset != call.pointer.offset)
      return false;
    interpreter.pass(trial, call.expected);
    interpreter.run(trial);
  }
  return launch.sharedChanges == changes && isAsItWas(launch.code, item, trial);
}

}  // namespace

void settleWeakSwap(Launch& launch, Interpreter& interpreter, WorkItem& item) {
  if (!AtomicCall(launch, item).mayFailSpuriously()) return;
  Term fails = kFalse;
  if (launch.context.isReplay()) {
    // Only a schedule can make it fail.
  } else if (launch.precision.unretried.contains(item.pc) || !launch.code.facts.isInLoop(item.pc) ||
             launch.warps != nullptr) {
    fails = launch.arbitrary(item, term::kBool);
  } else if (!isRetried(launch, interpreter, item)) {
    launch.precision.unretried.insert(item.pc);
    throw Restart{};
  }
  resolveSpuriousFailure(launch, item, fails);
}

}  // namespace clprove::explore
