// The files in each version-N/ were saved by a release, and every later one must open them.
// Never edit or regenerate them; a new version of a format gets a folder of its own.
#include <doctest/doctest.h>

#include <nlohmann/json.hpp>
#include <set>

#include "cli/workspace.hpp"
#include "contains.hpp"
#include "device/run_file.hpp"
#include "plan/counterexample.hpp"
#include "support/text.hpp"
#include "term/function.hpp"

using namespace clprove;
using doctest::Contains;
using nlohmann::json;
using test::Workspace;

namespace {

std::string sample(const std::string& name, int version = 1) {
  return joinPath(test::setting("CLPROVE_SOURCE_DIR"),
                  "tests/formats/version-" + std::to_string(version) + "/" + name);
}

/// Reading simplifies terms, so their rows may change. Replays and device runs test them instead.
bool isAboutTerms(const std::string& pointer, bool isRunFile) {
  const std::string last = pointer.substr(pointer.rfind('/') + 1);
  const auto under = [&](const char* part) { return pointer.find(part) != std::string::npos; };
  if (under("/terms/nodes") || last == "term") return true;
  if (isRunFile || !pointer.starts_with("/plan/")) return false;
  return last == "count" || last == "condition" || last == "actual" || last == "expected" ||
         last == "first" || last == "next" || under("/openGlobal/") ||
         (under("/arguments/") && (under("/fields/") || last == "bytes"));
}

/// Each value of the file must still be there when what was read is saved again.
void checkNothingIsLost(const std::string& original, const std::string& savedAgain) {
  const json before = json::parse(original);
  const json values = before.flatten();
  const json after = json::parse(savedAgain).flatten();
  for (const auto& item : values.items()) {
    INFO(item.key());
    if (item.key().find("/terms/nodes") == std::string::npos) CHECK(after.contains(item.key()));
    if (item.key() != "/version" && !isAboutTerms(item.key(), before["format"] == "clprove-run"))
      CHECK(after.value(item.key(), json()) == item.value());
  }
}

Completion runOnDevice(const std::string& path) {
  return runProcess({{joinPath(test::setting("CLPROVE_BIN_DIR"), "clprove-runner"), path}});
}

}  // namespace

TEST_CASE_FIXTURE(Workspace, "each counterexample is read whole, and shows its fault") {
  const std::vector<std::pair<std::string, int>> samples{
      {"check-wrong-result", 1}, {"check-schedule", 1}, {"model", 1},           {"run-overlap", 1},
      {"run-linked", 1},         {"check-far", 2},      {"check-tolerance", 2}, {"model-loops", 2},
      {"run-read-only", 3},      {"check-stale", 4}};
  for (const auto& entry : samples) {
    INFO(entry.first);
    const std::string file = sample(entry.first + ".cex.json", entry.second);
    const std::string text = readFile(file);
    const plan::Counterexample read = plan::parseCounterexample(text);
    plan::Result result{.findings = {read.finding}};
    plan::attachCounterexamples(result, read.plan, read.settings);
    checkNothingIsLost(text, result.findings[0].counterexample);

    const Completion replay = run("replay --json - " + quoteWord(file));
    REQUIRE_MESSAGE(replay.exitCode == 1, replay.errors);
    const json saved = json::parse(text)["finding"];
    const json shown = json::parse(replay.output)["results"][0]["findings"][0];
    CHECK(shown["kind"] == saved["kind"]);
    CHECK(shown["mismatches"] == saved["explanation"]["mismatches"]);
    if (saved["labels"].empty()) continue;
    CHECK(shown["locations"][0]["line"] == saved["labels"][0]["location"]["line"]);
  }
}

TEST_CASE_FIXTURE(Workspace, "a model's counterexample shows on a device") {
  CHECK(run("replay --device cpu " + quoteWord(sample("model.cex.json"))).output ==
        Contains("The device showed a fault: partial[0] + partial[1] is 0, and should be 1."));
}

TEST_CASE("each run file is read whole, and runs") {
  for (const char* name : {"check", "model-floats", "model-launches", "skipped"}) {
    const std::string text = readFile(sample(std::string(name) + ".run.json"));
    checkNothingIsLost(text, device::encodeRunFile(device::decodeRunFile(text)));
  }
  const std::string output = runOnDevice(sample("")).output;
  CHECK(output == Contains("3 matched, 0 mismatched, 1 skipped, 0 failed"));
  CHECK(output == Contains("more than the 32 MiB"));
}

TEST_CASE("each run file of version 2 is read whole, and runs on a device for its language") {
  for (const char* name : {"check", "cuda"}) {
    const std::string text = readFile(sample(std::string(name) + ".run.json", 2));
    checkNothingIsLost(text, device::encodeRunFile(device::decodeRunFile(text)));
  }
  const std::string programs = test::setting("CLPROVE_BIN_DIR");
  const std::string mock = joinPath(parentPath(programs), "tests/libmock_cuda.so");
  CHECK(runProcess({.arguments = {joinPath(programs, "clprove-runner"), sample("", 2)},
                    .environment = {"CLPROVE_LIBCUDA=" + mock, "CLPROVE_NVRTC=" + mock}})
            .output == Contains("Mock GPU: 2 matched, 0 mismatched, 0 skipped, 0 failed"));
}

TEST_CASE_FIXTURE(Workspace, "a saved launch is still a check") {
  CHECK(check(quoteWord(sample("launch.cl"))).kinds == Contains("data-race"));
}

TEST_CASE_FIXTURE(Workspace, "a file of a later version asks for a newer clprove") {
  const auto writeNewer = [&](const std::string& name) {
    json file = json::parse(readFile(sample(name)));
    write(name, json{{"format", file["format"]}, {"version", 1000}}.dump());
    return path(name);
  };
  for (const Completion& refusal : {run("replay " + quoteWord(writeNewer("model.cex.json"))),
                                    runOnDevice(writeNewer("check.run.json"))}) {
    CHECK(refusal.exitCode == 2);
    CHECK(refusal.output + refusal.errors == Contains("it needs a newer clprove"));
  }
}

TEST_CASE("the operators, functions and rounding modes of version 1 keep their spellings") {
  std::set<std::string_view> known;
  for (unsigned op = 0; op < term::kOpCount; ++op)
    known.insert(term::info(static_cast<term::Op>(op)).name);
  for (unsigned function = 0; function < term::kFunctionCount; ++function)
    known.insert(term::name(static_cast<term::Function>(function)));
  const std::string names = readFile(sample("operators.txt"));
  for (const std::string_view name : split(trim(names), '\n'))
    CHECK_MESSAGE(known.contains(name), std::string(name));

  using enum term::Rounding;
  unsigned number = 0;
  for (const term::Rounding mode : {NearestEven, TowardZero, Up, Down, NearestAway})
    CHECK(static_cast<unsigned>(mode) == number++);
}
