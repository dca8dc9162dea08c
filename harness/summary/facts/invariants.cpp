#include "summary/facts/invariants.hpp"

#include <set>
#include <utility>

#include "summary/facts/candidates.hpp"

namespace clprove::summary {

namespace {

class Houdini {
 public:
  explicit Houdini(Knowledge& knowledge) : knowledge_(knowledge) {}

  void run() {
    readWhatMatters();
    for (const auto& [region, type] : regions_) {
      for (ContentBound& bound : candidatesFor(knowledge_, region, type))
        knowledge_.contents.push_back(std::move(bound));
    }
    keepContents([&](const ContentBound& bound) { return holdsAtStart(bound); });
    // What a nest of loops needs lies before it, but a store may come from anywhere.
    for (LoopId first = 1; first < trace_.loops.size();) {
      LoopId end = first + 1;
      while (end < trace_.loops.size() && trace_.loops[end].parent != 0) ++end;
      for (LoopId id = first; id < end; ++id) {
        std::vector<Formula> candidates = candidatesFor(knowledge_, id);
        std::erase_if(candidates, [&](Formula one) { return !isAdmissible(id, one); });
        dropOnEntry(id, candidates);
        knowledge_.invariants[id] = std::move(candidates);
        knowledge_.forget();
      }
      weaken(first, end);
      first = end;
    }
    while (keepContents([&](const ContentBound& bound) { return isKeptByStores(bound); }))
      weaken(1, trace_.loops.size());
  }

 private:
  /// True if some bound has gone.
  bool keepContents(const std::function<bool(const ContentBound&)>& isKept) {
    std::vector<ContentBound> kept;
    std::ranges::copy_if(knowledge_.contents, std::back_inserter(kept), isKept);
    const bool hasDropped = kept.size() != knowledge_.contents.size();
    knowledge_.contents = std::move(kept);
    knowledge_.forget();
    return hasDropped;
  }

  /// The count of a loop brings with it that the loop ends, so it may not appear where that is
  /// still to be shown. `&` has no meaning for negative numbers.
  bool isAdmissible(LoopId id, Formula candidate) {
    return std::ranges::none_of(algebra_.atomsOf(candidate), [&](Atom atom) {
      const arith::AtomNode& node = algebra_.atom(atom);
      const Origin* origin = knowledge_.read.originOf(atom);
      if (node.kind == arith::AtomNode::Kind::BitAnd)
        return algebra_.rangeOf(node.operands[0]).low < 0 ||
               algebra_.rangeOf(node.operands[1]).low < 0;
      return origin != nullptr && origin->kind == Origin::Kind::Count && origin->loop >= id;
    });
  }

  /// Only those variables and regions get candidates that an address, a check or the end of a loop
  /// rests on, or that a branch compares with such a value.
  void readWhatMatters() {
    Translator& read = knowledge_.read;
    std::vector<Polynomial> literals;
    for (const Path& path : trace_.paths)
      collectLiterals(algebra_, read.truth(path.condition), literals);
    for (const Check& check : trace_.checks) {
      if (check.kind == plan::Kind::WrongResult) continue;
      if (check.kind != plan::Kind::SignedOverflow || knowledge_.setting.session.settings.strict)
        note(algebra_.atomsOf(read.truth(check.holds)));
    }
    for (const Access& access : trace_.accesses) {
      if (access.isReal()) note(algebra_.atomsOf(read.number(access.offset, true)));
    }
    for (const Loop& loop : trace_.loops) {
      for (const Term hint : loop.hints) note(algebra_.atomsOf(read.truth(hint)));
      for (const PathId node :
           loop.back ? trace_.between(loop.body, *loop.back) : std::vector<PathId>())
        note(algebra_.atomsOf(read.truth(trace_.paths[node].condition)));
    }
    for (std::size_t before = 0; before != seen_.size();) {
      before = seen_.size();
      for (const Polynomial& literal : literals) {
        const std::vector<Atom> atoms = algebra_.atomsOf(literal);
        const auto isSide = [&](const Polynomial::Summand& one) {
          return !algebra_.atom(one.monomial.atoms[0]).isSize &&
                 seen_.contains(one.monomial.atoms[0]);
        };
        arith::Substitution hope(algebra_);
        hope.hopesFor = arith::Substitution::kAnyAtom;
        const Polynomial plain = hope(literal);
        if (std::ranges::any_of(plain.summands(), isSide)) note(atoms);
      }
    }
  }

