#include "prove/refute/findings.hpp"

#include <algorithm>
#include <utility>

#include "prove/refute/explain/explain.hpp"
#include "prove/refute/explain/reduce.hpp"
#include "prove/refute/replayer.hpp"
#include "prove/refute/trials.hpp"

namespace clprove::prove {

using plan::Kind;

namespace {

/// Each explanation takes a few more replays.
constexpr std::size_t kMostExplained = 8;
constexpr std::size_t kMostInputsShown = 48;
constexpr unsigned kMostShrinkingRuns = 48;
constexpr std::uint64_t kWorkOfShrinking = 1 << 21;
constexpr std::uint64_t kWorkOfWholeGroups = 1 << 16;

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
  announce(faults);
  for (explore::ReplayedFault& fault : faults) {
    if (!known_.insert(identityOf(fault.key)).second) continue;
    const Cause cause(fault);
    const auto same =
        std::ranges::find_if(causes_, [&](const Cause& known) { return known.isSameAs(cause); });
    if (same != causes_.end()) {
      addRepetition(findings_[same - causes_.begin()], fault.finding);
      continue;
    }
    causes_.push_back(cause);
    if (fault.finding.severity == plan::Severity::Error && findings_.size() < kMostExplained) {
      explain(fault, task_, replayer,
              fault.key.kind == Kind::WrongResult ? inequality : std::nullopt);
    }
    session_.isRefuted |= fault.finding.severity == plan::Severity::Error;
    findings_.push_back(std::move(fault.finding));
  }
}

void Findings::announce(const std::vector<explore::ReplayedFault>& faults) {
  if (!task_.onRefuted || !firstError(faults) || std::exchange(hasAnnounced_, true)) return;
  std::vector<plan::Finding> soFar;
  for (const explore::ReplayedFault& fault : faults) {
    if (fault.finding.severity == plan::Severity::Error) soFar.push_back(fault.finding);
  }
  task_.onRefuted(Ledger(task_).close(std::move(soFar), {}));
}

void Findings::confirm(Candidate candidate) {
  const auto replay = [&](const plan::Witness& witness) {
    if (knows(candidate.key)) return;
    // Under another order, its input need not show the difference that it was chosen for.
    const bool isExact = candidate.key.kind == Kind::WrongResult && !candidate.leavesOrderOpen;
    Replay seen = isExact ? replayWitness(task_, session_, witness)
                          : replayForFaults(task_, session_, witness);
    // A solver sets each cell that its question mentions, whether or not the fault needs it.
    if (candidate.key.kind != Kind::WrongResult && witness.inputs.cells.size() > kMostInputsShown &&
        firstError(seen.faults))
      return confirmSeeded(witness);
    add(std::move(seen.faults), candidate.inequality);
  };
  // Whole groups that run to their end make for a fuller report.
  if (!candidate.witness.leaders.empty() && !candidate.isTolerated) {
    plan::Witness whole = candidate.witness;
    whole.leaders.clear();
    std::vector<explore::ReplayedFault> faults;
    try {
      const Fuel fuel(task_.budget, kWorkOfWholeGroups);
      faults = replayForFaults(task_, session_, whole).faults;
    } catch (const GaveUp&) {
      // The leaders alone may get there.
    }
    add(std::move(faults));
  }
  replay(candidate.witness);
  if (candidate.leavesDataOpen && !hasError()) {
    if (const auto other = varyContents(task_, session_, candidate.witness)) confirmSeeded(*other);
  }
  if (!candidate.leavesOrderOpen) return;
  // These two show most faults of order at any size, with no search.
  for (const bool delays : {false, true}) {
    candidate.witness.reversed = !delays;
    candidate.witness.delaysAtomics = delays;
    if (!hasError()) replay(candidate.witness);
  }
}

void Findings::confirmSeeded(plan::Witness witness, const std::string& note) {
  std::vector<explore::ReplayedFault> faults = replayForFaults(task_, session_, witness).faults;
  announce(faults);
  const std::optional<explore::FaultKey> fault = firstError(faults);
  std::vector<term::Assignment::Cell> cells;
  // A scalar with a range is a size, without which the report would be hard to follow.
  const auto mayGo = [&](const term::Assignment::Cell& cell) {
    const term::Symbol& symbol = session_.terms.symbol(cell.first);
    return symbol.isArray || (!symbol.range && witness.inputs.cells.at(cell) != 0);
  };
  for (const auto& [cell, bits] : witness.inputs.cells) {
    if (mayGo(cell)) cells.push_back(cell);
  }
  const auto showsWith = [&](const std::vector<term::Assignment::Cell>& kept) {
    plan::Witness smaller = witness;
    std::erase_if(smaller.inputs.cells, [&](const auto& entry) {
      return mayGo(entry.first) && !std::ranges::binary_search(kept, entry.first);
    });
    Replay again = replayForFaults(task_, session_, smaller);
    if (firstError(again.faults) != fault) return false;
    faults = std::move(again.faults);
    return true;
  };
  try {
    const Fuel fuel(task_.budget, kWorkOfShrinking);
    if (!showsWith({})) reduce(std::move(cells), kMostShrinkingRuns, showsWith);
  } catch (const GaveUp&) {
    // The fault stands with the input that it has.
  }
  for (explore::ReplayedFault& one : faults) {
    if (!note.empty()) one.finding.notes.push_back(note);
  }
  add(std::move(faults));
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
