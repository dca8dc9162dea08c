#include "explore/races/any_two_groups.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "explore/memory/address_form.hpp"
#include "explore/races/conflict.hpp"
#include "term/traverse.hpp"

namespace clprove::explore {

using term::kFalse;
using term::kI64;
using term::kNone;
using term::Op;
using term::Term;

namespace {

/// Cell 0 is the id of the group that runs, cell 1 that of the other.
term::SymbolId idSymbol(Session& session, const Grid& grid, unsigned d) {
  return session.symbol({"group" + std::to_string(d),
                         {kI64},
                         term::Symbol::Role::Choice,
                         true,
                         term::Symbol::Range{0, grid.groups[d] - 1}});
}

/// The bytes that one instruction touches, as ranges from each base under each guard.
class Footprint {
 public:
  void add(Session& session, const Access& access) {
    const AddressForm form = splitAddress(session, access.offset);
    ranges_[{access.guard, form.base}].emplace_back(form.position, access.size);
  }

  Term contains(Context& context, Term byte) {
    term::Store& terms = context.terms;
    Term result = kFalse;
    for (auto& [key, ranges] : ranges_) {
      const auto [guard, base] = key;
      const Term relative = base == kNone ? byte : terms.binary(Op::Sub, byte, base);
      std::sort(ranges.begin(), ranges.end());
      Term inside = kFalse;
      for (std::size_t at = 0; at < ranges.size();) {
        const auto start = static_cast<std::uint64_t>(ranges[at].first);
        std::uint64_t length = 0;
        for (; at < ranges.size() && ranges[at].first - start <= length; ++at) {
          length = std::max(length, ranges[at].first - start + ranges[at].second);
        }
        const Term within = terms.binary(Op::Sub, relative, context.number(start));
        inside = terms.either(inside, terms.compare(Op::Ult, within, context.number(length)));
      }
      result = terms.either(result, terms.both(guard, inside));
    }
    return result;
  }

  /// The same for more bytes, in fewer words: whatever the guards, and from each base at every
  /// multiple of one stride, as a loop over the whole grid goes. kNone if that is no shorter.
  Term mayContain(Context& context, Term byte) const {
    struct Comb {
      std::int64_t first;
      std::int64_t last = first;
      std::uint64_t stride = 0;
      unsigned width = 0;
    };
    constexpr std::int64_t kFar = std::int64_t{1} << 60;
    std::map<Term, Comb> combs;
    for (const auto& [key, ranges] : ranges_) {
      for (const auto& [position, size] : ranges) {
        if (position < -kFar || position > kFar) return kNone;
        Comb& comb = combs.try_emplace(key.second, Comb{position}).first->second;
        comb.stride = std::gcd<std::int64_t, std::int64_t>(comb.stride, position - comb.first);
        comb.first = std::min(comb.first, position);
        comb.last = std::max(comb.last, position);
        comb.width = std::max(comb.width, size);
      }
    }
    if (4 * combs.size() > ranges_.size()) return kNone;
    term::Store& terms = context.terms;
    Term result = kFalse;
    for (const auto& [base, comb] : combs) {
      const Term within =
          terms.binary(Op::Sub, base == kNone ? byte : terms.binary(Op::Sub, byte, base),
                       context.number(comb.first));
      const Term phase =
          comb.stride == 0 ? within : terms.binary(Op::URem, within, context.number(comb.stride));
      result = terms.either(
          result, terms.both(terms.compare(Op::Ult, within,
                                           context.number(comb.last - comb.first + comb.width)),
                             terms.compare(Op::Ult, phase, context.number(comb.width))));
    }
    return result;
  }

