// A read is initialised if, for each of its bytes, a work-item and iterations can be named in which
// an earlier store writes it. If no barrier lies between another work-item's store and the read,
// that is a race.
#include <absl/container/flat_hash_set.h>

#include "summary/facts/inverse.hpp"
#include "summary/safety/doubt.hpp"

namespace clprove::summary {

namespace {

constexpr std::size_t kMostWriters = 160;

class Coverage {
 public:
  explicit Coverage(Knowledge& knowledge) : knowledge_(knowledge) {}

  /// When the read finds a byte that nobody has written.
  Formula gapOf(std::size_t index) {
    const auto [entry, isNew] = gaps_.try_emplace(index);
    if (isNew) entry->second = findGap(index);
    return entry->second;
  }

 private:
  struct Writer {
    const Access* store;
    LoopId previous = 0;  ///< It is in the iteration of this loop before the read's.
    Int count = 1;        ///< It stands for so many stores on its path,
    Int step = 0;         ///< each this many bytes after the last.
    [[nodiscard]] Int lowest() const { return std::min<Int>((count - 1) * step, 0); }
    friend auto operator<=>(const Writer&, const Writer&) = default;  // NOLINT
  };

  [[nodiscard]] const Memory& memoryOf(const Access& access) const {
    return knowledge_.setting.memories[access.object];
  }

  /// Of the iteration before, only those that follow the read in the code unless `takesAll`.
  std::vector<Writer> writersFor(std::size_t index, bool takesAll = false) {
    const Access& read = trace_.accesses[index];
    const std::vector<LoopId> nest = trace_.nestOf(trace_.paths[read.path].loop);
    const auto isOwn = [&](const Access& other) {
      return memoryOf(other).region == memoryOf(read).region;
    };
    const auto isStore = [&](const Access& other) {
      return isOwn(other) &&
             (other.kind == Access::Kind::Write || other.kind == Access::Kind::Written);
    };
    std::vector<Writer> writers;
    std::size_t first = 0;
    for (const LoopId id : nest) {
      const Loop& loop = trace_.loops[id];
      const std::span inside =
          std::span(trace_.accesses).subspan(loop.firstAccess, loop.endAccess - loop.firstAccess);
      if (std::ranges::any_of(inside, [&](const Access& other) {
            return isOwn(other) && other.kind == Access::Kind::Reset;
          })) {
        first = loop.firstAccess;
        writers.clear();
        continue;
      }
      for (const Access& other : inside) {
        if ((takesAll || &other > &read) && isStore(other)) writers.push_back({&other, id});
      }
    }
    for (std::size_t at = index;
         at-- > first &&
         !(isOwn(trace_.accesses[at]) && trace_.accesses[at].kind == Access::Kind::Reset);) {
      if (isStore(trace_.accesses[at])) writers.push_back({&trace_.accesses[at]});
    }
    return writers;
  }

  /// With one writer for each row of stores at equal distances, as an unrolled loop leaves them.
  std::vector<Writer> inRows(const std::vector<Writer>& writers) {
    std::vector<Writer> rows;
    for (const Writer& writer : writers) {
      const Access& store = *writer.store;
      Writer* row = rows.empty() ? nullptr : &rows.back();
      const bool isAlike = row != nullptr && row->previous == writer.previous &&
                           row->store->path == store.path && row->store->object == store.object &&
                           row->store->bytes == store.bytes;
      const Polynomial gap =
          isAlike ? knowledge_.offsetOf(store) - knowledge_.offsetOf(*row->store) : 0;
      if (!gap.isConstant() || gap == 0 || (row->count > 1 && gap != row->count * row->step)) {
        rows.push_back(writer);
      } else if (row->count++ == 1) {
        row->step = gap.constant();
      }
    }
    return rows;
  }

