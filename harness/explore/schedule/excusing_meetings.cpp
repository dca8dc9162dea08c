#include "explore/schedule/excusing_meetings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "explore/guards.hpp"
#include "support/error.hpp"

namespace clprove::explore {

using term::kFalse;
using term::kTrue;
using term::Op;
using term::Term;

namespace {

unsigned laneIn(const WorkItem& item) { return item.index % ir::kMaskLanes; }

/// Those of consecutive work-items that are in the sub-group of one of them.
Members warpOf(Members members, const WorkItem& item) {
  const std::size_t start = members[0]->index;
  const std::size_t first = item.index - laneIn(item);
  const std::size_t from = std::max(first, start) - start;
  return members.subspan(from, std::min(first + ir::kMaskLanes - start, members.size()) - from);
}

/// Whether a mask may name the work-item.
bool mayName(Value mask, const WorkItem& item) {
  return !mask.isConcrete() || (mask.bits >> laneIn(item) & 1) != 0;
}

/// Whether `other` makes the same masked call as `item`, wherever that is in the code.
bool makesSameCall(const Launch& launch, const WorkItem& item, const WorkItem& other) {
  if (other.stop != Stop::Convergent || other.guard != item.guard) return false;
  const ir::Instruction& a = launch.code.at(item.pc);
  const ir::Instruction& b = launch.code.at(other.pc);
  return b.isMasked && a.opcode == b.opcode && a.collective == b.collective && a.op == b.op &&
         a.aux == b.aux && a.excusesEnded == b.excusesEnded && a.type.bits() == b.type.bits() &&
         maskOf(launch, item) == maskOf(launch, other);
}

/// One bit of a mask. It looks through what a ballot is made of, so that the bit of a lane is the
/// very condition that the lane gave. `fuel` bounds the nodes that it visits.
Term bitOfMask(term::Store& terms, Term mask, unsigned lane, unsigned& fuel) {
  const term::Node node = terms.node(mask);
  const auto of = [&](Term part) { return bitOfMask(terms, part, lane, fuel); };
  if (fuel > 0) {
    --fuel;
    switch (node.op) {
      case Op::Not: return terms.negate(of(node.a));
      case Op::And:
      case Op::Or:
      case Op::Xor: {
        const Term first = of(node.a);
        return terms.binary(node.op, first, of(node.b));
      }
      case Op::Ite: {
        const Term first = of(node.b);
        return terms.ite(node.a, first, of(node.c));
      }
      case Op::ZExt: return lane < terms.type(node.a).bits() ? of(node.a) : kFalse;
      case Op::Extract:
        if (node.aux == 0) return of(node.a);
        break;
      default: break;
    }
  }
  if (node.type == term::kBool) return mask;
  const Term bit = terms.constant(node.type, std::uint64_t{1} << lane);
  return terms.eq(terms.binary(Op::And, mask, bit), bit);
}

}  // namespace

/// One meeting. Its members are the whole group, or the lanes of a sub-group that it may concern.
class ExcusingMeetings::Holding {
 public:
  Holding(ExcusingMeetings& meetings, Members members, WorkItem& leader)
      : meetings_(meetings),
        launch_(meetings.launch_),
        context_(launch_.context),
        terms_(context_.terms),
        leader_(leader),
        instruction_(launch_.code.at(leader.pc)),
        members_(instruction_.isMasked ? warpOf(members, leader) : members) {}

  bool run() {
    gather();
    for (const WorkItem* item : present_) checkExcuses(*item);
    for (const Value mask : masks_) checkMembers(mask);
    if (!instruction_.isMasked) checkIterations();
    if (hasDiverged_) {
      tellOfBarrier(launch_, present_, leader_, false);
      return false;
    }
    std::vector<Value> results(present_.size());
    if (instruction_.opcode == ir::Opcode::Barrier) {
      tellOfBarrier(launch_, present_, leader_, true);
      for (const Value mask : masks_) synchronise(mask);
    } else {
      results = collective(launch_, meetings_.interpreter_, members_, present_);
    }
    for (std::size_t at = 0; at < present_.size(); ++at)
      meetings_.interpreter_.pass(*present_[at], results[at]);
    return true;
  }

