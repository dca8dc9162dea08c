#include "floats/specials/footprint.hpp"

#include <algorithm>

#include "solver/core/logic.hpp"
#include "term/evaluate.hpp"
#include "term/float_bits.hpp"
#include "term/traverse.hpp"

namespace clprove::floats {

Footprint::Footprint(const Problem& problem) : problem_(problem), store_(problem.store) {
  for (const auto& [actual, expected] : problem.goals) {
    const bool isCondition = store_.type(actual) == term::kBool;
    if (isCondition) noteBareTests(actual);
    roots_.push_back({isCondition ? actual : expected, isCondition});
  }
  for (const Root& root : roots_) markFrom(root.term, kSeen | kNeeded);
  for (const Term assumption : problem.solver.assumptions()) {
    if (!store_.has(assumption, term::kHasFloat) || store_.has(assumption, term::kHasChoice))
      continue;
    // The solver reads an assumption as one about numbers.
    for (const Term term : term::reachable(store_, {&assumption, 1})) {
      if (!isFloatCell(store_, store_.node(term))) continue;
      marks_[term] = kSeen | kNeeded | kComputed;
      roots_.push_back({term, true});
    }
  }
  for (const auto& [actual, expected] : problem.goals) {
    if (actual == expected) continue;
    findOpenCells(actual);
    // The reference's side matters only if it tests a cell, or copies one that the kernel does not.
    if (store_.has(expected, term::kHasPartial) || store_.has(expected, term::kHasNonFinite) ||
        store_.node(expected).op <= Op::Ite)
      findOpenCells(expected);
  }
}

bool Footprint::hasRange(Term cell) const {
  const term::Symbol& symbol = store_.symbol(symbolOf(store_, store_.node(cell)));
  return symbol.range && symbol.scalar.type.isFloat();
}

bool Footprint::isOpen(Term cell) const {
  const std::uint8_t marks = marks_.get(cell);
  if ((marks & (kComputed | kTested)) == kComputed || hasRange(cell)) return false;
  return (marks & kTested) != 0 ||
         std::ranges::count(problem_.ofReference, symbolOf(store_, store_.node(cell))) != 0;
}

/// `isfinite(out[i])` of a copy says nothing about which inputs are meant.
void Footprint::noteBareTests(Term condition) {
  for (const Term part : solver::conjuncts(store_, condition)) {
    const auto bare =
        store_.has(part, term::kHasFloat) ? asSpecialTests(store_, part) : std::nullopt;
    if (!bare || bare->subjects.size() != 1) continue;
    for (const Term test : bare->tests) isPlainComparison_[test] = true;
  }
}

std::array<Footprint::Use, 3> Footprint::usesOf(Term term, const Node& node) const {
  using enum Use;
  if (node.op >= Op::FAdd && node.op <= Op::FMax && !passesOperand(node)) [[likely]]
    return {Computes, Computes, Computes};
  if (node.op == Op::InputAt) return {Reads};
  if (node.op <= Op::Input || isFloatCell(store_, node)) return {};
  if (node.op == Op::Ite) return {Reads, Passes, Passes};
  if (passesOperand(node)) return {Passes};
  if (node.op == Op::Bitcast) return {Passes};
  if (term::testsForSpecials(store_, node) && !isPlainComparison_.get(term)) return {Tests, Tests};
  if (signTested(store_, node) != kNone) return {Reads};
  // An integer operator that is given a float's bits.
  if (!store_.type(node.a).isFloat() && node.op < Op::FAdd) return {Tests, Tests};
  return {Computes, Computes, Computes};
}

void Footprint::markFrom(Term root, std::uint8_t marks) {
  const auto mark = [&](Term term, std::uint8_t more) {
    const Node& node = store_.node(term);
    if ((node.flags & term::kHasFloat) == 0) return;
    std::uint8_t& known = marks_[term];
    if ((more & ~known) == 0) return;
    known |= more;
    if (node.op > Op::Input) pending_.emplace_back(term, known);
  };
  mark(root, marks);
  std::uint64_t steps = 0;
  for (; !pending_.empty(); ++steps) {
    const auto [term, own] = pending_.back();
    pending_.pop_back();
    const Node& node = store_.node(term);
    if (node.op == Op::InputAt && node.type.isFloat()) indexed_.insert(node.c);
    const std::array<Term, 3> parts = term::operands(node);
    std::array<std::uint8_t, 3> passed{own, own, own};
    if (node.op == Op::Ite) {
      const bool selects = asExtremum(store_, node).has_value();
      for (const Term test : solver::conjuncts(store_, node.a)) {
        const Node& order = store_.node(test);
        if (order.op == Op::FLt || order.op == Op::FLe)
          isPlainComparison_[test] |= std::minmax(order.a, order.b) == std::minmax(node.b, node.c);
      }
      for (const unsigned arm : {1, 2}) {
        // An update under a guard needs the old value either way.
        const bool isShared =
            std::ranges::count(term::operands(store_.node(parts[3 - arm])), parts[arm]) != 0 &&
            store_.node(parts[3 - arm]).op >= Op::FAdd;
        passed[arm] &= ~((isShared ? 0 : kNeeded) | kComputed | (selects ? kTested : 0));
      }
    }
    const std::array<Use, 3> uses = usesOf(term, node);
    const std::uint8_t needed = own & (kSeen | kNeeded);
    for (unsigned i = 0; i < parts.size() && parts[i] != kNone; ++i) {
      switch (uses[i]) {
        case Use::None: break;
        case Use::Reads: mark(parts[i], needed); break;
        case Use::Passes: mark(parts[i], passed[i]); break;
        case Use::Computes:
          mark(parts[i], needed | kMayBeComputed | ((own & kNeeded) != 0 ? kComputed : 0));
          break;
        case Use::Tests:
          mark(parts[i], needed | (store_.type(parts[i]) == term::kBool ? 0 : kTested));
          testsResults_ |= node.op >= Op::FEq && store_.node(parts[i]).op > Op::InputAt;
          break;
      }
    }
  }
  problem_.budget.spendOnSteps(steps / 16);
}

void Footprint::findOpenCells(Term root) {
  const auto visit = [&](Term term) {
    const Node& node = store_.node(term);
    if ((node.flags & term::kHasFloat) == 0 || node.op == Op::Const) return;
    std::uint8_t& known = marks_[term];
    if ((known & kOfKernel) != 0) return;
    known |= kOfKernel;
    if (node.op == Op::InputAt && node.type.isFloat()) indexed_.insert(node.c);
    if (node.op == Op::Input && (known & (kComputed | kTested)) == kComputed) [[likely]]
      return;
    if (isFloatCell(store_, node) && isOpen(term)) {
      hasOpenCells_ = true;
      hasGuardedCells_ |= (known & (kMayBeComputed | kTested)) == kMayBeComputed;
    }
    pending_.emplace_back(term, 0);
  };
  visit(root);
  while (!pending_.empty()) {
    const Node& node = store_.node(pending_.back().first);
    pending_.pop_back();
    for (const Term operand : term::operands(node)) visit(operand);
  }
}

Footprint::Computed Footprint::whereComputed(Masks& masks,
                                             const std::function<Mask(Term)>& maskOf) const {
  term::TermMap<Mask> needed;
  Computed result;
  term::TermMap<Mask>& computed = result.where;
  if (!hasGuardedCells_ && indexed_.empty()) return result;
  std::vector<Term> roots;
  for (const Root& root : roots_) roots.push_back(root.term);
  const std::vector<Term> order = term::reachable(store_, roots);
  problem_.budget.burn(order.size() / 4);
  for (auto next = order.rbegin(); next != order.rend(); ++next) {
    const Term term = *next;
    const std::uint8_t marks = marks_.get(term);
    if ((marks & kSeen) == 0) continue;
    if ((marks & kNeeded) != 0) needed[term] = Mask::always();
    if ((marks & kComputed) != 0) computed[term] = Mask::always();
    const Node& node = store_.node(term);
    const std::array<Term, 3> parts = term::operands(node);
    if (solver::isCell(node) && indexed_.contains(node.c) && !computed.get(term).isNever() &&
        !isTested(term))
      result.cells[node.c].push_back(term);
    const std::array<Use, 3> uses = usesOf(term, node);
    for (unsigned i = 0; i < parts.size() && parts[i] != kNone; ++i) {
      const std::uint8_t theirs = marks_.get(parts[i]);
      if (uses[i] == Use::None || (theirs & kSeen) == 0 || (theirs & kComputed) != 0) continue;
      Mask taken = Mask::always();
      if (node.op == Op::Ite && i != 0) taken = i == 1 ? maskOf(node.a) : !maskOf(node.a);
      const auto add = [&](Mask& all, Mask more) {
        all = masks.either(all, masks.both(taken, more));
      };
      if ((theirs & kNeeded) == 0) add(needed[parts[i]], needed.get(term));
      if (uses[i] == Use::Passes) add(computed[parts[i]], computed.get(term));
      if (uses[i] == Use::Computes) add(computed[parts[i]], needed.get(term));
    }
  }
  return result;
}

bool Footprint::admit(term::Assignment& witness) const {
  constexpr unsigned kMostRounds = 4;
  for (unsigned round = 0; round < kMostRounds; ++round) {
    std::vector<term::Assignment::Cell> spoiled;
    term::Evaluator evaluate(store_, witness);
    term::TermMap<std::uint8_t> seen;
    std::vector<Root> pending = roots_;
    while (!pending.empty()) {
      const auto [term, isComputed] = pending.back();
      pending.pop_back();
      const std::uint8_t grade = isComputed ? 2 : 1;
      if (!store_.has(term, term::kHasFloat) || seen.get(term) >= grade) continue;
      seen[term] = grade;
      const Node& node = store_.node(term);
      if (isComputed && isFloatCell(store_, node) && !isTested(term) &&
          !term::isFinite(node.type, evaluate(term))) {
        const Term cell = node.op == Op::Bitcast ? node.a : term;
        const Node& read = store_.node(cell);
        if (!solver::isCell(read)) return false;
        spoiled.emplace_back(read.c,
                             read.op == Op::Input ? store_.immediate(cell) : evaluate(read.a));
      }
      const std::array<Term, 3> parts = term::operands(node);
      const std::array<Use, 3> uses = usesOf(term, node);
      for (unsigned i = 0; i < parts.size() && parts[i] != kNone; ++i) {
        if (uses[i] == Use::None || (node.op == Op::Ite && i == (evaluate(node.a) != 0 ? 2 : 1)))
          continue;
        pending.push_back(
            {parts[i], uses[i] == Use::Computes || (uses[i] == Use::Passes && isComputed)});
      }
    }
    if (spoiled.empty()) return true;
    for (const auto& cell : spoiled) witness.cells[cell] = 0;
  }
  return false;
}

}  // namespace clprove::floats
