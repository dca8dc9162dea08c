#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "floats/bounds/boxes.hpp"
#include "floats/stages.hpp"
#include "floats/witness/search.hpp"
#include "support/error.hpp"
#include "term/float_bits.hpp"
#include "term/literal_reading.hpp"
#include "term/traverse.hpp"

namespace clprove::floats {

namespace {

using solver::Equation;
using term::Tolerance;

/// A bound on |device - exact| for exact values in a range.
struct Deviation {
  Wide relative = 0;
  Wide absolute = kNoBound;
  RealRange exact = RealRange::all();

  /// The greatest share of the tolerance that it takes.
  [[nodiscard]] Wide shareOf(Tolerance tolerance) const {
    if (relative + absolute == 0 || exact.isEmpty()) return absolute < kNoBound ? 0 : kNoBound;
    const auto at = [&](Wide size) -> Wide {
      if (size == kNoBound && tolerance.relative != 0)
        return absolute < kNoBound ? relative / tolerance.relative : kNoBound;
      const Wide error = times(relative, size) + absolute;
      return error == 0 ? 0 : error / (tolerance.absolute + times(tolerance.relative, size));
    };
    const Wide nearZero =
        absolute == 0 && tolerance.absolute == 0 ? relative / tolerance.relative : 0;
    return std::max({at(exact.least()), at(exact.magnitude()), nearZero}) * (1 + 0x1p-40L);
  }
};

Deviation deviationOf(const Estimate& x) {
  if (!x.isAccurate()) return {};
  return {x.error.relative,
          ErrorBound{0, x.error.root, x.error.absolute}.upTo(x.exact.numbers.magnitude()),
          x.exact.numbers};
}

class Accuracy {
 public:
  Accuracy(Knowledge& knowledge, GoalNumbers goals)
      : knowledge_(knowledge), problem_(knowledge.problem), store_(problem_.store), goals_(goals) {}

  Ruling decide() {
    requireRanges();
    if (problem_.isRelaxed) {
      return findExcess(goals_, {})
          .value_or(Ruling{
              .goal = goals_[0],
              .reason =
                  "the build options let a compiler rewrite its formula, so its error has no bound",
              .help = "build without -cl-fast-relaxed-math and its like"});
    }
    std::vector<std::size_t> unlike;
    std::ranges::copy_if(goals_, std::back_inserter(unlike), [&](std::size_t goal) {
      return problem_.goals[goal].actual != problem_.goals[goal].expected;
    });
    const Ruling equality =
        problem_.areEqual ? Ruling{Status::Unsat} : decideEquality(knowledge_, unlike);
    problem_.budget.burn(0);
    const bool areEqual = equality.status == Status::Unsat && equality.assumptions.empty();
    if (areEqual && hasLiterals(unlike)) prepareForLiterals();
    std::vector<term::Assignment> hints;
    if (equality.status == Status::Sat) hints.push_back(equality.witness);

    std::vector<std::size_t> open;
    std::ranges::copy_if(goals_, std::back_inserter(open), [&](std::size_t goal) {
      return !isWithin(rereading_ ? *rereading_ : knowledge_.analysis,
                       ofReference_ ? &*ofReference_ : nullptr, problem_.goals[goal],
                       toleranceOf(goal), areEqual);
    });
    if (auto found = findExcess(open, hints)) return *found;
    for (const std::size_t goal : open) {
      if (isWithinOnBoxes(goal, areEqual, hints)) continue;
      if (auto found = findExcess({&goal, 1}, hints)) return *found;
      return giveUp(goal, areEqual);
    }
    return {.status = Status::Unsat, .bound = bound_};
  }

 private:
  [[nodiscard]] Tolerance toleranceOf(std::size_t goal) const {
    return problem_.toleranceOf(goal).value_or(Tolerance());
  }

  [[nodiscard]] bool limits(Term term, Op op) const {
    return store_.node(term).op == op && store_.isConstant(store_.node(term).b);
  }

