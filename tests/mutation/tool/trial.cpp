#include "trial.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "device/export.hpp"
#include "device/runner.hpp"
#include "model/jobs.hpp"
#include "mutants.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace clprove::mutation {
namespace {

/// Each point that is not decided may take the whole time limit.
constexpr unsigned kMostUnknownPoints = 2;

struct Candidate {
  Fate fate;
  std::vector<driver::Job> jobs;
  std::size_t tried = 0;
  unsigned unknownPoints = 0;

  [[nodiscard]] bool isOpen() const {
    return fate.verdict < plan::Verdict::Refuted && unknownPoints < kMostUnknownPoints &&
           tried < jobs.size();
  }

  void record(const plan::Result& result) {
    ++tried;
    if (result.verdict == plan::Verdict::Unknown) ++unknownPoints;
    if (result.verdict <= fate.verdict) return;
    fate.verdict = result.verdict;
    fate.detail = result.error;
    if (!result.findings.empty()) {
      const plan::Finding& worst =
          *std::min_element(result.findings.begin(), result.findings.end(),
                            [](const auto& a, const auto& b) { return a.severity < b.severity; });
      fate.compiles = worst.kind != plan::Kind::BuildError;
      fate.detail = fmt::format("{}: {}", plan::name(worst.kind), worst.message);
    }
    fate.detail += " in " + jobs[tried - 1].name;
  }
};

/// The model's jobs, without the second opinions that only cost time here.
std::vector<driver::Job> plainJobs(const model::Definition& model, const model::KernelLoader& load,
                                   const plan::Settings& settings) {
  std::vector<driver::Job> jobs = model::jobsOf(model, load, settings);
  for (driver::Job& job : jobs) job.settings = settings;
  return jobs;
}

void requireProved(const std::vector<plan::Result>& results) {
  for (const plan::Result& result : results) {
    if (result.verdict == plan::Verdict::Proved) continue;
    throw Error(fmt::format("{} is {} before any change", result.name, plan::name(result.verdict)));
  }
}

/// Proves the unchanged kernels, and gives their texts by file.
std::map<std::string, std::string> proveOriginal(const model::Definition& model,
                                                 const model::KernelLoader& load,
                                                 const plan::Settings& settings,
                                                 const driver::Options& options) {
  std::map<std::string, std::string> texts;
  for (const auto& launched : model::launchedKernels({model}))
    texts[launched.first] = load(launched.first).text;
  requireProved(driver::run(plainJobs(model, load, settings), options));
  return texts;
}

/// Rounds of doubling length keep all cores busy, yet waste little on a mutant that is decided.
void decide(std::vector<Candidate>& candidates, const driver::Options& options) {
  for (std::size_t points = 1;; points *= 2) {
    std::vector<driver::Job> round;
    std::map<std::string, Candidate*> owners;
    for (Candidate& candidate : candidates) {
      if (!candidate.isOpen()) continue;
      const std::size_t end = std::min(candidate.tried + points, candidate.jobs.size());
      for (std::size_t i = candidate.tried; i < end; ++i) {
        driver::Job job = candidate.jobs[i];
        job.name = job.sweep = candidate.fate.mutant;
        owners[job.name] = &candidate;
        round.push_back(std::move(job));
      }
    }
    if (round.empty()) return;
    for (const plan::Result& result : driver::run(round, options)) {
      owners.at(result.name)->record(result);
    }
  }
}

/// The mutant's plan, whose source goes to the device, with the proof of the original's code.
driver::Job withOriginalProof(driver::Job mutant, std::vector<const ir::Function*> code) {
  mutant.sweep.clear();
  mutant.decide = [code = std::move(code)](const prove::Task& task,
                                           const prove::EvidenceSink& sink) {
    const prove::Task original{task.plan, code, task.settings, task.budget};
    prove::Verifier verifier(original);
    plan::Result result = verifier.decide();
    if (sink && result.verdict == plan::Verdict::Proved) verifier.collectEvidence(sink);
    return result;
  };
  return mutant;
}

/// Each mutant has a runner of its own, since it may damage the process that runs it.
bool deviceNotices(const std::vector<driver::Job>& jobs, driver::Options options) {
  const TemporaryDirectory folder;
  const device::RunnerOptions runner{*options.device, options.runner,
                                     jobs[0].settings.timeoutSeconds};
  options.device.reset();
  options.exportDirectory = folder.path();
  requireProved(driver::run(jobs, options));
  for (const device::Outcome& outcome :
       device::checkOnDevice(findFiles(folder.path(), device::kRunFileSuffix), runner)) {
    using Status = plan::DeviceCheck::Status;
    if (outcome.check.status == Status::Skipped) {
      throw Error(fmt::format("the device skips {}: {}", jobs[0].name, outcome.check.detail));
    }
    if (outcome.check.status != Status::Matched) return true;
  }
  return false;
}

void runOnDevice(std::vector<Candidate>& candidates, const std::vector<driver::Job>& original,
                 const driver::Options& options) {
  // A point for all sizes runs many, and a mutant that hangs would spend the time limit on each.
  std::size_t largest = original.size() - 1;
  while (largest > 0 && original[largest].name.find("sizes=all") != std::string::npos) --largest;
  // Otherwise a broken device would seem to catch everything.
  if (deviceNotices({original.front(), original[largest]}, options)) {
    throw Error(fmt::format("{} fails on the device before any change", original.front().sweep));
  }
  driver::Compiler compiler;
  for (Candidate& candidate : candidates) {
    if (candidate.fate.verdict != plan::Verdict::Refuted) continue;
    for (const std::size_t point : std::set{std::min(candidate.tried - 1, largest), largest}) {
      if (candidate.fate.caughtOnDevice) break;
      const auto code = compiler.code(original[point].makePlan(compiler));
      candidate.fate.caughtOnDevice =
          deviceNotices({withOriginalProof(candidate.jobs[point], code)}, options);
    }
  }
}

}  // namespace

std::vector<Fate> tryMutants(const model::Definition& model, const model::KernelLoader& load,
                             const plan::Settings& settings, const driver::Options& options) {
  driver::Options proofOnly = options;
  proofOnly.device.reset();

  std::vector<Candidate> candidates;
  bool hasCuda = false;
  for (const auto& original : proveOriginal(model, load, settings, proofOnly)) {
    const std::string& file = original.first;
    hasCuda |= load(file).isCuda();
    for (const Mutant& mutant : mutantsOf(original.second)) {
      const auto loadMutant = [load, file, text = mutant.text](const std::string& wanted) {
        Program program = load(wanted);
        if (wanted == file) program.text = text;
        return program;
      };
      candidates.push_back(
          {{file, file + ":" + mutant.name}, plainJobs(model, loadMutant, settings)});
    }
  }
  decide(candidates, proofOnly);
  // A faulty kernel can hang a GPU, and CUDA has no other device.
  if (options.device && !hasCuda)
    runOnDevice(candidates, plainJobs(model, load, settings), options);

  std::vector<Fate> fates;
  fates.reserve(candidates.size());
  for (Candidate& candidate : candidates) fates.push_back(std::move(candidate.fate));
  return fates;
}

}  // namespace clprove::mutation
