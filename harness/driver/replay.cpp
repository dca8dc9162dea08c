#include "driver/replay.hpp"

#include <algorithm>

#include "driver/run_files.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace clprove::driver {
namespace {

std::string faultyFile(const plan::Finding& finding) {
  return finding.labels.empty() ? "" : finding.labels.front().site.location.file;
}

/// The path of the saved file that `edited` is a new version of.
std::string fileToReplace(const plan::Counterexample& saved, const std::string& edited) {
  const std::vector<Program>& programs = saved.plan.programs;
  std::vector<std::string> mains;
  for (const plan::Launch& launch : saved.plan.launches)
    if (launch.role == plan::Launch::Role::Kernel) mains.push_back(programs[launch.program].path);
  std::vector<std::string> all = mains;
  for (const Program& program : programs) {
    all.push_back(program.path);
    for (const LinkedUnit& unit : program.linked) all.push_back(unit.path);
    for (const auto& included : program.includes) all.push_back(included.first);
  }
  for (const std::string& path : all)
    if (fileName(path) == fileName(edited)) return path;
  for (const Program& program : programs)
    if (program.path == faultyFile(saved.finding)) return program.path;
  return mains.empty() ? all.front() : mains.back();
}

/// The includes of a program as it will look for them once it has moved to `path`.
std::map<std::string, std::string> includesAt(const Program& program, const std::string& path) {
  const std::string folder = parentPath(program.path);
  const std::string prefix = folder.empty() ? "" : folder + "/";
  std::map<std::string, std::string> includes;
  for (const auto& [name, text] : program.includes) {
    if (!pathExists(name)) includes[name] = text;
    if (!name.starts_with(prefix)) continue;
    const std::string moved = joinPath(parentPath(path), name.substr(prefix.size()));
    if (!pathExists(moved)) includes[moved] = text;
  }
  return includes;
}

/// Faults in the order of their likeness to the saved one; after an edit the lines may differ.
void putSavedFirst(std::vector<plan::Finding>& findings, const plan::Finding& saved) {
  const auto sameSite = [](const plan::Label& a, const plan::Label& b) { return a.site == b.site; };
  const auto likeness = [&](const plan::Finding& finding) {
    return std::array{finding.severity == plan::Severity::Error, finding.kind == saved.kind,
                      std::is_permutation(finding.labels.begin(), finding.labels.end(),
                                          saved.labels.begin(), saved.labels.end(), sameSite)};
  };
  std::stable_sort(findings.begin(), findings.end(),
                   [&](const auto& a, const auto& b) { return likeness(a) > likeness(b); });
}

/// An edit may move a parameter to local memory, which a run with the saved buffer would not
/// notice.
void requireSameSpaces(const prove::Task& task) {
  for (std::size_t launch = 0; launch < task.code.size(); ++launch) {
    const std::vector<ir::Parameter>& parameters = task.code[launch]->parameters;
    const std::vector<plan::Argument>& arguments = task.plan.launches[launch].arguments;
    for (std::size_t i = 0; i < std::min(parameters.size(), arguments.size()); ++i)
      if (parameters[i].space == ir::Space::Local &&
          std::holds_alternative<plan::BufferArgument>(arguments[i]))
        throw Error("the saved argument does not suit parameter " + parameters[i].declaration);
  }
}

void runOnDevice(plan::Result& result, const std::string& runFile,
                 const device::RunnerOptions& options) {
  const TemporaryDirectory folder;
  saveRunFiles({runFile}, folder.path(), "replay");
  device::Outcome outcome = device::checkOnDevice(findRunFiles(folder.path()), options).at(0);
  if (!outcome.findings.empty() && !outcome.findings.front().explanation.mismatches.empty()) {
    const plan::Mismatch& first = outcome.findings.front().explanation.mismatches.front();
    outcome.check.detail = first.name + " is " + first.actual + ", and should be " + first.expected;
  }
  result.deviceChecks.push_back(outcome.check);
  // Where the kernel is at fault, a wrong value is no finding against the device.
  if (result.verdict == plan::Verdict::Refuted) return;
  result.findings.insert(result.findings.end(), outcome.findings.begin(), outcome.findings.end());
  if (outcome.check.status == plan::DeviceCheck::Status::Mismatched)
    result.verdict = plan::Verdict::Refuted;
  if (outcome.check.status == plan::DeviceCheck::Status::Failed) {
    result.verdict = plan::Verdict::Error;
    result.error = "the device failed: " + outcome.check.detail;
  }
}

}  // namespace

void replaceSource(plan::Counterexample& saved, const std::string& path, const std::string& text) {
  const std::string old = fileToReplace(saved, path);
  for (Program& program : saved.plan.programs) {
    if (program.path == old) {
      program.includes = includesAt(program, path);
      program.path = path;
      program.text = text;
    }
    for (LinkedUnit& unit : program.linked)
      if (unit.path == old) unit.text = text;
    if (!program.includes.contains(old)) continue;
    // A header may be saved under several paths, as each way to it spells it.
    const std::string before = program.includes[old];
    for (auto& [name, contents] : program.includes)
      if (fileName(name) == fileName(old) && contents == before) contents = text;
  }
  // Waivers in comments have moved with their lines, and are read again.
  std::erase_if(saved.settings.waivers, [&](const plan::Waiver& waiver) {
    return waiver.line && fileName(waiver.line->file) == fileName(old);
  });
}

Job replayJob(const plan::Counterexample& saved,
              const std::optional<device::RunnerOptions>& device) {
  Job job{.name = saved.plan.name, .settings = saved.settings, .onDevice = false};
  job.makePlan = [plan = saved.plan](Compiler&) { return plan; };
  job.decide = [finding = saved.finding, device](const prove::Task& task,
                                                 const prove::EvidenceSink&) {
    const plan::Witness& witness = *finding.witness;
    requireSameSpaces(task);
    std::string runFile;
    prove::EvidenceSink sink;
    if (device)
      sink = [&](const plan::Evidence& evidence) {
        Compiler compiler;
        runFile = makeRunFile(task, evidence, compiler, witness.inputs);
        return true;
      };
    plan::Result result = prove::replay(task, witness, sink);
    putSavedFirst(result.findings, finding);
    result.assumptions.insert(result.assumptions.begin(),
                              "only the saved input and schedule; this is one run, not a proof");
    if (!runFile.empty()) runOnDevice(result, runFile, *device);
    return result;
  };
  return job;
}

}  // namespace clprove::driver
