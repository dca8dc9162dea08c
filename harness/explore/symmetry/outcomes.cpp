#include "explore/symmetry/outcomes.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <utility>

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
constexpr std::size_t kOrdersTried = 3;
/// Algebra cannot be cut short, so it gets no term with more parts than this for each role.
constexpr std::size_t kMostPartsOfRole = 256;
/// Of the parts of one step in a chain, only so many may rest on the steps before it.
constexpr std::size_t kMostJointParts = 32;

/// The identity, and two permutations that generate all.
std::array<Roles::Permutation, kOrdersTried> permutationsOf(std::uint32_t count) {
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

using Writer = std::pair<const Roles*, std::uint32_t>;
using Writers = std::map<Term, Writer>;  ///< By cell.

class Folder {
 public:
  Folder(Roles& roles, bool othersMaySpoilFloats)
      : roles_(roles),
        othersMaySpoilFloats_(othersMaySpoilFloats),
        context_(roles.context),
        terms_(context_.terms),
        inOrder_(roles.casting(permutationsOf(roles.count())[0])),
        swapped_(roles.renaming(permutationsOf(roles.count())[1])),
        rotated_(roles.renaming(permutationsOf(roles.count())[2])),
        asFirst_(roles.renaming([](std::uint32_t) { return 0; })) {}

  /// Leaves the places of logged writes as they are.
  void foldValues(Storage& storage) {
    mapCells(context_, storage, [&](Term value) {
      Term folded = fold(value);
      if (hasRoles(folded) && roles_.count() <= kFewRoles && isSymmetric(value, true))
        folded = inOrder_(value);
      isExact = isExact && !hasRoles(folded);
      return folded;
    });
    mapLog(roles_, storage, [&](Term part) { return fold(part); });
  }
  void putWritesInOrder(Storage& storage) {
    mapLog(roles_, storage, [&](Term part) { return inOrder_(part); });
  }

  bool hasRoles(Term term) { return !roles_.spanOf(term).empty(); }

  /// Whether each role makes the same writes but for its parameters, to cells that no other does.
  /// `writers` has the cells of other sets of roles, and gets those of this one.
  bool areWritesAlike(const std::vector<Storage::LoggedWrite>& log, Writers& writers) {
    std::vector<std::vector<Term>> byRole(roles_.count());
    for (const Storage::LoggedWrite& write : log) {
      const std::array parts{write.guard, write.index, write.update.value};
      if (std::ranges::none_of(parts, [&](Term part) { return hasRoles(part); })) continue;
      const Roles::Span span = roles_.spanOf(write.index);
      const Term cell = inOrder_(write.index);
      const Writer writer{&roles_, span.low};
      if (span.low != span.high || !terms_.isConstant(cell) ||
          writers.try_emplace(cell, writer).first->second != writer)
        return false;
      for (const Term part : parts) {
        const Roles::Span own = roles_.spanOf(part);
        if (!own.empty() && (own.low != span.low || own.high != span.low)) return false;
        byRole[span.low].push_back(asFirst_(part));
      }
    }
    return std::ranges::count(byRole, byRole[0]) == std::ssize(byRole);
  }

  bool isExact = true;

 private:
  bool hasAllRoles(Term term) {
    const Roles::Span span = roles_.spanOf(term);
    return span.low == 0 && span.high + 1 == roles_.count();
  }

  bool isSymmetric(Term value, bool asksZ3) {
    if (terms_.has(value, term::kHasUninitialized) || terms_.has(value, term::kHasFloat))
      return false;
    const std::size_t parts = term::reachable(terms_, {&value, 1}).size();
    context_.session.budget.burn(parts);
    if (parts > kMostPartsOfRole * roles_.count()) return false;
    return std::ranges::all_of(std::array{swapped_(value), rotated_(value)}, [&](Term other) {
      if (!context_.names.lookEqual(inOrder_(value), inOrder_(other))) return false;
      return context_.solver().areEqualByAlgebra({value, other}, term::View::Ieee) ||
             (asksZ3 && !context_.mayHold(terms_.compare(Op::Ne, value, other)));
    });
  }

  /// The one role that `after` rests on, apart from its part `before`.
  std::optional<std::uint32_t> roleOfStep(Term before, Term after) {
    std::optional<std::uint32_t> role;
    std::size_t joint = 0;
    for (std::vector<Term> open{after}; !open.empty();) {
      const Term part = open.back();
      open.pop_back();
      const Roles::Span span = part == before ? Roles::Span{} : roles_.spanOf(part);
      if (span.empty()) continue;
      if (span.low == span.high) {
        if (std::exchange(role, span.low).value_or(span.low) != span.low) return std::nullopt;
        continue;
      }
      if (++joint > kMostJointParts) return std::nullopt;
      for (const Term operand : term::operands(terms_.node(part))) open.push_back(operand);
    }
    return role;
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
        const std::optional<std::uint32_t> role = roleOfStep(before, rest);
        if (!role) continue;
        const Term step = term::rebuild(terms_, rest, [&](Term part) {
          return part == before ? old : hasRoles(part) ? kNone : part;
        });
        const std::optional<Op> op =
            hasRoles(step) ? commutingOpOf(terms_, {old, step}) : std::nullopt;
        // A parameter would hide a NaN, which keeps a choice of the larger from commuting.
        if (!op || op != common.value_or(*op) ||
            (type.isFloat() &&
             (othersMaySpoilFloats_ || terms_.has(inOrder_(step), term::kHasNonFinite))))
          continue;
        common = op;
        steps.push_back(step);
        byRole[*role].push_back(asFirst_(step));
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

  Roles& roles_;
  bool othersMaySpoilFloats_;
  Context& context_;
  term::Store& terms_;
  term::Substitution inOrder_;
  term::Substitution swapped_;
  term::Substitution rotated_;
  term::Substitution asFirst_;
  std::map<Term, Term> folds_;
};

/// Puts the groups in order in all of a log, if no order of them could leave anything else.
bool foldWrites(std::deque<Folder>& folders, Storage& storage, const term::Store& terms) {
  Writers writers;
  for (Folder& folder : folders) {
    if (!folder.areWritesAlike(storage.log(), writers)) return false;
  }
  // Another write must come before those of the roles, or keep clear of them.
  bool hasSeenRole = false;
  for (const Storage::LoggedWrite& write : storage.log()) {
    const bool isOfRole =
        std::ranges::any_of(folders, [&](Folder& one) { return one.hasRoles(write.index); });
    if (hasSeenRole && !isOfRole &&
        (!terms.isConstant(write.index) || writers.contains(write.index)))
      return false;
    hasSeenRole |= isOfRole;
  }
  for (Folder& folder : folders) folder.putWritesInOrder(storage);
  return true;
}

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

bool forEachOutcome(const std::vector<Symmetry>& symmetries, const std::vector<Storage>& buffers,
                    const OutcomeSink& sink) {
  Context& context = symmetries[0].roles->context;
  std::vector<Storage> general = buffers;
  std::deque<Folder> folders;
  for (const Symmetry& symmetry : symmetries) {
    folders.emplace_back(*symmetry.roles,
                         std::ranges::any_of(symmetries, [&](const Symmetry& other) {
                           return &other != &symmetry && other.roles->maySpoilFloats();
                         }));
  }
  bool isExact = true;
  for (Storage& storage : general) {
    for (Folder& folder : folders) folder.foldValues(storage);
    isExact &= foldWrites(folders, storage, context.terms);
  }
  if (isExact && std::ranges::all_of(folders, &Folder::isExact)) return sink(general);

  for (std::size_t order = 0; order < kOrdersTried; ++order) {
    std::vector<Storage> real = buffers;
    Trail turns = context.trail;
    for (const Symmetry& symmetry : symmetries) {
      Roles& roles = *symmetry.roles;
      const Roles::Permutation rankOf = permutationsOf(roles.count())[order];
      term::Substitution cast = roles.casting(rankOf);
      for (Storage& storage : real) {
        mapCells(context, storage, std::ref(cast));
        mapLog(roles, storage, std::ref(cast));
      }
      turns = recast(symmetry, turns, rankOf);
    }
    const Override path(context.path, context.path);
    const Override trail(context.trail, turns);
    if (!sink(real)) return false;
  }
  // Results are compared with each unknown float taken for a finite number.
  for (const Symmetry& symmetry : symmetries) {
    if (symmetry.roles->maySpoilFloats()) symmetry.abandon();
  }
  return sink(general);
}

}  // namespace clprove::explore