  void note(const std::vector<Atom>& atoms) {
    Translator& read = knowledge_.read;
    for (const Atom atom : std::vector(atoms)) {
      const Origin* origin = seen_.insert(atom).second ? read.originOf(atom) : nullptr;
      if (origin != nullptr && origin->kind == Origin::Kind::Carried) {
        const Carried& one = trace_.loops[origin->loop].carried[origin->index];
        if (!knowledge_.tracked.insert(one.head).second) continue;
        for (const Term value : {one.entry, one.next})
          note(algebra_.atomsOf(knowledge_.valueOf(one, value)));
      }
      if (origin == nullptr || origin->kind != Origin::Kind::Loaded) continue;
      const std::pair region(origin->index,
                             knowledge_.setting.terms.type(read.meaningOf(atom)->term));
      if (std::ranges::count(regions_, region) != 0 || !hasUnitsOf(region.first, region.second))
        continue;
      regions_.push_back(region);
      for (const Access& access : trace_.accesses) {
        for (const Term value : isIn(access, region.first) ? access.values : std::vector<Term>())
          note(algebra_.atomsOf(read.number(value, isSigned(region.first))));
      }
    }
  }

  [[nodiscard]] bool isIn(const Access& access, std::uint32_t region) const {
    return knowledge_.setting.memories[access.object].region == region;
  }
  [[nodiscard]] bool isSigned(std::uint32_t region) const {
    return knowledge_.setting.memories[region].object->element.cell().isSigned;
  }

  /// Whether each load of this type gives one whole value that was stored, or was there at the
  /// start.
  [[nodiscard]] bool hasUnitsOf(std::uint32_t region, Type type) const {
    const term::Store& terms = knowledge_.setting.terms;
    return std::ranges::all_of(trace_.accesses, [&](const Access& access) {
      if (!access.isReal() || !isIn(access, region)) return true;
      const bool isWhole = !access.writes() || (!access.values.empty() &&
                                                std::ranges::all_of(access.values, [&](Term value) {
                                                  return terms.type(value) == type;
                                                }));
      return isWhole &&
             (access.isAtomic() ||
              knowledge_.setting.code.at(access.pc).alignment >= type.bytes()) &&
             knowledge_.setting.memories[access.object].object->element.cell().isSigned ==
                 isSigned(region);
    });
  }

  bool holds(const ContentBound& bound, Context context, Term value) {
    const Polynomial number = knowledge_.read.number(value, isSigned(bound.region));
    return proves(context, algebra_.atLeastZero((number - bound.end) * bound.sign));
  }

  /// To use what nobody has written is a fault of its own.
  bool holdsAtStart(const ContentBound& bound) {
    Setting& setting = knowledge_.setting;
    const Memory& memory = setting.memories[bound.region];
    if (memory.startsUnwritten) return true;
    if (memory.input == nullptr || memory.input->element.cell().type != bound.type) return false;
    return holds(bound, knowledge_.ofLaunch,
                 setting.cellOf(*memory.input, setting.symbols.add(term::kI64, {})));
  }

  bool isKeptByStores(const ContentBound& bound) {
    return std::ranges::all_of(trace_.accesses, [&](const Access& access) {
      return !isIn(access, bound.region) || std::ranges::all_of(access.values, [&](Term value) {
        return holds(bound, knowledge_.contextOf(access.path), value);
      });
    });
  }

  bool proves(Context context, Formula goal) {
    arith::Prover& prover = knowledge_.prover();
    return prover.proves(context, prover.simplify(context, goal), arith::Effort::Medium);
  }

  bool dropUnproved(std::vector<Formula>& candidates, PathId path, arith::Substitution& values) {
    const Context context = knowledge_.contextOf(path);
    return std::erase_if(candidates, [&](Formula candidate) {
             try {
               return !proves(context, values(candidate));
             } catch (const arith::TooLarge&) {
               return true;
             }
           }) != 0;
  }

  bool dropOnEntry(LoopId id, std::vector<Formula>& candidates) {
    const Loop& loop = trace_.loops[id];
    arith::Substitution first(algebra_);
    first.set(knowledge_.read.atomOf(loop.iteration), 0);
    for (const Carried* one : knowledge_.carriedBy(id, false))
      first.set(knowledge_.read.atomOf(one->head), knowledge_.valueOf(*one, one->entry));
    return dropUnproved(candidates, trace_.paths[loop.body].parent, first);
  }

  void weaken(LoopId first, LoopId end) {
    for (bool hasDropped = true; std::exchange(hasDropped, false);) {
      for (LoopId id = first; id < end; ++id) {
        std::vector<Formula> kept = knowledge_.invariants[id];
        arith::Substitution next = knowledge_.advance(id);
        dropOnEntry(id, kept);
        if (const auto& back = trace_.loops[id].back) dropUnproved(kept, *back, next);
        if (kept.size() == knowledge_.invariants[id].size()) continue;
        knowledge_.invariants[id] = std::move(kept);
        knowledge_.forget();
        hasDropped = true;
      }
    }
  }

  Knowledge& knowledge_;
  const Trace& trace_ = knowledge_.trace;
  arith::Algebra& algebra_ = knowledge_.algebra;
  std::set<Atom> seen_;
  std::vector<std::pair<std::uint32_t, Type>> regions_;
};

}  // namespace

void findInvariants(Knowledge& knowledge) { Houdini(knowledge).run(); }

}  // namespace clprove::summary
