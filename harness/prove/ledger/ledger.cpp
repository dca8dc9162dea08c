#include "prove/ledger/ledger.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "prove/ledger/assumptions.hpp"
#include "prove/ledger/cases.hpp"
#include "prove/ledger/goals.hpp"
#include "support/invariant.hpp"
#include "support/text.hpp"

namespace clprove::prove {

namespace {

void appendNew(std::vector<std::string>& list, const std::vector<std::string>& more) {
  for (const std::string& text : more) {
    if (std::ranges::find(list, text) == list.end()) list.push_back(text);
  }
}

std::string describe(floats::Caveats caveats) {
  if ((caveats & floats::kNoRounding) == 0) return "float inputs with no range are finite";
  std::vector<std::string> conditions;
  if ((caveats & floats::kFiniteInputs) != 0) conditions.emplace_back("finite inputs");
  if ((caveats & floats::kNoOverflow) != 0) conditions.emplace_back("no overflow");
  return "float results are compared over the reals" + std::string(conditions.empty() ? "" : ": ") +
         join(conditions, ", ");
}

}  // namespace

void Discharge::addFloats(floats::Caveats more, const std::optional<term::Tolerance>& bound) {
  caveats |= more;
  if (!bound) return;
  const term::Tolerance old = errorBound.value_or(*bound);
  errorBound = {std::max(old.relative, bound->relative), std::max(old.absolute, bound->absolute)};
}

Ledger::Ledger(const Task& task)
    : task_(task), required_(hasGoals(task) ? kAllDuties : kSafety | kTermination) {
  appendNew(total_.assumptions, standingAssumptions(task));
}

void Ledger::open(const Cases& cases) {
  ofCases_.assign(cases.count(), 0);
  closedCases_ = 0;
  casesAreAll_ = !cases.omission();
  total_.coverage = {};
  appendNew(total_.assumptions, cases.assumptions);
}

void Ledger::enter(Scope scope, Duties covers, const Discharge& discharge) {
  if (covers == 0 || discharge.inputs == Inputs::Unknown || (scope && !isOpen(*scope))) return;
  const Duties shown = discharge.inputs == Inputs::None ? kAllDuties : discharge.duties & covers;
  // Runs differ in what they assume and infer, so one of them must show all.
  if ((shown & required_) != required_) return;
  (scope ? ofCases_.at(*scope) : ofWholePlan_) = shown;
  closedCases_ += scope ? 1 : 0;
  if (discharge.inputs == Inputs::None) return;
  // It stands alone, so what the cases inferred is no part of it.
  if (!scope) total_.neededElements.clear();

  total_.inputs = std::max(total_.inputs, discharge.inputs);
  total_.addFloats(discharge.caveats, discharge.errorBound);
  appendNew(total_.assumptions, discharge.assumptions);
  for (const auto& [name, elements] : discharge.neededElements)
    total_.neededElements[name] = std::max(total_.neededElements[name], elements);
  plan::Coverage& coverage = total_.coverage;
  if (!scope) coverage = {};
  ++coverage.cases;
  coverage.schedules += discharge.coverage.schedules;
  coverage.states += discharge.coverage.states;
  coverage.claims += discharge.coverage.claims;
  coverage.claimsByZ3 += discharge.coverage.claimsByZ3;
  appendNew(coverage.arguments, discharge.coverage.arguments);
}

bool Ledger::isOpen(std::uint64_t number) const {
  return ofWholePlan_ == 0 && ofCases_.at(number) == 0;
}

bool Ledger::isComplete() const {
  return ofWholePlan_ != 0 || (casesAreAll_ && closedCases_ == ofCases_.size());
}

plan::Result Ledger::close(std::vector<plan::Finding> faults,
                           std::vector<plan::Finding> gaps) const {
  plan::Result result{.name = task_.plan.name,
                      .assumptions = total_.assumptions,
                      .findings = std::move(faults),
                      .coverage = total_.coverage};
  const bool overReals = hasGoals(task_) && !task_.settings.exactFloats;
  if (std::ranges::count(result.findings, plan::Severity::Error, &plan::Finding::severity) != 0) {
    result.verdict = plan::Verdict::Refuted;
    result.coverage.arguments.clear();
  } else if (!isComplete()) {
    CLPROVE_ASSERT(!gaps.empty());
    result.verdict = plan::Verdict::Unknown;
    result.findings.insert(result.findings.begin(), gaps.begin(), gaps.end());
    result.coverage.arguments.clear();
  } else if (total_.inputs != Inputs::Some) {
    throw Error(fmt::format("no {}input meets the assumptions, so a proof would say nothing",
                            overReals ? "finite " : ""));
  } else {
    result.verdict = plan::Verdict::Proved;
    result.errorBound = total_.errorBound;
    for (const auto& [name, elements] : total_.neededElements) {
      result.assumptions.push_back(
          fmt::format("{} has at least {} element{}", name, elements, elements == 1 ? "" : "s"));
    }
  }
  if (total_.caveats != 0 && result.verdict != plan::Verdict::Refuted)
    result.assumptions.push_back(describe(total_.caveats));
  return result;
}

plan::Finding gapFrom(const GaveUp& reason) {
  plan::Finding finding{
      .kind = reason.reason == GaveUp::Reason::Limit ? plan::Kind::Limit : plan::Kind::Unsupported,
      .message = reason.what(),
      .help = reason.help};
  if (reason.location.line != 0) finding.labels.push_back({{reason.location, {}}, {}});
  return finding;
}

}  // namespace clprove::prove
