#include <algorithm>
#include <cmath>

#include "floats/bounds/boxes.hpp"
#include "floats/restate/identities.hpp"
#include "floats/restate/order_of_bits.hpp"
#include "floats/specials/lifting.hpp"
#include "floats/stages.hpp"
#include "floats/witness/search.hpp"
#include "solver/core/logic.hpp"
#include "term/float_bits.hpp"
#include "term/traverse.hpp"

namespace clprove::floats {

namespace {

using solver::Equation;
using term::View;

constexpr const char* kPolesDiffer =
    "where the reference divides by zero, any infinity or NaN will do";

/// While it lives, the solver takes these for granted instead.
class OtherAssumptions {
 public:
  OtherAssumptions(solver::Solver& solver, std::vector<Term> others)
      : solver_(solver), usual_(solver.assumptions()) {
    solver.setAssumptions(std::move(others));
  }
  OtherAssumptions(const OtherAssumptions&) = delete;
  OtherAssumptions& operator=(const OtherAssumptions&) = delete;
  ~OtherAssumptions() { solver_.setAssumptions(std::move(usual_)); }

 private:
  solver::Solver& solver_;
  std::vector<Term> usual_;
};

/// Some equations, each with the goal that it stands for.
struct Batch {
  std::vector<Equation> equations;
  std::vector<std::size_t> goals;

  void add(std::size_t goal, Equation equation) {
    equations.push_back(equation);
    goals.push_back(goal);
  }
};

/// Where the reference divides by zero and the kernel has another special, or the opposite
/// infinity.
struct Pole {
  std::size_t goal;
  Term differs;
  Term isOpposite;
};

class Equality {
 public:
  Equality(Knowledge& knowledge, Lifting::Cells cells)
      : knowledge_(knowledge),
        problem_(knowledge.problem),
        store_(problem_.store),
        cells_(cells),
        lift_(problem_, knowledge.footprint, knowledge.analysis, cells),
        masks_(lift_.masks) {}

  Ruling decide(GoalNumbers goals) {
    // The masks of a goal that does read such a cell can be too many.
    if (hasOpenCells()) {
      if (auto found = search(goals, false)) return *found;
    }
    path_ = lift_(problem_.path).value;
    for (const std::size_t goal : goals) restate(goal);
    if (auto found = search(suspects_, false)) return *found;
    Ruling ruling = solveKinds();
    if (ruling.status == Status::Unsat) ruling = solve(values_);
    if (ruling.status == Status::Unsat) ruling = solveRounded();
    if (ruling.status == Status::Unsat) ruling = comparePoles();
    if (ruling.status == Status::Unknown && isRestated_ && problem_.budget.fuelLeft() != 0) {
      if (auto found = search({&ruling.goal, 1}, true)) return *found;
    }
    if (ruling.status == Status::Unsat && knowledge_.footprint.testsResults()) {
      if (auto found = searchOverflowingTests(goals)) return *found;
    }
    return ruling;
  }

 private:
  /// Floats that are kept as integers are compared as floats.
  [[nodiscard]] Equation sidesOf(std::size_t goal) const {
    const Equation sides = problem_.goals[goal];
    const Node& actual = store_.node(sides.actual);
    const Node& expected = store_.node(sides.expected);
    const auto isComputed = [&](const Node& side) {
      return side.op == Op::Bitcast && !side.type.isFloat() &&
             solver::rounds(store_.node(side.a).op);
    };
    return isComputed(actual) && isComputed(expected) ? Equation{actual.a, expected.a} : sides;
  }