  /// That the guessed instance of a store does not write the byte, seen from a place on the read's
  /// path.
  Formula missedBy(const Writer& writer, PathId place, const Polynomial& byte, bool isOwnItem) {
    const Access& store = *writer.store;
    const PathId fork = writer.previous != 0
                            ? trace_.paths[trace_.loops[writer.previous].body].parent
                            : trace_.commonAncestor(store.path, place);
    std::vector<Atom> unknowns;
    for (const Term id : isOwnItem ? plan::OpenExtent() : knowledge_.setting.space.localId) {
      if (id != kNone && knowledge_.read.atomOf(id) != 0)
        unknowns.push_back(knowledge_.read.atomOf(id));
    }
    const std::vector<PathId> own = trace_.between(fork, store.path);
    for (const PathId node : own) {
      if (trace_.paths[node].entersLoop && trace_.paths[node].loop != writer.previous)
        unknowns.push_back(knowledge_.read.atomOf(trace_.loops[trace_.paths[node].loop].iteration));
    }
    // The byte stands apart from the substitution, which is for the store's variables alone.
    const Polynomial marker = algebra_.variable("the byte", {});
    Polynomial address = knowledge_.offsetOf(store) + Int{memoryOf(store).start};
    if (writer.count > 1) {
      const Polynomial member = algebra_.variable("the store", {0, writer.count - 1});
      unknowns.push_back(member.asAtom());
      address = address + writer.lowest() + member * arith::magnitude(writer.step);
    }
    const Formula isElsewhere =
        algebra_.negate(algebra_.within(marker - address, {0, Int{store.bytes} - 1}));
    const PathId from = isOwnItem ? fork : 0;
    Formula missed = knowledge_.misses(from, store.path, isElsewhere);
    // Up to the fork, a work-item of the same group takes the same way unless its ids matter.
    if (std::ranges::all_of(trace_.between(0, fork), [&](PathId node) {
          const Path& step = trace_.paths[node];
          return knowledge_.setting.symbols
              .dependenceOf(step.entersLoop ? trace_.loops[step.loop].count : step.condition)
              .isUniform();
        })) {
      std::vector<Formula> all{knowledge_.misses(fork, store.path, isElsewhere)};
      for (const PathId node : trace_.between(from, fork))
        all.push_back(knowledge_.conditionAt(node));
      missed = algebra_.all(all);
    }
    std::vector<Formula> parts = knowledge_.prover().factsOf({missed});
    parts.push_back(missed);
    missed = algebra_.either(algebra_.negate(knowledge_.validity), algebra_.all(parts));

    std::map<Atom, Polynomial> values;
    arith::Substitution earlier(algebra_);
    if (writer.previous != 0) {
      const Polynomial iteration = knowledge_.read.modular(trace_.loops[writer.previous].iteration);
      earlier.set(iteration.asAtom(), values[iteration.asAtom()] = iteration - 1);
    }
    arith::Substitution apart(algebra_);
    Inverse inverse(algebra_, unknowns);
    std::vector<Formula> conditions;
    for (const PathId node : trace_.between(from, store.path)) {
      if (!trace_.paths[node].entersLoop) conditions.push_back(knowledge_.conditionAt(node));
    }
    for (const Formula condition : conditions) inverse.expect(condition);
    inverse.solve(earlier(address), marker);
    for (const Formula condition : conditions) inverse.solveWithin(condition);
    values.merge(inverse.finish());
    apart.set(marker.asAtom(), byte);
    arith::Substitution instance(algebra_);
    instance.set(marker.asAtom(), byte);
    std::vector<Formula> ways;
    for (const auto& [atom, value] : values) {
      instance.set(atom, apart(value));
      ways.push_back(algebra_.negate(algebra_.within(apart(value), algebra_.atom(atom).range)));
    }
    ways.push_back(instance(missed));
    return algebra_.any(ways);
  }

  Formula missedByAll(const std::vector<Writer>& writers, PathId place, const Polynomial& byte) {
    std::vector<Formula> all;
    for (const Writer& writer : writers) {
      const Access& store = *writer.store;
      const arith::Range reach =
          algebra_.rangeOf(knowledge_.offsetOf(store) + Int{memoryOf(store).start}) +
          algebra_.rangeOf(-byte) +
          arith::Range{writer.lowest(), std::max<Int>((writer.count - 1) * writer.step, 0)};
      if (reach.low > 0 || reach.high + Int{store.bytes} <= 0 || all.size() > kMostWriters)
        continue;
      const bool isLocal = memoryOf(store).space == ir::Space::Local;
      if (isLocal) all.push_back(missedBy(writer, place, byte, false));
      if (!isLocal || knowledge_.setting.symbols.dependenceOf(store.offset).isUniform() ||
          writer.store->interval == current_->interval)
        all.push_back(missedBy(writer, place, byte, true));
    }
    return algebra_.all(all);
  }

  /// Any byte of a stretch, in the largest units that no store splits.
  Polynomial anyByteOf(const Polynomial& start, std::uint64_t bytes,
                       const std::vector<Writer>& writers, Int& unit) {
    unit = arith::gcd(arith::gcd(start.content(), start.constant()), bytes);
    for (const Writer& writer : writers) {
      const Polynomial address =
          knowledge_.offsetOf(*writer.store) + Int{memoryOf(*writer.store).start};
      unit = arith::gcd(arith::gcd(unit, writer.store->bytes),
                        arith::gcd(address.content(), address.constant()));
    }
    return start + algebra_.variable("the part", {0, bytes / unit - 1}) * unit;
  }

