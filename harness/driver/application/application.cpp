#include "driver/application/application.hpp"

#include <fmt/core.h>

#include <csignal>
#include <cstring>
#include <utility>

#include "driver/application/family.hpp"
#include "driver/application/hazards.hpp"
#include "driver/application/launch_plan.hpp"
#include "driver/application/programs.hpp"
#include "driver/application/saved_launch.hpp"
#include "driver/failure.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clprove::driver {
namespace {

Trust trustedIn(const std::string& name, const std::vector<plan::Result>& results) {
  Trust trusted;
  for (const plan::Result& result : results)
    for (const std::string& assumption : result.assumptions)
      if (result.name == name && assumption.starts_with(kTrustAssumption))
        trusted.insert(assumption.substr(kTrustAssumption.size()));
  return trusted;
}

/// A kernel is often named like its source, which must not be replaced.
std::string placeToSave(const std::string& folder, const std::string& stem) {
  for (std::string start = joinPath(folder, stem);; start += ".saved") {
    std::string path = start + ".cl";
    if (!pathExists(path) || readFile(path).starts_with(kSavedLaunchMark)) return path;
  }
}

}  // namespace

Application::Application(const std::vector<std::string>& command, const capture::Request& request,
                         Trust trust)
    : program_(command.at(0)),
      request_(request),
      trust_(std::move(trust)),
      recording_(command, request),
      programs_(recordedPrograms(recording_, command)) {
  gatherLaunches();
}

void Application::gatherLaunches() {
  std::vector<std::pair<Recorded, std::string>> wanted;
  std::map<std::string, std::size_t> familySizes;
  for (const capture::DistinctLaunch& distinct : recording_.launches) {
    if (!request_.wants(distinct.launch.kernel)) continue;
    wanted.emplace_back(
        Recorded{recording_.journal(), distinct, recording_.builds.at(distinct.launch.build).device,
                 request_.copiesResults},
        capture::familyOf(distinct.launch));
    ++familySizes[wanted.back().second];
  }
  std::map<std::string, std::size_t> places;
  std::map<std::string, unsigned> totals;
  for (const auto& [recorded, family] : wanted) {
    const auto [place, isFirst] = places.try_emplace(family, launches_.size());
    if (isFirst || familySizes[family] < capture::kLeastFamily) {
      const std::string& kernel = recorded.distinct.launch.kernel;
      launches_.push_back({kernel, kernel, {recorded}});
      ++totals[kernel];
    } else {
      launches_[place->second].launches.push_back(recorded);
    }
  }
  std::map<std::string, unsigned> numbers;
  for (Named& named : launches_) {
    if (totals[named.name] == 1) continue;
    const unsigned number = ++numbers[named.name];
    named.name += fmt::format("[launch={}]", number);
    named.fileStem += fmt::format("-{}", number);
  }
}

const Program* Application::programOf(const capture::BlobName& build) const {
  const auto found = programs_.find(build);
  return found == programs_.end() ? nullptr : &found->second;
}

plan::Plan Application::makePlan(const Named& named, Compiler& compiler) const {
  const capture::Launch& launch = named.launches.front().distinct.launch;
  const Program* program = programOf(launch.build);
  const ir::Function& kernel = kernelOf(launch, program, compiler);
  return named.launches.size() == 1 ? planLaunch(launch, *program, kernel)
                                    : planFamily(named.launches, *program, kernel);
}

Job Application::launchJob(const Named& named, const plan::Settings& settings) const {
  Job job{.name = named.name,
          .makePlan = [this, &named](Compiler& compiler) { return makePlan(named, compiler); },
          .settings = settings,
          .onDevice = false};
  if (named.launches.size() > 1) job.settings.timeoutSeconds *= capture::kLeastFamily;
  job.decide = [this, &named](const prove::Task& task, const prove::EvidenceSink&) {
    return named.launches.size() == 1 ? decideRecorded(task, named.launches[0], trust_).result
                                      : decideFamily(task, named.launches, trust_);
  };
  return job;
}

bool Application::mustEnd() const {
  return recording_.interruption != 0 && recording_.interruption != SIGINT;
}

std::vector<Job> Application::jobs(const plan::Settings& settings) const {
  std::vector<Job> jobs;
  if (mustEnd()) return jobs;
  for (const capture::FailedBuild& failed : recording_.failedBuilds) {
    const Program* program = programOf(failed.build);
    const auto explain = [program, &failed](Compiler& compiler) -> plan::Plan {
      if (program != nullptr) compiler.compile(*program);
      throw BuildError(fmt::format("the device did not build the program: {}", trim(failed.log)),
                       {});
    };
    jobs.push_back({program != nullptr ? program->path : "program", explain, settings, false});
  }
  for (const Named& named : launches_) jobs.push_back(launchJob(named, settings));
  if (auto job = hazardsJob(recording_, request_, programs_, settings))
    jobs.push_back(std::move(*job));
  return jobs;
}

std::vector<plan::Result> Application::failures() const {
  std::vector<plan::Result> results;
  for (const std::string& process : recording_.stragglers)
    results.push_back(unknownResult(
        fileName(program_),
        {GaveUp::Reason::Limit,
         process +
             " outlives the program and uses OpenCL; what it launches from now on is not checked",
         "have the program wait for it, or stop it"}));
  for (const std::string& error : errors())
    results.push_back(errorResult(fileName(program_), error));
  return results;
}

std::vector<std::string> Application::errors() const {
  if (mustEnd())
    return {
        fmt::format("'{}' was stopped and nothing was checked, since clprove got signal {} ({})",
                    program_, recording_.interruption, strsignal(recording_.interruption))};
  std::vector<std::string> errors;
  if (!recording_.failure.empty())
    errors.push_back(fmt::format("'{}' {}", program_, recording_.failure));
  for (const std::string& loss : recording_.losses)
    errors.push_back("some launches may not have been recorded: " + loss);
  if (recording_.launches.empty()) {
    errors.push_back(fmt::format(
        "'{}' launched no kernel; only calls through an OpenCL loader with layers, such as ocl-icd "
        "2.3, are seen",
        program_));
  } else if (launches_.empty()) {
    std::set<std::string> kernels;
    for (const capture::DistinctLaunch& distinct : recording_.launches)
      kernels.insert(distinct.launch.kernel);
    errors.push_back("no launch matches --kernel; the kernels are: " +
                     join({kernels.begin(), kernels.end()}, ", "));
  }
  return errors;
}

std::size_t Application::save(const std::string& folder,
                              const std::vector<plan::Result>& results) const {
  Compiler compiler;
  std::size_t saved = 0;
  for (const Named& launch : launches_) {
    try {
      const plan::Plan plan = makePlan(launch, compiler);
      writeFileAtomically(placeToSave(folder, launch.fileStem),
                          savedLaunch(plan, *compiler.code(plan)[0], launch.launches,
                                      trustedIn(launch.name, results)));
      ++saved;
    } catch (const GaveUp&) {
      continue;  // The launch's result says why it has no plan.
    }
  }
  return saved;
}

}  // namespace clprove::driver
