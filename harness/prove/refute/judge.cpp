#include "prove/refute/judge.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "term/evaluate.hpp"
#include "term/float_bits.hpp"
#include "term/term_map.hpp"

namespace clprove::prove {

using explore::ReplayedFault;
using term::kNone;
using term::Term;

namespace {

constexpr std::size_t kMostMismatches = 8;

/// Judges goals on concrete values.
class Judge {
 public:
  Judge(const Task& task, explore::Context& context, Strictness strictness)
      : context_(context),
        view_(resultView(task)),
        strictness_(strictness),
        exact_(context.terms, context.witness->inputs) {}

  /// True only if the sides differ for certain.
  bool differ(const solver::Equation& goal) {
    term::Store& terms = context_.terms;
    if (context_.replay.hasGuessed &&
        (terms.has(goal.actual, term::kHasChoice) || terms.has(goal.expected, term::kHasChoice)))
      return false;
    if (view_ == term::View::Real) {
      return exact_.integer(
                 terms.verbatim(term::Op::Eq, term::kBool, goal.actual, goal.expected)) == 0 &&
             (strictness_ == Strictness::Exact || isBeyondRounding(goal));
    }
    const term::Type type = terms.type(goal.actual);
    const std::uint64_t actual = bits(goal.actual);
    const std::uint64_t expected = bits(goal.expected);
    return actual != expected &&
           !(type.isFloat() && term::isNan(type, actual) && term::isNan(type, expected));
  }

  plan::Mismatch show(const std::string& name, const solver::Equation& goal, term::Scalar scalar) {
    plan::Mismatch shown{name, term::formatValue(scalar, bits(goal.expected)),
                         term::formatValue(scalar, bits(goal.actual))};
    if (shown.expected == shown.actual && scalar.type.isFloat()) {
      // They differ by less than rounding hides.
      shown.expected = fmt::format("{}", exact_.real(goal.expected).value_or(0));
      shown.actual = fmt::format("{}", exact_.real(goal.actual).value_or(0));
    }
    return shown;
  }

 private:
  std::uint64_t bits(Term term) { return context_.nominal(context_.value(term)).bits; }

  /// The greatest finite magnitude on the way to a term: a sum may cancel far larger parts.
  double scaleOf(Term root) {
    const term::Store& terms = context_.terms;
    term::demand(stack_, root, [&](Term term) {
      if (scales_.get(term) != 0) return kNone;
      double scale = std::numeric_limits<double>::min();
      for (const Term operand : term::operands(terms.node(term))) {
        if (operand == kNone) continue;
        if (scales_.get(operand) == 0) return operand;
        scale = std::max(scale, scales_.get(operand));
      }
      if (const term::Type type = terms.type(term);
          type.isFloat() && term::isFinite(type, bits(term)))
        scale = std::max(scale, std::abs(term::toDouble(type, bits(term))));
      scales_[term] = scale;
      return kNone;
    });
    return scales_.get(root);
  }

  bool isBeyondRounding(const solver::Equation& goal) {
    const term::Store& terms = context_.terms;
    const term::Type type = terms.type(goal.actual);
    if (!type.isFloat())
      return !terms.has(goal.actual, term::kHasFloat) && !terms.has(goal.expected, term::kHasFloat);
    // Room for the errors of many constants, which may be floats even in a result of doubles.
    const double tolerance = type == term::kF16 ? 0x1p-4 : 0x1p-14;
    const double gap =
        term::toDouble(type, bits(goal.actual)) - term::toDouble(type, bits(goal.expected));
    return std::abs(gap) > tolerance * std::max(scaleOf(goal.actual), scaleOf(goal.expected));
  }

  explore::Context& context_;
  term::View view_;
  Strictness strictness_;
  term::ExactEvaluator exact_;
  term::TermMap<double> scales_;
  std::vector<Term> stack_;
};

}  // namespace

void judgeGoals(const Task& task, explore::Context& context, const Goals& goals,
                Strictness strictness) {
  Judge judge(task, context, strictness);
  std::vector<std::size_t> failed;
  for (std::size_t goal = 0; goal < goals.open().size() && failed.size() < kMostMismatches;
       ++goal) {
    if (judge.differ(goals.open()[goal])) failed.push_back(goal);
  }
  if (failed.empty()) return;
  ReplayedFault fault;
  plan::Finding& finding = fault.finding;
  for (const std::size_t goal : failed) {
    if (goals.scalarOf(goal).type == term::kBool) continue;
    finding.explanation.mismatches.push_back(
        judge.show(goals.nameOf(goal), goals.open()[goal], goals.scalarOf(goal)));
  }
  const std::size_t first = failed.front();
  const std::string name = goals.nameOf(first);
  if (goals.sourceOf(first) == Goals::Source::Output) {
    finding.message = fmt::format("wrong result: {} is never written", name);
  } else if (goals.scalarOf(first).type == term::kBool) {
    finding.message = name.empty() ? "wrong result: a claim does not hold"
                                   : fmt::format("wrong result: {} does not hold", name);
  } else {
    const plan::Mismatch& shown = finding.explanation.mismatches.front();
    finding.message = fmt::format("wrong result: {} is {}, but should be {}",
                                  name.empty() ? "the result" : name, shown.actual, shown.expected);
  }
  finding.labels.push_back(goals.labelOf(first));
  context.fault(wrongResultKey(task), term::kTrue, [&] { return fault; });
}

}  // namespace clprove::prove