  void requireRanges() {
    std::vector<Term> roots;
    for (const std::size_t goal : goals_) roots.push_back(problem_.goals[goal].actual);
    std::set<std::string> flags;
    std::vector<Term> users = term::reachable(store_, roots);
    std::set<Term> opened;
    for (std::size_t at = 0; at < users.size(); ++at) {
      const auto fold = problem_.folds.find(users[at]);
      if (fold == problem_.folds.end() || !opened.insert(fold->first).second) continue;
      for (const auto& operand : fold->second.operands)
        std::ranges::copy(term::reachable(store_, {&operand.first, 1}), std::back_inserter(users));
    }
    // The range of a field arrives as a clamp.
    std::set<Term> clamps;
    for (const Term user : users) {
      if (limits(user, Op::FMin) && limits(store_.node(user).a, Op::FMax))
        clamps.insert(store_.node(user).a);
    }
    for (const Term user : users) {
      if (store_.node(user).op == Op::Ite || clamps.contains(user)) continue;
      for (const Term term : term::operands(store_.node(user))) {
        const Node& node = store_.node(term);
        if (!isFloatCell(store_, node)) continue;
        const term::Symbol& symbol = store_.symbol(symbolOf(store_, node));
        if (symbol.role == term::Symbol::Role::Input && !knowledge_.isBounded(term))
          flags.insert(symbol.name);
      }
    }
    std::string list;
    for (const std::string& name : flags) list += fmt::format(" --arg {}=LO..HI", name);
    if (!flags.empty())
      throw Error("a tolerance needs a range for each float that the result is computed from; add" +
                  list + ", or give the range in the model");
  }

  [[nodiscard]] bool hasLiterals(GoalNumbers goals) const {
    std::vector<Term> roots;
    for (const std::size_t goal : goals)
      roots.insert(roots.end(), {problem_.goals[goal].actual, problem_.goals[goal].expected});
    for (const auto& entry : problem_.folds) {
      for (const auto& operand : entry.second.operands) roots.push_back(operand.first);
    }
    return std::ranges::any_of(term::reachable(store_, roots), [&](Term term) {
      return std::isfinite(valueOf(store_, term).value_or(NAN)) &&
             term::roundingOfLiteral(store_.type(term), store_.immediate(term)) != 0;
    });
  }

  /// The sides may be equal only with their constants read as they were meant. Both are then
  /// measured against that reading.
  void prepareForLiterals() {
    options_.rereadsConstants = true;
    rereading_.emplace(problem_, options_);
    Analysis::Options unrounded = options_;
    unrounded.rounder.isOn = false;
    ofReference_.emplace(problem_, unrounded);
  }

  static Deviation measure(Analysis& analysis, Analysis* ofReference, const Equation& goal,
                           bool areEqual) {
    const Estimate& actual = analysis.of(goal.actual);
    const Deviation own = deviationOf(actual);
    if (goal.actual == goal.expected || (areEqual && ofReference == nullptr)) return own;
    if (!areEqual) {
      const FloatRange& expected = analysis.of(goal.expected).exact;
      if (!actual.isAccurate() || actual.exact.mayBeSpecial() || expected.mayBeSpecial()) return {};
      return {0, actual.absoluteError() + (actual.exact.numbers + -expected.numbers).magnitude(),
              expected.numbers};
    }
    const Deviation theirs = deviationOf(ofReference->of(goal.expected));
    if (theirs.relative >= 0.5) return {};
    const Wide relative = (own.relative + theirs.relative) / (1 - theirs.relative);
    const RealRange exact =
        own.exact + RealRange::around(static_cast<double>(
                        2 * (theirs.absolute + times(theirs.relative, own.exact.magnitude()))));
    return {relative, (own.absolute + theirs.absolute) * (1 + relative), meet(exact, theirs.exact)};
  }

  bool isWithin(Analysis& analysis, Analysis* ofReference, const Equation& goal,
                Tolerance tolerance, bool areEqual) {
    const Deviation deviation = measure(analysis, ofReference, goal, areEqual);
    const Wide share = deviation.shareOf(tolerance);
    if (!(share <= 1)) return false;
    const bool isPlain =
        deviation.relative <= tolerance.relative && deviation.absolute <= tolerance.absolute;
    const auto raise = [](double& bound, Wide value) {
      if (value > bound) bound = std::nextafter(static_cast<double>(value), term::kInfinite);
    };
    raise(bound_.relative, isPlain ? deviation.relative : share * tolerance.relative);
    raise(bound_.absolute, isPlain ? deviation.absolute : share * tolerance.absolute);
    return true;
  }

