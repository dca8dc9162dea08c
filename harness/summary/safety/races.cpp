// The two-thread reduction: no two arbitrary work-items conflict between the same barriers, or part
// at one.
#include <absl/container/flat_hash_set.h>

#include "summary/facts/sorted_tables.hpp"
#include "summary/safety/doubt.hpp"
#include "summary/safety/tickets.hpp"

namespace clprove::summary {

namespace {

class Races {
 public:
  Races(Knowledge& knowledge, Doubts& doubts) : knowledge_(knowledge), doubts_(doubts) {}

  void check(std::uint32_t region) {
    std::vector<Side> sides;
    for (const Access& access : knowledge_.trace.accesses) {
      if (!access.isReal() || memoryOf(access).region != region) continue;
      const auto isSame = [&](const Side& other) {
        const Access& earlier = *other.access;
        return earlier.offset == access.offset && earlier.object == access.object &&
               earlier.bytes >= access.bytes && earlier.interval == access.interval &&
               !access.isAtomic() && !hasWarpBarrierBetween(earlier, access) &&
               (access.kind == Access::Kind::Read
                    ? earlier.kind == access.kind
                    : earlier.kind == access.kind && earlier.values == access.values) &&
               knowledge_.trace.commonAncestor(earlier.path, access.path) == earlier.path;
      };
      if (std::ranges::none_of(sides, isSame)) sides.push_back({&access});
    }
    for (std::size_t second = 0; second < sides.size(); ++second) {
      for (std::size_t first = 0; first <= second; ++first) {
        if (errors_ >= kMostDoubts) return;
        compare(sides[first], sides[second]);
      }
    }
  }

 private:
  struct Side {
    const Access* access;
    std::optional<Polynomial> address;
    std::vector<Formula> known;
  };

  [[nodiscard]] const Memory& memoryOf(const Access& access) const {
    return knowledge_.setting.memories[access.object];
  }

  [[nodiscard]] bool follows(const Access& access, const Meeting& meeting) const {
    return static_cast<std::size_t>(&access - knowledge_.trace.accesses.data()) >=
           meeting.accessesBefore;
  }

  [[nodiscard]] bool hasWarpBarrierBetween(const Access& a, const Access& b) const {
    return std::ranges::any_of(knowledge_.trace.meetings, [&](const Meeting& meeting) {
      return meeting.ordersParty() && follows(a, meeting) != follows(b, meeting);
    });
  }

  /// That a barrier of a party lies between `a` of one work-item and `b` of the other. All of a
  /// party pass it or none, so it is enough that one of the two does.
  Formula areOrderedBy(const Meeting& meeting, const Access& a, const Access& b, OtherItem& other) {
    const Trace& trace = knowledge_.trace;
    const LoopId loop = trace.paths[meeting.path].loop;
    const auto isInLoop = [&](const Access& access) {
      return loop == 0 ||
             std::ranges::count(trace.nestOf(trace.paths[access.path].loop), loop) != 0;
    };
    if (!meeting.ordersParty() || !isInLoop(a) || !isInLoop(b)) return kNever;
    const auto passes = [&](PathId path) {
      return algebra_.negate(
          knowledge_.misses(trace.commonAncestor(meeting.path, path), meeting.path));
    };
    const std::optional<PathId> back = trace.loops[loop].back;
    const bool isInEachRound = back && trace.commonAncestor(meeting.path, *back) == meeting.path;
    // The earlier one passes it next, or the later one has passed it last.
    const auto isBetween = [&](const Access& earlier, Formula earlierPasses, const Access& later,
                               Formula laterPasses) {
      const Formula inRoundBefore = isInEachRound ? kAlways : kNever;
      return algebra_.either(follows(earlier, meeting) ? kNever : earlierPasses,
                             follows(later, meeting) ? laterPasses : inRoundBefore);
    };
    const Formula aPasses = passes(a.path);
    const Formula bPasses = other.rename(passes(b.path));
    const auto iterationOf = [&](LoopId one) {
      return one == 0 ? Polynomial() : knowledge_.read.modular(trace.loops[one].iteration);
    };
    // How often each has been by its place in the code.
    const Polynomial mine = iterationOf(loop) + Int{follows(a, meeting) ? 1 : 0};
    const Polynomial theirs = other.rename(iterationOf(loop)) + Int{follows(b, meeting) ? 1 : 0};
    std::vector<Formula> all{algebra_.either(
        algebra_.both(algebra_.less(mine, theirs), isBetween(a, aPasses, b, bPasses)),
        algebra_.both(algebra_.less(theirs, mine), isBetween(b, bPasses, a, aPasses)))};
    if (all[0] == kNever) return kNever;
    const Polynomial party = knowledge_.read.number(meeting.party, false);
    all.push_back(algebra_.equal(party, other.rename(party)));
    for (const LoopId outer : trace.nestOf(trace.loops[loop].parent))
      all.push_back(algebra_.equal(iterationOf(outer), other.rename(iterationOf(outer))));
    return algebra_.all(all);
  }

