#include "solver/tactics/choice/case_split.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "solver/core/logic.hpp"
#include "term/float_bits.hpp"
#include "term/term_map.hpp"
#include "term/traverse.hpp"

namespace clprove::solver {
namespace {

using term::kNone;
using term::Op;
using term::Term;

/// The cells that a term rests on, if they are few and each can be split on.
struct Support {
  std::array<Term, 3> cells{};
  bool isWide = false;

  void add(const Support& other) {
    isWide |= other.isWide;
    for (const Term cell : other.cells) {
      if (cell == kNone || std::find(cells.begin(), cells.end(), cell) != cells.end()) continue;
      auto* const free = std::find(cells.begin(), cells.end(), kNone);
      if (free == cells.end()) {
        isWide = true;
      } else {
        *free = cell;
      }
    }
  }
};

/// Whether a constant operand makes the operator much easier.
bool isSteeredBy(const term::Node& node, term::Type operand) {
  switch (node.op) {
    case Op::InputAt:
    case Op::Mul:
    case Op::UDiv:
    case Op::SDiv:
    case Op::URem:
    case Op::SRem:
    case Op::Shl:
    case Op::LShr:
    case Op::AShr:
    case Op::FMul:
    case Op::FDiv: return true;
    default: return operand == term::kBool;
  }
}

class Chooser {
 public:
  Chooser(const term::Store& store, term::Intervals& intervals, std::span<const Term> conditions,
          Term given, std::uint64_t mostCases)
      : store_(store), intervals_(intervals), given_(given), mostCases_(mostCases) {
    std::vector<Term> roots(conditions.begin(), conditions.end());
    roots.push_back(given);
    terms_ = term::reachable(store, roots);
    findLandmarks();
    score(conditions);
  }

  /// The best cell of each term is the best of its operands'.
  term::TermMap<Term> bestCells() {
    term::TermMap<Term> best;
    for (const Term term : terms_) {
      Term cell = scores_.get(term) != 0 ? term : kNone;
      for (const Term operand : term::operands(store_.node(term)))
        if (scores_.get(best.get(operand)) > scores_.get(cell)) cell = best.get(operand);
      best[term] = cell;
    }
    return best;
  }

  std::vector<std::uint64_t> valuesOf(Term cell) {
    const term::Type type = store_.type(cell);
    const auto [low, span] = rangeOf(cell);
    std::vector<std::uint64_t> values;
    if (span < landmarkCases(cell)) {
      for (std::uint64_t i = 0; i <= span; ++i) values.push_back((low + i) & type.mask());
      return values;
    }
    // Comparisons change only at a constant or where the signed or the unsigned order wraps.
    std::set<std::uint64_t> starts{low, 0, term::signBit(type)};
    for (const std::uint64_t mark : landmarks_.at(cell))
      starts.insert({mark, (mark + 1) & type.mask()});
    for (const std::uint64_t start : starts)
      if (((start - low) & type.mask()) <= span) values.push_back(start);
    return values;
  }

 private:
  /// The least value and how many follow it, in the order that gives the fewest.
  std::pair<std::uint64_t, std::uint64_t> rangeOf(Term cell) {
    const term::Interval range =
        given_ == term::kTrue ? intervals_.of(cell) : intervals_.under(given_, cell);
    const std::uint64_t signedSpan = static_cast<std::uint64_t>(range.signedHigh) - range.signedLow;
    const std::uint64_t unsignedSpan = range.unsignedHigh - range.unsignedLow;
    if (unsignedSpan <= signedSpan) return {range.unsignedLow, unsignedSpan};
    return {range.signedLow & store_.type(cell).mask(), signedSpan};
  }

  [[nodiscard]] std::uint64_t landmarkCases(Term cell) const {
    const auto marks = landmarks_.find(cell);
    return marks == landmarks_.end() || computedWith_.get(cell) ||
                   indexed_.contains(store_.node(cell).c)
               ? ~std::uint64_t{0}
               : 2 * marks->second.size() + 3;
  }

  void findLandmarks() {
    for (const Term term : terms_) {
      const term::Node& node = store_.node(term);
      if (node.op == Op::InputAt) indexed_.insert(node.c);
      for (const Term operand : term::operands(node)) {
        if (operand == kNone || store_.node(operand).op != Op::Input) continue;
        const Term other = operand == node.a ? node.b : node.a;
        if (isComparison(node.op) && store_.isConstant(other)) {
          landmarks_[operand].insert(store_.immediate(other));
        } else {
          computedWith_[operand] = true;
        }
      }
    }
  }

