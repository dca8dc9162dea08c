// Nothing passes unchecked, and nothing is lost.
#include <doctest/doctest.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "cli/workspace.hpp"
#include "contains.hpp"
#include "support/text.hpp"

using namespace clprove;
using doctest::Contains;
using test::Workspace;

namespace {

const std::string kSafeKernel = "kernel void safe(global int* a) { a[get_global_id(0)] = 1; }\n";
const std::string kRacyKernel = "kernel void racy(global int* a) { a[0] = get_global_id(0); }\n";

/// A text of 8^levels tokens.
std::string nestedMacros(int levels) {
  std::string text = "#define M0(x) x\n";
  for (int level = 1; level <= levels; ++level) {
    text += "#define M" + std::to_string(level) + "(x)";
    for (int copy = 0; copy < 8; ++copy) text += " M" + std::to_string(level - 1) + "(x)";
    text += '\n';
  }
  return text + "kernel void k(global int* a) { M" + std::to_string(levels) + "(a[0]++;) }\n";
}

}  // namespace

TEST_CASE_FIXTURE(Workspace, "a path through .. keeps the prelude") {
  write("k.cl", "kernel void k(int n) {\n#ifdef __assert\n  __assert(n != 3);\n#endif\n}\n");
  write("below/keep", "");
  CHECK(check("below/../k.cl --global 1").kinds == Contains("assertion"));
  CHECK(check("../" + fileName(parentPath(path("k.cl"))) + "/k.cl --global 1").kinds ==
        Contains("assertion"));
}

TEST_CASE_FIXTURE(Workspace, ".. after a linked folder leads where the system says") {
  write("real/size.h", "#define INDEX 9\n");
  write("real/kernels/k.cl",
        "#include \"../size.h\"\nkernel void k(global int* a) { a[INDEX] = 1; }\n");
  write("size.h", "#define INDEX 0\n");
  std::filesystem::create_directory_symlink(path("real/kernels"), path("link"));
  CHECK(check("link/k.cl --global 1 --buffer a=1").kinds == Contains("out-of-bounds"));
}

TEST_CASE_FIXTURE(Workspace, "a kernel with no check line does not pass with its neighbour") {
  const std::string checked = "// check: --kernel safe --global 2\n" + kSafeKernel;
  write("k.cl", checked + kRacyKernel);
  const test::Report report = check("k.cl");
  CHECK(report.verdict == "error");
  CHECK(report.text == Contains("racy"));

  write("k.cl", checked + "// unchecked: racy\n" + kRacyKernel);
  CHECK(check("k.cl").verdict == "proved");
}

TEST_CASE_FIXTURE(Workspace, "a folder's kernels are found under each suffix and spelling") {
  write("all/a.ocl", "// check: --global 2\n" + kRacyKernel);
  write("all/b.CL", "// check: --global 2\n" + kRacyKernel);
  write("all/c.cl", "// Check: --global 2\n" + kRacyKernel);
  write("all/d.cl", "/// check: --global 2\n" + kRacyKernel);
  const nlohmann::json results = nlohmann::json::parse(check("all").json)["results"];
  CHECK(results.size() == 4);
  for (const auto& result : results) CHECK(result["verdict"] == "refuted");
}

TEST_CASE_FIXTURE(Workspace, "a report replaces no file that is not a report") {
  write("k.cl", kRacyKernel);
  write("k.ocl", kRacyKernel);
  write("app", "#!/bin/sh\n");
  REQUIRE(run("check k.cl --global 2 --report-dir saved").exitCode == 1);
  const std::string counterexample = findFiles(path("saved"), ".cex.json").at(0);
  const std::vector<std::pair<std::string, std::string>> slips{
      {"run --json ./app arg", path("app")},
      {"replay --json " + quoteWord(counterexample), counterexample},
      {"check --html k.ocl", path("k.ocl")},
      {"check k.cl --global 2 --sarif k.cl", path("k.cl")}};
  for (const auto& slip : slips) {
    INFO(slip.first);
    const std::string before = readFile(slip.second);
    CHECK(run(slip.first).exitCode == 2);
    CHECK(readFile(slip.second) == before);
  }
  REQUIRE(run("check k.cl --global 2 --json out.json").exitCode == 1);
  CHECK(run("check --json out.json").exitCode == 2);
  CHECK(nlohmann::json::parse(readFile(path("out.json")))["verdict"] == "error");
}

TEST_CASE_FIXTURE(Workspace, "the limits cover compiling, each check for itself") {
  write("all/a.cl", "// check: --global 1\n" + nestedMacros(10));
  write("all/b.cl", "// check: --global 2\n" + kSafeKernel);
  const test::Report slow = check("all/a.cl --timeout 1");
  CHECK(slow.verdict == "unknown");
  CHECK(slow.text == Contains("compil"));
  const test::Report large = check("all --max-memory 200 --jobs 1");
  CHECK(large.text == Contains("--max-memory"));
  CHECK(nlohmann::json::parse(large.json)["results"][1]["verdict"] == "proved");
}

TEST_CASE_FIXTURE(Workspace, "a time-out names its line and what used the time") {
  write("k.cl",
        "kernel void k(global ulong* a) {\n"
        "  ulong x = 1;\n"
        "  while (x != 0) x = x * 6364136223846793005ul + 1;\n"
        "  a[0] = x;\n}\n");
  const nlohmann::json finding =
      nlohmann::json::parse(check("k.cl --global 1 --timeout 1").json)["results"][0]["findings"][0];
  CHECK(finding["locations"][0]["line"] == 3);
  CHECK(finding["message"].get<std::string>() == Contains("prov"));
}

TEST_CASE_FIXTURE(Workspace, "asking for evidence does not change the proof") {
  write("k.cl", kSafeKernel);
  const std::string words = "k.cl --global 1073741824 --local 256 --buffer a=1073741824";
  const auto coverageOf = [&](const std::string& more) {
    const test::Report report = check(words + more);
    CHECK(report.verdict == "proved");
    return nlohmann::json::parse(report.json)["results"][0]["coverage"];
  };
  const nlohmann::json plain = coverageOf("");
  CHECK(coverageOf(" --export runs") == plain);
  CHECK(coverageOf(" --device cpu") == plain);
}

TEST_CASE_FIXTURE(Workspace, "--stats names what ran, and --disable leaves it out") {
  write("k.cl", kSafeKernel);
  const auto ran = [&](const std::string& flags) {
    const auto report = nlohmann::json::parse(check("k.cl --global 2 --stats" + flags).json);
    return report["results"][0]["stats"].dump();
  };
  CHECK(ran("") == Contains("every-group"));
  CHECK(ran("") == Contains("cross-check"));
  const std::string without = ran(" --disable every-group,cross-check");
  CHECK(without == Contains("schedule-search"));
  CHECK(without.find("every-group") == std::string::npos);
  CHECK(without.find("cross-check") == std::string::npos);
  CHECK(run("check --disable list").output == Contains("zero-one"));
  refuses("k.cl --global 2 --disable evry-group", "did you mean 'every-group'?");
}
