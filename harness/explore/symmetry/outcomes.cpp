#include "explore/symmetry/outcomes.hpp"

#include <algorithm>
#include <map>

#include "explore/run/override.hpp"
#include "explore/schedule/retry_loop.hpp"
#include "explore/substitute.hpp"

namespace clprove::explore {

using term::kNone;
using term::Op;
using term::Term;

namespace {

/// For so few roles, Z3 is asked about symmetry if algebra does not show it.
constexpr std::uint32_t kFewRoles = 8;

/// The identity, and two permutations that generate all.
std::array<Roles::Permutation, 3> permutationsOf(std::uint32_t count) {
  return {[](std::uint32_t role) { return role; },
          [](std::uint32_t role) { return role < 2 ? 1 - role : role; },
          [count](std::uint32_t role) { return (role + 1) % count; }};
}

template <typename Map>
void mapCells(Context& context, Storage& storage, const Map& map) {
  for (std::uint64_t at = storage.nextWritten(0); at != Storage::kEnd;
       at = storage.nextWritten(at + 1)) {
    const Value value = storage.at(at);
    if (!value.isConcrete() && context.terms.has(value.term, term::kHasChoice))
      storage.set(at, context.value(map(value.term)));
  }
}

/// An old value that a write has read is part of the new one, unless it is a mere placeholder.
template <typename Map>
void mapLog(Roles& roles, Storage& storage, const Map& map) {
  for (std::size_t entry = 0; entry < storage.log().size(); ++entry) {
    const Storage::LoggedWrite write = storage.log()[entry];
    const Term hole = write.update.hole;
    storage.rewrite(entry, map(write.guard), map(write.index),
                    {map(write.update.value), roles.spanOf(hole).empty() ? hole : kNone});
  }
}

class Folder {
 public:
  explicit Folder(Roles& roles)
      : roles_(roles),
        context_(roles.context),
        terms_(context_.terms),
        inOrder_(roles.casting(permutationsOf(roles.count())[0])),
        swapped_(roles.renaming(permutationsOf(roles.count())[1])),
        rotated_(roles.renaming(permutationsOf(roles.count())[2])),
        asFirst_(roles.renaming([](std::uint32_t) { return 0; })) {}

  void run(Storage& storage) {
    mapCells(context_, storage, [&](Term value) {
      Term folded = fold(value);
      if (hasRoles(folded) && roles_.count() <= kFewRoles && isSymmetric(value, true))
        folded = inOrder_(value);
      isExact = isExact && !hasRoles(folded);
      return folded;
    });
    mapLog(roles_, storage, [&](Term part) { return fold(part); });
    if (areWritesAlike(storage.log())) {
      mapLog(roles_, storage, [&](Term part) { return inOrder_(part); });
    } else {
      isExact = false;
    }
  }

  bool isExact = true;

 private:
  bool hasRoles(Term term) { return !roles_.spanOf(term).empty(); }
  bool hasAllRoles(Term term) {
    const Roles::Span span = roles_.spanOf(term);
    return span.low == 0 && span.high + 1 == roles_.count();
  }

  bool isSymmetric(Term value, bool asksZ3) {
    if (terms_.has(value, term::kHasUninitialized) || terms_.has(value, term::kHasFloat))
      return false;
    return std::ranges::all_of(std::array{swapped_(value), rotated_(value)}, [&](Term other) {
      return context_.solver().areEqualByAlgebra({value, other}, term::View::Ieee) ||
             (asksZ3 && !context_.mayHold(terms_.compare(Op::Ne, value, other)));
    });
  }

  /// A chain of steps by one operator, in which each role takes the same steps on its own data.
  /// Floats commute over the reals only, so each step is marked as an unordered atomic's is.
  Term foldChain(Term top) {
    const term::Type type = terms_.type(top);
    const Term old = context_.unknowns.arbitrary(type, ~std::uint64_t{0});
    std::optional<Op> common;
    std::vector<Term> steps;
    std::vector<std::vector<Term>> byRole(roles_.count());
    Term rest = top;
    while (hasRoles(rest)) {
      const term::Node node = terms_.node(rest);
      if (node.op == Op::Input || node.op == Op::InputAt) return kNone;
      const std::size_t found = steps.size();
      for (const Term before : {node.a, node.b, node.c}) {
        const Roles::Span span = roles_.spanOf(before);
        if (before == kNone || terms_.type(before) != type || (!span.empty() && span.low != 0))
          continue;
        const Term step = term::rebuild(terms_, rest, [&](Term part) {
          return part == before ? old : hasRoles(part) ? kNone : part;
        });
        const Roles::Span own = roles_.spanOf(step);
        const std::optional<Op> op =
            own.low == own.high ? commutingOpOf(terms_, {old, step}) : std::nullopt;
        // A parameter would hide a NaN, which keeps a choice of the larger from commuting.
        if (!op || op != common.value_or(*op) ||
            (type.isFloat() && terms_.has(inOrder_(step), term::kHasNonFinite)))
          continue;
        common = op;
        steps.push_back(step);
        byRole[own.low].push_back(asFirst_(step));
        rest = before;
        break;
      }
      if (steps.size() == found) return kNone;
    }
    if (std::ranges::count(byRole, byRole[0]) != std::ssize(byRole)) return kNone;
    for (auto step = steps.rbegin(); step != steps.rend(); ++step) {
      rest = replaceLeaf(terms_, inOrder_(*step), old, rest);
      if (!type.isFloat()) continue;
      rest = terms_.make(Op::Reordered, type, rest, context_.unknowns.fresh(type), kNone,
                         static_cast<std::uint8_t>(term::Reordering::Atomics));
    }
    return rest;
  }

