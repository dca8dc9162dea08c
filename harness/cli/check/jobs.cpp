#include "cli/check/jobs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <memory>

#include "cli/build_options.hpp"
#include "cli/check/check_lines.hpp"
#include "cli/check/planning.hpp"
#include "cli/infer/hooks.hpp"
#include "cli/session.hpp"
#include "driver/failure.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace clprove::cli {
namespace {

std::string besideIfThere(const std::string& file, const std::string& path) {
  const std::string beside = joinPath(parentPath(file), path);
  return !path.empty() && pathExists(beside) ? beside : path;
}

/// A name without template arguments stands for all instances.
bool isSameKernel(std::string ofLine, std::string wanted) {
  std::erase(ofLine, ' ');
  std::erase(wanted, ' ');
  return ofLine == wanted ||
         (wanted.find_first_of("<(") == std::string::npos &&
          frontend::isNameOf(wanted, ofLine.substr(0, ofLine.find_first_of("<("))));
}

class JobList {
 public:
  JobList(const Flags& given, const std::function<void(Flags&)>& applyGiven, bool severalFiles)
      : given_(given), applyGiven_(applyGiven), severalFiles_(severalFiles) {}

  void addOperand(const std::string& path) {
    if (!isDirectory(path)) return addFile(path, false);
    const std::vector<std::string> files = findFiles(path, isKernelFile);
    if (files.empty())
      addFailure(path, fmt::format("the folder '{}' has no .cl file and no .cu file", path));
    for (const std::string& file : files) addFile(file, true);
  }

  std::vector<driver::Job> take() {
    const std::string& wanted = given_.request.kernel;
    if (jobs_.empty() && !passedOver_.empty()) {
      throw Error(fmt::format("no '// check:' line is for kernel '{}'; {}", wanted,
                              suggestNames(wanted, passedOver_, "kernels with one")));
    }
    return std::move(jobs_);
  }

 private:
  struct Check {
    Flags flags;
    unsigned line = 0;  ///< 0 for a check that comes from the command line.
  };

  void addFailure(const std::string& name, const std::string& message) {
    jobs_.push_back({name, [message](driver::Compiler&) -> plan::Plan { throw Error(message); }});
  }

  void addFile(const std::string& path, bool isInFolder) {
    std::shared_ptr<const std::string> text;
    try {
      text = std::make_shared<const std::string>(readSource(path));
    } catch (const Error& error) {
      return addFailure(path, error.what());
    }
    if (given_.request.hasLaunch()) {
      return addCheck(path, text, {given_}, severalFiles_);
    }
    const std::vector<CheckLine> lines = findCheckLines(*text);
    if (lines.empty()) return addUnchecked(path, text, isInFolder);

    std::vector<Check> checks;
    for (const CheckLine& line : lines) {
      try {
        if (auto flags = parseLine(path, line)) checks.push_back({std::move(*flags), line.number});
      } catch (const Error& error) {
        addFailure(path, fmt::format("{}:{}: {}", path, line.number, error.what()));
      }
    }
    const auto named = std::make_shared<std::set<std::string>>(findUncheckedKernels(*text));
    std::map<std::string, unsigned> namesakes;
    for (const Check& check : checks) {
      named->insert({check.flags.request.kernel, check.flags.request.reference});
      ++namesakes[check.flags.request.kernel];
    }
    for (const Check& check : checks) {
      addCheck(path, text, check, severalFiles_ || namesakes[check.flags.request.kernel] > 1);
      if (given_.request.kernel.empty() && checks.size() == lines.size())
        jobs_.back().findUnchecked = uncheckedIn(path, text, check, named);
    }
  }

  /// A kernel that no line names must not pass along with the others.
  static std::function<std::vector<plan::Result>(driver::Compiler&)> uncheckedIn(
      const std::string& path, const std::shared_ptr<const std::string>& text, const Check& check,
      const std::shared_ptr<const std::set<std::string>>& named) {
    return [=, options = check.flags.request.buildOptions](driver::Compiler& compiler) {
      const frontend::Module& module = compiler.compile(programOf(path, *text, options));
      std::vector<plan::Result> results;
      const std::vector<std::string> kernels = module.kernels();
      for (const std::string& kernel : kernels) {
        const auto callsIt = [&](const std::string& other) { return module.calls(other, kernel); };
        const auto namesIt = [&](const std::string& name) {
          return frontend::isNameOf(name, kernel);
        };
        if (kernels.size() == 1 || std::ranges::any_of(*named, namesIt) || !module.isOwn(kernel) ||
            std::ranges::any_of(*named, callsIt))
          continue;
        results.push_back(driver::errorResult(
            fmt::format("{} ({})", kernel, path),
            fmt::format("kernel '{0}' of '{1}' has no '// check:' line; give it one, or leave it "
                        "out with '// unchecked: {0}'",
                        kernel, path)));
      }
      return results;
    };
  }

