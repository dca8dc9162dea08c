#include "driver/application/family.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <span>

#include "device/run_file.hpp"
#include "driver/application/launch_plan.hpp"
#include "driver/application/scalar_ranges.hpp"
#include "driver/failure.hpp"
#include "support/text.hpp"

namespace clprove::driver {
namespace {

/// Places in a family.
using Members = std::span<const std::size_t>;

/// The fields of the parameters that differ within a family.
class Variation {
 public:
  Variation(const std::vector<Recorded>& family, const Program& program, const ir::Function& kernel)
      : family_(family), program_(program), kernel_(kernel), everyone_(family.size()) {
    std::iota(everyone_.begin(), everyone_.end(), 0);
    // Planning the first one throws if its arguments do not suit the kernel.
    planLaunch(family[0].distinct.launch, program, kernel);
    for (std::size_t index = 0; index < kernel.parameters.size(); ++index) {
      const auto valueIn = [&](const Recorded& one) -> auto& {
        return one.distinct.launch.arguments[index].value;
      };
      if (std::ranges::all_of(family,
                              [&](auto& one) { return valueIn(one) == valueIn(family[0]); }))
        continue;
      const ir::Parameter& parameter = kernel.parameters[index];
      if (parameter.kind != ir::Parameter::Kind::Value)
        throw GaveUp(
            GaveUp::Reason::Unsupported,
            fmt::format("the argument for '{}' is of a kind that is not captured", parameter.name));
      parameters_.insert(index);
      for (const term::Field& field : parameter.layout.fields) {
        Series& series = series_.emplace_back(Series{parameter.name + field.path, field.scalar});
        for (const Recorded& one : family)
          series.values.push_back(device::load(valueIn(one), field.offset, field.scalar.type));
      }
    }
    std::ranges::stable_sort(everyone_, [&](std::size_t a, std::size_t b) {
      for (const Series& series : series_)
        if (series.values[a] != series.values[b])
          return isBelow(series.scalar, series.values[a], series.values[b]);
      return false;
    });
  }

  /// By rising scalars.
  [[nodiscard]] Members everyone() const { return everyone_; }

  [[nodiscard]] std::string describe(Members members) const {
    std::vector<std::string> parts;
    for (const Series& series : seriesOf(members)) parts.push_back(driver::describe(series));
    return members.size() == 1 ? join(parts, "; ")
                               : fmt::format("the {} launches that the program made, with {}",
                                             members.size(), join(parts, "; "));
  }

  /// Covers these launches, and if there are several, others between them.
  [[nodiscard]] plan::Plan planOver(Members members) const {
    plan::Plan plan = planFor(members);
    bind(plan, generalise(seriesOf(members), *plan.terms));
    return plan;
  }

  [[nodiscard]] plan::Plan openPlan() const {
    plan::Plan plan = planFor(everyone_);
    std::vector<term::Term> inputs;
    inputs.reserve(series_.size());
    for (const Series& series : series_)
      inputs.push_back(plan.terms->input(plan.terms->addSymbol({series.name, series.scalar})));
    bind(plan, inputs);
    return plan;
  }

  /// Makes a witness of one launch fit the open plan, whose buffers have the same symbols.
  void complete(plan::Witness& witness, std::size_t member, const plan::Plan& open) const {
    auto series = series_.begin();
    for (const std::size_t index : parameters_)
      for (const term::Term input :
           std::get<plan::ValueArgument>(open.launches[0].arguments[index]).fields)
        witness.inputs.cells[{open.terms->node(input).c, 0}] = (series++)->values[member];
  }

 private:
  [[nodiscard]] std::vector<Series> seriesOf(Members members) const {
    std::vector<Series> all;
    for (const Series& whole : series_) {
      Series& part = all.emplace_back(Series{whole.name, whole.scalar});
      for (const std::size_t member : members) part.values.push_back(whole.values[member]);
    }
    return all;
  }

  [[nodiscard]] plan::Plan planFor(Members members) const {
    plan::Plan plan = planLaunch(family_[0].distinct.launch, program_, kernel_, parameters_);
    plan.assumptions.push_back({.text = describe(members)});
    return plan;
  }

  void bind(plan::Plan& plan, const std::vector<term::Term>& terms) const {
    auto next = terms.begin();
    for (const std::size_t index : parameters_)
      for (term::Term& field :
           std::get<plan::ValueArgument>(plan.launches[0].arguments[index]).fields)
        field = *next++;
  }

  const std::vector<Recorded>& family_;
  const Program& program_;
  const ir::Function& kernel_;
  std::vector<std::size_t> everyone_;
  std::set<std::size_t> parameters_;
  std::vector<Series> series_;  ///< For each field of those.
};

class FamilyProof {
 public:
  FamilyProof(const prove::Task& task, const std::vector<Recorded>& family, const Trust& trust)
      : task_(task),
        family_(family),
        trust_(trust),
        variation_(family, task.plan.programs[0], *task.code[0]),
        pins_(task.plan.buffers.size()) {}

  plan::Result run() && {
    total_ = decideOne(0);
    decide(variation_.everyone());
    if (total_.verdict >= plan::Verdict::Refuted) return std::move(total_);
    total_.assumptions.push_back(variation_.describe(variation_.everyone()));
    if (leftOut_ > 0)
      merge(unknownResult("", {GaveUp::Reason::Limit,
                               fmt::format("{} of these launches were not checked", leftOut_),
                               "run the program on a smaller input, or raise --timeout"}));
    return std::move(total_);
  }

 private:
  static constexpr std::size_t kLeastRange = 4;
  static constexpr double kLeastSecondsOfRange = 5;

