#include "term/normal_form.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "term/normal/exporter.hpp"
#include "term/normal/normalizer.hpp"
#include "term/normal/residuals.hpp"
#include "term/traverse.hpp"

namespace clprove::term {
namespace {

using normal::Coefficient;
using normal::Expr;
using normal::Strength;

/// What is remembered at one strength.
struct Workspace {
  Workspace(Store& store, normal::Unfolder& unfolder, Intervals& intervals, const Budget& budget,
            View view, Strength strength)
      : normalizer(store, unfolder, intervals, budget, view, strength),
        exporter(store, normalizer.algebra(), view),
        outliner(store, normalizer.algebra(), view, &intervals) {}

  normal::Normalizer normalizer;
  normal::Exporter exporter;
  normal::Exporter outliner;
  bool hasAnswered = false;
};

/// The members of a set under `op`, its constant among them.
std::vector<normal::Member> setMembers(normal::Expressions& table, Expr x, Op op) {
  if (!table.is(x, normal::Kind::Collection, op)) return {{x}};
  std::vector<normal::Member> members = table.members(x);
  if (table[x].c != normal::kNoExpr) members.push_back({table[x].c});
  return members;
}

std::optional<std::vector<Discrepancy>> listDifferences(Workspace& space, View view, Term actual,
                                                        Term expected) {
  normal::Algebra& algebra = space.normalizer.algebra();
  normal::Expressions& table = algebra.table();
  const Expr wanted = space.normalizer(expected);
  const Expr got = space.normalizer(actual);
  const Expr model = table.is(wanted, normal::Kind::Collection) ? wanted : got;
  const Type type = table.type(model);
  if (!table.is(model, normal::Kind::Collection) || type == kBool ||
      (type.isFloat() && view == View::Ieee)) {
    return std::nullopt;
  }
  const Op op = table[model].op;
  const auto membersOf = [&](Expr x) {
    return op == Op::Add ? algebra.summands(x) : setMembers(table, x, op);
  };

  std::map<Expr, std::pair<Coefficient, Coefficient>> counts;
  for (const normal::Member& member : membersOf(got))
    counts[member.expr].first = member.coefficient;
  for (const normal::Member& member : membersOf(wanted))
    counts[member.expr].second = member.coefficient;

  const normal::Ring ring = algebra.ring(type);
  std::vector<Discrepancy> differences;
  bool overlap = table.isNumber(got, 0);
  for (const auto& [expr, count] : counts) {
    const bool isConstantPart = op == Op::Add && table.is(expr, normal::Kind::Number);
    overlap = overlap || (count.first != 0 && count.second != 0 && !isConstantPart);
    if (count.first == count.second) continue;
    const bool isLeaf = table.is(expr, normal::Kind::Leaf);
    differences.push_back({isConstantPart ? kNone : (isLeaf ? table[expr].a : space.exporter(expr)),
                           ring.toString(count.first), ring.toString(count.second)});
  }
  if (!overlap) return std::nullopt;
  std::ranges::sort(differences, {}, &Discrepancy::monomial);
  return differences;
}

}  // namespace

struct NormalForms::State {
  State(Store& terms, View reading, const Budget& limits)
      : store(terms),
        view(reading),
        budget(limits),
        intervals(terms),
        unfolder(terms, intervals, reading) {}

  Store& store;
  View view;
  const Budget& budget;
  Intervals intervals;
  normal::Unfolder unfolder;
  std::array<std::unique_ptr<Workspace>, 2> spaces;
  std::array<bool, 2> isExhausted{};
  std::array<TermMap<bool>, 2> wasDropped;
  bool dropsForms = true;
  /// The equations of a claim are alike, so what proved the last one is tried first.
  std::array<Strength, 2> order{Strength::Factored, Strength::Expanded};

  void count(Term term) {
    if (!unfolder.isCounted(unfolder(term))) unfolder.countUses(term);
  }

