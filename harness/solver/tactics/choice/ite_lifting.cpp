#include "solver/tactics/choice/ite_lifting.hpp"

#include <set>

#include "solver/core/logic.hpp"
#include "term/term_map.hpp"
#include "term/traverse.hpp"

namespace clprove::solver {
namespace {

using term::kNone;
using term::Op;
using term::Term;

constexpr std::size_t kMostSteps = 2'000'000;

class Lifter {
 public:
  explicit Lifter(term::Store& store) : store_(store) {}

  Term image(Term term) const { return images_.get(term); }

  void visit(Term term) {
    const term::Node& node = store_.node(term);
    std::array<Term, 3> operands = term::operands(node);
    const bool compares = isComparison(node.op) || isExtremum(node.op);
    const bool isBoundary = compares && !store_.isConstant(node.a) && !store_.isConstant(node.b);
    for (Term& operand : operands) {
      operand = images_.get(operand);
      if (isBoundary && operand != kNone) operand = lift(operand);
    }
    images_[term] = withOperands(store_, term, operands);
  }

 private:
  /// A pick is a tree of choices among constants.
  struct Facts {
    bool isKnown = false;
    bool isMixed = false;  ///< It rests on several picks.
    bool readsAtPick = false;
    Term pick = kNone;
  };

  const Facts& factsOf(Term root) {
    term::demand(stack_, root, [&](Term term) {
      if (facts_.get(term).isKnown) return kNone;
      Facts facts{true};
      for (const Term operand : term::operands(store_.node(term))) {
        if (operand == kNone) continue;
        const Facts& part = facts_.get(operand);
        if (!part.isKnown) return operand;
        facts.isMixed |=
            part.isMixed || (facts.pick != kNone && part.pick != kNone && part.pick != facts.pick);
        facts.readsAtPick |= part.readsAtPick;
        if (part.pick != kNone) facts.pick = part.pick;
      }
      facts.readsAtPick |= store_.node(term).op == Op::InputAt && facts.pick != kNone;
      const auto isPicked = [&](Term arm) {
        return store_.isConstant(arm) || facts_.get(arm).pick == arm;
      };
      const auto choice = store_.type(term).isFloat() ? std::nullopt : asChoice(store_, term);
      if (choice && isPicked((*choice)[1]) && isPicked((*choice)[2]))
        facts = {true, false, false, term};
      facts_[term] = facts;
      return kNone;
    });
    return facts_.get(root);
  }

  /// `value` with `constant` in place of its pick.
  Term specialise(Term value, Term pick, Term constant) {
    term::TermMap<Term> images;
    images[pick] = constant;
    term::demand(stack_, value, [&](Term term) {
      if (images.get(term) != kNone) return kNone;
      std::array<Term, 3> operands = term::operands(store_.node(term));
      for (Term& operand : operands) {
        if (facts_.get(operand).pick != pick) continue;
        if (images.get(operand) == kNone) return operand;
        operand = images.get(operand);
      }
      ++steps_;
      images[term] = withOperands(store_, term, operands);
      return kNone;
    });
    return images.get(value);
  }

  Term lift(Term value) {
    const Facts facts = factsOf(value);
    if (!facts.readsAtPick || facts.isMixed || steps_ > kMostSteps) return value;
    term::TermMap<Term> lifted;
    term::demand(stack_, facts.pick, [&](Term term) {
      if (store_.isConstant(term)) {
        lifted[term] = specialise(value, facts.pick, term);
        return kNone;
      }
      const auto [condition, yes, no] = *asChoice(store_, term);
      for (const Term arm : {yes, no})
        if (lifted.get(arm) == kNone) return arm;
      lifted[term] = store_.ite(condition, lifted.get(yes), lifted.get(no));
      return kNone;
    });
    return lifted.get(facts.pick);
  }

  term::Store& store_;
  term::TermMap<Term> images_;
  term::TermMap<Facts> facts_;
  std::vector<Term> stack_;
  std::size_t steps_ = 0;
};

/// Gives each integer Ite near the top of the term to `replace`, and rebuilds what is above them.
template <typename Replace>
Term mapTopChoices(term::Store& store, Term term, unsigned depth, const Replace& replace) {
  const term::Node& node = store.node(term);
  if (node.type.isFloat() || node.op <= Op::InputAt) return term;
  if (node.op == Op::Ite && node.type != term::kBool) return replace(term);
  if (depth == 0 || (node.type != term::kBool && store.type(node.a) == term::kBool)) return term;
  std::array<Term, 3> operands = term::operands(node);
  for (Term& operand : operands)
    if (operand != kNone) operand = mapTopChoices(store, operand, depth - 1, replace);
  return withOperands(store, term, operands);
}

}  // namespace

std::vector<Term> splitByChoices(term::Store& store, Term condition) {
  constexpr unsigned kDepth = 7;
  std::set<Term> tests;
  mapTopChoices(store, condition, kDepth, [&](Term choice) {
    tests.insert(store.node(choice).a);
    return choice;
  });
  if (tests.empty() || tests.size() > 2) return {};
  std::vector<Term> cases{condition};
  for (const Term test : tests) {
    std::vector<Term> finer;
    for (const Term coarse : cases) {
      for (const bool holds : {true, false}) {
        const Term chosen = mapTopChoices(store, coarse, kDepth + 1, [&](Term choice) {
          const term::Node& node = store.node(choice);
          return node.a != test ? choice : (holds ? node.b : node.c);
        });
        finer.push_back(store.both(chosen, holds ? test : store.negate(test)));
      }
    }
    cases = std::move(finer);
  }
  return cases;
}

std::vector<Term> liftChosenReads(term::Store& store, std::span<const Term> conditions) {
  Lifter lifter(store);
  for (const Term term : term::reachable(store, conditions)) lifter.visit(term);
  std::vector<Term> lifted;
  lifted.reserve(conditions.size());
  for (const Term condition : conditions) lifted.push_back(lifter.image(condition));
  return lifted;
}

}  // namespace clprove::solver
