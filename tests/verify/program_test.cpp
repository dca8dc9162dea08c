#include <doctest/doctest.h>

#include <array>
#include <cstdlib>
#include <nlohmann/json.hpp>
#include <numeric>
#include <set>
#include <string>
#include <vector>

#include "support/files.hpp"
#include "support/process.hpp"

namespace clprove {
namespace {

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  REQUIRE_MESSAGE(value != nullptr, "run this test through CTest");
  return value;
}

Completion models(std::vector<std::string> arguments, std::vector<std::string> variables = {}) {
  arguments.insert(arguments.begin(), environment("CLPROVE_BIN_DIR") + "/clprove-models");
  return runProcess({.arguments = std::move(arguments), .environment = std::move(variables)});
}

bool mentions(const Completion& completion, const std::string& text) {
  return (completion.output + completion.errors).find(text) != std::string::npos;
}

/// Copies a kernel into the folder, with one piece of text changed.
void copyKernel(const std::string& file, const std::string& folder, const std::string& from,
                const std::string& to) {
  std::string text = readFile(environment("CLPROVE_SOURCE_DIR") + "/kernels/" + file);
  makeDirectories(parentPath(joinPath(folder, file)));
  writeFileAtomically(joinPath(folder, file), text.replace(text.find(from), from.size(), to));
}

TEST_CASE("each kernel has a model of its name, and each faulty kernel a faulty model") {
  const std::string kernels = environment("CLPROVE_SOURCE_DIR") + "/kernels";
  std::array<std::set<std::string>, 2> names;  // The sound ones, and the faulty.
  for (const std::string& path : findFiles(kernels, isKernelFile)) {
    const std::string file = fileName(path);
    names[parentPath(path) == kernels ? 0 : 1].insert(file.substr(0, file.rfind('.')) +
                                                      (file.ends_with(".cu") ? "_cuda\n" : "\n"));
  }
  const auto lines = [](const std::set<std::string>& some) {
    return std::accumulate(some.begin(), some.end(), std::string());
  };
  CHECK(models({"--list"}).output == lines(names[0]));
  CHECK(models({"--list", "--faulty"}).output == lines(names[1]));
}

TEST_CASE("editing a kernel changes the verdict, at the smallest size that fails") {
  const TemporaryDirectory folder;
  const std::vector<std::string> arguments{
      "reduction[groups=1]", "--kernels", folder.path(), "--device", "none", "--json", "-"};
  copyKernel("reduction.cl", folder.path(), "s /= 2", "s >>= 1");
  CHECK(models(arguments).exitCode == 0);

  copyKernel("reduction.cl", folder.path(), "+=", "-=");
  const Completion edited = models(arguments);
  CHECK(edited.exitCode == 1);
  const nlohmann::json last = nlohmann::json::parse(edited.output)["results"].back();
  CHECK(last["name"] == "reduction[width=2,groups=1]");
  CHECK(last["findings"][0]["kind"] == "wrong-result");
}

TEST_CASE("a kernel with no model gets a warning") {
  const TemporaryDirectory folder;
  copyKernel("reduction.cl", folder.path(), "s /= 2", "s >>= 1");
  writeFileAtomically(joinPath(folder.path(), "stray.cl"), "kernel void stray() {}\n");
  const Completion run = models({"--kernels", folder.path(), "--device", "none"});
  CHECK(mentions(run, "stray.cl' has no model"));
}

TEST_CASE("small points are audited, searched in full and run on the device") {
  const Completion run = models({"reduction[width=4,groups=1]", "--json", "-"});
  REQUIRE(run.exitCode == 0);
  const nlohmann::json result = nlohmann::json::parse(run.output)["results"][0];
  CHECK(result["coverage"]["states"] > 0);
  CHECK(result["coverage"]["claimsByZ3"] > 0);
  CHECK(result["deviceChecks"][0]["status"] == "matched");
  CHECK(mentions(models({"reduction[width=4,groups=1]", "--device", "none"}), "states"));
}

TEST_CASE("no device is an error, and the reports are still written") {
  const TemporaryDirectory folder;
  const Completion run = models({"hello[n=1]", "--report-dir", folder.path() + "/reports"},
                                {"OCL_ICD_VENDORS=" + folder.path()});
  CHECK(run.exitCode == 2);
  CHECK(nlohmann::json::parse(readFile(folder.path() + "/reports/report.json"))["verdict"] ==
        "error");
}

TEST_CASE("with no GPU the CUDA models are proved, and named as unchecked") {
  const std::vector<std::string> noGpu{"CLPROVE_LIBCUDA=/dev/null"};
  const Completion run = models({"hello[n=1]", "matmul_cuda[m=1]", "--json", "-"}, noGpu);
  CHECK(run.exitCode == 0);
  CHECK(mentions(run, "warning: no device checked matmul_cuda: there is no CUDA device"));
  const nlohmann::json results = nlohmann::json::parse(run.output)["results"];
  CHECK(results[0]["deviceChecks"][0]["status"] == "matched");
  CHECK(results[1]["deviceChecks"][0]["status"] == "skipped");
  CHECK(models({"matmul_cuda[m=1]", "--device", "no such device"}, noGpu).exitCode == 2);
}

TEST_CASE("a wrong name or folder is an error that says so") {
  const TemporaryDirectory empty;
  const auto fails = [](const std::vector<std::string>& arguments, const std::string& message) {
    const Completion run = models(arguments);
    return run.exitCode == 2 && mentions(run, message);
  };
  CHECK(fails({"helo"}, "did you mean 'hello'"));
  CHECK(fails({"hello", "--faulty"}, "not a faulty model"));
  CHECK(fails({"--faulty", "--shard", "1/2"}, "cannot be used with --shard"));
  CHECK(fails({"hello", "--kernels", empty.path() + "/absent"}, "is not a folder"));
  CHECK(fails({"hello", "--kernels", empty.path()}, "no kernel file 'hello.cl'"));
}

TEST_CASE("a faulty model that does not get its finding fails") {
  const TemporaryDirectory folder;
  copyKernel("faulty/vec_add_char_format.cl", folder.path(), "'%d '", "\"%d \"");
  const Completion run = models({"vec_add_char_format", "--faulty", "--kernels", folder.path()});
  CHECK(run.exitCode == 1);
  CHECK(mentions(run, "DID NOT GET the expected build-error"));
}

}  // namespace
}  // namespace clprove