  /// A file with no launch is an error, unless it is one of a folder's and has only helpers.
  void addUnchecked(const std::string& path, const std::shared_ptr<const std::string>& text,
                    bool isInFolder) {
    const auto refuse =
        [=, options = given_.request.buildOptions](driver::Compiler& compiler) -> plan::Plan {
      try {
        if (compiler.compile(programOf(path, *text, options)).kernels().empty()) {
          if (isInFolder) throw driver::NothingToCheck{};
          throw Error(fmt::format("'{}' defines no kernel", path));
        }
      } catch (const BuildError&) {
        // The missing launch is the first thing to mend, and its flags may mend this too.
      }
      throw Error(fmt::format(
          "'{}' has no '// check:' line, so the launch must be given: add {}", path,
          programOf(path, {}, {}).isCuda() ? "--grid BLOCKS --block THREADS" : "--global SIZE"));
    };
    jobs_.push_back({path, refuse, given_.settings});
  }

  /// Nothing if --kernel asks for another kernel than the line's.
  std::optional<Flags> parseLine(const std::string& path, const CheckLine& line) {
    Flags flags{.settings = {.dumpSmtDirectory = given_.settings.dumpSmtDirectory}};
    const ParsedWords parsed = parseWords(splitWords(line.flags), flags.options());
    if (!parsed.operands.empty() || parsed.wantsHelp) {
      throw Error(fmt::format("a check line takes only flags, not '{}'",
                              parsed.wantsHelp ? "--help" : parsed.operands.front()));
    }
    Request& request = flags.request;
    if (!request.hasLaunch())
      throw Error(programOf(path, {}, {}).isCuda() ? "a check line needs --grid and --block"
                                                   : "a check line needs --global");
    const std::string& wanted = given_.request.kernel;
    if (!wanted.empty() && !request.kernel.empty() && !isSameKernel(request.kernel, wanted)) {
      if (std::count(passedOver_.begin(), passedOver_.end(), request.kernel) == 0) {
        passedOver_.push_back(request.kernel);
      }
      return std::nullopt;
    }
    request.referenceFile = besideIfThere(path, request.referenceFile);
    for (std::string& option : request.buildOptions) {
      if (option.starts_with("-I")) option = "-I" + besideIfThere(path, option.substr(2));
    }
    const std::string own = request.kernel;
    applyGiven_(flags);
    if (!own.empty()) request.kernel = own;
    return flags;
  }

  void addCheck(const std::string& path, const std::shared_ptr<const std::string>& text,
                const Check& check, bool showsPlace) {
    Request request = check.flags.request;
    if (!pathExists(request.referenceFile)) {
      request.referenceFile = besideIfThere(path, request.referenceFile);
    }
    const std::string place = check.line == 0 ? path : fmt::format("{}:{}", path, check.line);
    const std::string suffix = showsPlace ? fmt::format(" ({})", place) : "";
    const auto makeNamedPlan = [=](driver::Compiler& compiler) {
      plan::Plan plan = makePlan(request, path, *text, compiler);
      plan.name += suffix;
      return plan;
    };
    jobs_.push_back({request.kernel.empty() ? place : request.kernel + suffix, makeNamedPlan,
                     check.flags.settings});
    if (check.line != 0) jobs_.back().origin = {path, check.line};
    const plan::Settings settings = check.flags.settings;
    if (request.infers) {
      jobs_.back().infer = [=](driver::Compiler& compiler, const Budget& budget) {
        driver::Inferred inferred =
            planInferred({request, path, *text, settings}, compiler, budget);
        inferred.plan.name += suffix;
        return inferred;
      };
    } else {
      jobs_.back().advise = [=](plan::Result& result, driver::Compiler& compiler,
                                const Budget& budget) {
        return suggestRanges(result, {request, path, *text, settings}, compiler, budget);
      };
    }
  }

  const Flags& given_;
  const std::function<void(Flags&)>& applyGiven_;
  bool severalFiles_;
  std::vector<driver::Job> jobs_;
  std::vector<std::string> passedOver_;
};

}  // namespace

std::vector<OptionGroup> Flags::options() {
  return {requestOptions(request), buildOptions(request.buildOptions), proofOptions(settings)};
}

std::vector<driver::Job> makeJobs(const std::vector<std::string>& paths, const Flags& given,
                                  const std::function<void(Flags&)>& applyGiven) {
  JobList jobs(given, applyGiven,
               paths.size() > 1 || std::any_of(paths.begin(), paths.end(), isDirectory));
  for (const std::string& path : paths) jobs.addOperand(path);
  return jobs.take();
}

}  // namespace clprove::cli
