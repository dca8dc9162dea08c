#include "solver/solver.hpp"

#include <array>
#include <optional>
#include <unordered_map>

#include "solver/assumptions.hpp"
#include "solver/logic.hpp"
#include "solver/portfolio.hpp"
#include "solver/recent.hpp"
#include "solver/shrink.hpp"

namespace clprove::solver {
namespace {

using term::Assignment;
using term::Op;
using term::Term;
using term::View;
using Status = Answer::Status;

Term differ(term::Store& store, const Equation& equation, View view) {
  const Term unequal = store.negate(store.eq(equation.actual, equation.expected));
  if (view == View::Real || !store.type(equation.actual).isFloat()) return unequal;
  const auto isNan = [&](Term value) { return store.make(Op::FIsNan, term::kBool, value); };
  return store.both(store.negate(store.both(isNan(equation.actual), isNan(equation.expected))),
                    unequal);
}

}  // namespace

struct Solver::State {
  /// What is kept for each view.
  struct PerView {
    std::optional<Portfolio> usual;
    std::optional<Portfolio> audit;
    /// Meets all the assumptions, and lists every cell that they read.
    std::optional<Answer> base;
    /// Quick questions without a witness.
    std::unordered_map<std::uint64_t, Answer> answered;
  };

  Workspace workspace;
  term::Store& store = workspace.store;
  std::vector<Term> assumed;
  std::optional<Assumptions> indexed;
  std::array<PerView, 2> views;
  RecentWitnesses recent{store};
  Statistics statistics;

  PerView& in(View view) { return views[static_cast<std::size_t>(view)]; }

  Assumptions& assumptions() {
    if (!indexed) indexed.emplace(store, assumed);
    return *indexed;
  }

  Portfolio& portfolio(View view, bool isAudit = false) {
    std::optional<Portfolio>& slot = isAudit ? in(view).audit : in(view).usual;
    if (!slot) slot.emplace(workspace, view, isAudit);
    return *slot;
  }

  /// Meets each group of assumptions in turn; the last witness often meets the next group too.
  Answer meetAssumptions(View view) {
    Answer all{Status::Possible};
    Assignment last;
    for (const Term group : assumptions().groups()) {
      const Question question{term::kTrue, group};
      if (!holds(store, question, view, last)) {
        Answer answer = portfolio(view).decide({question}, Effort::Full, {});
        if (answer.status != Status::Possible) return answer;
        last = std::move(answer.witness);
        for (const auto& [cell, value] : last.cells) last.rest[cell.first] = value;
      }
      all.witness.cells.merge(cellsRead(store, question, last).cells);
    }
    return all;
  }

  const Answer& base(View view) {
    if (!in(view).base) in(view).base = meetAssumptions(view);
    return *in(view).base;
  }

  /// Extends a witness to the assumptions that its question did not touch.
  Answer complete(Assignment witness, View view) {
    const Answer& rest = base(view);
    if (rest.status != Status::Possible) return rest;
    witness.cells.insert(rest.witness.cells.begin(), rest.witness.cells.end());
    return {Status::Possible, std::move(witness)};
  }

  Answer decide(std::span<const Term> conditions, View view, Effort effort, bool isAudit = false) {
    std::vector<Question> questions;
    for (const Term condition : disjuncts(store, conditions))
      if (isAudit || workspace.intervals.truth(condition) != false)
        questions.push_back(assumptions().about(condition));
    if (questions.empty()) return {Status::Impossible};
    const Assignment none;
    const Assignment& anchor = in(view).base ? in(view).base->witness : none;
    Answer answer = portfolio(view, isAudit).decide(std::move(questions), effort, anchor);
    if (answer.status != Status::Possible || effort == Effort::Quick) return answer;
    return complete(std::move(answer.witness), view);
  }

  /// How many of the first equations follow from their residuals. The batches grow, so that little
  /// is spent on equations that are false.
  std::size_t proveInPieces(std::span<const Equation> equations, View view) {
    std::size_t proved = 0;
    while (proved < equations.size()) {
      const std::size_t end = std::min(equations.size(), 8 * proved + 1);
      std::vector<Term> pieces;
      for (std::size_t i = proved; i < end; ++i) {
        const auto residuals =
            portfolio(view).normalForms().residuals(equations[i].actual, equations[i].expected);
        if (!residuals) return proved;
        pieces.insert(pieces.end(), residuals->begin(), residuals->end());
      }
      if (decide(pieces, view, Effort::Quick).status != Status::Impossible) break;
      proved = end;
    }
    return proved;
  }

