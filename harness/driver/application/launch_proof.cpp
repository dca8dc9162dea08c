#include "driver/application/launch_proof.hpp"

#include <algorithm>
#include <map>

#include "device/past_run.hpp"

namespace clprove::driver {
namespace {

using Blobs = std::vector<std::optional<capture::BlobName>>;
using Status = plan::DeviceCheck::Status;

bool isWhole(const Blobs& blobs) {
  return std::find(blobs.begin(), blobs.end(), std::nullopt) == blobs.end();
}

device::Bytes bytesOf(const capture::Journal& journal, const capture::BlobName& name) {
  const std::string bytes = journal.get(name);
  return {bytes.begin(), bytes.end()};
}

/// Compares the runs that the program made with the cases of a proof. We do not know which case a
/// run was, since its runtime chose the local size, so it need only fit one.
class Comparisons {
 public:
  Comparisons(const Recorded& recorded, const std::vector<const capture::Contents*>& runs)
      : recorded_(recorded) {
    for (const capture::Contents* run : runs)
      if (run->after.size() == run->before.size() && isWhole(run->before) && isWhole(run->after))
        runs_.push_back({run, std::nullopt});
  }

  [[nodiscard]] bool isEmpty() const { return runs_.empty(); }

  void add(const plan::Plan& plan, const plan::Evidence& evidence) {
    for (auto& [contents, best] : runs_) {
      if (best && best->check.status == Status::Matched) continue;
      auto outcome = device::comparePastRun(
          plan, evidence, {recorded_.device, load(contents->before), load(contents->after)});
      if (outcome && (!best || outcome->check.status != Status::Mismatched))
        best = std::move(outcome);
    }
  }

  void addTo(std::vector<device::Outcome>& outcomes) const {
    for (const auto& [contents, best] : runs_)
      if (best) outcomes.push_back(*best);
  }

 private:
  [[nodiscard]] std::vector<device::Bytes> load(const Blobs& blobs) const {
    std::vector<device::Bytes> buffers;
    for (const auto& blob : blobs) buffers.push_back(bytesOf(recorded_.journal, *blob));
    return buffers;
  }

  const Recorded& recorded_;
  std::vector<std::pair<const capture::Contents*, std::optional<device::Outcome>>> runs_;
};

void addDeviceCheck(const Recorded& recorded, const std::vector<device::Outcome>& outcomes,
                    plan::Result& result) {
  plan::DeviceCheck check{Status::Skipped, recorded.device, 0,
                          "the program did not see the launch end"};
  for (const capture::Contents& contents : recorded.distinct.contents)
    if (!contents.omission.empty())
      check.detail = "the buffers were not captured: " + contents.omission;
  for (const device::Outcome& outcome : outcomes) {
    const std::uint64_t runs = check.runs + 1;
    if (check.status == Status::Skipped || outcome.check.status == Status::Mismatched)
      check = outcome.check;
    check.runs = runs;
    if (outcome.findings.empty()) continue;
    result.findings.insert(result.findings.end(), outcome.findings.begin(), outcome.findings.end());
    result.verdict = plan::Verdict::Refuted;
    break;
  }
  result.deviceChecks.push_back(check);
}

/// Makes the witnesses of a plan with fixed buffers hold for the one in which they are symbols.
void completeWitnesses(const plan::Plan& pinned, plan::Result& result) {
  for (plan::Finding& finding : result.findings) {
    if (!finding.witness) continue;
    for (const plan::Buffer& buffer : pinned.buffers) {
      const term::Type cell = buffer.element.cell().type;
      for (std::uint64_t index = 0; index < buffer.fixed.size() / cell.bytes(); ++index)
        if (const std::uint64_t bits = device::load(buffer.fixed, index * cell.bytes(), cell))
          finding.witness->inputs.cells[{buffer.contents, index}] = bits;
    }
  }
}

}  // namespace

plan::Result proveRecorded(const prove::Task& task, const Recorded& recorded, const Pins& pins) {
  std::map<Blobs, std::vector<const capture::Contents*>> runsByPinned;
  for (const capture::Contents& contents : recorded.distinct.contents) {
    Blobs pinned = contents.before;
    for (std::size_t buffer = 0; buffer < pins.size(); ++buffer)
      if (!pins[buffer]) pinned[buffer].reset();
    runsByPinned[pinned].push_back(&contents);
  }

  std::optional<plan::Result> total;
  std::vector<device::Outcome> outcomes;
  for (const auto& [pinned, runs] : runsByPinned) {
    plan::Plan plan = task.plan;
    for (std::size_t index = 0; index < pins.size(); ++index) {
      if (!pins[index]) continue;
      plan::Buffer& buffer = plan.buffers[index];
      buffer.fixed = bytesOf(recorded.journal, pinned[index].value());
      buffer.fixed.resize(plan.terms->immediate(buffer.count) * buffer.element.size);
    }
    Comparisons comparisons(recorded, runs);
    prove::EvidenceSink sink;
    if (!comparisons.isEmpty())
      sink = [&](const plan::Evidence& evidence) { comparisons.add(plan, evidence); };
    plan::Result result = prove::prove({plan, task.code, task.settings, task.budget}, sink);
    completeWitnesses(plan, result);
    if (result.verdict != plan::Verdict::Proved) return result;
    comparisons.addTo(outcomes);
    if (!total || result.findings.size() > total->findings.size()) total = std::move(result);
  }
  addDeviceCheck(recorded, outcomes, total.value());
  return *total;
}

bool isSafe(const plan::Result& result) { return !result.deviceChecks.empty(); }

}  // namespace clprove::driver