  void restate(std::size_t goal) {
    const Equation sides = sidesOf(goal);
    if (const Term failure = failureInBits(problem_, knowledge_.analysis, sides);
        failure != kNone && problem_.solver.check(failure, View::Real).status == Status::Unsat)
      return;
    const Lifted expected = lift_(sides.expected);
    const Lifted actual =
        store_.type(sides.actual) == term::kBool ? lift_.claim(sides.actual) : lift_(sides.actual);
    const bool isPlain = actual.value == sides.actual && expected.value == sides.expected &&
                         actual.isNumber() && expected.isNumber();
    isRestated_ |= !isPlain;
    if (isPlain) {
      if (!store_.has(sides.actual, term::kHasPartial) ||
          (!problem_.solver.areEqualByAlgebra(sides, View::Real) && !holdsByDefinitions(sides)))
        values_.add(goal, sides);
      return;
    }

    const Mask isSpecial = lift_.isSpecial(expected);
    const Mask unlike = masks_.either(masks_.differ(actual.plus, expected.plus),
                                      masks_.differ(actual.minus, expected.minus));
    const Mask atPole = masks_.both(expected.pole, lift_.isSpecial(actual));
    const Mask clash = masks_.both(unlike, !atPole);
    const bool hasUnknowns = actual.hasUnknowns || expected.hasUnknowns;
    if (!clash.isNever())
      (hasUnknowns ? rounded_ : kinds_).add(goal, {masks_.termOf(clash), kFalse});
    if (const Mask mild = masks_.both(unlike, atPole); !mild.isNever())
      poles_.push_back({goal, masks_.termOf(mild),
                        masks_.termOf(masks_.both(
                            mild, !masks_.either(lift_.isNan(actual), lift_.isNan(expected))))});
    Equation values{actual.value, expected.value};
    const bool isSettled = isSpecial.isAlways() ||
                           problem_.solver.areEqualByAlgebra(values, View::Real) ||
                           holdsByCases(values) || holdsByDefinitions(values);
    if (!clash.isNever() || !isSettled) suspects_.push_back(goal);
    if (isSettled) return;
    if (!isSpecial.isNever() &&
        problem_.solver.check(masks_.termOf(isSpecial), View::Real, solver::Effort::Quick).status !=
            Status::Unsat)
      values.actual = masks_.choose(isSpecial, values.expected, values.actual);
    (hasUnknowns ? rounded_ : values_).add(goal, values);
  }

  /// A mask that one side applies last, the other may apply on the way.
  bool holdsByCases(const Equation& values) {
    for (const Term side : {values.expected, values.actual}) {
      const Node& choice = store_.node(side);
      if (choice.op != Op::Ite || store_.has(choice.a, term::kHasFloat) || casesFailed_ > 2)
        continue;
      const bool holds = std::ranges::all_of(std::array{kFalse, kTrue}, [&](Term outcome) {
        const auto given = [&](Term term) {
          return term::rebuild(store_, term, [&](Term part) {
            return part == choice.a ? outcome : part < choice.a ? part : kNone;
          });
        };
        return problem_.solver.areEqualByAlgebra({given(values.actual), given(values.expected)},
                                                 View::Real);
      });
      if (holds) return true;
      ++casesFailed_;
    }
    return false;
  }

  bool holdsByDefinitions(const Equation& values) {
    if (definitionsFailed_) return false;
    definitionsFailed_ = !areEqualByDefinitions(problem_, values);
    return !definitionsFailed_;
  }

  /// What is known of the values that atomics return must allow for specials too.
  std::vector<Term> liftedAssumptions() {
    std::vector<Term> all = problem_.solver.assumptions();
    for (Term& one : all) {
      if (store_.has(one, term::kHasChoice)) one = lift_(one).value;
    }
    return all;
  }

  Ruling askSolver(const Batch& batch, View view, std::vector<Term> assumptions) {
    if (batch.goals.empty()) return {Status::Unsat};
    const OtherAssumptions meanwhile(problem_.solver, std::move(assumptions));
    Problem restated = problem_;
    restated.goals = batch.equations;
    restated.path = view == View::Real ? path_ : problem_.path;
    Ruling ruling = decideDirectly(restated, view);
    ruling.goal = batch.goals[ruling.goal];
    return ruling;
  }

  /// A witness of the restated goals need not be one of the goals.
  Ruling confirmed(Ruling ruling) {
    if (ruling.status != Status::Sat || !isRestated_) return ruling;
    ruling.witness = lift_.lower(std::move(ruling.witness));
    const bool needsOrder = store_.has(problem_.goals[ruling.goal].actual, term::kHasChoice);
    if (admit(ruling.witness) && (needsOrder || differs({ruling.goal, ruling.witness}, true)))
      return ruling;
    return {.goal = ruling.goal,
            .reason =
                "it rests on rounding or on a special value, and no input was found that shows a "
                "difference"};
  }

  Ruling solve(const Batch& batch) {
    return confirmed(askSolver(batch, View::Real, liftedAssumptions()));
  }

  [[nodiscard]] bool hasOpenCells() const {
    return cells_ == Lifting::Cells::AsRuled && knowledge_.footprint.hasOpenCells();
  }

  /// With open cells there is a weaker claim to fall back on.
  Ruling solveKinds() {
    constexpr std::uint64_t kWorkForOpenCells = 1 << 24;
    const Fuel fuel(problem_.budget, hasOpenCells() ? kWorkForOpenCells : Budget::kUnlimited, true);
    return solve(kinds_);
  }