  /// Leaves the work unfinished if the forms outgrow their limits. What earlier questions left
  /// behind is dropped to make room; if one question alone is too large, the strength is not used
  /// again.
  template <typename Work>
  void attempt(Strength strength, Work work) {
    const auto index = static_cast<unsigned>(strength);
    while (!isExhausted[index]) {
      // Taken out meanwhile, since any exception leaves it half way through a step.
      std::unique_ptr<Workspace> space = std::move(spaces[index]);
      if (!space) {
        space = std::make_unique<Workspace>(store, unfolder, intervals, budget, view, strength);
      }
      try {
        work(*space);
        space->hasAnswered = true;
        spaces[index] = std::move(space);
        return;
      } catch (const normal::TooLarge&) {
        isExhausted[index] = !space->hasAnswered;
      }
    }
  }

  /// At the strength that leaves the solver least to read.
  std::optional<std::vector<Term>> residuals(Term a, Term b) {
    count(b);
    count(a);
    std::optional<std::vector<Term>> best;
    std::size_t bestSize = 0;
    for (const Strength strength : {Strength::Factored, Strength::Expanded}) {
      attempt(strength, [&](Workspace& space) {
        const Expr expected = space.normalizer(b);
        const Expr actual = space.normalizer(a);
        const auto found =
            normal::Residuals(store, space.normalizer.algebra(), space.outliner)(actual, expected);
        if (!found) return;
        const std::size_t size = reachable(store, *found).size();
        if (best && size >= bestSize) return;
        best = found;
        bestSize = size;
      });
    }
    return best;
  }

  /// Most equations of a large claim share forms with their neighbours alone, so a full workspace
  /// is dropped. That ends as soon as it makes a fair part of the work be done twice.
  void dropStaleForms() {
    constexpr std::size_t kFormsKept = 1 << 16;
    constexpr std::size_t kStepsForEachRepeated = 6;
    for (unsigned index = 0; dropsForms && index < spaces.size(); ++index) {
      std::unique_ptr<Workspace>& space = spaces[index];
      if (!space || space->normalizer.algebra().table().size() < kFormsKept) continue;
      std::size_t repeated = 0;
      for (const auto [term, steps] : space->normalizer.formed())
        repeated += std::exchange(wasDropped[index][term], true) ? steps : 0;
      dropsForms = repeated * kStepsForEachRepeated < space->normalizer.algebra().table().spent();
      if (dropsForms) space.reset();
    }
  }

  bool sameValue(Term a, Term b) {
    if (a == b) return true;
    count(b);
    count(a);
    const auto proves = [&](Strength strength) {
      bool isEqual = false;
      attempt(strength, [&](Workspace& space) { isEqual = space.normalizer.equal(a, b); });
      return isEqual;
    };
    if (proves(order[0])) return true;
    if (!proves(order[1])) return false;
    std::swap(order[0], order[1]);
    return true;
  }
};

NormalForms::NormalForms(Store& store, View view, const Budget& budget)
    : state_(std::make_unique<State>(store, view, budget)) {}

NormalForms::~NormalForms() = default;

void NormalForms::announce(Term term) { state_->unfolder.countUses(term); }

bool NormalForms::equal(Term a, Term b) {
  if (a == b) return true;
  if (!state_->sameValue(a, b)) return false;
  state_->dropStaleForms();
  return true;
}

std::optional<std::vector<Term>> NormalForms::residuals(Term a, Term b) {
  return state_->residuals(a, b);
}

Term NormalForms::normalize(Term term) {
  state_->count(term);
  Term result = term;
  state_->attempt(Strength::Factored,
                  [&](Workspace& space) { result = space.exporter(space.normalizer(term)); });
  Store& store = state_->store;
  const Type type = store.type(term);
  if (store.type(result) == type) return result;
  const Node& node = store.node(result);
  if (node.op == Op::FToF && store.type(node.a) == type) return node.a;
  return store.make(Op::FToF, type, result);
}

std::optional<std::vector<Discrepancy>> NormalForms::difference(Term actual, Term expected) {
  state_->count(expected);
  state_->count(actual);
  std::optional<std::vector<Discrepancy>> shortest;
  for (const Strength strength : {Strength::Factored, Strength::Expanded}) {
    state_->attempt(strength, [&](Workspace& space) {
      const auto found = listDifferences(space, state_->view, actual, expected);
      if (found && (!shortest || found->size() < shortest->size())) shortest = found;
    });
  }
  return shortest;
}

}  // namespace clprove::term
