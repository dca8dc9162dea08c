#include "driver/application/launch_proof.hpp"

#include <algorithm>
#include <set>

#include "device/past_run.hpp"

namespace clprove::driver {
namespace {

using Blobs = std::vector<std::optional<capture::BlobName>>;
using Status = plan::DeviceCheck::Status;

bool isWhole(const Blobs& blobs) {
  return std::find(blobs.begin(), blobs.end(), std::nullopt) == blobs.end();
}

/// Empty for what was not captured.
std::vector<device::Bytes> load(const capture::Journal& journal, const Blobs& blobs) {
  std::vector<device::Bytes> buffers;
  buffers.reserve(blobs.size());
  for (const auto& blob : blobs) {
    const std::string bytes = blob ? journal.get(*blob) : "";
    buffers.emplace_back(bytes.begin(), bytes.end());
  }
  return buffers;
}

plan::Plan withBytes(plan::Plan plan, std::vector<device::Bytes> contents) {
  for (std::size_t index = 0; index < contents.size(); ++index) {
    if (contents[index].empty()) continue;
    plan::Buffer& buffer = plan.buffers[index];
    buffer.fixed = std::move(contents[index]);
    buffer.fixed.resize(plan.terms->immediate(buffer.count) * buffer.element.size);
  }
  return plan;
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

/// We do not know which case of the proof a run was, since its runtime chose the local size, so it
/// need only fit one.
device::Outcome compareRun(const prove::Task& task, const Recorded& recorded,
                           const capture::Contents& contents) {
  const device::PastRun run{recorded.device, load(recorded.journal, contents.before),
                            load(recorded.journal, contents.after)};
  const plan::Plan plan = withBytes(task.plan, run.before);
  std::optional<device::Outcome> best;
  const prove::Task pinned{plan, task.code, task.settings, task.budget};
  prove::Verifier verifier(pinned);
  try {
    if (verifier.decide().verdict == plan::Verdict::Proved) {
      verifier.collectEvidence([&](const plan::Evidence& evidence) {
        best = device::comparePastRun(plan, evidence, run);
        return !best || best->check.status == Status::Mismatched;
      });
    }
  } catch (const GaveUp&) {
    best.reset();
  }
  return best.value_or(device::Outcome{{Status::Skipped, recorded.device, 0,
                                        "the kernel could not be followed on the captured input"}});
}

}  // namespace

plan::Plan withContents(const plan::Plan& plan, const capture::Journal& journal,
                        const Blobs& contents) {
  return withBytes(plan, load(journal, contents));
}

Budget shareOf(const prove::Task& task, double seconds) {
  Budget budget(std::max(seconds, 1e-3), task.budget.memoryMib());
  budget.onProgress = task.budget.onProgress;
  return budget;
}

plan::Result proveRecorded(const prove::Task& task, const Recorded& recorded, const Pins& pins) {
  std::set<Blobs> done;
  std::optional<plan::Result> total;
  for (const capture::Contents& contents : recorded.distinct.contents) {
    Blobs pinned = contents.before;
    for (std::size_t buffer = 0; buffer < pins.size(); ++buffer)
      if (!pins[buffer]) pinned[buffer].reset();
    if (!done.insert(pinned).second) continue;
    const plan::Plan plan = withContents(task.plan, recorded.journal, pinned);
    plan::Result result = prove::prove({plan, task.code, task.settings, task.budget});
    completeWitnesses(plan, result);
    if (result.verdict != plan::Verdict::Proved) return result;
    if (!total || result.findings.size() > total->findings.size()) total = std::move(result);
  }
  return total.value();
}

void compareWithDevice(const prove::Task& task, const Recorded& recorded, plan::Result& result) {
  if (!recorded.isCompared) return;
  plan::DeviceCheck check{Status::Skipped, recorded.device, 0,
                          "the program ended before the launch did"};
  for (const capture::Contents& contents : recorded.distinct.contents) {
    if (check.status == Status::Skipped && !contents.omission.empty())
      check.detail = "the buffers were not captured: " + contents.omission;
    if (contents.after.size() != contents.before.size() || !isWhole(contents.before) ||
        !isWhole(contents.after))
      continue;
    const device::Outcome outcome = compareRun(task, recorded, contents);
    const std::uint64_t runs = check.runs + outcome.check.runs;
    if (check.status == Status::Skipped || outcome.check.status != Status::Skipped)
      check = outcome.check;
    check.runs = runs;
    if (outcome.findings.empty()) continue;
    for (plan::Finding finding : outcome.findings) {
      finding.labels.push_back({{task.code[0]->location, {}}, {}});
      result.findings.push_back(std::move(finding));
    }
    result.verdict = plan::Verdict::Refuted;
    break;
  }
  result.deviceChecks.push_back(check);
}

}  // namespace clprove::driver
