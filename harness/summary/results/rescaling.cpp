// The part of Evaluator that solves for a sum which each iteration rescales, as in an online
// softmax.
//
// Let an iteration take the sum s and the peak m to s' and m', and take 0 and -inf to g and p. If
// s' = s exp(m - m') + g exp(p - m') for all finite s and m, and for the first ones, then by
// induction the sum ends as s exp(m - M) plus each g exp(p - M), where M is the last peak.
#include <absl/cleanup/cleanup.h>

#include "summary/results/evaluator.hpp"
#include "term/traverse.hpp"

namespace clprove::summary {

std::array<Term, 2> Evaluator::stepFrom(const Iteration& iteration,
                                        const std::array<const Carried*, 2>& variables,
                                        const std::array<Term, 2>& values) {
  // What is worked out is remembered by instance, so each start has an iteration of its own.
  const std::size_t slot = Stage::slotOf(iteration.loop);
  const Atom k = iteration.at[slot].asAtom();
  Coordinates at = iteration.at;
  at[slot] = Polynomial::of(indices_.fresh(algebra_.atom(k).range));
  const Context context =
      indices_.prover.extend(iteration.context, algebra_.equal(at[slot], iteration.at[slot]));
  const absl::Cleanup onReturn = [this, size = open_.size()] { open_.resize(size); };
  for (unsigned one = 0; one < 2; ++one)
    open_.push_back({iteration.launch,
                     variables[one]->head,
                     0,
                     iteration.loop,
                     coordinatesOf(stageOf(iteration.launch), *variables[one], iteration.loop, at),
                     {},
                     values[one]});
  arith::Substitution back(algebra_);
  back.set(at[slot].asAtom(), iteration.at[slot]);
  std::array<Term, 2> next{};
  for (unsigned one = 0; one < 2; ++one)
    next[one] = values_.substitute(
        settle(valueOf(iteration.launch, variables[one]->next, at, context), context, true), back);
  for (Term& value : next) value = comparison_.ranges.tidied(iteration.context, value);
  return next;
}

Term Evaluator::ofRescaledSum(const Carried& sum, const Carried& peak, term::Function power,
                              const Iteration& iteration, InstanceId who) {
  const Context context = instances_[who].context;
  const Type type = stageOf(iteration.launch).setting.terms.type(sum.head);
  const Term zero = store_.constant(type, 0);
  const auto scaled = [&](Term value, Term from, Term to) {
    return store_.binary(Op::FMul, value,
                         store_.make(Op::Call, type, store_.binary(Op::FSub, from, to), kNone,
                                     kNone, static_cast<std::uint8_t>(power)));
  };
  const auto anyReal = [&] { return store_.input(store_.addSymbol({"any", {type}})); };
  const std::array first{settle(compute(sum.entry, who), context, true),
                         settle(compute(peak.entry, who), context, true)};
  const Term last = settle(compute(peak.head, who), context, true);
  const auto [own, ownPeak] =
      stepFrom(iteration, {&sum, &peak}, {zero, values_.identity(Op::FMax, type)});
  const auto hasMarker = [&](Term term) { return store_.has(term, Values::kHasMarker); };
  if (std::ranges::any_of(std::array{first[0], first[1], last, own, ownPeak}, hasMarker))
    return kNone;
  for (const std::array<Term, 2>& start : {std::array{anyReal(), anyReal()}, first}) {
    const auto [next, nextPeak] = stepFrom(iteration, {&sum, &peak}, start);
    const Term kept = scaled(start[0], start[1], nextPeak);
    const Term added = scaled(own, ownPeak, nextPeak);
    if (hasMarker(next) || hasMarker(nextPeak)) return kNone;
    for (const Term value : {nextPeak, kept, added}) {
      if (!comparison_.isFinite(iteration.context, value)) return kNone;
    }
    if (!comparison_.areEqualWithin(iteration.context, store_.binary(Op::FAdd, kept, added), next))
      return kNone;
  }
  comparison_.takeInputsForFinite();
  values_.keepsOperations = false;
  const Atom k = iteration.at[Stage::slotOf(iteration.loop)].asAtom();
  const Term all =
      values_.fold(Op::FAdd, {k}, iteration.domain,
                   comparison_.ranges.tidied(iteration.context, scaled(own, ownPeak, last)));
  if (first[0] == zero) return all;
  const Term total = store_.binary(
      Op::FAdd, comparison_.ranges.tidied(context, scaled(first[0], first[1], last)), all);
  if (comparison_.isFinite(context, first[1])) return total;
  return values_.choose(algebra_.less(0, instances_[who].at[Stage::slotOf(iteration.loop)]), total,
                        first[0]);
}

Term Evaluator::ofRescaledSum(const Carried& sum, const Iteration& iteration, InstanceId who) {
  Stage& stage = stageOf(iteration.launch);
  const term::Store& terms = stage.setting.terms;
  const std::vector<Term> parts = term::reachable(terms, {&sum.next, 1});
  for (const term::Function power : {term::Function::Exp, term::Function::Exp2}) {
    const auto isPower = [&](Term part) {
      return terms.node(part).op == Op::Call && term::Function{terms.node(part).aux} == power;
    };
    if (std::ranges::none_of(parts, isPower)) continue;
    for (const Carried& peak : stage.trace.loops[iteration.loop].carried) {
      const auto isOpen = [&](const Open& other) { return other.head == peak.head; };
      if (&peak == &sum || terms.type(peak.head) != terms.type(sum.head) ||
          peak.next == peak.head || std::ranges::count(parts, peak.head) == 0 ||
          std::ranges::any_of(open_, isOpen))
        continue;
      if (const Term solved = ofRescaledSum(sum, peak, power, iteration, who); solved != kNone)
        return solved;
    }
  }
  return kNone;
}

}  // namespace clprove::summary