  bool isWithinOnBoxes(std::size_t goal, bool areEqual, std::vector<term::Assignment>& hints) {
    constexpr unsigned kMostBoxes = 1 << 16;
    const Tolerance tolerance = toleranceOf(goal);
    const auto test = [=, this](Analysis& part, const Equation& sides) {
      if (!ofReference_) return isWithin(part, nullptr, sides, tolerance, areEqual);
      Analysis::Options unrounded = part.options();
      unrounded.rounder.isOn = false;
      Analysis ofReference(problem_, unrounded);
      return isWithin(part, &ofReference, sides, tolerance, areEqual);
    };
    Boxes& boxes = boxes_
                       .try_emplace({tolerance.relative, tolerance.absolute}, problem_,
                                    knowledge_.analysis, options_, test, kMostBoxes)
                       .first->second;
    if (boxes.holds(problem_.goals[goal])) return true;
    hints.insert(hints.end(), boxes.hints.begin(), boxes.hints.end());
    return false;
  }

  std::optional<Ruling> findExcess(GoalNumbers goals, std::span<const term::Assignment> hints) {
    if (!problem_.folds.empty()) return std::nullopt;
    Search search{problem_};
    search.steps = 1 << 22;
    search.fails = [&](const Trace& trace, std::size_t goal) {
      const long double device = trace.onDevice(problem_.goals[goal].actual);
      const long double exact = trace.wide(problem_.goals[goal].expected);
      const Tolerance tolerance = toleranceOf(goal);
      const long double share =
          std::abs(device - exact) / (tolerance.absolute + tolerance.relative * std::abs(exact));
      if (share > worst_.share && share <= 1) worst_ = {share, std::abs(device - exact), exact};
      return exceeds(device, exact, tolerance);
    };
    search.confirm = [&](const Witness& witness) {
      const auto& [actual, expected] = problem_.goals[witness.goal];
      const auto exact = term::ExactEvaluator(store_, witness.inputs).real(expected);
      return exact && exceeds(term::toDouble(store_.type(actual),
                                             term::Evaluator(store_, witness.inputs)(actual)),
                              *exact, toleranceOf(witness.goal));
    };
    auto found = search.run(goals, hints);
    if (!found) return std::nullopt;
    return Ruling{Status::Sat, found->goal, std::move(found->inputs)};
  }

  Ruling giveUp(std::size_t goal, bool areEqual) {
    const Deviation best =
        measure(rereading_ ? *rereading_ : knowledge_.analysis,
                ofReference_ ? &*ofReference_ : nullptr, problem_.goals[goal], areEqual);
    const bool hasBound = best.relative + best.absolute < kNoBound;
    Ruling ruling{.goal = goal};
    ruling.reason =
        hasBound
            ? fmt::format(
                  "the best bound on its error, {:.3g} + {:.3g} * |exact|, is above the tolerance",
                  best.absolute, best.relative)
            : "no bound on its error was found";
    ruling.reason +=
        fmt::format("; the worst error found is {:.3g}, where the exact value is {:.3g}",
                    worst_.error, worst_.exact);
    const bool lacksFloor = hasBound && toleranceOf(goal).absolute < best.absolute &&
                            best.relative <= toleranceOf(goal).relative;
    ruling.help = lacksFloor  ? "a result near zero needs an absolute tolerance too, as a device "
                                "may flush denormals and a sum may cancel; raise --atol"
                  : !areEqual ? "the kernel and the reference differ even when nothing is rounded; "
                                "narrow the ranges, or raise the tolerance"
                  : hasBound  ? "narrow the ranges, or raise the tolerance"
                              : "keep divisors, roots and logarithms away from zero, and avoid the "
                                "native_ functions, which promise no accuracy";
    return ruling;
  }

  Knowledge& knowledge_;
  const Problem& problem_;
  Store& store_;
  GoalNumbers goals_;
  Analysis::Options options_ = knowledge_.options();
  std::optional<Analysis> rereading_;
  std::optional<Analysis> ofReference_;
  std::map<std::pair<double, double>, Boxes> boxes_;  ///< By tolerance.
  Tolerance bound_;
  struct {
    long double share = 0;
    long double error = 0;
    long double exact = 0;
  } worst_;
};

}  // namespace

Ruling decideAccuracy(Knowledge& knowledge, GoalNumbers goals) {
  return goals.empty() ? Ruling{Status::Unsat} : Accuracy(knowledge, goals).decide();
}

}  // namespace clprove::floats
