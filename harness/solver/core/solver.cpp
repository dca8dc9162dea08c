#include "solver/solver.hpp"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <unordered_map>

#include "solver/core/assumptions.hpp"
#include "solver/core/logic.hpp"
#include "solver/core/shapes.hpp"
#include "solver/portfolio/portfolio.hpp"
#include "solver/witness/recent.hpp"
#include "solver/witness/samples.hpp"
#include "solver/witness/shrink.hpp"
#include "term/evaluate.hpp"
#include "term/literal_reading.hpp"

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

/// Over the reals.
bool showsDifference(term::Store& store, std::span<const Equation> equations,
                     const Assignment& witness) {
  term::ExactEvaluator exact(store, witness);
  return std::any_of(equations.begin(), equations.end(), [&](const Equation& equation) {
    return exact.integer(differ(store, equation, View::Real)) == std::uint64_t{1};
  });
}

}  // namespace

struct Solver::State {
  struct Engine {
    Engine(Workspace& workspace, View view, bool isAudit)
        : portfolio(workspace, view, isAudit), shapes(workspace.store) {}
    Portfolio portfolio;
    Shapes shapes;
  };

  /// What is kept for each view.
  struct PerView {
    std::optional<Engine> usual;
    std::optional<Engine> audit;
    /// Meets all the assumptions, and lists every cell that they read.
    std::optional<Answer> base;
    bool isBaseCutShort = false;
    /// Quick questions without a witness.
    std::unordered_map<std::uint64_t, Answer> answered;
  };

  Workspace workspace;
  term::Store& store = workspace.store;
  std::vector<Term> assumed;
  std::optional<Assumptions> indexed;
  std::array<PerView, 2> views;
  RecentWitnesses recent{store};
  Shapes shapes{store};
  term::LiteralReading literals{store};
  Statistics statistics;

  PerView& in(View view) { return views[static_cast<std::size_t>(view)]; }

  Assumptions& assumptions() {
    if (!indexed) indexed.emplace(store, assumed);
    return *indexed;
  }

  Engine& engine(View view, bool isAudit) {
    std::optional<Engine>& slot = isAudit ? in(view).audit : in(view).usual;
    if (!slot) slot.emplace(workspace, view, isAudit);
    return *slot;
  }

  /// Those that work on claims.
  Tactics& tactics(View view) { return engine(view, workspace.options.audit).portfolio.tactics; }

  /// Unsat only if each question is in a goal that was closed, or is one of those with its cells
  /// renamed. A witness covers only its question's cells.
  Answer solve(Engine& engine, std::vector<Question> questions, Effort effort,
               const Assignment& anchor) {
    std::vector<std::uint64_t> distinct;
    if (engine.portfolio.tactics.has(TacticId::Renaming)) {
      const Activity activity(workspace.budget, Level::Tactic, name(TacticId::Renaming));
      const std::size_t count = questions.size();
      distinct = engine.shapes.keepDistinct(questions, workspace.budget);
      if (questions.size() < count) activity.succeed();
    }
    std::map<Term, std::vector<Term>> byGiven;
    for (const Question& one : questions) byGiven[one.given].push_back(one.condition);
    std::vector<Goal> goals;
    goals.reserve(byGiven.size());
    for (auto& [given, conditions] : byGiven) goals.emplace_back(std::move(conditions), given);
    if (auto witness = engine.portfolio.solve(goals, effort, anchor))
      return {Status::Sat, std::move(*witness)};
    if (!std::ranges::all_of(goals, &Goal::isClosed)) return {.reason = engine.portfolio.reason()};
    engine.shapes.noteUnsat(distinct);
    return {Status::Unsat};
  }

  /// Meets each group of assumptions in turn; the last witness often meets the next group too.
  Answer meetAssumptions(View view) {
    Answer all{Status::Sat};
    Assignment last;
    for (const Term group : assumptions().groups()) {
      const Question question{term::kTrue, group};
      if (!holds(store, question, view, last)) {
        Answer answer = solve(engine(view, false), {question}, Effort::Full, {});
        if (answer.status != Status::Sat) return answer;
        last = std::move(answer.witness);
        for (const auto& [cell, value] : last.cells) last.rest[cell.first] = value;
      }
      all.witness.cells.merge(cellsRead(store, question, last).cells);
    }
    return all;
  }

  bool isCutShort(const Answer& answer) const {
    return answer.status == Status::Unknown && workspace.budget.fuelLeft() == 0;
  }

  const Answer& base(View view) {
    if (!in(view).base || in(view).isBaseCutShort) {
      in(view).base = meetAssumptions(view);
      in(view).isBaseCutShort = isCutShort(*in(view).base);
    }
    return *in(view).base;
  }

  /// Extends a witness to the assumptions that its question did not touch.
  Answer complete(Assignment witness, View view) {
    const Answer& rest = base(view);
    if (rest.status != Status::Sat) return rest;
    witness.cells.insert(rest.witness.cells.begin(), rest.witness.cells.end());
    return {Status::Sat, std::move(witness)};
  }

