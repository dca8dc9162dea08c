#include "driver/application/programs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "device/directives.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clprove::driver {
namespace {

namespace fs = std::filesystem;

/// The search is a courtesy, and must stay quick in a huge folder.
constexpr std::size_t kMaxFilesNearby = 10000;

/// The options that change what a program means. Those for warnings, for debugging and of a vendor
/// would only upset Clang. It refuses -include and -imacros too, but a proof without their files
/// would be about another program.
bool matters(const std::string& option) {
  constexpr std::string_view kPrefixes =
      "-D -U -I -include -imacros -cl-std= -cl-single-precision-constant -cl-denorms-are-zero "
      "-cl-mad-enable -cl-no-signed-zeros -cl-unsafe-math-optimizations -cl-finite-math-only "
      "-cl-fast-relaxed-math -cl-uniform-work-group-size";
  const std::vector<std::string_view> prefixes = split(kPrefixes, ' ');
  return std::any_of(prefixes.begin(), prefixes.end(),
                     [&](std::string_view prefix) { return option.starts_with(prefix); });
}

class SourceNames {
 public:
  explicit SourceNames(const std::vector<std::string>& command) {
    std::vector<fs::path> folders{"."};
    for (const std::string& word : command) {
      consider(word);
      if (isDirectory(word)) folders.emplace_back(word);
    }
    if (!parentPath(command[0]).empty()) folders.emplace_back(parentPath(command[0]));
    // Breadth first, so that the limit spares what is nearest.
    std::size_t seen = 0;
    for (std::size_t next = 0; next < folders.size(); ++next) {
      std::error_code failure;
      for (fs::directory_iterator entry(folders[next], failure);
           entry != fs::directory_iterator() && ++seen < kMaxFilesNearby;
           entry.increment(failure)) {
        if (entry->path().filename().native().starts_with('.')) continue;
        if (entry->is_directory(failure))
          folders.push_back(entry->path());
        else
          consider(entry->path());
      }
    }
  }

  const std::string& operator()(const std::string& text) {
    std::string& name = names_[text];
    const auto [first, last] = bySize_.equal_range(text.size());
    for (auto file = first; file != last && name.empty(); ++file) {
      try {
        if (readFile(file->second) == text) name = file->second;
      } catch (const Error&) {
        continue;  // What we cannot read is not the source.
      }
    }
    if (name.empty()) name = fmt::format("program-{}.cl", ++madeUp_);
    return name;
  }

 private:
  void consider(const fs::path& path) {
    std::error_code failure;
    const std::uintmax_t size = fs::file_size(path, failure);
    if (!failure) bySize_.emplace(size, path.lexically_normal());
  }

  std::multimap<std::uintmax_t, std::string> bySize_;
  std::map<std::string, std::string> names_;
  unsigned madeUp_ = 0;
};

/// Whether Clang, which looks beside `path` first, could include another file than the driver did,
/// which was given only the text.
bool isShadowed(const capture::Unit& unit, const std::string& path) {
  const fs::path folder = fs::absolute(path).parent_path();
  const auto isShadow = [&](const device::LogicalLine& line) {
    if (line.includesByMacro()) return !isSameFile(folder, unit.directory);
    const auto name = line.includedName();
    if (!name || !line.operand.starts_with('"')) return false;
    const std::string beside = (folder / *name).lexically_normal();
    if (!pathExists(beside) && !unit.includes.contains(beside)) return false;
    for (const std::string& option : unit.options) {
      if (!option.starts_with("-I")) continue;
      const std::string found = (fs::path(option.substr(2)) / *name).lexically_normal();
      if (unit.includes.contains(found)) return found != beside;
    }
    return true;
  };
  const std::vector<device::LogicalLine> lines = device::logicalLines(unit.text);
  return std::any_of(lines.begin(), lines.end(), isShadow);
}

/// Gives the captured files the names by which Clang finds them from the program's own folder too,
/// so that none is read from the disk, where it may have changed.
void addNearNames(Program& program) {
  const fs::path folder = fs::absolute(program.path).parent_path();
  std::map<std::string, std::string> near;
  for (const auto& [path, text] : program.includes) {
    const fs::path relative = fs::path(path).lexically_relative(folder);
    if (!relative.empty() && *relative.begin() != "..")
      near[joinPath(parentPath(program.path), relative)] = text;
  }
  program.includes.merge(near);
}

Program toProgram(const capture::Unit& unit, const capture::Build& build, SourceNames& names) {
  Program program{.path = names(unit.text),
                  .text = unit.text,
                  .includes = unit.includes,
                  .deviceMacros = build.macros};
  if (isShadowed(unit, program.path)) program.path = joinPath("(captured)", fileName(program.path));
  addNearNames(program);
  // With no -cl-std, some devices compile for a later version than the 1.2 that they should.
  for (const std::string& macro : build.macros.value_or(std::vector<std::string>{})) {
    if (macro == "__OPENCL_C_VERSION__=200") program.options.emplace_back("-cl-std=CL2.0");
    if (macro == "__OPENCL_C_VERSION__=300") program.options.emplace_back("-cl-std=CL3.0");
  }
  if (std::any_of(unit.options.begin(), unit.options.end(),
                  [](const std::string& option) { return option.starts_with("-cl-std="); }))
    program.options.clear();
  if (!build.mayHavePartialGroups) program.options.emplace_back("-cl-uniform-work-group-size");
  std::copy_if(unit.options.begin(), unit.options.end(), std::back_inserter(program.options),
               matters);
  return program;
}

}  // namespace

std::map<capture::BlobName, Program> recordedPrograms(const capture::Recording& recording,
                                                      const std::vector<std::string>& command) {
  SourceNames names(command);
  std::map<capture::BlobName, Program> programs;
  const auto add = [&](const capture::BlobName& name) {
    const capture::Build& build = recording.builds.at(name);
    if (build.units.empty() || programs.contains(name)) return;
    Program& program = programs[name] = toProgram(build.units.front(), build, names);
    for (std::size_t unit = 1; unit < build.units.size(); ++unit) {
      Program other = toProgram(build.units[unit], build, names);
      program.linked.push_back({other.path, other.text, other.options});
      program.includes.merge(other.includes);
    }
  };
  // In the order of use, so that made-up names are the same in every run.
  for (const capture::FailedBuild& failed : recording.failedBuilds) add(failed.build);
  for (const capture::DistinctLaunch& distinct : recording.launches) add(distinct.launch.build);
  return programs;
}

}  // namespace clprove::driver
