#include "prove/prove.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "prove/any_work_item.hpp"
#include "prove/assumptions.hpp"
#include "prove/blind_walk.hpp"
#include "prove/case_check.hpp"
#include "prove/cases.hpp"
#include "prove/goals.hpp"
#include "prove/replayer.hpp"
#include "prove/trials.hpp"

namespace clprove::prove {

using plan::Verdict;

namespace {

/// After a refuted or undecided case, only this much is spent on looking for other faults.
constexpr std::uint64_t kCasesAfterFailure = 64;
constexpr std::uint64_t kItemsAfterFailure = 1 << 14;

void appendNew(std::vector<std::string>& list, const std::vector<std::string>& more) {
  for (const std::string& text : more) {
    if (std::find(list.begin(), list.end(), text) == list.end()) list.push_back(text);
  }
}

/// Checks each case of a plan, and sums up.
class Prover {
 public:
  Prover(const Task& task, const EvidenceSink& sink)
      : task_(task),
        sink_(sink),
        session_(*task.plan.terms, task.settings, task.budget),
        findings_(task, session_) {
    result_.name = task.plan.name;
    appendNew(result_.assumptions, standingAssumptions(task));
  }

  plan::Result run() {
    try {
      Cases cases(task_, session_);
      appendNew(result_.assumptions, cases.assumptions);
      if (auto attempt =
              sink_ ? std::nullopt : proveForAnyWorkItem(task_, session_, cases, findings_)) {
        record(*attempt);
        return conclude();
      }
      checkAll(cases);
      if (!gaps_.empty() && !findings_.hasError() && task_.budget.secondsLeft() > 0 &&
          cases.refine()) {
        gaps_.clear();
        checkAll(cases);
      }
    } catch (const GaveUp& reason) {
      if (gaps_.empty()) gaps_.push_back(gapFrom(reason));
    }
    return conclude();
  }

 private:
  void checkAll(const Cases& cases) {
    result_.coverage = {};
    std::uint64_t sinceFailure = 0;
    for (std::uint64_t number = 0; number < cases.count(); ++number) {
      if (findings_.hasError() || !gaps_.empty()) {
        ++sinceFailure;
        if (sinceFailure > kCasesAfterFailure || sinceFailure * cases.work() > kItemsAfterFailure)
          return;
      }
      task_.budget.check();
      if (cases.count() > 1)
        task_.budget.progress(fmt::format("case {} of {}", number + 1, cases.count()));
      const bool wantsEvidence = sink_ && !findings_.hasError() && gaps_.empty();
      Attempt attempt = checkCase(task_, session_, cases.at(number), wantsEvidence, findings_);
      if (attempt.isVacuous) continue;
      record(attempt);
      if (attempt.isProof() && attempt.evidence) sink_(*attempt.evidence);
    }
  }

  void record(Attempt& attempt) {
    plan::Coverage& coverage = result_.coverage;
    ++coverage.cases;
    coverage.schedules += attempt.coverage.schedules;
    coverage.states += attempt.coverage.states;
    coverage.claims += attempt.coverage.claims;
    coverage.claimsByZ3 += attempt.coverage.claimsByZ3;
    appendNew(coverage.arguments, attempt.coverage.arguments);
    appendNew(result_.assumptions, attempt.assumptions);
    comparesFloats_ |= attempt.comparesFloats;
    for (const auto& [name, elements] : attempt.neededElements)
      needed_[name] = std::max(needed_[name], elements);
    if (gaps_.empty()) gaps_ = std::move(attempt.gaps);
  }

  plan::Result conclude() {
    const bool isRefuted = findings_.hasError();
    if (!isRefuted && gaps_.empty() && result_.coverage.cases == 0) {
      const bool overReals = hasGoals(task_) && !task_.settings.exactFloats;
      throw Error(fmt::format("no {}input meets the assumptions, so a proof would say nothing",
                              overReals ? "finite " : ""));
    }
    result_.verdict = isRefuted       ? Verdict::Refuted
                      : gaps_.empty() ? Verdict::Proved
                                      : Verdict::Unknown;
    result_.findings = findings_.take();
    if (result_.verdict == Verdict::Unknown)
      result_.findings.insert(result_.findings.begin(), gaps_.begin(), gaps_.end());
    if (result_.verdict != Verdict::Proved) result_.coverage.arguments.clear();
    for (const auto& [name, elements] : needed_) {
      if (result_.verdict != Verdict::Proved) break;
      result_.assumptions.push_back(
          fmt::format("{} has at least {} element{}", name, elements, elements == 1 ? "" : "s"));
    }
    if (comparesFloats_ && !task_.settings.exactFloats) {
      result_.assumptions.emplace_back(
          "float results are compared over the reals: finite inputs, no overflow");
    }
    result_.coverage.claimsByZ3 =
        std::min(result_.coverage.claims,
                 result_.coverage.claimsByZ3 + session_.solver.statistics().equationsByZ3);
    return std::move(result_);
  }

  const Task& task_;
  const EvidenceSink& sink_;
  explore::Session session_;
  Findings findings_;
  plan::Result result_;
  std::vector<plan::Finding> gaps_;
  std::map<std::string, std::uint64_t> needed_;
  bool comparesFloats_ = false;
};

void requireFit(const Task& task, const plan::Witness& witness) {
  constexpr std::uint64_t kLargestSide = 1 << 16;
  const auto& launches = task.plan.launches;
  const auto isSize = [](const plan::Extent& size) {
    return std::all_of(size.begin(), size.end(),
                       [](std::uint64_t side) { return side > 0 && side <= kLargestSide; }) &&
           size[0] * size[1] * size[2] <= kLargestSide;
  };
  const auto& sizes = witness.dispatch.localSizes;
  if (sizes.size() != launches.size() || witness.dispatch.subGroupSize == 0 ||
      !std::all_of(sizes.begin(), sizes.end(), isSize) ||
      std::none_of(launches.begin(), launches.end(), [](const plan::Launch& launch) {
        return launch.role == plan::Launch::Role::Kernel;
      })) {
    throw Error("the counterexample's local sizes do not fit its launches");
  }
}

}  // namespace

std::vector<Technique> techniques() { return solver::tactics(); }

plan::Result prove(const Task& task, const EvidenceSink& sink) {
  if (auto result = sink ? std::nullopt : proveByBlindWalk(task)) return std::move(*result);
  return Prover(task, sink).run();
}

plan::Result replay(const Task& task, const plan::Witness& witness, const EvidenceSink& sink) {
  requireFit(task, witness);
  explore::Session session(*task.plan.terms, task.settings, task.budget);
  plan::Result result{.name = task.plan.name, .coverage = {.cases = 1, .schedules = 1}};
  appendNew(result.assumptions, standingAssumptions(task));
  try {
    Replay replayed = replayWitness(task, session, witness, nullptr, sink);
    if (!replayed.meetsAssumptions)
      throw Error("the counterexample's input does not meet the assumptions");
    Findings findings(task, session);
    findings.add(std::move(replayed.faults));
    result.verdict = findings.hasError() ? Verdict::Refuted : Verdict::Proved;
    result.findings = findings.take();
  } catch (const GaveUp& reason) {
    result.verdict = Verdict::Unknown;
    result.findings = {gapFrom(reason)};
  }
  return result;
}

}  // namespace clprove::prove
