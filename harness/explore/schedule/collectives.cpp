#include "explore/schedule/collectives.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/error.hpp"

namespace clprove::explore {

using ir::Collective;
using term::kFalse;
using term::kTrue;
using term::Op;
using term::Term;

namespace {

/// One collective, of the work-items that stand at it. They are known by their places among those.
///
/// Those that came by the same way are active together, and so is a whole sub-group. Where some may
/// have come by different ways, the device decides: each gets an unknown label, and equal labels
/// are active together. A replay joins all that are in one trip, which is one of the device's
/// choices.
///
/// Where the ended are excused, all that come are active together if they have the same mask.
class Gathering {
 public:
  Gathering(Launch& launch, const Interpreter& interpreter, Members members, Members present)
      : launch_(launch),
        context_(launch.context),
        terms_(launch.context.terms),
        interpreter_(interpreter),
        members_(members),
        present_(present),
        instruction_(launch.code.at(present[0]->pc)),
        arrives_(present.size(), kTrue) {
    if (instruction_.isNonUniform) launch.code.function.isCuda ? chooseActive() : findActive();
    if (instruction_.excusesEnded || instruction_.isMasked) findCallers();
  }

  std::vector<Value> run() {
    std::vector<Value> results;
    std::vector<Term> totals;
    for (std::size_t own = 0; own < present_.size(); ++own) {
      if (instruction_.collective == Collective::Agree) {
        requireAgreement(own);
        results.push_back(interpreter_.operand(*present_[own], 0));
      } else if (instruction_.collective == Collective::Match) {
        results.push_back(context_.value(match(own)));
      } else if (instruction_.op == Op::Const) {
        // Lanes that meet at different shuffles may read the bits as different types.
        results.push_back(
            context_.value(terms_.bitcast(fetch(own), launch_.code.at(present_[own]->pc).type)));
      } else {
        const auto [first, end] = clusterOf(own);
        if (own == first || !isShared_) totals = runningTotals(own, first, end);
        const std::size_t count = instruction_.collective == Collective::InclusiveScan   ? own + 1
                                  : instruction_.collective == Collective::ExclusiveScan ? own
                                                                                         : end;
        results.push_back(context_.value(totals[count - first]));
      }
    }
    return results;
  }

 private:
  void findActive() {
    const bool inLockStep = context_.session.settings.lockStep % launch_.grid.subGroupSize == 0;
    const ir::Reconvergence rule =
        inLockStep ? ir::Reconvergence::AtPostDominator : ir::Reconvergence::WhereUniform;
    const auto isAlike = [&](const WorkItem* item) { return item->guard == present_[0]->guard; };
    const bool areAlike = std::ranges::all_of(present_, isAlike);
    areAll_ = present_.size() == members_.size() ? kTrue : kFalse;
    for (std::size_t at = 0; at < present_.size(); ++at) {
      if (!areAlike) arrives_[at] = present_[at]->guard;
      areAll_ = terms_.both(areAll_, terms_.both(arrives_[at], areInOneTrip(at, 0)));
    }
    if (areAll_ == kTrue || !launch_.code.mayComeApart(present_[0]->pc, rule)) return;
    isShared_ = false;
    if (context_.isReplay()) return;
    for (WorkItem* item : present_) labels_.push_back(launch_.arbitrary(*item, term::kI8));
  }

  /// CUDA's lanes may part anywhere. A replay has them all together, or else each by itself.
  void chooseActive() {
    isShared_ = false;
    areAll_ = kFalse;
    if (!instruction_.iterations.empty())
      context_.note("lanes in different iterations are not active together");
    for (std::size_t at = 0; at < present_.size(); ++at) {
      arrives_[at] = present_[at]->guard;
      const Term zero = terms_.constant(term::kI8, 0);
      const Term label = context_
                             .choice("the lanes of a warp are not active together", term::kI8,
                                     launch_.freshIndex(*present_[at]))
                             .value_or(zero);
      labels_.push_back(
          context_.isReplay() && label != zero ? terms_.constant(term::kI8, laneOf(at)) : label);
    }
  }

  void findCallers() {
    const WorkItem& first = *present_[0];
    const auto isAlike = [&](const WorkItem* item) { return item->guard == first.guard; };
    const bool areAlike = std::ranges::all_of(present_, isAlike);
    for (std::size_t at = 0; at < present_.size(); ++at) {
      if (!areAlike) arrives_[at] = present_[at]->guard;
      isShared_ &=
          !instruction_.isMasked || maskOf(launch_, *present_[at]) == maskOf(launch_, first);
    }
    areAll_ = areAlike && isShared_ && present_.size() == ir::kMaskLanes ? kTrue : kFalse;
  }