  /// Where rounding decides, a bound or the solver's IEEE view may still show what the reals
  /// cannot.
  Ruling solveRounded() {
    if (rounded_.goals.empty()) return {Status::Unsat};
    Ruling overReals = solve(rounded_);
    if (overReals.status != Status::Unknown) return overReals;
    constexpr unsigned kMostBoxes = 1 << 12;
    Boxes boxes(
        problem_, knowledge_.analysis, knowledge_.options(),
        [](Analysis& part, const Equation& goal) {
          return part.truthOnDevice(goal.actual) == true &&
                 part.of(goal.actual).exact.numbers.low == 1;
        },
        kMostBoxes);
    Batch open;
    std::vector<Term> assumptions = problem_.solver.assumptions();
    std::vector<Term> roots = assumptions;
    for (const std::size_t goal : rounded_.goals) {
      const Equation& sides = problem_.goals[goal];
      if (sides.expected == kTrue && boxes.holds(sides)) continue;
      open.add(goal, sides);
      roots.insert(roots.end(), {sides.actual, sides.expected});
    }
    if (auto found = search(open.goals, true, boxes.hints)) return *found;
    for (const Term cell : term::reachable(store_, roots)) {
      const Node& node = store_.node(cell);
      if (!isFloatCell(store_, node) ||
          store_.symbol(symbolOf(store_, node)).role != term::Symbol::Role::Input ||
          knowledge_.footprint.isOpen(cell))
        continue;
      assumptions.push_back(store_.compare(Op::FLt, store_.make(Op::FAbs, node.type, cell),
                                           number(store_, node.type, HUGE_VAL)));
    }
    return confirmed(askSolver(open, View::Ieee, std::move(assumptions)));
  }

  /// Only infinities of opposite signs are a fault there.
  Ruling comparePoles() {
    const auto any = [&](Term Pole::*part) {
      std::vector<Term> conditions;
      for (const auto& pole : poles_) conditions.push_back(store_.both(path_, pole.*part));
      return problem_.solver.any(conditions, View::Real, solver::Effort::Quick);
    };
    if (poles_.empty() || any(&Pole::differs).status == Status::Unsat) return {Status::Unsat};
    if (const solver::Answer opposite = any(&Pole::isOpposite); opposite.status == Status::Sat) {
      const solver::Answer whole = problem_.solver.nearest(opposite.witness);
      term::Evaluator onWitness(store_, whole.witness);
      for (const auto& pole : poles_) {
        const auto [actual, expected] = sidesOf(pole.goal);
        if (whole.status == Status::Sat && onWitness(actual) != onWitness(expected) &&
            differs({pole.goal, whole.witness}, false))
          return {Status::Sat, pole.goal, whole.witness};
      }
    }
    return {.status = Status::Unsat, .assumptions = {kPolesDiffer}};
  }

  bool admit(term::Assignment& inputs) {
    for (auto& [cell, bits] : inputs.cells) {
      const term::Symbol& symbol = store_.symbol(cell.first);
      const Type type = symbol.scalar.type;
      if (!type.isFloat() || term::isFinite(type, bits) ||
          symbol.role != term::Symbol::Role::Input || symbol.range)
        continue;
      const Term leaf = store_.input(cell.first, cell.second);
      if (cells_ == Lifting::Cells::AsRuled ? !knowledge_.footprint.isOpen(leaf)
                                            : !knowledge_.footprint.isTested(leaf))
        bits = 0;
    }
    return knowledge_.footprint.admit(inputs);
  }

  /// Unless `isStrict`, a NaN passes for an infinity, and so does the opposite one if an input is
  /// -0.
  bool differs(const Witness& witness, bool isStrict) {
    const auto [actual, expected] = sidesOf(witness.goal);
    term::ExactEvaluator exact(store_, witness.inputs, term::ExactEvaluator::Tests::Rounded);
    if (exact.integer(store_.verbatim(Op::Eq, term::kBool, actual, expected)) != 0) return false;
    if (isStrict || !store_.type(actual).isFloat()) return true;
    const long double a = exact.real(actual).value_or(0);
    const long double b = exact.real(expected).value_or(0);
    const bool hasMinusZero = std::ranges::any_of(witness.inputs.cells, [&](const auto& cell) {
      return cell.second == term::signBit(store_.symbol(cell.first.first).scalar.type);
    });
    return std::isfinite(a) || std::isfinite(b) ||
           (std::isinf(a) && std::isinf(b) && !hasMinusZero);
  }

