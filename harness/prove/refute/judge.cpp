#include "prove/refute/judge.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "prove/refute/float_origins.hpp"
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
  Judge(const Task& task, explore::Context& context, explore::Execution& execution,
        explore::World& world, Strictness strictness)
      : task_(task),
        context_(context),
        execution_(execution),
        world_(world),
        view_(resultView(task)),
        strictness_(strictness),
        exact_(context.terms, context.witness->inputs, term::ExactEvaluator::Tests::Rounded) {}

  /// True only if the goal fails for certain.
  bool fails(const solver::Equation& goal, const std::optional<term::Tolerance>& tolerance) {
    term::Store& terms = context_.terms;
    if (context_.replay.hasGuessed &&
        (terms.has(goal.actual, term::kHasChoice) || terms.has(goal.expected, term::kHasChoice)))
      return false;
    if (tolerance) {
      const std::optional<long double> exact = exact_.real(goal.expected);
      return exact && floats::exceeds(onDevice(goal.actual), *exact, *tolerance);
    }
    if (seeksSpoiled()) return isSpoiled(goal);
    if (goal.actual == goal.expected) return false;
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

  [[nodiscard]] bool seeksSpoiled() const {
    return context_.witness->floats == plan::Witness::Floats::Spoiled;
  }

  /// `isOnDevice` says that the fault is in how a device computes it.
  plan::Mismatch show(const std::string& name, const solver::Equation& goal, term::Scalar scalar,
                      bool isOnDevice) {
    constexpr unsigned kMostDigits = 1 << 10;
    plan::Mismatch shown{name, term::formatValue(scalar, bits(goal.expected)),
                         term::formatValue(scalar, bits(goal.actual))};
    if (!scalar.type.isFloat()) {
      const auto exactly = [&](Term side) {
        return term::formatValue(scalar, exact_.integer(side).value_or(bits(side)));
      };
      if (shown.expected == shown.actual)
        shown = {name, exactly(goal.expected), isOnDevice ? shown.actual : exactly(goal.actual)};
      return shown;
    }
    const auto exactly = [&](Term side, unsigned digits) {
      const std::string text = exact_.decimal(side, digits);
      return text.empty() ? fmt::format("{}", exact_.real(side).value_or(NAN)) : text;
    };
    if (isOnDevice) shown.expected = exactly(goal.expected, scalar.type == term::kF64 ? 17 : 9);
    // They may differ by less than rounding hides.
    for (unsigned digits = 17; shown.expected == shown.actual && digits < kMostDigits;
         digits += digits / 2) {
      shown.expected = exactly(goal.expected, digits);
      shown.actual = exactly(
          isOnDevice ? context_.terms.constant(scalar.type, bits(goal.actual)) : goal.actual,
          digits);
    }
    return shown;
  }

  /// Where a special value arose, or else the error of a device.
  void addOrigin(const solver::Equation& goal, bool isOnDevice, plan::Finding& finding) {
    const term::Type type = context_.terms.type(goal.actual);
    std::optional<FloatOrigin> origin;
    if (type.isFloat() && (isOnDevice || !std::isfinite(onDevice(goal.actual)))) {
      const floats::Trace trace = traceOf(context_, goal.actual);
      const long double exact = exact_.real(goal.expected).value_or(NAN);
      if (std::abs(trace.wide(goal.actual) - exact) >
          std::abs(trace.wide(goal.actual) - trace.onDevice(goal.actual))) {
        finding.notes.emplace_back("most of the difference remains when nothing is rounded");
        return;
      }
      origin = locate(context_, execution_, trace, trace.blame(goal.actual));
    } else if (type == term::kBool && storedSpecial()) {
      finding.notes.push_back(special_->text);
      origin = special_->origin;
    }
    if (origin) finding.labels.push_back(origin->label);
  }

 private:
  std::uint64_t bits(Term term) { return context_.nominal(context_.value(term)).bits; }
  double onDevice(Term term) { return term::toDouble(context_.terms.type(term), bits(term)); }

  bool storedSpecial() {
    if (!std::exchange(hasSoughtSpecial_, true))
      special_ = findStoredSpecial(task_, context_, execution_, world_);
    return special_.has_value();
  }

  bool isSpoiled(const solver::Equation& goal) {
    constexpr unsigned kMostTraced = 64;
    // The replay has made an integer of its floats long since.
    if (!context_.terms.type(goal.actual).isFloat())
      return exact_.integer(goal.expected).value_or(bits(goal.actual)) != bits(goal.actual) &&
             storedSpecial();
    const std::optional<long double> exact = exact_.real(goal.expected);
    if (!exact || !floats::exceeds(onDevice(goal.actual), *exact, {0x1p-5}) ||
        ++traced_ > kMostTraced)
      return false;
    return floats::isSpoiled(context_.terms, traceOf(context_, goal.actual), goal.actual, *exact);
  }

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
    const double tolerance = type == term::kBF16 ? 0x1p-2 : type == term::kF16 ? 0x1p-4 : 0x1p-14;
    const double gap =
        term::toDouble(type, bits(goal.actual)) - term::toDouble(type, bits(goal.expected));
    return std::abs(gap) > tolerance * std::max(scaleOf(goal.actual), scaleOf(goal.expected));
  }

  const Task& task_;
  explore::Context& context_;
  explore::Execution& execution_;
  explore::World& world_;
  term::View view_;
  Strictness strictness_;
  term::ExactEvaluator exact_;
  term::TermMap<double> scales_;
  std::vector<Term> stack_;
  unsigned traced_ = 0;
  bool hasSoughtSpecial_ = false;
  std::optional<StoredSpecial> special_;
};

}  // namespace

