#include "report/outputs.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdio>
#include <exception>
#include <filesystem>
#include <fstream>
#include <set>

#include "report/formats.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace clprove::report {
namespace {

struct Format {
  const char* flag;
  std::string Outputs::*path;
  const char* fileName;  ///< In the report directory.
  std::string (*render)(const Report&);
};

constexpr std::array kFormats{Format{"--json", &Outputs::json, "report.json", toJson},
                              Format{"--html", &Outputs::html, "report.html", toHtml},
                              Format{"--sarif", &Outputs::sarif, "report.sarif", toSarif},
                              Format{"--junit", &Outputs::junit, "junit.xml", toJunit}};

std::vector<std::string> destinations(const Outputs& outputs, const Format& format) {
  std::vector<std::string> paths;
  if (!(outputs.*format.path).empty()) paths.push_back(outputs.*format.path);
  if (!outputs.directory.empty()) paths.push_back(joinPath(outputs.directory, format.fileName));
  return paths;
}

/// The same for all spellings of one destination.
std::string identityOf(const std::string& path) {
  std::error_code failure;
  const std::string real =
      std::filesystem::weakly_canonical(std::filesystem::absolute(path, failure), failure);
  return path == "-" || failure ? path : real;
}

/// The start and the end of the regular file at this path; empty if there is none.
std::string glanceAt(const std::string& path) {
  constexpr std::size_t kBytes = 1 << 12;
  std::error_code ignored;
  if (path == "-" || path.starts_with("/dev/") || !std::filesystem::is_regular_file(path, ignored))
    return {};
  std::ifstream file(path, std::ios::binary);
  std::string text;
  for (const bool atEnd : {false, true}) {
    if (atEnd && !file.seekg(-std::streamoff{kBytes}, std::ios::end)) break;
    std::string part(kBytes, '\0');
    text += part.substr(0, file.read(part.data(), kBytes).gcount());
  }
  return text;
}

bool hasAny(const std::string& text, std::initializer_list<const char*> marks) {
  return std::ranges::any_of(marks, [&](const char* mark) { return text.find(mark) != text.npos; });
}

bool isReport(const std::string& glance) {
  return hasAny(glance, {"<title>clprove", "<testsuites name=\"clprove\"", "sarif-2.1.0"}) ||
         glance.starts_with("{\n  \"schema\": ");
}

void requireNoInput(const std::string& path, const Format& format) {
  const std::string glance = glanceAt(path);
  const bool isProgram = glance.starts_with(
                             "\x7f"
                             "ELF") ||
                         glance.starts_with("#!");
  if (!isReport(glance) &&
      (isProgram ||
       hasAny(glance, {"\"clprove-counterexample\"", "\"clprove-run\"", "kernel void"}) ||
       (!glance.empty() && path.ends_with(".cex.json"))))
    throw Error(std::string(format.flag) + " would replace '" + path + "', which is no report");
}

void writeTo(const std::string& path, const std::string& text) {
  if (path != "-") return writeFileAtomically(path, text);
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0)
    throw Error("cannot write the report to standard output");
}

/// A name that needs no quoting, cannot leave its folder and is not yet `taken`.
std::string counterexampleName(const std::string& resultName, std::set<std::string>& taken) {
  constexpr std::size_t kLongest = 120;
  std::string stem;
  for (const char c : resultName) {
    if (std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_')
      stem += c;
    else if (!stem.empty() && stem.back() != '-' && stem.back() != '.')
      stem += c == '.' ? '.' : '-';
  }
  stem.resize(std::min(stem.find_last_not_of("-.") + 1, kLongest));
  if (stem.empty()) stem = "check";
  std::string name = stem;
  for (unsigned copy = 2; !taken.insert(name).second; ++copy)
    name = stem + "-" + std::to_string(copy);
  return name + ".cex.json";
}

}  // namespace

bool Outputs::usesStandardOutput() const {
  return std::any_of(kFormats.begin(), kFormats.end(),
                     [&](const Format& format) { return this->*format.path == "-"; });
}

void prepare(const Outputs& outputs) {
  if (!outputs.directory.empty()) makeDirectories(outputs.directory);
  std::map<std::string, const Format*> writers;
  for (const Format& format : kFormats) {
    for (const std::string& path : destinations(outputs, format)) {
      const Format* other = writers.emplace(identityOf(path), &format).first->second;
      if (other != &format)
        throw Error(std::string(other->flag) + " and " + format.flag + " cannot both write to " +
                    (path == "-" ? "standard output" : path));
      requireNoInput(path, format);
      if (path != "-") requireWritable(path);
    }
  }
}

Outputs sparingOtherFiles(Outputs outputs) {
  for (const Format& format : kFormats) {
    const std::string glance = glanceAt(outputs.*format.path);
    if (!glance.empty() && !isReport(glance)) (outputs.*format.path).clear();
  }
  return outputs;
}

std::vector<std::string> write(const Outputs& outputs, std::span<const plan::Result> results) {
  std::exception_ptr failure;
  const auto attempt = [&](const auto& action) {
    try {
      action();
    } catch (const Error&) {
      if (!failure) failure = std::current_exception();
    }
  };

  Report report{results, {}};
  std::vector<std::string> saved;
  if (!outputs.directory.empty()) {
    // A usage error is reported before `prepare` has run.
    attempt([&] { makeDirectories(outputs.directory); });
    std::set<std::string> taken;
    for (const plan::Result& result : results) {
      for (const plan::Finding& finding : result.findings) {
        if (finding.counterexample.empty()) continue;
        attempt([&] {
          const std::string path =
              joinPath(outputs.directory, counterexampleName(result.name, taken));
          writeFileAtomically(path, finding.counterexample);
          saved.push_back(report.counterexamples[&finding] = path);
        });
      }
    }
  }

  // Where formats compete for a path, the first has it, so standard output stays parsable.
  std::set<std::string> written;
  for (const Format& format : kFormats) {
    const std::vector<std::string> paths = destinations(outputs, format);
    const std::string text = paths.empty() ? "" : format.render(report);
    for (const std::string& path : paths)
      if (written.insert(identityOf(path)).second) attempt([&] { writeTo(path, text); });
  }
  if (failure) std::rethrow_exception(failure);
  return saved;
}

plan::Verdict overallVerdict(std::span<const plan::Result> results) {
  return results.empty() ? plan::Verdict::Error
                         : std::ranges::max_element(results, {}, &plan::Result::verdict)->verdict;
}

}  // namespace clprove::report
