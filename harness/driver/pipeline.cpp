#include "driver/pipeline.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <sched.h>

#include <algorithm>
#include <map>
#include <memory>
#include <set>
#include <span>

#include "driver/cache.hpp"
#include "driver/check.hpp"
#include "driver/device_check.hpp"
#include "driver/failure.hpp"
#include "driver/run_files.hpp"
#include "driver/shared_modules.hpp"
#include "support/files.hpp"

namespace clprove::driver {
namespace {

/// How often the workers' time and memory are looked at.
constexpr int kWatchMilliseconds = 20;

unsigned usableCores() {
  cpu_set_t cores;
  return ::sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

void prepareFolder(const std::string& folder) {
  if (folder.empty()) return;
  makeDirectories(folder);
  requireWritable(joinPath(folder, "probe"));
}

class Pipeline {
 public:
  Pipeline(const std::vector<Job>& jobs, const Options& options)
      : jobs_(jobs), options_(options), width_(options.jobs != 0 ? options.jobs : usableCores()) {
    for (std::size_t job = options.shard.index - 1; job < jobs.size(); job += options.shard.count) {
      selected_.push_back(job);
    }
    if (selected_.empty() && !jobs.empty()) {
      throw Error(fmt::format("shard {}/{} has nothing to check: there are only {} checks",
                              options.shard.index, options.shard.count, jobs.size()));
    }
    prepareFolder(options.exportDirectory);
    prepareFolder(options.cacheDirectory);
    if (!options.cacheDirectory.empty()) build_ = identifyBuild();
    // A missing device is reported before the proofs rather than after them.
    if (options.device)
      device::chooseDevice(device::listDevices({.program = options.runner}), *options.device);
  }

  std::vector<plan::Result> run() {
    std::size_t started = 0;
    while (collected_ < selected_.size()) {
      const auto hasRoom = [&] { return started < selected_.size() && workers_.size() < width_; };
      if (hasRoom()) start(selected_[started++]);
      watch(hasRoom() ? 0 : kWatchMilliseconds);
      collect(started);
    }
    if (options_.device) {
      visitDevice(*options_.device);
      for (const plan::Result& result : results_) publish(result);
    }
    return std::move(results_);
  }

 private:
  [[nodiscard]] std::string folderOf(std::size_t job) const {
    return joinPath(workspace_.path(), std::to_string(job));
  }

  [[nodiscard]] bool isDropped(std::size_t job) const {
    const auto failure = firstFailures_.find(jobs_[job].sweep);
    return failure != firstFailures_.end() && failure->second < job;
  }

  [[nodiscard]] bool needsRunFiles(std::size_t job) const {
    return jobs_[job].onDevice && (options_.device || !options_.exportDirectory.empty());
  }

  void start(std::size_t index) {
    if (isDropped(index)) return;
    Job job = jobs_[index];
    try {
      std::string& dump = job.settings.dumpSmtDirectory;
      if (!dump.empty() && jobs_.size() > 1) dump = joinPath(dump, std::to_string(index + 1));
      prepareFolder(dump);
      const std::string folder = folderOf(index);
      makeDirectories(folder);
      const Products products{
          .folder = folder,
          .memoFolder = jobs_.size() > 1 ? workspace_.path() : "",
          .cacheFolder = options_.cacheDirectory,
          .build = build_,
          .runFiles = needsRunFiles(index),
          .counterexamples = options_.keepCounterexamples,
          .cores = static_cast<unsigned>(std::max<std::size_t>(width_ / selected_.size(), 1)),
          .compiled = &shared_.modules()};
      workers_[index] =
          std::make_unique<Worker>(job.name, folder, job.settings,
                                   [&](const Budget& budget, const Worker::Channel& channel) {
                                     runCheck(job, products, budget, channel);
                                   });
    } catch (...) {
      finish(index, resultOfException(job.name));
    }
  }

  void finish(std::size_t job, plan::Result result) {
    if (!jobs_[job].sweep.empty() && result.verdict >= plan::Verdict::Refuted && !isDropped(job)) {
      firstFailures_[jobs_[job].sweep] = job;
    }
    if (job != selected_.back()) shared_.adopt(folderOf(job), workspace_.path());
    finished_[job] = resultsOfCheck(std::move(result), folderOf(job));
  }

  void watch(int milliseconds) {
    if (workers_.empty()) return;
    if (options_.onProgress) {
      options_.onProgress(fmt::format("[{}/{}] {}", collected_ + finished_.size(), selected_.size(),
                                      workers_.begin()->second->status()));
    }
    std::vector<pollfd> waits;
    waits.reserve(workers_.size());
    for (const auto& entry : workers_) waits.push_back({entry.second->descriptor(), POLLIN, 0});
    ::poll(waits.data(), waits.size(), milliseconds);
    std::erase_if(workers_, [&](const auto& entry) {
      if (isDropped(entry.first)) return true;
      std::optional<plan::Result> result = entry.second->poll();
      if (result) finish(entry.first, std::move(*result));
      return result.has_value();
    });
  }

  /// Takes results in the order of the jobs. Whether one is dropped is settled by then, since every
  /// earlier job has finished.
  void collect(std::size_t started) {
    for (; collected_ < started && !workers_.contains(selected_[collected_]); ++collected_) {
      const std::size_t job = selected_[collected_];
      auto entry = finished_.extract(job);
      if (isDropped(job) || entry.mapped().empty()) continue;
      const plan::Result& result = keep(std::move(entry.mapped().front()));
      if (result.verdict == plan::Verdict::Proved && needsRunFiles(job) &&
          result.deviceChecks.empty()) {
        const auto& paths = runFiles_[results_.size() - 1] = findRunFiles(folderOf(job));
        if (!options_.exportDirectory.empty()) {
          exportRunFiles(paths, options_.exportDirectory, job, result.name);
        }
      }
      for (plan::Result& other : std::span(entry.mapped()).subspan(1)) {
        if (unchecked_.insert(other.name).second) keep(std::move(other));
      }
    }
  }

  const plan::Result& keep(plan::Result result) {
    results_.push_back(std::move(result));
    if (!options_.device) publish(results_.back());
    return results_.back();
  }

  void visitDevice(const std::string& device) {
    std::vector<DeviceTask> tasks;
    tasks.reserve(runFiles_.size());
    for (const auto& [index, paths] : runFiles_)
      tasks.push_back({&results_[index], paths, options_.isCudaOptional});
    checkOnDevice(tasks, {.device = device, .program = options_.runner}, width_,
                  options_.onProgress);
  }

  void publish(const plan::Result& result) const {
    if (options_.onResult) options_.onResult(result);
  }

  const std::vector<Job>& jobs_;
  const Options& options_;
  unsigned width_;
  std::string build_;
  TemporaryDirectory workspace_;
  SharedModules shared_;

  std::vector<std::size_t> selected_;  ///< The jobs of this shard.
  std::size_t collected_ = 0;          ///< How many of them are in `results_`, or dropped.
  std::map<std::size_t, std::unique_ptr<Worker>> workers_;     ///< By job.
  std::map<std::size_t, std::vector<plan::Result>> finished_;  ///< By job, until collected.
  std::map<std::string, std::size_t> firstFailures_;           ///< By sweep.
  std::set<std::string> unchecked_;  ///< The names of those results that are no job's own.
  std::vector<plan::Result> results_;
  std::map<std::size_t, std::vector<std::string>> runFiles_;  ///< By place in `results_`.
};

}  // namespace

std::vector<plan::Result> run(const std::vector<Job>& jobs, const Options& options) {
  return Pipeline(jobs, options).run();
}

}  // namespace clprove::driver
