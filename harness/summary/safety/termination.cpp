// A loop ends if its iterations are bounded, or if some bounded value moves one way in each.
#include "summary/facts/candidates.hpp"
#include "summary/safety/doubt.hpp"
#include "term/traverse.hpp"

namespace clprove::summary {

namespace {

constexpr Int kMostIterations = Int{1} << 65;

/// Each measure is made of carried variables, which their types bound, and of what the loop does
/// not change.
bool makesProgress(Knowledge& knowledge, LoopId id, Context back) {
  arith::Algebra& algebra = knowledge.algebra;
  const Atom k = knowledge.read.atomOf(knowledge.trace.loops[id].iteration);
  std::vector<Polynomial> measures;
  arith::Substitution forgetVariables(algebra);
  for (const Carried* one : knowledge.carriedBy(id, false)) {
    measures.push_back(knowledge.read.modular(one->head));
    forgetVariables.set(measures.back().asAtom(),
                        algebra.variable("", algebra.rangeOf(measures.back())));
  }
  for (const Polynomial& test : testsOf(knowledge, id, true)) {
    if (!knowledge.restsOn(forgetVariables(test), k)) measures.push_back(test);
  }
  arith::Substitution next = knowledge.advance(id);
  arith::Prover& prover = knowledge.prover();
  std::vector<Formula> moves;
  for (const Polynomial& measure : measures) {
    const Polynomial change = prover.simplify(back, next(measure) - measure);
    for (const int sign : {1, -1}) {
      if (prover.proves(back, algebra.atLeastZero(change * sign), arith::Effort::Medium))
        moves.push_back(algebra.less(0, change * sign));
    }
  }
  return prover.proves(back, algebra.any(moves));
}

/// A loop that goes round only when a compare-and-swap has found another value than the work-item
/// saw last does so once for each write to that cell, and its failed attempts write nothing.
bool retriesSwap(Knowledge& knowledge, LoopId id, Context back) {
  const Trace& trace = knowledge.trace;
  const Loop& loop = trace.loops[id];
  term::Store& terms = knowledge.setting.terms;
  const Access* swap = nullptr;
  std::vector<const Access*> looks;
  for (const Access& access :
       std::span(trace.accesses).subspan(loop.firstAccess, loop.endAccess - loop.firstAccess)) {
    if (!access.isReal() || !knowledge.setting.memories[access.object].isShared()) continue;
    if (access.expected != kNone && swap == nullptr) {
      swap = &access;
    } else if (access.isAtomic() && (!access.writes() || access.values[0] == access.result)) {
      if (swap == nullptr) looks.push_back(&access);
    } else if (access.writes()) {
      return false;
    }
  }
  if (swap == nullptr || trace.paths[swap->path].loop != id ||
      trace.commonAncestor(swap->path, *loop.back) != swap->path ||
      (knowledge.setting.symbols.dependenceOf(swap->offset).iterations >> loop.depth & 1) != 0)
    return false;
  term::Substitution next(terms, term::kHasChoice, [&](Term leaf) {
    const auto found = std::ranges::find(loop.carried, leaf, &Carried::head);
    return found == loop.carried.end() ? leaf : found->next;
  });
  const bool expectsCarried = std::ranges::any_of(loop.carried, [&](const Carried& one) {
    return terms.bitcast(one.head, terms.type(swap->expected)) == swap->expected;
  });
  const bool expectsLatest = (expectsCarried && next(swap->expected) == swap->result) ||
                             std::ranges::any_of(looks, [&](const Access* look) {
                               return look->result == swap->expected &&
                                      look->object == swap->object && look->offset == swap->offset;
                             });
  arith::Prover& prover = knowledge.prover();
  const Term fails = terms.either(swap->fails, terms.compare(Op::Ne, swap->result, swap->expected));
  return expectsLatest && prover.proves(back, prover.simplify(back, knowledge.read.truth(fails)));
}

}  // namespace

void checkTermination(Knowledge& knowledge, Doubts& doubts) {
  for (LoopId id = 1; id < knowledge.trace.loops.size() && doubts.size() < kMostDoubts; ++id) {
    const Loop& loop = knowledge.trace.loops[id];
    if (!loop.back) continue;
    const Context back = knowledge.contextOf(*loop.back);
    const Formula isBounded =
        knowledge.algebra.atMost(knowledge.read.modular(loop.iteration), kMostIterations);
    if (knowledge.prover().proves(back, isBounded) || makesProgress(knowledge, id, back) ||
        retriesSwap(knowledge, id, back))
      continue;
    Doubt& doubt = doubts.emplace_back(Doubt{plan::Kind::Deadlock, loop.span->last, loop.span->last,
                                             *loop.back, "that the loop ends",
                                             knowledge.prover().formulasOf(back)});
    doubt.formulas.push_back(knowledge.algebra.negate(isBounded));
  }
}

}  // namespace clprove::summary