  /// Those that break out of a loop at different times come to one instruction after it.
  Term areInOneTrip(std::size_t one, std::size_t other) {
    Term same = kTrue;
    for (const std::uint32_t loop : instruction_.iterations) {
      const ir::Reg counter = launch_.code.function.loops[loop].counter;
      const term::Type type = launch_.code.typeOf(counter);
      same = terms_.both(same, terms_.eq(context_.term(present_[one]->registers[counter], type),
                                         context_.term(present_[other]->registers[counter], type)));
    }
    return same;
  }

  /// That `other` is active, given that `own` is.
  Term isActiveWith(std::size_t own, std::size_t other) {
    if (isShared_) return arrives_[other];
    if (own == other) return kTrue;
    if (instruction_.isMasked) {
      const auto mask = [&](std::size_t at) {
        return context_.term(maskOf(launch_, *present_[at]), term::kI32);
      };
      return terms_.both(arrives_[other], terms_.eq(mask(own), mask(other)));
    }
    if (labels_.empty()) return terms_.both(arrives_[other], areInOneTrip(own, other));
    return terms_.both(arrives_[other],
                       terms_.either(areAll_, terms_.eq(labels_[own], labels_[other])));
  }

  Term operandOf(std::size_t at, std::size_t number) {
    const term::Type type = instruction_.type;
    return terms_.bitcast(context_.term(interpreter_.operand(*present_[at], number), type), type);
  }

  [[nodiscard]] std::uint64_t laneOf(std::size_t at) const {
    if (instruction_.isMasked) return present_[at]->index % ir::kMaskLanes;
    return present_[at]->index - members_[0]->index;
  }

  /// The places of those whose values are combined with its own.
  std::pair<std::size_t, std::size_t> clusterOf(std::size_t own) {
    if (instruction_.collective != Collective::ClusteredReduce) return {0, present_.size()};
    const Value size = context_.nominal(interpreter_.operand(*present_[own], 2));
    if (!size.isConcrete() || size != context_.nominal(interpreter_.operand(*present_[0], 2))) {
      throw GaveUp(GaveUp::Reason::Unsupported, "the size of these clusters is not a constant", {},
                   launch_.code.siteOf(present_[own]->pc).location);
    }
    const auto clusterAt = [&](std::size_t at) {
      return laneOf(at) / std::max<std::uint64_t>(size.bits, 1);
    };
    std::size_t first = own;
    std::size_t end = own;
    while (first > 0 && clusterAt(first - 1) == clusterAt(own)) --first;
    while (end < present_.size() && clusterAt(end) == clusterAt(own)) ++end;
    return {first, end};
  }

  /// The identity, and then the total up to and with each place.
  std::vector<Term> runningTotals(std::size_t own, std::size_t first, std::size_t end) {
    const Op op = instruction_.op;
    const term::Type type = instruction_.type;
    const Term identity = operandOf(own, 1);
    std::vector<Term> totals{identity};
    Term hasAny = kFalse;
    for (std::size_t other = first; other < end; ++other) {
      const Term isActive = isActiveWith(own, other);
      const Term value = operandOf(other, 0);
      Term total = terms_.ite(isActive, value, identity);
      if (op == Op::FMin || op == Op::FMax) {
        // An infinity is no identity for NaN.
        total =
            terms_.ite(isActive, terms_.ite(hasAny, terms_.binary(op, totals.back(), value), value),
                       totals.back());
      } else if (other > first) {
        total = terms_.binary(op, totals.back(), total);
        // A device may combine floats in any order, and rounding then depends on it.
        const bool isOnePair =
            isShared_ && end - first < 3 && isActive == kTrue && arrives_[first] == kTrue;
        if (type.isFloat() && !isOnePair && !context_.isReplay())
          total = terms_.make(Op::Reordered, type, total, launch_.arbitrary(*present_[0], type),
                              term::kNone, static_cast<std::uint8_t>(term::Reordering::Collective));
      }
      hasAny = terms_.either(hasAny, isActive);
      totals.push_back(total);
    }
    return totals;
  }