 private:
  std::map<std::pair<Term, Term>, std::vector<std::pair<std::int64_t, unsigned>>> ranges_;
};

/// Whether all are plain, aligned writes of this size, so that any two meet whole or not at all.
bool areWholeWrites(Context& context, const std::vector<const Access*>& accesses, unsigned size) {
  return std::ranges::all_of(accesses, [&](const Access* access) {
    return access->use == kWrite && access->size == size && isAligned(context, *access);
  });
}

/// That one of the writes puts `value` at `offset`.
Term stores(Context& context, const std::vector<const Access*>& writes, Term offset, Term value) {
  term::Store& terms = context.terms;
  Term result = kFalse;
  for (const Access* write : writes) {
    const Term hits = terms.both(write->guard, terms.eq(context.term(write->offset, kI64), offset));
    const Term is = terms.eq(context.term(write->value, terms.type(value)), value);
    result = terms.either(result, terms.both(hits, is));
  }
  return result;
}

}  // namespace

std::array<Value, 3> anyGroupId(const Launch& launch) {
  std::array<Value, 3> id;
  for (unsigned d = 0; d < 3; ++d) {
    if (launch.grid.groups[d] == 1) continue;
    id[d].term = launch.context.terms.input(idSymbol(launch.context.session, launch.grid, d), 0);
  }
  return id;
}

std::vector<std::uint64_t> groupsIn(Session& session, const Grid& grid,
                                    const term::Assignment& witness) {
  std::vector<std::uint64_t> groups;
  for (const std::uint64_t which : {0, 1}) {
    std::uint64_t linear = 0;
    for (unsigned d = 3; d-- > 0;) {
      linear =
          linear * grid.groups[d] + witness.get(session.terms, idSymbol(session, grid, d), which);
    }
    if (groups.empty() || groups[0] != linear) groups.push_back(linear);
  }
  std::sort(groups.begin(), groups.end());
  return groups;
}

void checkAnyTwoGroups(Launch& launch, const IntervalRaces::Logs& logs,
                       const std::array<Value, 3>& id) {
  Context& context = launch.context;
  term::Store& terms = context.terms;
  const Term byte =
      terms.input(context.session.symbol({"byte", {kI64}, term::Symbol::Role::Choice}));
  // The groups share the inputs. All else that is unknown, each has for itself.
  std::map<term::SymbolId, term::SymbolId> twins;
  term::Substitution inOtherGroup(
      terms, term::kHasChoice | term::kHasUninitialized, [&](Term leaf) {
        const term::Node& node = terms.node(leaf);
        if (leaf == byte || terms.symbol(node.c).role == term::Symbol::Role::Input) return leaf;
        if (std::find(id.begin(), id.end(), Value{0, leaf}) != id.end())
          return terms.input(node.c, 1);
        const auto [twin, isNew] = twins.try_emplace(node.c);
        if (isNew) twin->second = terms.addSymbol(terms.symbol(node.c));
        return node.op == Op::Input ? terms.input(twin->second, terms.immediate(leaf))
                                    : terms.inputAt(twin->second, node.a);
      });
  Term differ = kFalse;
  for (const Value part : id) {
    if (!part.isConcrete())
      differ = terms.either(differ, terms.compare(Op::Ne, part.term, inOtherGroup(part.term)));
  }

  for (const auto& [region, log] : logs) {
    struct Class {
      Use use;
      Footprint footprint;
      Term touches = kNone;
      Term mayTouch = kNone;
      std::vector<const Access*> accesses;
    };
    std::map<std::pair<std::uint32_t, std::uint8_t>, Class> classes;
    for (const Access& access : log) {
      Class& entry = classes[{access.pc, Shadow::modeOf(access.use)}];
      entry.use = access.use;
      entry.accesses.push_back(&access);
      entry.footprint.add(context.session, access);
    }
    for (auto& [key, entry] : classes) {
      entry.touches = entry.footprint.contains(context, byte);
      entry.mayTouch = entry.footprint.mayContain(context, byte);
    }
    for (auto a = classes.begin(); a != classes.end(); ++a) {
      for (auto b = a; b != classes.end(); ++b) {
        const Use first = a->second.use;
        const Use second = b->second.use;
        const std::uint32_t pc = a->first.first;
        const std::uint32_t otherPc = b->first.first;
        const bool commute = first.isAtomic && second.isAtomic && !orderMatters(first, second) &&
                             launch.code.at(pc).scope == ir::Scope::Device &&
                             launch.code.at(otherPc).scope == ir::Scope::Device;
        if ((!first.writes && !second.writes) || commute) continue;
        const auto meet = [&](Term mine, Term theirs) {
          return terms.both(differ, terms.both(mine, inOtherGroup(theirs)));
        };
        if (a->second.mayTouch != kNone && b->second.mayTouch != kNone &&
            !context.mayHold(meet(a->second.mayTouch, b->second.mayTouch)))
          continue;
        Term races = meet(a->second.touches, b->second.touches);
        const unsigned size = a->second.accesses[0]->size;
        if (areWholeWrites(context, a->second.accesses, size) &&
            areWholeWrites(context, b->second.accesses, size) &&
            context.solver().check(races, term::View::Ieee, solver::Effort::Quick).status ==
                solver::Answer::Status::Sat) {
          context.fault({plan::Kind::BenignRace, launch.index, pc, otherPc}, races,
                        [] { return ReplayedFault{}; });
          const Term stored = context.unknowns.fresh(term::Type::integer(8 * size));
          races = terms.both(meet(stores(context, a->second.accesses, byte, stored),
                                  stores(context, b->second.accesses, byte, stored)),
                             terms.compare(Op::Ne, stored, inOtherGroup(stored)));
        }
        context.fault({plan::Kind::DataRace, launch.index, pc, otherPc}, races,
                      [] { return ReplayedFault{}; });
      }
    }
  }
}

}  // namespace clprove::explore
