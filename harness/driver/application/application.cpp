#include "driver/application/application.hpp"

#include <fmt/core.h>

#include <utility>

#include "driver/application/launch_plan.hpp"
#include "driver/application/programs.hpp"
#include "driver/application/saved_launch.hpp"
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
      trust_(std::move(trust)),
      recording_(command, request),
      programs_(recordedPrograms(recording_, command)) {
  std::map<std::string, unsigned> totals;
  std::map<std::string, unsigned> numbers;
  for (const capture::DistinctLaunch& distinct : recording_.launches)
    ++totals[distinct.launch.kernel];
  for (const capture::DistinctLaunch& distinct : recording_.launches) {
    const std::string& kernel = distinct.launch.kernel;
    if (!request.wants(kernel)) continue;
    const unsigned number = ++numbers[kernel];
    if (totals[kernel] == 1)
      launches_.push_back({kernel, kernel, &distinct});
    else
      launches_.push_back({fmt::format("{}[launch={}]", kernel, number),
                           fmt::format("{}-{}", kernel, number), &distinct});
  }
}

Recorded Application::recorded(const capture::DistinctLaunch& distinct) const {
  return {recording_.journal(), distinct, recording_.builds.at(distinct.launch.build).device};
}

plan::Plan Application::makePlan(const Named& launch, Compiler& compiler) const {
  const auto program = programs_.find(launch.distinct->launch.build);
  if (program == programs_.end())
    throw GaveUp(GaveUp::Reason::Unsupported,
                 "the program was made from a binary, and this run did not build that from source",
                 "clear or turn off the application's cache of binaries");
  return planLaunch(launch.distinct->launch, program->second, compiler);
}

std::vector<Job> Application::jobs(const plan::Settings& settings) const {
  std::vector<Job> jobs;
  for (const capture::FailedBuild& failed : recording_.failedBuilds) {
    const auto found = programs_.find(failed.build);
    const Program* program = found == programs_.end() ? nullptr : &found->second;
    const auto explain = [program, &failed](Compiler& compiler) -> plan::Plan {
      if (program != nullptr) compiler.compile(*program);
      throw BuildError(fmt::format("the device did not build the program: {}", trim(failed.log)),
                       {});
    };
    jobs.push_back({program != nullptr ? program->path : "program", explain, settings, false});
  }
  for (const Named& launch : launches_)
    jobs.push_back(
        {.name = launch.name,
         .makePlan = [this, &launch](Compiler& compiler) { return makePlan(launch, compiler); },
         .settings = settings,
         .onDevice = false,
         .decide =
             [this, &launch](const prove::Task& task, const prove::EvidenceSink&) {
               return decideRecorded(task, recorded(*launch.distinct), trust_);
             }});
  return jobs;
}

std::vector<std::string> Application::errors() const {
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
                          savedLaunch(plan, *compiler.code(plan)[0], recorded(*launch.distinct),
                                      trustedIn(launch.name, results)));
      ++saved;
    } catch (const GaveUp&) {
      continue;  // The launch's result says why it has no plan.
    }
  }
  return saved;
}

}  // namespace clprove::driver
