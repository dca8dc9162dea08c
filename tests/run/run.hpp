#pragma once

#include <doctest/doctest.h>

#include <cstdlib>
#include <nlohmann/json.hpp>
#include <set>

#include "support/files.hpp"
#include "support/process.hpp"

namespace clprove::test {

using Words = std::vector<std::string>;

inline std::string built(const std::string& path) {
  const char* folder = std::getenv("CLPROVE_BIN_DIR");
  REQUIRE(folder != nullptr);
  return joinPath(folder, path);
}

inline std::string host(const std::string& name) { return built("../tests/hosts/" + name); }

inline bool has(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

struct Run {
  Run(const Words& flags, const Words& program, const Words& environment = {}) {
    const TemporaryDirectory folder;
    const std::string json = joinPath(folder.path(), "report.json");
    Words arguments{built("clprove"), "run", "--json", json};
    arguments.insert(arguments.end(), flags.begin(), flags.end());
    arguments.emplace_back("--");
    arguments.insert(arguments.end(), program.begin(), program.end());
    Completion completion =
        runProcess({.arguments = arguments, .environment = environment, .timeoutSeconds = 300});
    exitCode = completion.exitCode;
    output = std::move(completion.output);
    errors = std::move(completion.errors);
    report = readFile(json);
    const auto parsed = nlohmann::json::parse(report);
    for (const auto& result : parsed["results"]) {
      verdicts.push_back(result["verdict"]);
      for (const auto& finding : result["findings"])
        kinds.insert(finding["kind"].get<std::string>());
    }
  }

  void expect(int code, const Words& wanted, const std::string& said = "") const {
    INFO(errors);
    CHECK(exitCode == code);
    CHECK(verdicts == wanted);
    CHECK((has(errors, said) || has(report, said)));
  }

  int exitCode = 0;
  std::string output;
  std::string errors;
  std::string report;
  Words verdicts;
  std::set<std::string> kinds;
};

/// A file with the kernel that the host from_file runs.
struct KernelFile {
  explicit KernelFile(const std::string& body, const std::string& preamble = "") {
    writeFileAtomically(path, preamble +
                                  "kernel void k(global const int* a, global const int* b, global "
                                  "int* c) {\n  int i = get_global_id(0);\n" +
                                  body + "\n}\n");
  }

  TemporaryDirectory folder;
  std::string path = joinPath(folder.path(), "my kernel.cl");
};

}  // namespace clprove::test