void judgeFiniteness(const Task& task, explore::Context& context, explore::Execution& execution,
                     explore::World& world) {
  const std::optional<StoredSpecial> special = findStoredSpecial(task, context, execution, world);
  if (!special) return;
  const auto& [launch, pc, workItem] = special->origin.maker;
  context.fault({plan::Kind::NonFinite, launch, pc, pc}, term::kTrue, [&, workItem = workItem] {
    return ReplayedFault{
        .finding = {.message = special->text + ", although every input is finite",
                    .labels = {special->origin.label},
                    .help =
                        "guard the operation, or say with --arg NAME=LO..HI which inputs occur"},
        .workItems = {workItem}};
  });
}

void judgeGoals(const Task& task, explore::Context& context, explore::Execution& execution,
                explore::World& world, Strictness strictness) {
  const Goals goals(task, context, execution, world);
  Judge judge(task, context, execution, world, strictness);
  const auto isOnDevice = [&](std::size_t goal) {
    return judge.seeksSpoiled() || goals.toleranceOf(goal);
  };
  std::vector<std::size_t> failed;
  for (std::size_t goal = 0; goal < goals.open().size() && failed.size() < kMostMismatches;
       ++goal) {
    if (judge.fails(goals.open()[goal], goals.toleranceOf(goal))) failed.push_back(goal);
  }
  if (failed.empty()) return;
  ReplayedFault fault;
  plan::Finding& finding = fault.finding;
  for (const std::size_t goal : failed) {
    if (goals.scalarOf(goal).type == term::kBool) continue;
    finding.explanation.mismatches.push_back(
        judge.show(goals.nameOf(goal), goals.open()[goal], goals.scalarOf(goal), isOnDevice(goal)));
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
  if (goals.sourceOf(first) != Goals::Source::Output)
    judge.addOrigin(goals.open()[first], isOnDevice(first), finding);
  if (const auto tolerance = goals.toleranceOf(first)) {
    finding.notes.push_back(fmt::format("the tolerance is {} + {} * |exact|", tolerance->absolute,
                                        tolerance->relative));
  } else if (judge.seeksSpoiled()) {
    finding.notes.emplace_back("the result is right over the reals, but a device has only floats");
    finding.help = "rescale or clamp before that operation, use a wider type, or narrow the ranges";
  }
  context.fault(wrongResultKey(task), term::kTrue, [&] { return fault; });
}

}  // namespace clprove::prove