  bool canSplit(Term cell) {
    return !store_.type(cell).isFloat() &&
           store_.symbol(store_.node(cell).c).role != term::Symbol::Role::Uninitialized &&
           (landmarkCases(cell) <= mostCases_ || rangeOf(cell).second < mostCases_);
  }

  void score(std::span<const Term> conditions) {
    term::TermMap<Support> supports;
    const auto reward = [&](Term term) {
      if (supports.get(term).isWide) return;
      for (const Term cell : supports.get(term).cells)
        if (cell != kNone) ++scores_[cell];
    };
    for (const Term term : terms_) {
      const term::Node& node = store_.node(term);
      Support support{{}, node.op == Op::InputAt};
      if (node.op == Op::Input) support = canSplit(term) ? Support{{term}} : Support{{}, true};
      for (const Term operand : term::operands(node)) support.add(supports.get(operand));
      supports[term] = support;
      if (!support.isWide) continue;
      for (const Term operand : term::operands(node))
        if (operand != kNone && isSteeredBy(node, store_.type(operand))) reward(operand);
    }
    for (const Term condition : conditions) reward(condition);
  }

  const term::Store& store_;
  term::Intervals& intervals_;
  Term given_;
  std::uint64_t mostCases_;
  std::vector<Term> terms_;
  std::map<Term, std::set<std::uint64_t>>
      landmarks_;  ///< The constants that a cell is compared with.
  term::TermMap<bool> computedWith_;
  std::set<term::SymbolId> indexed_;
  term::TermMap<std::uint32_t> scores_;
};

}  // namespace

Step CaseSplit::apply(const Query& query, const QueryBudget& budget) {
  if (budget.plainCases < 2 || workspace_.budget.fuelLeft() == 0) return {};
  Chooser chooser(workspace_.store, workspace_.intervals, query.conditions, query.given,
                  budget.plainCases);
  const term::TermMap<Term> best = chooser.bestCells();
  std::map<Term, std::vector<Term>> byCell;
  for (const Term condition : query.conditions) byCell[best.get(condition)].push_back(condition);
  std::vector<Term> open;
  for (const auto& [cell, steered] : byCell) {
    Step step;
    if (cell != kNone && (open.empty() || budget.isThorough))
      step = decide({steered, query.given}, cell, chooser.valuesOf(cell), budget);
    if (step.kind == Step::Kind::Sat) return step;
    if (step.kind != Step::Kind::Unsat) open.insert(open.end(), steered.begin(), steered.end());
  }
  return open.size() == query.conditions.size() ? Step{} : Step{Step::Kind::Equivalent, open};
}

/// Tries the cases from both ends inward, where they are hardest, and gives up at the first that
/// stays open.
Step CaseSplit::decide(const Query& query, Term cell, const std::vector<std::uint64_t>& values,
                       const QueryBudget& budget) {
  term::Store& store = workspace_.store;
  const std::uint64_t count = values.size();
  const Question whole{anyOf(store, query.conditions), query.given};
  const std::uint64_t size = term::reachable(store, whole.roots()).size();
  if (count == 0 || count * size > budget.terms) return {};
  const QueryBudget share{budget.work, budget.plainCases / count, budget.z3Cases / count,
                          budget.terms / count};
  const term::Node node = store.node(cell);
  for (std::uint64_t i = 0; i < count; ++i) {
    if (workspace_.budget.fuelLeft() == 0) return {};
    const std::uint64_t value = values[i % 2 == 0 ? count - 1 - i / 2 : i / 2];
    const Term constant = store.constant(node.type, value);
    term::Substitution fix(store, node.flags & kHasCell,
                           [&](Term leaf) { return leaf == cell ? constant : leaf; });
    const Term given = fix(query.given);
    std::vector<Term> conditions;
    for (const Term condition : query.conditions) conditions.push_back(fix(condition));
    const std::uint64_t key = Question{anyOf(store, conditions), given}.key();
    if (given == term::kFalse || closedCases_.contains(key)) continue;
    workspace_.budget.spend(size);
    Goal goal(disjuncts(store, conditions), given);
    if (std::optional<term::Assignment> witness = solve_(goal, share)) {
      witness->cells[{node.c, store.immediate(cell)}] = value;
      witness = cellsRead(store, whole, *witness);
      return holds(store, whole, view_, *witness) ? Step{Step::Kind::Sat, {}, *witness} : Step{};
    }
    if (!goal.isClosed()) return {};
    closedCases_.insert(key);
  }
  return {Step::Kind::Unsat};
}

}  // namespace clprove::solver
