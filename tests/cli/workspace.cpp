#include "cli/workspace.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "support/text.hpp"

namespace clprove::test {

std::string setting(const char* name) {
  const char* value = std::getenv(name);
  REQUIRE_MESSAGE(value != nullptr, "run the tests through CTest");
  return value;
}

bool Report::assumes(const std::string& assumption) const {
  return std::find(assumptions.begin(), assumptions.end(), assumption) != assumptions.end();
}

std::string Workspace::path(const std::string& name) const {
  return joinPath(folder_.path(), name);
}

void Workspace::write(const std::string& name, const std::string& contents) const {
  makeDirectories(parentPath(path(name)));
  writeFileAtomically(path(name), contents);
}

Completion Workspace::run(const std::string& words) const {
  Command command{splitWords(words), "", environment, folder_.path()};
  command.arguments.insert(command.arguments.begin(),
                           joinPath(setting("CLPROVE_BIN_DIR"), "clprove"));
  return runProcess(command);
}

Report Workspace::check(const std::string& words) const {
  const Completion completion = run("check " + words + " --json -");
  INFO(words, "\n", completion.errors);
  REQUIRE(completion.signal == 0);
  const auto json = nlohmann::json::parse(completion.output);
  Report report{.status = completion.exitCode,
                .verdict = json.at("verdict"),
                .json = completion.output,
                .text = completion.errors};
  REQUIRE(report.verdict == std::array{"proved", "refuted", "error", "unknown"}.at(report.status));

  std::vector<std::string> outline;
  std::vector<std::string> kinds;
  for (const auto& result : json.at("results")) {
    outline.push_back(result.at("name").get<std::string>() + ":" +
                      result.at("verdict").get<std::string>());
    for (const auto& finding : result.at("findings")) kinds.push_back(finding.at("kind"));
    for (const auto& text : result.at("assumptions")) report.assumptions.push_back(text);
    report.cached += result.value("cached", false) ? 1 : 0;
  }
  report.outline = join(outline, " ");
  report.kinds = join(kinds, " ");
  return report;
}

void Workspace::refuses(const std::string& words, const std::string& cause) const {
  const Report report = check(words);
  INFO(words, "\n", report.text);
  CHECK(report.verdict == "error");
  CHECK_MESSAGE(report.text.find(cause) != std::string::npos, cause);
  CHECK_MESSAGE(report.json.find(cause) != std::string::npos, cause);
}

}  // namespace clprove::test
