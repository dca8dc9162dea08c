// The part of Evaluator that solves for what goes from one iteration to the next, in a variable or
// in memory. The step is worked out once, with a marker for the last value.
#include <absl/cleanup/cleanup.h>

#include "summary/results/evaluator.hpp"
#include "summary/results/operators.hpp"
#include "term/traverse.hpp"

namespace clprove::summary {

/// The work-items of a group share what is uniform, whatever else holds of them.
static bool isShared(Stage& stage, const Carried& one, LoopId loop) {
  return !one.mayBeUndefined && stage.setting.symbols.dependenceOf(one.head).isUniform() &&
         stage.isUniform(stage.trace.loops[loop].body);
}

Coordinates Evaluator::coordinatesOf(Stage& stage, const Carried& one, LoopId loop,
                                     const Coordinates& instance) {
  const int first = isShared(stage, one, loop) ? 3 : 0;
  Coordinates at(instance.size());
  std::copy(instance.begin() + first, instance.begin() + kIds, at.begin() + first);
  for (const LoopId outer : stage.trace.nestOf(loop))
    at[Stage::slotOf(outer)] = instance[Stage::slotOf(outer)];
  return at;
}

Atom Evaluator::iterationBelow(Stage& stage, LoopId loop, const std::optional<Polynomial>& limit) {
  const Int most = stage.boundsOf(loop).most;
  return indices_.fresh(
      {0, std::max<Int>(limit ? std::min(most, algebra_.rangeOf(*limit).high - 1) : most, 1)});
}

Term Evaluator::solve(Term next, Term marker, Atom k, Formula domain,
                      const std::optional<Polynomial>& limit, Context context,
                      absl::FunctionRef<Term()> first) {
  const Type type = store_.type(marker);
  if (next == marker) return first();
  if (const auto step = asAccumulation(values_, next, marker)) {
    const auto [op, each] = *step;
    const Term start = op == Op::FMin || op == Op::FMax ? settle(first(), context, true) : first();
    if (!values_.isComparable(op, start)) return values_.unknown(type);
    return values_.combine(op, start, values_.fold(op, {k}, domain, each));
  }
  if (!limit) return values_.unknown(type);
  // The last iteration may not need those before it.
  const Term older = values_.unknown(type);
  arith::Substitution last(algebra_);
  last.set(k, *limit - 1);
  const Term start = first();
  // An extremum in the step has taken the marker for a number.
  const bool mayBeNan =
      type.isFloat() &&
      (store_.has(start, Values::kHasPending) || values_.rangeOf(start).mayBeNan) &&
      std::ranges::any_of(term::reachable(store_, {&next, 1}), [&](Term part) {
        return term::isExtremum(store_.node(part).op) && store_.has(part, Values::kHasMarker);
      });
  if (mayBeNan) return values_.unknown(type);
  const Term latest =
      values_.mapLeaves(values_.substitute(next, last), [&](Term leaf, const Leaf&) {
        return leaf == marker ? values_.choose(algebra_.atMost(*limit, 1), start, older) : leaf;
      });
  return values_.choose(algebra_.less(0, *limit), latest, start);
}

Term Evaluator::ofCarried(const Origin& origin, InstanceId who) {
  Instance& instance = instances_[who];
  Stage& stage = stageOf(instance.launch);
  const Loop& loop = stage.trace.loops[origin.loop];
  const Carried& one = loop.carried[origin.index];
  const Type type = stage.setting.terms.type(one.head);
  const std::size_t slot = Stage::slotOf(origin.loop);
  const Polynomial limit = instance.at[slot];
  if (one.next == one.head || limit == 0) return compute(one.entry, who);
  if (one.step != kNone)
    return store_.binary(
        Op::Add, compute(one.entry, who),
        store_.binary(Op::Mul, compute(one.step, who), values_.number(type, limit)));

  Coordinates at = coordinatesOf(stage, one, origin.loop, instance.at);
  for (const Open& other : open_) {
    if (other.head == one.head) return other.at == at ? other.marker : values_.unknown(type);
  }
  if (isShared(stage, one, origin.loop) && at != instance.at) {
    const Formula entered = stage.reachOf(stage.trace.paths[loop.body].parent).formula;
    return compute(one.head,
                   instanceOf(instance.launch, at,
                              indices_.assume(premises, stage.substitutionFor(at)(entered))));
  }

  const Stage::Bounds& bounds = stage.boundsOf(origin.loop);
  const Atom k = iterationBelow(stage, origin.loop, limit);
  at[slot] = Polynomial::of(k);
  const Formula wentRound = stage.substitutionFor(at)(bounds.goesRound);
  const Formula domain =
      limit == instance.place(bounds.count) ? wentRound : algebra_.less(at[slot], limit);
  const Context inside = indices_.assume(instance.context, algebra_.both(wentRound, domain));
  const Term marker = values_.opaque(Leaf::Kind::Marker, type);
  Term next = kNone;
  {
    open_.push_back({instance.launch, one.head, 0, origin.loop, at, {}, marker});
    const absl::Cleanup onReturn = [this] { open_.pop_back(); };
    next = settle(valueOf(instance.launch, one.next, at, inside), inside, true);
  }
  if (type.isFloat() && !asAccumulation(values_, next, marker)) {
    if (const Term sum =
            ofRescaledSum(one, {instance.launch, origin.loop, at, domain, inside}, who);
        sum != kNone)
      return sum;
  }
  return solve(next, marker, k, domain, limit, instance.context,
               [&] { return compute(one.entry, who); });
}

Term Evaluator::recurringCell(const Probe& probe, LoopId loop,
                              const std::optional<Polynomial>& limit, Context context,
                              Older older) {
  Stage& stage = stageOf(probe.launch);
  const bool isGlobal = stage.setting.memories[probe.region].space == ir::Space::Global;
  for (const Open& other : open_) {
    if (!other.address || other.launch != probe.launch || other.place != probe.region ||
        other.loop != loop)
      continue;
    bool isSame = limit == other.at[Stage::slotOf(loop)] && probe.guard == kAlways &&
                  store_.type(other.marker).bits() == probe.type.bits();
    for (unsigned id = 0; id < kIds && !isGlobal; ++id)
      isSame &= (probe.knownIds >> id & 1) == 0 || probe.at[id] == other.at[id];
    for (const LoopId outer : stage.trace.nestOf(stage.trace.loops[loop].parent))
      isSame &= probe.at[Stage::slotOf(outer)] == other.at[Stage::slotOf(outer)];
    return isSame && indices_.areEqual(context, probe.address, *other.address)
               ? store_.bitcast(other.marker, probe.type)
               : values_.unknown(probe.type);
  }
  const Atom k = iterationBelow(stage, loop, limit);
  Probe step = probe;
  step.at[Stage::slotOf(loop)] = Polynomial::of(k);
  // Where the guard fails, `older` does not give what the loop starts with.
  step.guard = kAlways;
  const Formula domain = limit ? algebra_.less(Polynomial::of(k), *limit) : kAlways;
  Context inside = indices_.assume(context, algebra_.both(probe.guard, domain));
  if (limit && knowsCount(probe, loop))
    inside =
        indices_.assume(inside, stage.substitutionFor(step.at)(stage.boundsOf(loop).goesRound));
  const Term marker = values_.opaque(Leaf::Kind::Marker, probe.type);
  Term next = kNone;
  {
    open_.push_back({probe.launch, kNone, probe.region, loop, step.at, probe.address, marker});
    const absl::Cleanup onReturn = [this] { open_.pop_back(); };
    next = settle(within(step, loop, stage.trace.loops[loop].endAccess, inside,
                         [&](Context) { return marker; }),
                  inside, true);
  }
  Term start = kNone;
  const auto first = [&] { return start != kNone ? start : start = older(context); };
  const Term result = solve(next, marker, k, domain, limit, context, first);
  return probe.guard == kAlways ? result : values_.choose(probe.guard, result, first());
}

/// A store that adds to what it stored in the iteration before, as in `out[i] = out[i - 1] + x`.
std::optional<Term> Evaluator::recurringStore(std::size_t store, Term value, InstanceId who) {
  const Instance& instance = instances_[who];
  Stage& stage = stageOf(instance.launch);
  const PathId path = stage.trace.accesses[store].path;
  const LoopId loop = stage.trace.paths[path].loop;
  const std::size_t slot = Stage::slotOf(loop);
  const Stage::Reach& reach = stage.reachOf(path);
  const Polynomial limit = instance.at[slot];
  const Atom k = iterationBelow(stage, loop, limit);
  const Formula domain = algebra_.less(Polynomial::of(k), limit);
  const Context inside = indices_.assume(instance.context, domain);
  Coordinates at = instance.at;
  at[slot] = Polynomial::of(k);
  if (!reach.data.empty() ||
      indices_.decide(inside, stage.substitutionFor(at)(reach.formula)) != kAlways)
    return std::nullopt;
  const Term marker = values_.opaque(Leaf::Kind::Marker, stage.setting.terms.type(value));
  Term next = kNone;
  {
    open_.push_back({instance.launch, kNone, store, loop, at, {}, marker});
    const absl::Cleanup onReturn = [this] { open_.pop_back(); };
    at[slot] = at[slot] + 1;
    next = settle(valueOf(instance.launch, value, at, inside), inside, true);
  }
  if (!asAccumulation(values_, next, marker)) return std::nullopt;
  at[slot] = 0;
  return solve(next, marker, k, domain, limit, instance.context,
               [&] { return valueOf(instance.launch, value, at, instance.context); });
}

Term Evaluator::storedBy(std::size_t store, Term value, InstanceId who) {
  constexpr unsigned kMostOpenSteps = 3;
  const Instance& instance = instances_[who];
  Stage& stage = stageOf(instance.launch);
  const Type type = stage.setting.terms.type(value);
  for (const Open& other : open_) {
    if (other.head == kNone && !other.address && other.launch == instance.launch &&
        other.place == store)
      return other.at == instance.at ? other.marker : values_.unknown(type);
  }
  std::set<Context> contexts;
  for (const auto& [other, whose] : storing_) {
    if (other == store && instances_[whose].launch == instance.launch)
      contexts.insert(instances_[whose].context);
  }
  const Access& access = stage.trace.accesses[store];
  const LoopId loop = stage.trace.paths[access.path].loop;
  if (!contexts.empty() && loop != 0 && access.values.size() == 1 &&
      !instance.at[Stage::slotOf(loop)].isConstant() &&
      !doNotRecur_.contains({instance.launch, store})) {
    if (const std::optional<Term> sum = recurringStore(store, value, who)) return *sum;
    doNotRecur_.emplace(instance.launch, store);
  }
  // A chain that each step has to assume to go on may have no end.
  if (contexts.size() > kMostOpenSteps) throw NeedsLocalIds{};
  storing_.emplace_back(store, who);
  const absl::Cleanup onReturn = [this, old = openExchanges_] {
    storing_.pop_back();
    openExchanges_ = old;
  };
  if (stage.hasExchange(value) &&
      !std::ranges::all_of(std::span(instance.at).first(3), &Polynomial::isConstant))
    countExchange();
  return evaluate(value, who);
}

}  // namespace clprove::summary
