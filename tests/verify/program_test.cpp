#include <doctest/doctest.h>

#include <cstdlib>
#include <nlohmann/json.hpp>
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
  std::string sound;
  std::string faulty;
  for (const std::string& path : findFiles(kernels, ".cl")) {
    const std::string file = fileName(path);
    (parentPath(path) == kernels ? sound : faulty) += file.substr(0, file.rfind('.')) + "\n";
  }
  CHECK(models({"--list"}).output == sound);
  CHECK(models({"--list", "--faulty"}).output == faulty);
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