 private:
  /// A meeting of the group counts as one with a full mask.
  [[nodiscard]] Value maskFor(const WorkItem& item) const {
    return instruction_.isMasked ? maskOf(launch_, item) : Value{term::kI32.mask()};
  }

  void gather() {
    const std::vector<std::uint64_t> here = positionOf(launch_, leader_);
    const Value mask = maskFor(leader_);
    const auto comes = [&](const WorkItem& item) {
      if (instruction_.isMasked && makesSameCall(launch_, leader_, item)) return true;
      if (item.stop != Stop::Convergent || item.pc != leader_.pc) return false;
      const Value own = maskFor(item);
      return (own == mask || !own.isConcrete() || !mask.isConcrete()) &&
             positionOf(launch_, item) == here;
    };
    arrivals_.reserve(members_.size());
    for (WorkItem* item : members_) {
      arrivals_.push_back(comes(*item) ? item->guard : kFalse);
      if (arrivals_.back() == kFalse) continue;
      present_.push_back(item);
      if (instruction_.isMasked) {
        launch_.requireDefined(*item, item->registers[launch_.code.at(item->pc).operands.back()],
                               item->guard, [] { return "is used as a mask"; });
      }
      if (std::ranges::count(masks_, maskFor(*item)) == 0) masks_.push_back(maskFor(*item));
    }
  }

  Term names(Value mask, const WorkItem& item) {
    if (mask.isConcrete()) return mayName(mask, item) ? kTrue : kFalse;
    unsigned fuel = 16 * ir::kMaskLanes;
    return bitOfMask(terms_, mask.term, laneIn(item), fuel);
  }

  Term hasMask(const WorkItem& item, Value mask) {
    if (maskFor(item) == mask) return kTrue;
    return terms_.eq(context_.term(maskFor(item), term::kI32), context_.term(mask, term::kI32));
  }

  /// Whether all of a work-item that does not come here has nothing left to do.
  [[nodiscard]] bool endsOtherwise(std::size_t at) const {
    const WorkItem& item = *members_[at];
    const auto ends = [&](const PendingPath& path) {
      return launch_.code.at(path.pc).opcode == ir::Opcode::Return;
    };
    return item.stop == Stop::Ended ||
           (arrivals_[at] != kFalse && std::ranges::all_of(item.waiting, ends));
  }

  void checkMembers(Value mask) {
    Term isCalled = kFalse;
    Term last = kFalse;
    for (const WorkItem* item : present_) {
      if (maskFor(*item) == mask && std::exchange(last, item->guard) != item->guard)
        isCalled = terms_.either(isCalled, item->guard);
    }
    for (std::size_t at = 0; at < members_.size(); ++at) {
      const WorkItem& item = *members_[at];
      if (item.stop == Stop::Ended && instruction_.excusesEnded) continue;
      const Term arrives = arrivals_[at];
      const Term isNamed = names(mask, item);
      if (arrives != kFalse && maskFor(item) == mask) {
        if (!implies(terms_, arrives, isNamed))
          diverge(item.pc, terms_.both(arrives, terms_.negate(isNamed)),
                  [&] { return describeStranger(item); });
      } else if (item.stop == Stop::Convergent && isNamed != kFalse) {
        const Term strays = arrives == kFalse ? kTrue : terms_.negate(hasMask(item, mask));
        diverge(leader_.pc,
                terms_.both(terms_.both(item.guard, strays), terms_.both(isNamed, isCalled)),
                [&] { return describeAbsence(item); });
      }
      const bool isSureToCome = arrives == kTrue || arrives == isCalled || arrives == isNamed;
      if (isNamed == kFalse || isSureToCome) continue;
      const Term missed = terms_.both(terms_.both(isNamed, terms_.negate(arrives)), isCalled);
      if (!instruction_.excusesEnded) {
        diverge(leader_.pc, missed, [&] { return describeAbsence(item); });
      } else if (!endsOtherwise(at)) {
        excuse(item, missed, arrives);
      }
    }
  }

