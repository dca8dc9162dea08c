#include "model/jobs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <exception>

#include "model/planning.hpp"
#include "model/recording.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clprove::model {
namespace {

constexpr std::size_t kMostPoints = 100'000;

struct Point {
  std::vector<Choice> choices;
  double size = 0;
  bool audit = false;
  bool allSchedules = false;
  std::vector<detail::KernelSource> kernels;
};

std::vector<std::size_t> indicesOf(const std::vector<Choice>& choices) {
  std::vector<std::size_t> indices;
  indices.reserve(choices.size());
  for (const Choice& choice : choices) indices.push_back(choice.index);
  return indices;
}

void runBody(const Definition& definition, const Recording& recording) {
  try {
    Model model;
    definition.body(model);
  } catch (const Misuse&) {
    throw;
  } catch (const Error& error) {
    misuse(definition.where, error.what());
  } catch (const std::exception& error) {
    misuse(definition.where, fmt::format("the model threw an exception: {}", error.what()));
  } catch (...) {
    misuse(definition.where, "the model threw an exception");
  }
  if (recording.launches.empty()) {
    misuse(definition.where, "the model launches no kernel, so it checks nothing");
  }
}

/// Work-items and elements together.
double sizeOf(const Recording& recording) {
  double size = 0;
  // A point with open sizes comes after the others, whose faults are quicker to find.
  for (const BufferRecord& buffer : recording.buffers)
    size += buffer.contents.openCount ? 0x1p40 : buffer.contents.count;
  for (const detail::Launch& launch : recording.launches) {
    double items = 1;
    for (const std::int64_t extent : launch.global.sizes) items *= extent;
    size += items;
  }
  return size;
}

Point visit(const Definition& model, std::vector<std::size_t> wanted) {
  const Recording recording(std::move(wanted));
  try {
    runBody(model, recording);
  } catch (const Error&) {
    return {recording.choices};  // Its job runs the body again, and reports this.
  }
  Point point{recording.choices, sizeOf(recording), recording.audit, recording.allSchedules};
  for (const detail::Launch& launch : recording.launches) point.kernels.push_back(launch.kernel);
  return point;
}

/// Counts through the sweeps as an odometer does. Each run tells how many options its sweeps have,
/// so a sweep may depend on an earlier one.
std::vector<Point> pointsOf(const Definition& model) {
  std::vector<Point> points{visit(model, {})};
  while (true) {
    std::vector<Choice> next = points.back().choices;
    while (!next.empty() && ++next.back().index == next.back().options) next.pop_back();
    if (next.empty()) return points;
    if (points.size() == kMostPoints) {
      misuse(model.where, fmt::format("the sweeps have more than {} points", kMostPoints));
    }
    points.push_back(visit(model, indicesOf(next)));
  }
}

std::string nameOf(const Definition& model, const Point& point) {
  std::vector<std::string> settings;
  settings.reserve(point.choices.size());
  for (const Choice& choice : point.choices) {
    if (!choice.setting.empty()) settings.push_back(choice.setting);
  }
  if (settings.empty()) return model.name;
  return fmt::format("{}[{}]", model.name, join(settings, ","));
}

/// The "n=3" and "width=16" of "NAME[n=3,width=16]".
std::vector<std::string_view> settingsIn(std::string_view name) {
  const std::size_t open = name.find('[');
  if (open == std::string_view::npos) return {};
  name.remove_prefix(open + 1);
  if (name.ends_with(']')) name.remove_suffix(1);
  return split(name, ',');
}

}  // namespace

std::vector<driver::Job> jobsOf(const Definition& model, const KernelLoader& load,
                                const plan::Settings& settings) {
  std::vector<Point> points = pointsOf(model);
  std::stable_sort(points.begin(), points.end(),
                   [](const Point& a, const Point& b) { return a.size < b.size; });
  std::vector<driver::Job> jobs;
  for (const Point& point : points) {
    driver::Job job{.name = nameOf(model, point), .settings = settings, .sweep = model.name};
    job.settings.audit |= point.audit;
    job.settings.allSchedules |= point.allSchedules;
    job.makePlan = [model, load, point](driver::Compiler& compiler) {
      Recording recording(indicesOf(point.choices));
      runBody(model, recording);
      if (recording.choices != point.choices) {
        misuse(model.where, "the sweeps changed between two runs of the model");
      }
      return finishPlan(recording, load, compiler);
    };
    jobs.push_back(std::move(job));
  }
  return jobs;
}

std::set<std::pair<std::string, std::string>> launchedKernels(
    const std::vector<Definition>& models) {
  std::set<std::pair<std::string, std::string>> launched;
  for (const Definition& model : models) {
    for (const Point& point : pointsOf(model)) {
      for (const detail::KernelSource& kernel : point.kernels)
        launched.emplace(kernel.file, kernel.name);
    }
  }
  return launched;
}

std::vector<driver::Job> selectJobs(const std::vector<Definition>& models,
                                    const std::string& selector, const KernelLoader& load,
                                    const plan::Settings& settings) {
  std::vector<driver::Job> jobs =
      jobsOf(findModel(models, selector.substr(0, selector.find('['))), load, settings);
  const std::string example = jobs.front().name;
  std::erase_if(jobs, [wanted = settingsIn(selector)](const driver::Job& job) {
    const std::vector<std::string_view> has = settingsIn(job.name);
    return std::any_of(wanted.begin(), wanted.end(), [&](std::string_view setting) {
      return std::find(has.begin(), has.end(), trim(setting)) == has.end();
    });
  });
  if (jobs.empty()) {
    throw Error(fmt::format("no point matches '{}'; the first is {}", selector, example));
  }
  return jobs;
}

}  // namespace clprove::model