  Answer decide(std::span<const Term> conditions, View view, Effort effort, bool isAudit = false) {
    std::vector<Question> questions;
    const bool bounds = engine(view, isAudit).portfolio.tactics.has(TacticId::Intervals);
    for (const Term condition : disjuncts(store, conditions))
      if (!bounds || workspace.intervals.truth(condition) != false)
        questions.push_back(assumptions().about(condition));
    if (questions.empty()) return {Status::Unsat};
    const Assignment none;
    const Assignment& anchor = in(view).base ? in(view).base->witness : none;
    Answer answer = solve(engine(view, isAudit), std::move(questions), effort, anchor);
    if (answer.status != Status::Sat || effort == Effort::Quick) return answer;
    return complete(std::move(answer.witness), view);
  }

  /// An input on which one element differs often shows that the whole does.
  std::optional<Assignment> extend(Assignment ofPiece, std::span<const Equation> equations,
                                   View view) {
    Answer whole = complete(std::move(ofPiece), view);
    if (whole.status != Status::Sat) return std::nullopt;
    Term condition = term::kFalse;
    for (const Equation& equation : equations)
      condition = store.either(condition, differ(store, equation, view));
    const Question question = assumptions().about(condition);
    if (!holds(store, question, view, whole.witness)) return std::nullopt;
    // What stood for a large part is no cell of the equations.
    return complete(cellsRead(store, question, whole.witness), view).witness;
  }

  /// Drops the first equations for as long as they follow from their residuals, and may come upon a
  /// witness. The batches grow, so that little is spent on equations that are false.
  std::optional<Assignment> proveInPieces(std::span<const Equation>& open, View view) {
    if (open.empty() || !tactics(view).has(TacticId::Residuals)) return std::nullopt;
    const Activity activity(workspace.budget, Level::Tactic, name(TacticId::Residuals));
    for (std::size_t size = 1; !open.empty(); size *= 8) {
      const std::span<const Equation> batch = open.first(std::min(size, open.size()));
      std::vector<Term> pieces;
      for (const auto& [actual, expected] : batch) {
        const auto residuals = tactics(view).normalForms().residuals(actual, expected);
        if (!residuals) return std::nullopt;
        pieces.insert(pieces.end(), residuals->begin(), residuals->end());
      }
      Answer answer = decide(pieces, view, Effort::Quick);
      if (answer.status == Status::Sat) return extend(std::move(answer.witness), batch, view);
      if (answer.status == Status::Unknown) break;
      if (size == 1) activity.succeed();
      open = open.subspan(batch.size());
    }
    return std::nullopt;
  }

  /// Algebra takes longest where it fails, so it should not fail on each of many false equations.
  std::optional<Assignment> sampleFirst(std::span<const Equation> equations, View view) {
    constexpr std::size_t kMany = 16;
    constexpr unsigned kSamples = 24;
    if (equations.size() < kMany || !tactics(view).has(TacticId::Sampling)) return std::nullopt;
    std::vector<Question> questions;
    for (const Equation& equation : equations.first(kMany))
      questions.push_back(assumptions().about(differ(store, equation, view)));
    return findBySampling(store, workspace.budget, questions,
                          {view, workspace.options.seed, kSamples});
  }

  bool followsByAlgebra(const Equation& equation, View view) {
    return equation.actual == equation.expected ||
           (tactics(view).has(TacticId::NormalForm) &&
            tactics(view).normalForms().equal(equation.actual, equation.expected));
  }

  Answer anyDiffer(std::span<const Equation> equations, View view) {
    std::size_t first = 0;
    if (tactics(view).has(TacticId::NormalForm)) {
      const Activity activity(workspace.budget, Level::Tactic, name(TacticId::NormalForm));
      term::NormalForms& normalForms = tactics(view).normalForms();
      for (const Equation& equation : equations) {
        if (equation.actual == equation.expected) continue;
        normalForms.announce(equation.actual);
        normalForms.announce(equation.expected);
      }
      while (first < equations.size() && followsByAlgebra(equations[first], view)) ++first;
      if (first != 0) activity.succeed();
    }
    Answer answer = decideFromOpen(equations.subspan(first), view);
    answer.firstOpen = first;
    if (answer.status == Status::Unsat && !workspace.options.audit)
      statistics.equationsByNormalForm += first;
    return answer;
  }

  /// What algebra leaves of some equations, of which it has failed on the first.
  struct Remainder {
    std::vector<Equation> distinct;  ///< Each of the others is one of these with other cells.
    std::size_t count = 0;
  };