  /// Those that break out of a loop at different times come to one instruction after it.
  void checkIterations() {
    for (const std::uint32_t loop : instruction_.iterations) {
      const ir::Reg counter = launch_.code.function.loops[loop].counter;
      const auto isAlike = [&](const WorkItem* item) {
        return item->registers[counter] == leader_.registers[counter];
      };
      if (std::ranges::all_of(present_, isAlike)) continue;
      const auto tripOf = [&](const WorkItem& item) {
        return context_.term(item.registers[counter], launch_.code.typeOf(counter));
      };
      Term common = tripOf(leader_);
      for (const WorkItem* item : present_) common = terms_.ite(item->guard, tripOf(*item), common);
      common = terms_.ite(leader_.guard, tripOf(leader_), common);
      for (const WorkItem* item : present_) {
        diverge(leader_.pc, terms_.both(item->guard, terms_.compare(Op::Ne, tripOf(*item), common)),
                [&] { return describeAbsence(*item); });
      }
    }
  }

  void excuse(const WorkItem& item, Term missed, Term came) {
    // In a search all that have not ended stand at a meeting for certain, which is a fault already.
    if (missed == kFalse || launch_.isStepped) return;
    const auto [entry, isNew] = meetings_.excuses_[item.index].try_emplace(leader_.pc);
    Excuse& known = entry->second;
    known = {terms_.either(known.missed, missed),
             isNew || implies(terms_, came, known.came) ? came : kFalse};
  }

  void checkExcuses(const WorkItem& item) {
    const auto found = meetings_.excuses_.find(item.index);
    if (found == meetings_.excuses_.end()) return;
    for (const auto& entry : found->second) {
      if (implies(terms_, item.guard, entry.second.came)) continue;
      diverge(entry.first, terms_.both(item.guard, entry.second.missed), [&] {
        ReplayedFault fault = launch_.faultAt(
            item.id, item.pc, "barrier divergence: a thread that others wait for does not come",
            "waits here instead");
        fault.finding.labels.push_back({launch_.code.siteOf(entry.first), "they wait here"});
        return fault;
      });
    }
  }

  template <typename Describe>
  void diverge(std::uint32_t pc, Term condition, const Describe& describe) {
    if (condition == kFalse || hasDiverged_) return;
    const FaultKey key = launch_.key(plan::Kind::BarrierDivergence, pc);
    if (context_.waives(key) && context_.mayHold(condition)) {
      throw GaveUp(GaveUp::Reason::Unsupported,
                   "threads may diverge here, and nothing is known of what they do next",
                   "remove the waiver, and make them all come", launch_.code.siteOf(pc).location);
    }
    hasDiverged_ = context_.isReplay() ? context_.mayHold(condition) : condition == kTrue;
    context_.fault(key, condition, describe);
  }

  void synchronise(Value mask) {
    Sync sync{.guard = kFalse,
              .spaces = static_cast<std::uint8_t>(meetings_.interpreter_.operand(leader_, 0).bits),
              .firstItem = members_[0]->id,
              .itemCount = members_.size(),
              .arrivals = arrivals_};
    bool othersEnd = true;
    for (std::size_t at = 0; at < members_.size(); ++at) {
      if (arrivals_[at] != kFalse)
        sync.arrivals[at] = terms_.both(arrivals_[at], hasMask(*members_[at], mask));
      othersEnd = othersEnd && sync.arrivals[at] == arrivals_[at] && endsOtherwise(at);
    }
    const bool isGroup = members_.size() == launch_.grid.groupSize();
    const auto isAlike = [&](Term arrival) { return arrival == sync.arrivals[0]; };
    const bool areAlike = std::ranges::all_of(sync.arrivals, isAlike);
    sync.wholeGroup = isGroup && (areAlike || othersEnd);
    if (areAlike && (isGroup || members_.size() == ir::kMaskLanes)) {
      sync.guard = sync.arrivals[0];
      sync.arrivals.clear();
    }
    launch_.races->synchronise(sync);
  }

  [[nodiscard]] std::string callName() const {
    if (!instruction_.isMasked) return "barrier";
    return instruction_.opcode == ir::Opcode::Barrier ? "warp barrier" : "warp operation";
  }

  [[nodiscard]] ReplayedFault describeStranger(const WorkItem& item) const {
    return launch_.faultAt(
        item.id, item.pc,
        fmt::format(
            "barrier divergence: the mask {:#010x} of this {} leaves out a lane that calls it",
            maskFor(item).bits, callName()),
        fmt::format("is lane {}", laneIn(item)));
  }

