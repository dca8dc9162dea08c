#include "summary/facts/knowledge.hpp"

namespace clprove::summary {

Knowledge::Knowledge(Setting& launch, const Trace& traced, Vocabulary& vocabulary)
    : setting(launch),
      trace(traced),
      algebra(vocabulary.algebra),
      read(launch, traced, vocabulary) {
  forget();
}

void Knowledge::forget() {
  paths_.clear();
  prover_ = std::make_unique<arith::Prover>(algebra, setting.session.budget,
                                            [this](Atom atom) { return factOf(atom); });
  std::vector<Term> premises = setting.premises;
  premises.insert(premises.end(), trace.assumed.begin(), trace.assumed.end());
  Context context = arith::kEverywhere;
  const auto add = [&](Term condition) {
    const Formula simple = prover_->simplify(context, read.truth(condition));
    context = prover_->extend(context, simple);
    return simple;
  };
  for (const Term premise : premises) {
    if (setting.symbols.dependenceOf(premise).isFixed()) add(premise);
  }
  ofLaunch = context;
  std::vector<Formula> valid;
  for (const Term condition : setting.space.validity) valid.push_back(add(condition));
  validity = algebra.all(valid);
  for (const Term premise : premises) {
    if (!setting.symbols.dependenceOf(premise).isFixed()) add(premise);
  }
  paths_[0] = {context, kAlways};
}

Context Knowledge::contextOf(PathId path) {
  PathId known = path;
  while (!paths_.contains(known)) known = trace.paths[known].parent;
  for (const PathId node : trace.between(known, path)) {
    const Path& last = trace.paths[node];
    Context context = paths_[last.parent].first;
    std::vector<Formula> parts;
    for (const Formula part :
         last.entersLoop ? invariants[last.loop] : std::vector{read.truth(last.condition)})
      parts.push_back(prover_->simplify(context, part));
    const Formula condition = algebra.all(parts);
    context = prover_->extend(context, condition);
    paths_[node] = {context, condition};
  }
  return paths_[path].first;
}

Formula Knowledge::conditionAt(PathId path) {
  contextOf(path);
  return paths_[path].second;
}

Polynomial Knowledge::offsetOf(const Access& access) {
  return prover_->simplify(contextOf(access.path), read.number(access.offset, true));
}

Formula Knowledge::misses(PathId ancestor, PathId path, Formula atEnd) {
  for (; path != ancestor; path = trace.paths[path].parent) {
    const Path& node = trace.paths[path];
    const Loop& loop = trace.loops[node.loop];
    const Formula condition = conditionAt(path);
    atEnd =
        node.entersLoop
            ? algebra.either(algebra.less(read.modular(loop.count), read.modular(loop.iteration)),
                             algebra.both(condition, atEnd))
            : algebra.either(algebra.negate(condition), atEnd);
  }
  return atEnd;
}

/// A loop that is entered is left, by one of its ways out.
Formula Knowledge::exitOf(LoopId id) {
  const Loop& loop = trace.loops[id];
  std::vector<Formula> entered;
  for (const PathId node : trace.between(0, trace.paths[loop.body].parent))
    entered.push_back(conditionAt(node));
  std::vector<Formula> ways;
  for (const PathId exit : loop.exits) {
    std::vector<Formula> conditions;
    for (const PathId node : trace.between(loop.body, exit))
      conditions.push_back(conditionAt(node));
    ways.push_back(algebra.all(conditions));
  }
  std::vector<Formula> atEnd{conditionAt(loop.body), algebra.any(ways)};
  for (const Formula fact : prover_->factsOf(atEnd)) {
    if (restsOn(fact, read.atomOf(loop.iteration))) atEnd.push_back(fact);
  }
  return algebra.implies(algebra.all(entered), read.atExitOf(id)(algebra.all(atEnd)));
}

/// Bounds that leave no value say that nothing has been stored, and nothing of the scalars in them.
Formula Knowledge::boundsOn(Atom loaded, std::uint32_t region, Type type) {
  Int least = algebra.atom(loaded).range.low;
  std::vector<Polynomial> highs;
  for (const ContentBound& bound : contents) {
    if (bound.region != region || bound.type != type) continue;
    bound.sign < 0 ? highs.push_back(bound.end)
                   : void(least = std::max(least, bound.end.constant()));
  }
  std::vector<Formula> facts{algebra.atMost(least, Polynomial::of(loaded))};
  for (const Polynomial& high : highs)
    facts.push_back(algebra.either(setting.memories[region].startsUnwritten
                                       ? prover_->simplify(ofLaunch, algebra.less(high, least))
                                       : kNever,
                                   algebra.atMost(Polynomial::of(loaded), high)));
  return algebra.all(facts);
}

Formula Knowledge::factOf(Atom atom) {
  const Translator::Meaning* meaning = read.meaningOf(atom);
  const Origin* origin = read.originOf(atom);
  const Polynomial self = Polynomial::of(atom);
  if (origin != nullptr && origin->kind == Origin::Kind::Count)
    return read.modular(meaning->term) == self ? exitOf(origin->loop) : kAlways;
  std::vector<Formula> facts;
  if (origin != nullptr && origin->kind == Origin::Kind::Loaded)
    facts.push_back(boundsOn(atom, origin->index, setting.terms.type(meaning->term)));
  for (const Ticket& ticket : tickets) {
    if (ticket.first == self) facts.push_back(ticket.bounds);
  }
  for (const plan::Buffer& buffer : setting.plan.buffers) {
    if (meaning == nullptr || !meaning->isInput || !buffer.bounds ||
        setting.terms.node(meaning->term).c != buffer.contents)
      continue;
    const Polynomial low = prover_->simplify(
        ofLaunch, read.number(setting.pinned((*buffer.bounds)[0]), meaning->isSigned));
    const Polynomial high = prover_->simplify(
        ofLaunch, read.number(setting.pinned((*buffer.bounds)[1]), meaning->isSigned));
    facts.push_back(
        algebra.either(algebra.less(high, low),
                       algebra.both(algebra.atMost(low, self), algebra.atMost(self, high))));
  }
  return algebra.all(facts);
}

bool Knowledge::isOfScalars(const Polynomial& a) {
  return std::ranges::all_of(algebra.atomsOf(a), [&](Atom atom) {
    const Translator::Meaning* meaning = read.meaningOf(atom);
    return algebra.atom(atom).kind != arith::AtomNode::Kind::Call ||
           (meaning != nullptr && meaning->isInput && algebra.atom(atom).operands.empty());
  });
}

std::vector<const Carried*> Knowledge::carriedBy(LoopId loop, bool hasStep) const {
  std::vector<const Carried*> found;
  for (const auto& [owner, index] : read.carried()) {
    const Carried& one = trace.loops[owner].carried[index];
    if (owner == loop && (hasStep ? one.step != kNone : tracked.contains(one.head)) &&
        std::ranges::count(found, &one) == 0)
      found.push_back(&one);
  }
  return found;
}

Polynomial Knowledge::valueOf(const Carried& carried, Term value) {
  return read.number(value, setting.symbols.originOf(carried.head)->isSigned);
}

arith::Substitution Knowledge::advance(LoopId loop) {
  arith::Substitution next(algebra);
  const Polynomial iteration = read.modular(trace.loops[loop].iteration);
  next.set(iteration.asAtom(), iteration + 1);
  for (const Carried* one : carriedBy(loop, false))
    next.set(read.atomOf(one->head), valueOf(*one, one->next));
  return next;
}

}  // namespace clprove::summary