  Remainder remainderOf(std::span<const Equation> equations, View view) {
    Remainder remainder;
    absl::flat_hash_set<std::uint64_t> openShapes;
    // Equations that share most of their terms would take quadratic time, so there is a limit.
    constexpr std::int64_t kCreditOfEach = 64;
    std::int64_t credit = workspace.options.audit || !tactics(view).has(TacticId::Renaming)
                              ? -1
                              : 4 * static_cast<std::int64_t>(store.size());
    const auto shapeOf = [&](const Equation& equation) -> std::optional<std::uint64_t> {
      if (credit < 0) return std::nullopt;
      credit += kCreditOfEach;
      return shapes.of(assumptions().about(differ(store, equation, view)), credit);
    };
    bool isOpen = false;
    for (const Equation& equation : equations) {
      // Neighbours are alike, so what settled the last one is tried first.
      std::optional<std::uint64_t> shape = isOpen ? shapeOf(equation) : std::nullopt;
      isOpen = (shape && openShapes.contains(*shape)) || remainder.count == 0 ||
               !followsByAlgebra(equation, view);
      if (!isOpen) continue;
      ++remainder.count;
      if (!shape) shape = shapeOf(equation);
      if (!shape || openShapes.insert(*shape).second) remainder.distinct.push_back(equation);
    }
    return remainder;
  }

  Answer decideFromOpen(std::span<const Equation> equations, View view) {
    if (auto witness = sampleFirst(equations, view)) return complete(std::move(*witness), view);
    const bool isAudit = workspace.options.audit;
    const Remainder open = remainderOf(equations, view);
    const std::uint64_t queriesBefore = workspace.session.queries();
    std::span<const Equation> rest = open.distinct;
    if (auto witness = proveInPieces(rest, view)) return {Status::Sat, std::move(*witness)};
    std::vector<Term> conditions;
    for (const Equation& equation : rest) conditions.push_back(differ(store, equation, view));
    Answer answer = decide(conditions, view, Effort::Full, isAudit);
    if (answer.status == Status::Unsat) {
      const bool usedZ3 = isAudit || workspace.session.queries() != queriesBefore;
      const std::size_t byZ3 = usedZ3 ? open.count : 0;
      statistics.equationsByZ3 += byZ3;
      if (!isAudit) statistics.equationsByNormalForm += equations.size() - byZ3;
    }
    return answer;
  }

  Answer decideQuickly(Term condition, View view) {
    const Question question = assumptions().about(condition);
    if (view == View::Ieee) {
      if (const Assignment* witness = recent.find(question)) return {Status::Sat, *witness};
    }
    auto& answered = in(view).answered;
    if (const auto known = answered.find(question.key()); known != answered.end())
      return known->second;
    Answer answer = decide({&condition, 1}, view, Effort::Quick);
    if (answer.status == Status::Sat) {
      recent.remember(answer.witness);
    } else if (!isCutShort(answer)) {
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

const std::vector<Term>& Solver::assumptions() const { return state_->assumed; }

Answer Solver::any(std::span<const Term> conditions, View view, Effort effort) {
  if (conditions.size() == 1 && conditions[0] == term::kTrue) return state_->base(view);
  if (conditions.size() == 1 && effort == Effort::Quick)
    return state_->decideQuickly(conditions[0], view);
  return state_->decide(conditions, view, effort);
}

Answer Solver::anyDiffer(std::span<const Equation> equations, View view) {
  State& state = *state_;
  Answer byBits = state.anyDiffer(equations, view);
  if (byBits.status != Status::Sat || view == View::Ieee) return byBits;
  equations = equations.subspan(byBits.firstOpen);
  // The sides may differ only by what the compiler's rounding did to a constant.
  std::vector<Equation> restated;
  restated.reserve(equations.size());
  bool hasLiterals = false;
  term::ExactEvaluator exact(state.store, byBits.witness);
  for (const auto& [actual, expected] : equations) {
    restated.push_back({state.literals(actual), state.literals(expected)});
    if (exact.integer(differ(state.store, restated.back(), View::Real)) == std::uint64_t{1})
      return byBits;
    hasLiterals |= restated.back().actual != actual || restated.back().expected != expected;
  }
  if (!hasLiterals) return byBits;
  Answer byIntent = state.anyDiffer(restated, view);
  byIntent.firstOpen = byBits.firstOpen;
  const bool wouldNotReplay =
      byIntent.status == Status::Sat && !showsDifference(state.store, equations, byIntent.witness);
  return wouldNotReplay ? std::move(byBits) : std::move(byIntent);
}

bool Solver::areEqualByAlgebra(const Equation& equation, View view) {
  return state_->followsByAlgebra(equation, view);
}

Term Solver::normalize(Term term, View view) {
  Tactics& tactics = state_->tactics(view);
  return tactics.has(TacticId::NormalForm) ? tactics.normalForms().normalize(term) : term;
}

Assignment Solver::shrink(Term condition, View view, Assignment witness) {
  State& state = *state_;
  if (view == View::Real) {
    // A witness of a true difference must not shrink to one of a rounded constant.
    const Term inBothReadings = state.store.both(condition, state.literals(condition));
    if (inBothReadings != condition && holds(state.store, {inBothReadings}, view, witness))
      condition = inBothReadings;
  }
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
  Answer answer{Status::Sat, wish};
  for (const Term group : state.assumptions().groups()) {
    const Question question{term::kTrue, group};
    if (holds(state.store, question, View::Ieee, wish)) continue;
    // A finite input is the better test, where there is one.
    const Answer* base = &state.base(View::Real);
    if (base->status != Status::Sat || !holds(state.store, question, View::Ieee, base->witness))
      base = &state.base(View::Ieee);
    if (base->status != Status::Sat) return *base;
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