  void prepare(Side& side) {
    if (side.address) return;
    const Access& access = *side.access;
    side.address = knowledge_.offsetOf(access) + Int{memoryOf(access).start};
    std::vector<Formula> more{algebra_.atLeastZero(*side.address - algebra_.variable("", {}))};
    for (const LastBarrier& last : access.interval) {
      more.push_back(when(access, last));
      for (const Term iteration : last.iterations) {
        if (iteration != kNone)
          more.push_back(algebra_.less(0, knowledge_.read.modular(iteration)));
      }
    }
    side.known = knownOn(knowledge_, access.path, std::move(more));
  }

  Formula when(const Access& access, const LastBarrier& last) {
    const Formula now = knowledge_.prover().simplify(knowledge_.contextOf(access.path),
                                                     knowledge_.read.truth(last.when));
    if (last.whenBefore == kTrue) return now;
    // That iteration went round, so all holds of it that does on the way back.
    const Loop& loop = knowledge_.trace.loops[last.previous];
    const Formula before = knowledge_.prover().simplify(knowledge_.contextOf(*loop.back),
                                                        knowledge_.read.truth(last.whenBefore));
    std::vector<Formula> all = knowledge_.prover().factsOf({before});
    all.push_back(before);
    for (const PathId node :
         knowledge_.trace.between(knowledge_.trace.paths[loop.body].parent, *loop.back))
      all.push_back(knowledge_.conditionAt(node));
    const Polynomial iteration = knowledge_.read.modular(loop.iteration);
    arith::Substitution previous(algebra_);
    previous.set(iteration.asAtom(), iteration - 1);
    return algebra_.both(now, previous(algebra_.all(all)));
  }

  OtherItem& otherItem(bool isInSameGroup, const std::vector<LoopId>& sharedLoops) {
    return others_.try_emplace({isInSameGroup, sharedLoops}, knowledge_, isInSameGroup, sharedLoops)
        .first->second;
  }

  [[nodiscard]] bool areAtomicTogether(const Access& a, const Access& b, ir::Scope needed) const {
    const explore::Code& code = knowledge_.setting.code;
    return a.isAtomic() && b.isAtomic() &&
           std::min(code.at(a.pc).scope, code.at(b.pc).scope) >= needed;
  }

  void compare(Side& first, Side& second) {
    const Access& a = *first.access;
    const Access& b = *second.access;
    if (!a.writes() && !b.writes()) return;
    knowledge_.setting.session.budget.burn(1);
    if (memoryOf(a).space != ir::Space::Local && !areAtomicTogether(a, b, ir::Scope::Device) &&
        !areApart(first, second, otherItem(false, {}), {}))
      return;
    if (areAtomicTogether(a, b, ir::Scope::Group)) return;
    for (const LastBarrier& mine : a.interval) {
      for (const LastBarrier& theirs : b.interval) {
        if (mine.meeting != theirs.meeting) continue;
        std::vector<LoopId> shared;
        for (std::size_t depth = 0; depth < mine.iterations.size(); ++depth) {
          const Origin* origin = knowledge_.setting.symbols.originOf(mine.iterations[depth]);
          if (origin != nullptr && origin->kind == Origin::Kind::Iteration &&
              mine.iterations[depth] == theirs.iterations[depth])
            shared.push_back(origin->loop);
        }
        OtherItem& other = otherItem(true, shared);
        std::vector<Formula> together{when(a, mine), other.rename(when(b, theirs))};
        for (std::size_t depth = 0; depth < mine.iterations.size(); ++depth) {
          if (mine.iterations[depth] != kNone && theirs.iterations[depth] != kNone)
            together.push_back(
                algebra_.equal(knowledge_.read.modular(mine.iterations[depth]),
                               other.rename(knowledge_.read.modular(theirs.iterations[depth]))));
        }
        for (const Meeting& meeting : knowledge_.trace.meetings) {
          if (const Formula ordered = areOrderedBy(meeting, a, b, other); ordered != kNever)
            together.push_back(algebra_.negate(ordered));
        }
        if (!areApart(first, second, other, std::move(together))) return;
      }
    }
  }

