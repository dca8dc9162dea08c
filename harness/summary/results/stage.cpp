#include "summary/results/stage.hpp"

#include "term/term_map.hpp"

namespace clprove::summary {

void refuseResult(const std::string& what, const SourceLocation& where) {
  throw GaveUp(GaveUp::Reason::Limit, "the result has no closed form for all sizes: " + what,
               "try fixed sizes, or narrow ranges", where);
}

Stage::Stage(Knowledge& proved, Indices& shared) : knowledge(proved), indices(shared) {
  const IndexSpace& space = setting.space;
  for (unsigned id = 0; id < kIds; ++id)
    own_.push_back(knowledge.read.modular((id < 3 ? space.localId : space.groupId)[id % 3]));
  for (LoopId id = 1; id < trace.loops.size(); ++id)
    own_.push_back(knowledge.read.modular(trace.loops[id].iteration));
  groupSize_.emplace();
  for (unsigned d = 0; d < 3 && groupSize_; ++d) {
    const Term side = space.answer(ir::Query::LocalSize, d);
    setting.terms.isConstant(side) ? void((*groupSize_)[d] = setting.terms.immediate(side))
                                   : groupSize_.reset();
  }
  closing_.ofCall = [this](arith::FunctionId function, const std::vector<Polynomial>& at) {
    return countOf(function, at);
  };
}

std::optional<Polynomial> Stage::countOf(arith::FunctionId function,
                                         const std::vector<Polynomial>& at) {
  const Translator::Meaning* meaning =
      knowledge.read.meaningOf(indices.algebra.call(function, at).asAtom());
  const Origin* origin = meaning != nullptr ? setting.symbols.originOf(meaning->term) : nullptr;
  if (origin == nullptr || origin->kind != Origin::Kind::Count) return std::nullopt;
  const std::vector<Polynomial>& usual =
      indices.algebra.atom(knowledge.read.atomOf(meaning->term)).operands;
  arith::Substitution instance(indices.algebra);
  for (std::size_t operand = 0; operand < usual.size(); ++operand) {
    if (!usual[operand].isConstant()) instance.set(usual[operand].asAtom(), at[operand]);
  }
  return instance(boundsOf(origin->loop).count);
}

/// Each test on the way back must be steady, always true, or a bound on a counter.
Stage::Bounds Stage::findBounds(LoopId id) {
  const Loop& loop = trace.loops[id];
  if (!loop.back) return {};
  arith::Algebra& algebra = indices.algebra;
  arith::Prover& prover = knowledge.prover();
  const Atom k = own_[slotOf(id)].asAtom();
  const SourceLocation where =
      loop.span != nullptr ? locationOf(loop.span->first) : SourceLocation();
  std::vector<Formula> steady;
  std::vector<Formula> tests;
  std::optional<Polynomial> count;
  Int most = arith::kInfinity;
  for (const PathId node : trace.between(loop.body, *loop.back)) {
    const Context before = knowledge.contextOf(trace.paths[node].parent);
    for (Formula test : algebra.conjunctsOf(knowledge.conditionAt(node))) {
      if (prover.proves(before, test, arith::Effort::Medium)) continue;
      // Of `i != n`, only one half can hold.
      for (const Formula half : std::vector(algebra.formula(test).parts)) {
        if (prover.proves(before, algebra.implies(test, half), arith::Effort::Medium)) test = half;
      }
      if (!knowledge.restsOn(test, k)) {
        steady.push_back(closed(test));
        continue;
      }
      const Polynomial left = algebra.formula(test).polynomial;
      const Polynomial step = -left.cofactorOf(k);
      const Polynomial room = left + step * Polynomial::of(k);
      if (knowledge.restsOn(step, k) || knowledge.restsOn(room, k) ||
          !prover.proves(knowledge.contextOf(trace.paths[loop.body].parent), algebra.less(0, step)))
        refuseResult("no counter says when this loop ends", where);
      tests.push_back(closed(test));
      const Polynomial trips = indices.tripCount(closed(room), closed(step));
      count = count ? algebra.minimum(*count, trips) : trips;
      const Int high = algebra.rangeOf(closed(room)).high;
      if (high != arith::kInfinity)
        most = std::min(
            most, std::max<Int>(
                      arith::floorDiv(high, std::max<Int>(algebra.rangeOf(step).low, 1)) + 1, 0));
    }
  }
  if (!count) refuseResult("no counter says when this loop ends", where);
  tests.insert(tests.end(), steady.begin(), steady.end());
  return {algebra.all(tests), algebra.choice(algebra.all(steady), *count, 0), most};
}

const Stage::Bounds& Stage::boundsOf(LoopId id) {
  if (const auto known = bounds_.find(id); known != bounds_.end()) return known->second;
  Bounds bounds = findBounds(id);
  return bounds_[id] = std::move(bounds);
}

const Stage::Reach& Stage::reachOf(PathId path) {
  if (const auto known = reaches_.find(path); known != reaches_.end()) return known->second;
  arith::Algebra& algebra = indices.algebra;
  Reach reach;
  std::vector<Formula> parts{knowledge.validity};
  for (const PathId node : trace.between(0, path)) {
    const Path& step = trace.paths[node];
    if (!step.entersLoop) {
      const bool endsLoop = step.loop != 0 && trace.loops[step.loop].back &&
                            trace.commonAncestor(node, *trace.loops[step.loop].back) == node;
      endsLoop || isIndex(step.condition) ? parts.push_back(closed(knowledge.conditionAt(node)))
                                          : reach.data.push_back(step.condition);
      continue;
    }
    const Formula goesRound = boundsOf(step.loop).goesRound;
    const std::optional<PathId>& back = trace.loops[step.loop].back;
    const Polynomial& k = own_[slotOf(step.loop)];
    arith::Substitution previous(algebra);
    previous.set(k.asAtom(), k - 1);
    const bool isPastTests = back && trace.commonAncestor(path, *back) == *back;
    parts.push_back(isPastTests || knowledge.prover().proves(knowledge.contextOf(path), goesRound,
                                                             arith::Effort::Medium)
                        ? goesRound
                        : algebra.either(algebra.atMost(k, 0), previous(goesRound)));
  }
  reach.formula = algebra.all(parts);
  return reaches_[path] = std::move(reach);
}

Polynomial Stage::inUnits(const Polynomial& bytes, unsigned unit, const SourceLocation& where) {
  if (arith::gcd(bytes.content(), bytes.constant()) % unit != 0)
    refuseResult("an access is not to whole elements", where);
  return bytes.dividedBy(unit);
}

Polynomial Stage::addressOf(const Access& access, unsigned unit) {
  return inUnits(closed(knowledge.offsetOf(access)) + Int{setting.memories[access.object].start},
                 unit, locationOf(access.pc));
}

bool Stage::findIsIndex(Term term) {
  const term::Node& node = setting.terms.node(term);
  if (const Origin* origin = setting.symbols.originOf(term)) {
    if (origin->kind == Origin::Kind::Exit) return isIndex(origin->sources[0]);
    if (origin->kind != Origin::Kind::Carried)
      return origin->kind >= Origin::Kind::Size && origin->kind <= Origin::Kind::Count;
    const Carried& one = trace.loops[origin->loop].carried[origin->index];
    return isIndex(one.entry) && (one.next == one.head || (one.step != kNone && isIndex(one.step)));
  }
  const bool hasConstant =
      node.op > Op::InputAt && node.b != kNone && setting.terms.isConstant(node.b);
  switch (node.op) {
    case Op::Const: return true;
    case Op::Input:
      return !setting.terms.symbol(node.c).isArray &&
             setting.terms.symbol(node.c).role == term::Symbol::Role::Input;
    case Op::And:
    case Op::Or:
    case Op::Xor:
    case Op::Shl:
    case Op::LShr:
    case Op::AShr:
      if (!hasConstant && node.type != term::kBool) return false;
      break;
    case Op::InputAt:
    case Op::PopCount:
    case Op::LeadingZeros:
    case Op::TrailingZeros: return false;
    default: break;
  }
  return node.op < Op::Bitcast && std::ranges::all_of(term::operands(node), [&](Term operand) {
           return operand == kNone || isIndex(operand);
         });
}

bool Stage::isIndex(Term term) {
  if (setting.terms.has(term, term::kHasFloat)) return false;
  if (const auto known = isIndex_.find(term); known != isIndex_.end()) return known->second;
  const bool result = findIsIndex(term);
  return isIndex_[term] = result;
}

bool Stage::hasExchange(Term term) {
  if (term == kNone || !setting.terms.has(term, term::kHasChoice)) return false;
  if (const auto known = hasExchange_.find(term); known != hasExchange_.end()) return known->second;
  const Origin* origin = setting.symbols.originOf(term);
  const auto isPassedOn = [&] {
    return origin->kind == Origin::Kind::Gathered ||
           (origin->kind == Origin::Kind::Loaded && !origin->sources.empty() &&
            std::ranges::any_of(trace.accesses[origin->access].interval,
                                [](const LastBarrier& last) { return last.meeting != 0; }));
  };
  const bool result = origin != nullptr
                          ? isPassedOn() && !setting.symbols.dependenceOf(term).isUniform()
                          : std::ranges::any_of(term::operands(setting.terms.node(term)),
                                                [&](Term operand) { return hasExchange(operand); });
  return hasExchange_[term] = result;
}

bool Stage::isSteeredByFloats() const {
  std::vector<Term> steering;
  for (const Access& access : trace.accesses) steering.push_back(access.offset);
  for (const Loop& loop : trace.loops) {
    for (const PathId node :
         loop.back ? trace.between(loop.body, *loop.back) : std::vector<PathId>())
      steering.push_back(trace.paths[node].condition);
    for (const Carried& one : loop.carried) {
      if (one.step != kNone) steering.insert(steering.end(), {one.entry, one.step});
    }
  }
  return std::ranges::any_of(steering, [&](Term term) {
    return term != kNone && setting.terms.has(term, term::kHasFloat);
  });
}

bool Stage::isUniform(PathId path) {
  return std::ranges::all_of(trace.between(0, path), [&](PathId node) {
    const Path& step = trace.paths[node];
    return setting.symbols
        .dependenceOf(step.entersLoop ? trace.loops[step.loop].count : step.condition)
        .isUniform();
  });
}

arith::Substitution Stage::substitutionFor(const Coordinates& at) {
  arith::Substitution substitution(indices.algebra);
  for (std::size_t slot = 0; slot < own_.size(); ++slot) {
    if (!own_[slot].isConstant()) substitution.set(own_[slot].asAtom(), at[slot]);
  }
  return substitution;
}

Coordinates Stage::anyInstance(PathId path) {
  Coordinates at(own_.size());
  for (unsigned id = 0; id < kIds; ++id)
    at[id] = own_[id].isConstant() ? own_[id] : Polynomial::of(indices.fresh(rangeAt(id)));
  for (const LoopId loop : trace.nestOf(trace.paths[path].loop))
    at[slotOf(loop)] = Polynomial::of(indices.fresh({0, std::max<Int>(boundsOf(loop).most, 1)}));
  return at;
}

const std::vector<std::size_t>& Stage::changesOf(std::uint32_t region) {
  const auto [entry, isNew] = changes_.try_emplace(region);
  for (std::size_t at = 0; isNew && at < trace.accesses.size(); ++at) {
    const Access& access = trace.accesses[at];
    if ((access.writes() || access.kind == Access::Kind::Reset) &&
        setting.memories[access.object].region == region)
      entry->second.push_back(at);
  }
  return entry->second;
}

bool Stage::isUnordered(std::uint32_t region, std::uint32_t pc) {
  const auto [entry, isNew] = isUnordered_.try_emplace({region, pc}, false);
  if (!isNew || setting.memories[region].space != ir::Space::Global) return entry->second;
  std::uint32_t first = pc;
  std::uint32_t last = pc;
  for (const std::size_t index : changesOf(region)) {
    const Access& store = trace.accesses[index];
    if (store.kind != Access::Kind::Write) return false;
    first = std::min(first, store.pc);
    last = std::max(last, store.pc);
  }
  // Only the jump at the end of a loop goes back.
  for (const explore::LoopSpan& loop : setting.code.facts.loops) {
    if (loop.contains(first)) first = loop.first;
    if (loop.contains(last)) last = loop.last;
  }
  for (std::uint32_t at = first; at <= last; ++at) {
    if (explore::isConvergent(setting.code.at(at).opcode)) return false;
  }
  return entry->second = true;
}

}  // namespace clprove::summary