  /// Whether the sides differ by more than any reading of their constants could account for.
  bool areFarApart(const Trace& trace, long double a, long double b, Type type) const {
    if (a == b) return false;
    if (!type.isFloat()) return true;
    if (!std::isfinite(a) || !std::isfinite(b))
      return std::isfinite(a) || std::isfinite(b) || (std::isinf(a) && std::isinf(b));
    return std::abs(a - b) > 0x1p-10 * std::max(std::abs(a), std::abs(b)) &&
           std::abs(a - b) > 0x1p-10 * trace.scale();
  }

  /// `isThorough` also tries floats of any size, and integers that only constants may tip.
  std::optional<Ruling> search(GoalNumbers goals, bool isThorough,
                               std::span<const term::Assignment> hints = {}) {
    Search search{problem_};
    search.fails = [&](const Trace& trace, std::size_t goal) {
      const auto [actual, expected] = sidesOf(goal);
      return (isThorough || store_.type(actual).isFloat()) &&
             areFarApart(trace, trace.wide(actual), trace.wide(expected), store_.type(actual));
    };
    search.confirm = [&](const Witness& witness) { return differs(witness, false); };
    search.steps = isThorough ? 1 << 20 : 1 << 16;
    for (const Pattern::Reach reach :
         {Pattern::Reach::Modest, Pattern::Reach::Finite, Pattern::Reach::Anything}) {
      if (reach == Pattern::Reach::Finite
              ? !isThorough
              : reach == Pattern::Reach::Anything && !knowledge_.footprint.hasOpenCells())
        continue;
      search.reach = reach;
      if (knowledge_.footprint.hasOpenCells() || reach != Pattern::Reach::Modest)
        search.admit = [&](term::Assignment& inputs) { return admit(inputs); };
      if (auto found = search.run(goals, std::exchange(hints, {})))
        return Ruling{Status::Sat, found->goal, std::move(found->inputs)};
    }
    return std::nullopt;
  }

  /// The reference guards against an overflow, and on a device the kernel does otherwise.
  std::optional<Ruling> searchOverflowingTests(GoalNumbers goals) {
    Search search{problem_, Pattern::Reach::Finite};
    search.fails = [&](const Trace& trace, std::size_t goal) {
      const auto [actual, expected] = sidesOf(goal);
      const auto areUnlike = [](long double a, long double b) {
        return !(std::abs(a - b) <= 0x1p-4 * std::abs(b));
      };
      return std::isfinite(trace.onDevice(expected)) &&
             areUnlike(trace.onDevice(actual), trace.onDevice(expected)) &&
             areUnlike(trace.wide(actual), trace.wide(expected));
    };
    search.confirm = [&](const Witness& witness) { return differs(witness, false); };
    search.admit = [&](term::Assignment& inputs) { return admit(inputs); };
    auto found = search.run(goals);
    if (!found) return std::nullopt;
    return Ruling{Status::Sat, found->goal, std::move(found->inputs)};
  }

  Knowledge& knowledge_;
  const Problem& problem_;
  Store& store_;
  Lifting::Cells cells_;
  Lifting lift_;
  Masks& masks_;
  Term path_ = kTrue;
  Batch kinds_;    ///< Where one side is a number and the other is not, or is another special.
  Batch values_;   ///< Where both are numbers.
  Batch rounded_;  ///< Either of those, with unknowns.
  std::vector<Pole> poles_;
  std::vector<std::size_t> suspects_;
  bool isRestated_ = false;
  bool definitionsFailed_ = false;
  unsigned casesFailed_ = 0;
};

Ruling decideWith(Lifting::Cells cells, Knowledge& knowledge, GoalNumbers goals) {
  try {
    return Equality(knowledge, cells).decide(goals);
  } catch (const solver::Bdd::Exhausted&) {
    return {.goal = goals[0],
            .reason = "the conditions under which it is infinite or NaN are too many"};
  }
}

}  // namespace

Ruling decideEquality(Knowledge& knowledge, GoalNumbers goals) {
  if (goals.empty()) return {Status::Unsat};
  Ruling ruling = decideWith(Lifting::Cells::AsRuled, knowledge, goals);
  if (ruling.status != Status::Unknown || !knowledge.footprint.hasOpenCells() ||
      knowledge.problem.budget.fuelLeft() == 0)
    return ruling;
  ruling = decideWith(Lifting::Cells::FiniteUnlessTested, knowledge, goals);
  ruling.assumptions.emplace_back(kSkippedCellsFinite);
  return ruling;
}

}  // namespace clprove::floats