  /// Many reads follow one filling of their array.
  bool fillsAll(const std::vector<Writer>& writers, const Access& read) {
    const Memory& memory = memoryOf(read);
    if (memory.bytes == kNone || !knowledge_.setting.terms.isConstant(memory.bytes)) return false;
    PathId place = 0;
    for (const Writer& writer : writers)
      place = std::max({place, trace_.commonAncestor(writer.store->path, read.path)});
    const auto [entry, isNew] = filled_.try_emplace({writers, place});
    if (!isNew) return entry->second;
    Int unit = 1;
    const Polynomial byte = anyByteOf(
        Int{memory.start}, knowledge_.setting.terms.immediate(memory.bytes), writers, unit);
    return entry->second = knowledge_.prover().proves(
               knowledge_.contextOf(place), algebra_.negate(missedByAll(writers, place, byte)),
               arith::Effort::Medium);
  }

  Formula findGap(std::size_t index) {
    const Access& read = trace_.accesses[index];
    current_ = &read;
    const std::vector<Writer> writers = writersFor(index);
    const auto isSameCell = [&](const Writer& writer) {
      const Access& store = *writer.store;
      return writer.previous == 0 && store.offset == read.offset && store.object == read.object &&
             store.bytes >= read.bytes &&
             trace_.commonAncestor(store.path, read.path) == store.path;
    };
    if (std::ranges::any_of(writers, isSameCell)) return kNever;
    // The stores of the first barrier interval that has any most often do.
    std::vector<Writer> oldest;
    for (auto writer = writers.rbegin(); writer != writers.rend() && writer->previous == 0 &&
                                         writer->store->interval == writers.back().store->interval;
         ++writer)
      oldest.push_back(*writer);
    if (!oldest.empty() && fillsAll(oldest, read)) return kNever;
    const Context context = knowledge_.contextOf(read.path);
    // Each iteration may fill one half of a double buffer, and then read the other.
    const std::vector<Writer> more = writersFor(index, true);
    Int unit = 1;
    const Polynomial byte =
        anyByteOf(knowledge_.offsetOf(read) + Int{memoryOf(read).start}, read.bytes, more, unit);
    if (const std::vector<Writer> rows = inRows(more);
        rows.size() != more.size() &&
        knowledge_.prover().proves(context, algebra_.negate(missedByAll(rows, read.path, byte)),
                                   arith::Effort::Medium))
      return kNever;
    if (oldest.size() != writers.size() &&
        knowledge_.prover().proves(context, algebra_.negate(missedByAll(oldest, read.path, byte)),
                                   arith::Effort::Medium))
      return kNever;
    const Formula missed = missedByAll(writers, read.path, byte);
    if (knowledge_.prover().proves(context, algebra_.negate(missed))) return kNever;
    if (more.size() != writers.size() &&
        knowledge_.prover().proves(context, algebra_.negate(missedByAll(more, read.path, byte))))
      return kNever;
    std::vector<Formula> all{missed};
    for (const PathId node : trace_.between(0, read.path))
      all.push_back(knowledge_.conditionAt(node));
    return algebra_.all(all);
  }

  Knowledge& knowledge_;
  const Trace& trace_ = knowledge_.trace;
  arith::Algebra& algebra_ = knowledge_.algebra;
  const Access* current_ = nullptr;
  std::map<std::size_t, Formula> gaps_;
  std::map<std::pair<std::vector<Writer>, PathId>, bool> filled_;
};

}  // namespace

void checkInitialisation(Knowledge& knowledge, Doubts& doubts) {
  arith::Algebra& algebra = knowledge.algebra;
  Coverage coverage(knowledge);
  for (const Check& check : knowledge.trace.checks) {
    if (check.kind != plan::Kind::UninitializedRead || doubts.size() >= kMostDoubts) continue;
    const Formula goal = knowledge.read.truth(check.holds);
    arith::Substitution covered(algebra);
    std::vector<Formula> facts;
    for (const Atom atom : std::vector(algebra.atomsOf(goal))) {
      const Origin* origin = knowledge.read.originOf(atom);
      if (origin == nullptr || origin->kind != Origin::Kind::Unwritten) continue;
      const Formula gap = coverage.gapOf(origin->index);
      if (gap == kNever) covered.set(atom, 0);
      if (gap != kNever && knowledge.read.atomOf(knowledge.read.meaningOf(atom)->term) == atom)
        facts.push_back(algebra.either(algebra.atMost(Polynomial::of(atom), 0), gap));
    }
    if (!demand(knowledge, check.kind, check.pc, check.path,
                algebra.implies(algebra.all(facts), covered(goal)), doubts))
      doubts.back().missing = "that the value is initialised";
  }
}

}  // namespace clprove::summary