  /// A witness can name it, so that a result which rests on it is refuted.
  Term fromAbsentLane(std::size_t own) {
    const term::Type type = instruction_.type;
    if (!instruction_.isMasked) return launch_.arbitrary(*present_[own], type);
    const std::string name =
        fmt::format("a shuffle of a {}-bit {} from a lane that takes no part does not give 0",
                    type.bits(), type.isFloat() ? "float" : "integer");
    return context_.choice(name, type, launch_.freshIndex(*present_[own]))
        .value_or(terms_.constant(type, 0));
  }

  Term fetch(std::size_t own) {
    const Value lane = context_.nominal(interpreter_.operand(*present_[own], 1));
    Term result = term::kNone;
    const auto otherwise = [&] { return result != term::kNone ? result : fromAbsentLane(own); };
    for (std::size_t other = 0; other < present_.size(); ++other) {
      if (lane.isConcrete() && lane.bits != laneOf(other)) continue;
      // The lane is one of the scope's, so it is the first unless it is another.
      const bool isImplied = lane.isConcrete() || (other == 0 && areAll_ == kTrue);
      const Term isSource =
          terms_.both(isImplied ? kTrue : terms_.eq(lane.term, context_.number(laneOf(other))),
                      other == own ? kTrue : isActiveWith(own, other));
      result = isSource == kTrue ? operandOf(other, 0)
                                 : terms_.ite(isSource, operandOf(other, 0), otherwise());
    }
    return otherwise();
  }

  Term match(std::size_t own) {
    Term lanes = context_.number(0);
    for (std::size_t other = 0; other < present_.size(); ++other) {
      const Term isAlike = other == own
                               ? kTrue
                               : terms_.both(isActiveWith(own, other),
                                             terms_.eq(operandOf(own, 0), operandOf(other, 0)));
      const Term bit = context_.number(std::uint64_t{1} << laneOf(other));
      lanes = terms_.binary(Op::Or, lanes, terms_.ite(isAlike, bit, context_.number(0)));
    }
    return lanes;
  }

  void requireAgreement(std::size_t own) {
    const WorkItem& item = *present_[own];
    launch_.requireDefined(item, interpreter_.operand(item, 0), item.guard,
                           [] { return "is an argument that work-items must agree on"; });
    for (std::size_t other = 0; other < own; ++other) {
      const Term differs = terms_.compare(Op::Ne, operandOf(own, 0), operandOf(other, 0));
      const Term fails = terms_.both(terms_.both(item.guard, isActiveWith(own, other)), differs);
      context_.fault(launch_.key(plan::Kind::UndefinedBehavior, item.pc), fails, [&] {
        ReplayedFault fault = launch_.faultAt(
            item.id, item.pc,
            "undefined behaviour: the active work-items of a sub-group must agree on this argument",
            "gives another than " + launch_.nameOf(present_[other]->id));
        fault.workItems.push_back(present_[other]->id);
        return fault;
      });
    }
  }

  Launch& launch_;
  Context& context_;
  term::Store& terms_;
  const Interpreter& interpreter_;
  Members members_;
  Members present_;
  const ir::Instruction& instruction_;
  std::vector<Term> arrives_;  ///< That each is there, given that anybody is.
  Term areAll_ = kTrue;        ///< That control flow is uniform.
  bool isShared_ = true;       ///< All that arrive are active together.
  std::vector<Term> labels_;
};

}  // namespace

std::vector<std::uint64_t> positionOf(const Launch& launch, const WorkItem& item) {
  std::vector<std::uint64_t> result;
  for (const std::uint32_t number : launch.code.at(item.pc).iterations) {
    const ir::Loop& loop = launch.code.function.loops[number];
    const LoopSpan* span = launch.code.facts.loopFrom(loop.header);
    if (span == nullptr || !span->contains(item.pc)) continue;
    result.insert(result.end(), {loop.header, item.registers[loop.counter].bits});
  }
  result.push_back(item.pc);
  return result;
}

void tellOfBarrier(const Launch& launch, Members present, const WorkItem& leader, bool released) {
  Observer* observer = launch.context.observer;
  if (observer == nullptr) return;
  std::vector<std::uint64_t> ids;
  ids.reserve(present.size());
  for (const WorkItem* item : present) ids.push_back(item->id);
  observer->barrier(launch.index, ids, launch.code.siteOf(leader.pc), released);
}

std::vector<Value> collective(Launch& launch, const Interpreter& interpreter, Members members,
                              Members present) {
  return Gathering(launch, interpreter, members, present).run();
}

}  // namespace clprove::explore