  [[nodiscard]] bool isOver() const {
    return total_.verdict >= plan::Verdict::Refuted || undecided_ >= capture::kLeastFamily ||
           task_.budget.secondsLeft() == 0;
  }

  /// At most the time of one check.
  [[nodiscard]] Budget budgetOf(double seconds) const {
    const double timeout = task_.settings.timeoutSeconds / capture::kLeastFamily;
    return shareOf(
        task_, std::min({seconds, task_.budget.secondsLeft(), timeout > 0 ? timeout : seconds}));
  }

  [[nodiscard]] bool isNew(const plan::Finding& finding) const {
    return std::ranges::none_of(total_.findings, [&](const plan::Finding& known) {
      return known.kind == finding.kind && known.labels.empty() == finding.labels.empty() &&
             (known.labels.empty() ? known.message == finding.message
                                   : known.labels[0].site == finding.labels[0].site);
    });
  }

  void merge(plan::Result part) {
    if (part.verdict >= plan::Verdict::Refuted) {
      total_ = std::move(part);
      return;
    }
    const auto addNew = [&](std::vector<std::string>& all, const std::vector<std::string>& more) {
      for (const std::string& text : more)
        if (std::ranges::count(all, text) == 0) all.push_back(text);
    };
    total_.verdict = std::max(total_.verdict, part.verdict);
    addNew(total_.assumptions, part.assumptions);
    addNew(total_.coverage.arguments, part.coverage.arguments);
    total_.coverage.cases += part.coverage.cases;
    total_.coverage.schedules += part.coverage.schedules;
    total_.coverage.states += part.coverage.states;
    for (plan::DeviceCheck& check : part.deviceChecks)
      total_.deviceChecks.push_back(std::move(check));
    for (plan::Finding& finding : part.findings)
      if (isNew(finding)) total_.findings.push_back(std::move(finding));
  }

  plan::Result decideOne(std::size_t member) {
    const plan::Plan plan = variation_.planOver({&member, 1});
    const std::string scalars = variation_.describe({&member, 1});
    Recorded recorded = family_[member];
    recorded.isCompared &= member == 0;
    const Budget budget = budgetOf(task_.budget.secondsLeft());
    Decision decision =
        decideRecorded({plan, task_.code, task_.settings, budget}, recorded, trust_);
    secondsOfOne_ = budget.secondsSpent();
    for (plan::Finding& finding : decision.result.findings) {
      if (finding.witness) variation_.complete(*finding.witness, member, task_.plan);
      finding.notes.push_back(
          fmt::format("this is in launch {} of {} that differ only in their scalars, with {}",
                      member + 1, family_.size(), scalars));
    }
    if (decision.result.verdict < plan::Verdict::Refuted)
      std::erase(decision.result.assumptions, scalars);
    if (!decision.safeWith) ++undecided_;
    for (std::size_t buffer = 0; decision.safeWith && buffer < pins_.size(); ++buffer)
      pins_[buffer] = pins_[buffer] || (*decision.safeWith)[buffer];
    return std::move(decision.result);
  }

  /// It takes as supplied only the buffers that the result so far already rests on.
  [[nodiscard]] plan::Result proveRange(Members members) const {
    capture::DistinctLaunch all;
    for (const std::size_t member : members)
      for (const capture::Contents& contents : family_[member].distinct.contents)
        all.contents.push_back({contents.before});
    const plan::Plan plan = variation_.planOver(members);
    // It is worth the time that its launches would take one by one.
    const Budget budget = budgetOf(std::max(kLeastSecondsOfRange, members.size() * secondsOfOne_));
    plan::Result result =
        proveRecorded({plan, task_.code, task_.settings, budget}, {family_[0].journal, all}, pins_);
    std::erase(result.assumptions, variation_.describe(members));
    return result;
  }

  void decide(Members members) {
    // Where ranges keep failing, short ones cost more than they save.
    if (members.size() >= kLeastRange && !isOver() &&
        members.size() * secondsOfOne_ > kLeastRange * secondsOfFailure_) {
      const double start = task_.budget.secondsSpent();
      plan::Result result = proveRange(members);
      // A warning too must come from a launch that was made.
      if (result.verdict == plan::Verdict::Proved &&
          std::ranges::none_of(result.findings, [&](const auto& one) { return isNew(one); }))
        return merge(std::move(result));
      if (result.verdict != plan::Verdict::Unknown) {
        secondsOfFailure_ = task_.budget.secondsSpent() - start;
        decide(members.first(members.size() / 2));
        return decide(members.subspan(members.size() / 2));
      }
    }
    for (const std::size_t member : members) {
      if (member == 0) continue;
      if (isOver())
        ++leftOut_;
      else
        merge(decideOne(member));
    }
  }

  const prove::Task& task_;
  const std::vector<Recorded>& family_;
  const Trust& trust_;
  const Variation variation_;
  Pins pins_;
  plan::Result total_;
  double secondsOfOne_ = 0;      ///< Of the last launch that was decided alone,
  double secondsOfFailure_ = 0;  ///< and of the last range that was halved.
  std::size_t undecided_ = 0;
  std::size_t leftOut_ = 0;
};

}  // namespace

plan::Plan planFamily(const std::vector<Recorded>& family, const Program& program,
                      const ir::Function& kernel) {
  return Variation(family, program, kernel).openPlan();
}

plan::Result decideFamily(const prove::Task& task, const std::vector<Recorded>& family,
                          const Trust& trust) {
  return FamilyProof(task, family, trust).run();
}

}  // namespace clprove::driver