  /// That both write the same bits to the same bytes, if that is known to follow from their ids and
  /// iterations.
  Formula writeTheSame(const Access& a, const Access& b, OtherItem& other) {
    term::Store& terms = knowledge_.setting.terms;
    if (a.kind != Access::Kind::Write || b.kind != a.kind || a.values.empty() ||
        a.values.size() != b.values.size() || a.bytes != b.bytes)
      return kNever;
    std::vector<Formula> parts;
    for (std::size_t at = 0; at < a.values.size(); ++at) {
      const Type bits = Type::integer(terms.type(a.values[at]).bits());
      if (terms.type(b.values[at]).bits() != bits.bits()) return kNever;
      const auto valueOf = [&](const Access& access) {
        return knowledge_.prover().simplify(
            knowledge_.contextOf(access.path),
            knowledge_.read.modular(terms.bitcast(access.values[at], bits)));
      };
      parts.push_back(algebra_.equal(valueOf(a), other.rename(valueOf(b))));
    }
    return algebra_.all(parts);
  }

  /// Where data picks a row and the work-item a column, as in a histogram for each, any multiple of
  /// the pitch stands for the rows. All such pairs then ask one question. The last of `goal` is
  /// that `gap` is among `steps`.
  bool areApartOnAnyData(const Polynomial& gap, const arith::Range& steps,
                         std::vector<Formula> goal, const std::vector<Formula>& background) {
    Polynomial rows;
    for (const auto& [monomial, coefficient] : gap.summands()) {
      const Polynomial part = Polynomial::of(monomial, coefficient);
      if (std::ranges::any_of(algebra_.atomsOf(part), [&](Atom atom) {
            return algebra_.atom(atom).kind == arith::AtomNode::Kind::Call &&
                   !algebra_.atom(atom).operands.empty();
          }))
        rows.add(part);
    }
    if (rows.content() < 2 || rows == gap) return false;
    goal.back() = algebra_.within(gap - rows + anyRows_ * rows.content(), steps);
    std::vector<Formula> question = goal;
    question.insert(question.end(), background.begin(), background.end());
    const auto [entry, isNew] = apartOnAnyData_.try_emplace(std::move(question));
    if (isNew)
      entry->second = knowledge_.prover().decide(goal, background, arith::Effort::Medium).isRefuted;
    return entry->second;
  }

  bool areApart(Side& first, Side& second, OtherItem& other, std::vector<Formula> goal) {
    if (other.isAnother == kNever || std::ranges::count(goal, kNever) != 0) return true;
    prepare(first);
    prepare(second);
    const Access& a = *first.access;
    const Access& b = *second.access;
    const Polynomial gap = other.rename(*second.address) - *first.address;
    const Int unit = gap.isConstant() ? 1 : gap.content();
    // An equation suits the elimination better than two bounds.
    const arith::Range steps{-arith::floorDiv(Int{b.bytes} - 1 + gap.constant(), unit),
                             arith::floorDiv(Int{a.bytes} - 1 - gap.constant(), unit)};
    if (steps.low > steps.high) return true;
    const Polynomial variable = (gap - gap.constant()).dividedBy(unit);
    const Formula overlap = variable.degree() > 1 && !steps.isPoint()
                                ? algebra_.equal(variable, algebra_.variable("the overlap", steps))
                                : algebra_.within(variable, steps);
    if (overlap == kNever) return true;
    goal.push_back(overlap);
    std::vector<Formula> background = first.known;
    for (const Formula one : second.known) background.push_back(other.rename(one));
    background.push_back(other.isAnother);
    for (const Formula one : ticketsApart(knowledge_, a, b, other)) background.push_back(one);
    std::vector<Formula> all = background;
    all.push_back(overlap);
    for (const Formula order : tables_.factsOf(all)) background.push_back(order);
    if (areApartOnAnyData(variable, steps, goal, background)) return true;
    std::vector<Formula> question = goal;
    question.insert(question.end(), background.begin(), background.end());
    if (apart_.contains(question)) return true;
    if (knowledge_.prover().decide(goal, background).isRefuted)
      return apart_.insert(std::move(question)).second;

    const Formula differ =
        algebra_.negate(algebra_.both(algebra_.equal(gap, 0), writeTheSame(a, b, other)));
    goal.push_back(differ);
    const bool isBenign = knowledge_.prover().decide(goal, background).isRefuted;
    if (!isBenign) question.push_back(differ);
    const bool isWarning = isBenign && !knowledge_.setting.session.settings.strict;
    if (!isWarning || warnings_++ < kMostDoubts)
      doubts_.push_back({isBenign ? plan::Kind::BenignRace : plan::Kind::DataRace,
                         std::min(a.pc, b.pc), std::max(a.pc, b.pc), a.path,
                         "that two work-items never meet in " + memoryOf(a).object->variable.name,
                         std::move(question), other.ids});
    errors_ += isWarning ? 0 : 1;
    return isWarning;
  }

