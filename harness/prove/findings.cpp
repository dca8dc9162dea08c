#include "prove/findings.hpp"

#include <algorithm>

#include "prove/replayer.hpp"

namespace clprove::prove {

using plan::Kind;

namespace {

/// Each explanation takes a few more replays.
constexpr std::size_t kMostExplained = 8;

}  // namespace

Findings::Findings(const Task& task, explore::Session& session) : task_(task), session_(session) {
  session.isReported = [this](const explore::FaultKey& key) { return knows(key); };
}

Findings::Identity Findings::identityOf(const explore::FaultKey& key) const {
  if (key.kind == Kind::WrongResult) return {key.kind, false, {}, {}};
  const explore::Code& code = session_.codeOf(*task_.code[key.launch]);
  SourceLocation first = code.siteOf(key.pc).location;
  SourceLocation second = code.siteOf(key.otherPc).location;
  // One statement such as `a[i] += x` is several accesses, but one mistake.
  if (key.kind == Kind::DataRace || key.kind == Kind::BenignRace) first.column = second.column = 0;
  if (second < first) std::swap(first, second);
  return {key.kind, task_.plan.launches[key.launch].role == plan::Launch::Role::Reference, first,
          second};
}

void Findings::add(std::vector<explore::ReplayedFault> faults,
                   const std::optional<Inequality>& inequality) {
  const Replayer replayer = [&](const plan::Witness& witness, explore::Observer* observer) {
    return replayWitness(task_, session_, witness, observer).faults;
  };
  for (explore::ReplayedFault& fault : faults) {
    if (!known_.insert(identityOf(fault.key)).second) continue;
    if (fault.finding.severity == plan::Severity::Error && findings_.size() < kMostExplained) {
      explain(fault, task_, replayer,
              fault.key.kind == Kind::WrongResult ? inequality : std::nullopt);
    }
    session_.isRefuted |= fault.finding.severity == plan::Severity::Error;
    findings_.push_back(std::move(fault.finding));
  }
}

void Findings::confirm(const Candidate& candidate, bool leavesOrderOpen) {
  if (knows(candidate.key)) return;
  Replay replay = candidate.key.kind == Kind::WrongResult && !leavesOrderOpen
                      ? replayWitness(task_, session_, candidate.witness)
                      : replayForFaults(task_, session_, candidate.witness);
  add(std::move(replay.faults), candidate.inequality);
}

bool Findings::knows(const explore::FaultKey& key) const {
  const bool isOutdone =
      key.kind == Kind::BenignRace && hasError() &&
      known_.contains(identityOf({Kind::DataRace, key.launch, key.pc, key.otherPc}));
  return isOutdone || known_.contains(identityOf(key));
}

std::vector<plan::Finding> Findings::take() {
  // Writes that agree on one input are no consolation where they differ on another.
  const auto isOutdone = [&](const plan::Finding& finding) {
    if (finding.kind != Kind::BenignRace || !hasError()) return false;
    auto [second, first] =
        std::pair(finding.labels[0].site.location, finding.labels[1].site.location);
    first.column = second.column = 0;
    return known_.contains({Kind::DataRace, finding.inReference, first, second});
  };
  std::erase_if(findings_, isOutdone);
  // A loop that waits on a plain variable looks endless only because of its race.
  const auto isRace = [](const plan::Finding& finding) {
    return finding.kind == Kind::DataRace && finding.severity == plan::Severity::Error;
  };
  if (std::any_of(findings_.begin(), findings_.end(), isRace)) {
    std::erase_if(findings_,
                  [](const plan::Finding& finding) { return finding.kind == Kind::Deadlock; });
  }
  // A missing barrier also lets a read come before the write that initialises it; the race is
  // the cause, and kinds are listed with causes first.
  std::stable_sort(findings_.begin(), findings_.end(),
                   [](const plan::Finding& a, const plan::Finding& b) {
                     return std::tie(a.severity, a.inReference, a.kind, a.labels[0].site.location) <
                            std::tie(b.severity, b.inReference, b.kind, b.labels[0].site.location);
                   });
  return std::move(findings_);
}

}  // namespace clprove::prove
