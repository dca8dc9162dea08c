#include "summary/contract/workload.hpp"

#include "arith/small_solution.hpp"

namespace clprove::summary {

namespace {

/// The rest, in unrolled code, are like those before them.
constexpr std::size_t kMostGoals = 96;
constexpr Int kLeastReach = 4;

}  // namespace

Workload::Workload(Knowledge& knowledge) : knowledge_(knowledge) {
  unwrap_.hopesFor = arith::Substitution::kAnyAtom;
  goals_.push_back({plainContextOf(0)});
  for (LoopId loop = 1; loop < trace_.loops.size(); ++loop) addLoop(loop);
  for (const bool writes : {true, false}) {
    for (const Access& access : trace_.accesses) {
      if (access.isReal() && access.writes() == writes) addAccess(access);
    }
  }
  for (const Meeting& meeting : trace_.meetings) add(plainContextOf(meeting.path), {}, true);
  for (PathId path = 1; path < trace_.paths.size(); ++path) {
    const Path& node = trace_.paths[path];
    if (node.entersLoop || knowledge.setting.symbols.dependenceOf(node.condition).ids == 0)
      continue;
    for (const Formula part : algebra_.conjunctsOf(unwrap_(knowledge.conditionAt(path)))) {
      if (hasInput(part))
        add(knowledge.prover().extend(plainContextOf(node.parent), algebra_.negate(part)), {},
            true);
    }
  }
}

Context Workload::plainContextOf(PathId path) {
  Context context = arith::kEverywhere;
  for (const Formula formula : knowledge_.prover().formulasOf(knowledge_.contextOf(path)))
    context = knowledge_.prover().extend(context, unwrap_(formula));
  return context;
}

Context Workload::assuming(Context context) {
  for (const Formula condition : assumed_) context = knowledge_.prover().extend(context, condition);
  return context;
}

bool Workload::hasInput(Formula formula) {
  return std::ranges::any_of(std::vector(algebra_.atomsOf(formula)), [&](Atom atom) {
    const Translator::Meaning* meaning = knowledge_.read.meaningOf(atom);
    return meaning != nullptr && meaning->isInput;
  });
}

bool Workload::isImpossible(Context context, arith::Effort effort) {
  return knowledge_.prover().proves(context, kNever, effort);
}

void Workload::add(Context context, const std::vector<Formula>& wishes, bool isFirm) {
  std::vector<Formula> key = knowledge_.prover().formulasOf(context);
  std::erase_if(key, [&](Formula formula) { return !hasInput(formula); });
  if (key.empty() || goals_.size() == kMostGoals) return;
  key.insert(key.end(), wishes.begin(), wishes.end());
  if (!known_.insert(key).second || isImpossible(context, arith::Effort::Quick)) return;
  for (const Formula wish : wishes) {
    const Context wished = knowledge_.prover().extend(context, wish);
    if (!isImpossible(wished, arith::Effort::Medium)) context = wished;
  }
  goals_.push_back({context, isFirm});
}

void Workload::addAccess(const Access& access) {
  const IndexSpace& space = knowledge_.setting.space;
  std::vector<Formula> wishes;
  const bool isGuardedByGroup =
      std::ranges::any_of(trace_.between(0, access.path), [&](PathId node) {
        return (knowledge_.setting.symbols.dependenceOf(trace_.paths[node].condition).ids &
                Dependence::kGroupIds) != 0;
      });
  if (isGuardedByGroup ||
      (access.writes() && knowledge_.setting.memories[access.object].space == ir::Space::Global)) {
    for (unsigned d = 0; d < 3; ++d) {
      const Polynomial group = knowledge_.read.modular(space.groupId[d]);
      const Polynomial item = knowledge_.read.modular(space.localId[d]);
      // A kernel that cannot tell its groups has groups of one.
      const Int least = std::min<Int>(algebra_.rangeOf(group).high, item.isConstant() ? 63 : 2);
      wishes.insert(wishes.end(),
                    {algebra_.less(0, group), algebra_.atMost(least, group),
                     algebra_.atMost(knowledge_.read.modular(space.local[d]), item + 1)});
    }
  }
  add(plainContextOf(access.path), wishes, true);
}

void Workload::addLoop(LoopId id) {
  const Loop& loop = trace_.loops[id];
  if (!loop.back) return;
  // A loop by which a group shares out a halo may need no second round at any size that fits.
  bool isFirm = loop.meets || knowledge_.setting.symbols.dependenceOf(loop.count).isUniform();
  for (std::size_t at = loop.firstAccess; at < loop.endAccess; ++at)
    isFirm |= knowledge_.setting.memories[trace_.accesses[at].object].space == ir::Space::Global &&
              trace_.accesses[at].writes();
  add(plainContextOf(*loop.back), {algebra_.less(0, knowledge_.read.modular(loop.iteration))},
      isFirm);
}

bool Workload::assume(Formula condition) {
  const bool losesWork = std::ranges::any_of(goals_, [&](const Goal& goal) {
    const Context before = assuming(goal.context);
    return goal.isFirm &&
           isImpossible(knowledge_.prover().extend(before, condition), arith::Effort::Medium) &&
           !isImpossible(before, arith::Effort::Full);
  });
  if (!losesWork) assumed_.push_back(condition);
  return !losesWork;
}

std::vector<Int> Workload::reachOf(const std::vector<Polynomial>& scalars) {
  arith::Prover& prover = knowledge_.prover();
  std::vector<Int> reach(scalars.size(), kLeastReach);
  for (std::size_t at = 0; at < scalars.size(); ++at)
    reach[at] =
        std::max({reach[at], 2 * algebra_.rangeOf(scalars[at]).low, 2 * scalars[at].content()});
  for (const Goal& goal : goals_) {
    const std::vector<Formula> formulas = prover.formulasOf(assuming(goal.context));
    const std::vector<Atom> atoms = algebra_.atomsOf(algebra_.all(formulas));
    std::vector<Formula> within;
    std::vector<Atom> sizes;
    for (std::size_t at = 0; at < scalars.size(); ++at) {
      for (const Atom atom : algebra_.atomsOf(scalars[at])) {
        if (!std::ranges::binary_search(atoms, atom)) continue;
        sizes.push_back(atom);
        within.push_back(algebra_.atMost(scalars[at], reach[at]));
      }
    }
    if (prover.decide(within, formulas, arith::Effort::Medium).solution) continue;
    std::optional<arith::Valuation> values = smallSolution(algebra_, prover, formulas, sizes, {});
    for (std::size_t at = 0; values && at < scalars.size(); ++at)
      reach[at] = std::max(reach[at], (*values)(scalars[at]));
  }
  return reach;
}

}  // namespace clprove::summary