  /// Puts the groups in order in the highest parts that rest on all roles, where that is exact.
  Term fold(Term value) {
    if (!hasAllRoles(value)) return value;
    return term::rebuild(terms_, value, [&](Term part) {
      if (!hasAllRoles(part)) return part;
      const auto [entry, isNew] = folds_.try_emplace(part, kNone);
      if (!isNew) return entry->second;
      context_.session.budget.burn(roles_.count());
      const Term folded = isSymmetric(part, false) ? inOrder_(part) : foldChain(part);
      return folds_[part] = folded;
    });
  }

  /// Whether each role makes the same writes but for its parameters, to cells that no other does.
  bool areWritesAlike(const std::vector<Storage::LoggedWrite>& log) {
    std::vector<std::vector<Term>> byRole(roles_.count());
    std::map<Term, std::uint32_t> writers;
    for (const Storage::LoggedWrite& write : log) {
      const std::array parts{write.guard, write.index, write.update.value};
      const Roles::Span span = roles_.spanOf(write.index);
      if (span.empty() && writers.empty() &&
          std::ranges::none_of(parts, [&](Term part) { return hasRoles(part); }))
        continue;
      const Term cell = inOrder_(write.index);
      if (span.low != span.high || !terms_.isConstant(cell) ||
          writers.try_emplace(cell, span.low).first->second != span.low)
        return false;
      for (const Term part : parts) {
        const Roles::Span own = roles_.spanOf(part);
        if (!own.empty() && (own.low != span.low || own.high != span.low)) return false;
        byRole[span.low].push_back(asFirst_(part));
      }
    }
    return std::ranges::count(byRole, byRole[0]) == std::ssize(byRole);
  }

  Roles& roles_;
  Context& context_;
  term::Store& terms_;
  term::Substitution inOrder_;
  term::Substitution swapped_;
  term::Substitution rotated_;
  term::Substitution asFirst_;
  std::map<Term, Term> folds_;
};

Trail recast(const Symmetry& symmetry, const Trail& trail, const Roles::Permutation& rankOf) {
  const Launch& launch = *symmetry.launch;
  const std::vector<std::uint64_t>& groups = symmetry.groups;
  const std::uint64_t size = launch.grid.groupSize();
  Trail other;
  for (plan::Turn turn : trail.turns()) {
    const auto role = std::ranges::lower_bound(groups, turn.workItem / size);
    if (turn.launch == launch.index && role != groups.end() && *role == turn.workItem / size)
      turn.workItem = groups[rankOf(role - groups.begin())] * size + turn.workItem % size;
    other.add(turn);
  }
  return other;
}

}  // namespace

bool forEachOutcome(const Symmetry& symmetry, const std::vector<Storage>& buffers,
                    const OutcomeSink& sink) {
  Roles& roles = *symmetry.roles;
  Context& context = roles.context;
  std::vector<Storage> general = buffers;
  Folder folder(roles);
  for (Storage& storage : general) folder.run(storage);
  for (const Roles::Permutation& rankOf : permutationsOf(roles.count())) {
    if (folder.isExact) break;
    std::vector<Storage> real = buffers;
    term::Substitution cast = roles.casting(rankOf);
    for (Storage& storage : real) {
      mapCells(context, storage, std::ref(cast));
      mapLog(roles, storage, std::ref(cast));
    }
    const Override path(context.path, context.path);
    const Override trail(context.trail, recast(symmetry, context.trail, rankOf));
    if (!sink(real)) return false;
  }
  // Results are compared with each unknown float taken for a finite number.
  if (!folder.isExact && roles.maySpoilFloats()) symmetry.abandon();
  return sink(general);
}

}  // namespace clprove::explore