  [[nodiscard]] ReplayedFault describeAbsence(const WorkItem& other) const {
    const std::string group = launch_.grid.groupName(launch_.grid.groupOf(leader_.id));
    const std::string what =
        instruction_.isMasked
            ? fmt::format("the mask {:#010x} of this {} names lane {}, which does not come to it",
                          maskFor(leader_).bits, callName(), laneIn(other))
            : fmt::format(
                  "this barrier is not reached by all the threads of {} that have not exited",
                  group);
    ReplayedFault fault =
        launch_.faultAt(leader_.id, leader_.pc, "barrier divergence: " + what, "waits here");
    fault.workItems.push_back(other.id);
    const std::string name = launch_.nameOf(other.id);
    if (other.stop != Stop::Convergent) {
      fault.finding.notes.push_back(name + " exits without reaching it");
    } else if (other.pc != leader_.pc) {
      fault.finding.labels.push_back({launch_.code.siteOf(other.pc), name + " waits here instead"});
    } else if (instruction_.isMasked) {
      fault.finding.notes.push_back(
          fmt::format("{} reaches it with the mask {:#010x}", name, maskFor(other).bits));
    } else {
      fault.finding.notes.push_back(name + " reaches it in another iteration of the loop");
    }
    return fault;
  }

  ExcusingMeetings& meetings_;
  Launch& launch_;
  Context& context_;
  term::Store& terms_;
  WorkItem& leader_;
  const ir::Instruction& instruction_;
  Members members_;
  std::vector<Term> arrivals_;  ///< For each member.
  std::vector<WorkItem*> present_;
  std::vector<Value> masks_;  ///< The different ones of those present.
  bool hasDiverged_ = false;
};

ExcusingMeetings::ExcusingMeetings(Launch& launch, Interpreter& interpreter)
    : launch_(launch),
      interpreter_(interpreter),
      hasMasks_(std::ranges::any_of(launch.code.function.code, &ir::Instruction::isMasked)) {}

bool ExcusingMeetings::isReady(Members members, const WorkItem& item) const {
  if (item.stop != Stop::Convergent || !launch_.code.at(item.pc).isMasked) return false;
  const Value mask = maskOf(launch_, item);
  return std::ranges::all_of(warpOf(members, item), [&](const WorkItem* other) {
    return !mayName(mask, *other) || other->stop == Stop::Ended ||
           makesSameCall(launch_, item, *other);
  });
}

WorkItem* ExcusingMeetings::firstReady(Members members) const {
  if (!hasMasks_) return nullptr;
  const auto found =
      std::ranges::find_if(members, [&](const WorkItem* item) { return isReady(members, *item); });
  return found == members.end() ? nullptr : *found;
}

Members ExcusingMeetings::scopeOf(Members group, const WorkItem& item) const {
  const Value mask = maskOf(launch_, item);
  Members lanes = warpOf(group, item);
  if (!launch_.isStepped) return lanes;
  const auto refuse = [&](const char* what) {
    throw GaveUp(GaveUp::Reason::Unsupported,
                 fmt::format("the schedules of this launch must be searched, and {}", what), {},
                 launch_.code.siteOf(item.pc).location);
  };
  if (!mask.isConcrete()) refuse("this mask rests on data");
  if (!isReady(group, item)) return group;
  const auto isOutside = [&](const WorkItem* other) {
    const bool isExcused = other->stop == Stop::Ended && launch_.code.at(item.pc).excusesEnded;
    return other != &item && (!mayName(mask, *other) || isExcused);
  };
  while (isOutside(lanes.front())) lanes = lanes.subspan(1);
  while (isOutside(lanes.back())) lanes = lanes.first(lanes.size() - 1);
  // The search would wait for a lane between them, and so miss schedules.
  if (std::ranges::any_of(lanes, [](const WorkItem* other) {
        return other->stop != Stop::Convergent && other->stop != Stop::Ended;
      }))
    refuse("a lane in a gap of this mask is at an atomic");
  return lanes;
}

bool ExcusingMeetings::hold(Members members, WorkItem& leader) {
  return Holding(*this, members, leader).run();
}

}  // namespace clprove::explore