  Knowledge& knowledge_;
  Doubts& doubts_;
  arith::Algebra& algebra_ = knowledge_.algebra;
  std::map<std::pair<bool, std::vector<LoopId>>, OtherItem> others_;
  absl::flat_hash_set<std::vector<Formula>> apart_;
  absl::flat_hash_map<std::vector<Formula>, bool> apartOnAnyData_;
  Polynomial anyRows_ = algebra_.variable("the rows", {});
  SortedTables tables_{knowledge_};
  std::size_t errors_ = 0;
  std::size_t warnings_ = 0;
};

/// For a meeting that excuses the ended: a path outside all loops such that a work-item which
/// leaves it may as well not be there. It comes to no meeting from this one on; and if this is a
/// barrier, what it did that could race lies before an earlier one of the group.
PathId pathOfTheBusy(const Knowledge& knowledge, std::size_t number) {
  const Trace& trace = knowledge.trace;
  const Meeting& meeting = trace.meetings[number];
  PathId common = meeting.path;
  for (const Meeting& later : std::span(trace.meetings).subspan(number))
    common = trace.commonAncestor(common, later.path);
  std::size_t ordered = meeting.isBarrier ? 0 : trace.accesses.size();
  for (const Meeting& earlier : std::span(trace.meetings).first(number)) {
    if (earlier.isBarrier && earlier.party == kNone && trace.paths[earlier.path].loop == 0 &&
        trace.commonAncestor(earlier.path, meeting.path) == earlier.path)
      ordered = std::max(ordered, earlier.accessesBefore);
  }
  const std::vector<Memory>& memories = knowledge.setting.memories;
  for (const Access& access : std::span(trace.accesses).subspan(ordered)) {
    const Memory& memory = memories[memories[access.object].region];
    if (access.isReal() && memory.isShared() && memory.isWritten)
      common = trace.commonAncestor(common, access.path);
  }
  PathId outside = 0;
  for (const PathId node : trace.between(0, common)) {
    if (trace.paths[node].loop != 0) break;
    outside = node;
  }
  return outside;
}

}  // namespace

void checkRaces(Knowledge& knowledge, Doubts& doubts) {
  Races races(knowledge, doubts);
  const std::vector<Memory>& memories = knowledge.setting.memories;
  for (std::uint32_t region = 0; region < memories.size(); ++region) {
    if (memories[region].region == region && memories[region].isShared() &&
        memories[region].isWritten)
      races.check(region);
  }
}

void checkConvergence(Knowledge& knowledge, Doubts& doubts) {
  const Trace& trace = knowledge.trace;
  arith::Algebra& algebra = knowledge.algebra;
  const auto isUniform = [&](Term term) {
    return knowledge.setting.symbols.dependenceOf(term).isUniform();
  };
  for (std::size_t number = 0; number < trace.meetings.size(); ++number) {
    const Meeting& meeting = trace.meetings[number];
    // Results take a collective to have a value from everybody.
    const bool needsAll = !knowledge.setting.code.at(meeting.pc).excusesEnded ||
                          (knowledge.setting.comparesResults && !meeting.isBarrier);
    const PathId start = needsAll ? 0 : pathOfTheBusy(knowledge, number);
    const bool isPlain = std::ranges::all_of(trace.between(start, meeting.path), [&](PathId node) {
      return isUniform(trace.paths[node].entersLoop ? trace.loops[trace.paths[node].loop].count
                                                    : trace.paths[node].condition);
    });
    if ((isPlain && std::ranges::all_of(meeting.uniform, isUniform)) ||
        doubts.size() >= kMostDoubts)
      continue;
    OtherItem other(knowledge, true, trace.nestOf(trace.paths[meeting.path].loop));
    const Formula misses = knowledge.misses(start, meeting.path);
    std::vector<Formula> ways{other.rename(misses)};
    for (const Term value : meeting.uniform)
      ways.push_back(algebra.differ(knowledge.read.modular(value),
                                    other.rename(knowledge.read.modular(value))));
    std::vector<Formula> known = knownOn(knowledge, meeting.path, {});
    for (const Formula one : knownOn(knowledge, start, {misses}))
      known.push_back(other.rename(one));
    if (meeting.party != kNone) {
      const Polynomial party = knowledge.read.number(meeting.party, false);
      known.push_back(algebra.equal(party, other.rename(party)));
    }
    if (knowledge.prover().decide({algebra.any(ways)}, known).isRefuted) continue;
    known.push_back(algebra.any(ways));
    doubts.push_back({plan::Kind::BarrierDivergence, meeting.pc, meeting.pc, meeting.path,
                      "that all of a group come here together", std::move(known), other.ids});
  }
}

}  // namespace clprove::summary
