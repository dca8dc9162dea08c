#include "summary/safety/doubt.hpp"

namespace clprove::summary {

bool demand(Knowledge& knowledge, plan::Kind kind, std::uint32_t pc, PathId path, Formula goal,
            Doubts& doubts, arith::Effort effort) {
  if (goal == kAlways) return true;
  arith::Prover& prover = knowledge.prover();
  const Context context = knowledge.contextOf(path);
  for (const Formula part : knowledge.algebra.conjunctsOf(prover.simplify(context, goal))) {
    if (prover.proves(context, part, effort)) continue;
    doubts.push_back({kind, pc, pc, path,
                      part == kNever ? "that it is not reached" : toString(knowledge.algebra, part),
                      prover.formulasOf(context)});
    doubts.back().formulas.push_back(knowledge.algebra.negate(part));
    return false;
  }
  return true;
}

std::vector<Formula> knownOn(Knowledge& knowledge, PathId path, std::vector<Formula> more) {
  std::vector<Formula> all = knowledge.prover().formulasOf(knowledge.contextOf(path));
  more.insert(more.end(), all.begin(), all.end());
  for (const Formula fact : knowledge.prover().factsOf(std::move(more))) all.push_back(fact);
  return all;
}

OtherItem::OtherItem(Knowledge& knowledge, bool isInSameGroup,
                     const std::vector<LoopId>& sharedLoops)
    : rename(knowledge.algebra) {
  arith::Algebra& algebra = knowledge.algebra;
  const auto another = [&](const Polynomial& variable) {
    if (variable.isConstant()) return variable;
    const arith::AtomNode& node = algebra.atom(variable.asAtom());
    Polynomial other = algebra.variable(algebra.function(node.tag).name + "'", node.range);
    rename.set(variable.asAtom(), other);
    return other;
  };
  const IndexSpace& space = knowledge.setting.space;
  for (unsigned id = 0; id < 6; ++id) {
    const Polynomial own = knowledge.read.modular((id < 3 ? space.localId : space.groupId)[id % 3]);
    ids[id] = id >= 3 && isInSameGroup ? own : another(own);
    if ((id < 3) == isInSameGroup)
      isAnother = algebra.either(isAnother, algebra.differ(own, ids[id]));
  }
  for (LoopId loop = 1; loop < knowledge.trace.loops.size(); ++loop) {
    if (std::ranges::count(sharedLoops, loop) == 0)
      another(knowledge.read.modular(knowledge.trace.loops[loop].iteration));
  }
}

}  // namespace clprove::summary