  Answer decideQuickly(Term condition, View view) {
    const Question question = assumptions().about(condition);
    if (view == View::Ieee) {
      if (const Assignment* witness = recent.find(question)) return {Status::Possible, *witness};
    }
    auto& answered = in(view).answered;
    if (const auto known = answered.find(question.key()); known != answered.end())
      return known->second;
    Answer answer = decide({&condition, 1}, view, Effort::Quick);
    if (answer.status == Status::Possible) {
      recent.remember(answer.witness);
    } else {
      answered.emplace(question.key(), answer);
    }
    return answer;
  }
};

Solver::Solver(term::Store& store, const Budget& budget, Options options)
    : state_(new State{{store, budget, std::move(options)}}) {}

Solver::~Solver() = default;

void Solver::setAssumptions(std::vector<Term> assumptions) {
  if (assumptions == state_->assumed) return;
  state_->assumed = std::move(assumptions);
  state_->indexed.reset();
  for (State::PerView& view : state_->views) view.base.reset();
}

Answer Solver::any(std::span<const Term> conditions, View view, Effort effort) {
  if (conditions.size() == 1 && conditions[0] == term::kTrue) return state_->base(view);
  if (conditions.size() == 1 && effort == Effort::Quick)
    return state_->decideQuickly(conditions[0], view);
  return state_->decide(conditions, view, effort);
}

Answer Solver::anyDiffer(std::span<const Equation> equations, View view) {
  State& state = *state_;
  const bool isAudit = state.workspace.options.audit;
  if (!isAudit) {
    term::NormalForms& normalForms = state.portfolio(view).normalForms();
    for (const Equation& equation : equations) {
      if (equation.actual == equation.expected) continue;
      normalForms.announce(equation.actual);
      normalForms.announce(equation.expected);
    }
  }
  std::vector<Equation> open;
  for (const Equation& equation : equations) {
    if (equation.actual == equation.expected) continue;
    if (isAudit || !state.portfolio(view).normalForms().equal(equation.actual, equation.expected))
      open.push_back(equation);
  }
  const std::uint64_t queriesBefore = state.workspace.session.queries();
  std::vector<Term> conditions;
  for (std::size_t i = isAudit ? 0 : state.proveInPieces(open, view); i < open.size(); ++i)
    conditions.push_back(differ(state.store, open[i], view));
  Answer answer = state.decide(conditions, view, Effort::Full, isAudit);
  if (answer.status == Status::Impossible) {
    const bool usedZ3 = isAudit || state.workspace.session.queries() != queriesBefore;
    const std::size_t byZ3 = usedZ3 ? open.size() : 0;
    state.statistics.equationsByZ3 += byZ3;
    if (!isAudit) state.statistics.equationsByNormalForm += equations.size() - byZ3;
  }
  return answer;
}

Assignment Solver::shrink(Term condition, View view, Assignment witness) {
  State& state = *state_;
  const Question question = state.assumptions().about(condition);
  const Assignment original = std::move(witness);
  Assignment small = shrinkWitness(state.store, state.workspace.budget, question, view, original);
  for (const Term group : state.assumptions().groups()) {
    const Question other{term::kTrue, group};
    if (holds(state.store, other, view, small)) continue;
    small.cells.merge(shrinkWitness(state.store, state.workspace.budget, other, view,
                                    cellsRead(state.store, other, original))
                          .cells);
  }
  return small;
}

Answer Solver::nearest(const Assignment& wish) {
  State& state = *state_;
  Answer answer{Status::Possible, wish};
  for (const Term group : state.assumptions().groups()) {
    const Question question{term::kTrue, group};
    if (holds(state.store, question, View::Ieee, wish)) continue;
    // A finite input is the better test, where there is one.
    const Answer* base = &state.base(View::Real);
    if (base->status != Status::Possible ||
        !holds(state.store, question, View::Ieee, base->witness))
      base = &state.base(View::Ieee);
    if (base->status != Status::Possible) return *base;
    for (const auto& [cell, value] :
         approach(state.store, state.workspace.budget, question, base->witness, wish).cells)
      answer.witness.cells[cell] = value;
  }
  return answer;
}

Statistics Solver::statistics() const {
  Statistics statistics = state_->statistics;
  statistics.z3Queries = state_->workspace.session.queries();
  return statistics;
}

}  // namespace clprove::solver
