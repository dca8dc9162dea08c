#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "cli/workspace.hpp"
#include "support/text.hpp"

using namespace clprove;
using nlohmann::json;

namespace {

std::string sample(const std::string& name) {
  return readFile(test::setting("CLPROVE_SOURCE_DIR") + "/tests/explain/kernels/" + name + ".cl");
}

/// The first finding of a kind, as the HTML page has it.
json explained(const std::string& kind, const std::string& source, const std::string& flags = "") {
  const test::Workspace workspace;
  workspace.write("k.cl", source);
  const Completion run = workspace.run("check k.cl --html - " + flags);
  REQUIRE_MESSAGE(run.exitCode == 1, run.errors);
  CHECK(run.output.size() < 100000);
  const std::string opening = R"(id="data">)";
  const std::size_t start = run.output.find(opening) + opening.size();
  const json page = json::parse(run.output.substr(start, run.output.find('<', start) - start));
  for (const json& finding : page["entries"][0]["findings"])
    if (finding["kind"] == kind) return finding;
  FAIL(run.errors);
  return {};
}

/// "work-item 0 read tmp[4]; ..."
std::string faultySteps(const json& timeline) {
  std::vector<std::string> steps;
  for (const json& step : timeline["steps"]) {
    if (step["faulty"] == false) continue;
    std::string text = timeline["lanes"][step["lane"].get<int>()]["name"];
    text += " " + step["action"].get<std::string>();
    if (!step["cell"].is_null())
      text += " " + timeline["cells"][step["cell"].get<int>()]["name"].get<std::string>();
    steps.push_back(text);
  }
  return join(steps, "; ");
}

/// Each read must give what the page's memory table holds at that step.
void requireTrueMemory(const json& timeline) {
  json cells = timeline["cells"];
  for (const json& step : timeline["steps"]) {
    if (step["cell"].is_null()) continue;
    json& value = cells[step["cell"].get<int>()]["value"];
    if (step["action"] == "read") REQUIRE(value == step["value"]);
    value = step["value"];
  }
}

std::string markedLeaves(const json& tree) {
  std::vector<std::string> leaves;
  for (const json& node : tree["nodes"])
    if (node["mark"] != "right")
      leaves.push_back(node["label"].get<std::string>() + " " + node["mark"].get<std::string>());
  return join(leaves, "; ");
}

/// A kernel of one work-item and its reference, which are given as statements.
std::string comparison(const std::string& type, const std::string& kernel,
                       const std::string& reference) {
  const std::string head =
      "(global const T *a, global const T *b, global T *out, int n) { T s = 0;";
  return "typedef " + type + " T;\nkernel void k" + head + kernel + " out[0] = s; }\n" +
         "void reference" + head + reference + " out[0] = s; }\n";
}

const std::string kAgainst = "--global 1 --against reference ";

}  // namespace

TEST_CASE("a race shows both orders with their different outputs, and a barrier that cures it") {
  const json race = explained("data-race", sample("race"));
  REQUIRE(race["timelines"].size() == 2);
  REQUIRE(race["outcomes"].size() == 2);
  CHECK(race["outcomes"][0]["cells"][0]["name"] == race["outcomes"][1]["cells"][0]["name"]);
  CHECK(race["outcomes"][0]["cells"][0]["value"] != race["outcomes"][1]["cells"][0]["value"]);
  for (const json& timeline : race["timelines"]) {
    const std::string title = timeline["title"];
    CHECK(faultySteps(timeline).starts_with(title.substr(0, title.rfind("first"))));
    CHECK(split(faultySteps(timeline), ';').size() == 2);
    requireTrueMemory(timeline);
  }
  CHECK(race["help"] == "barrier(CLK_LOCAL_MEM_FENCE) after line 7 would order them");
}

TEST_CASE("no barrier is suggested where it would diverge, or where the race would stay") {
  for (const char* body : {"if (l < 2) {\n a[l] = 1;\n b[l] = a[1 - l];\n }\n", "a[0] = l;\n"}) {
    const json race = explained(
        "data-race",
        std::string("kernel void k(global int *a, global int *b) {\n int l = get_local_id(0);\n") +
            body + "}\n",
        "--global 4 --local 4");
    CHECK(race["help"].get<std::string>().find("would order") == std::string::npos);
  }
}

TEST_CASE("a race whose order cannot matter to the output has one timeline") {
  const json race = explained("data-race", R"(kernel void k(global int *out) {
    local int unused;
    unused = get_local_id(0);
    out[get_global_id(0)] = 1;
  })",
                              "--global 4 --local 4");
  CHECK(race["outcomes"].empty());
  CHECK(race["timelines"].size() == 1);
}

TEST_CASE("a lost update shows when the work-items take turns") {
  const json race =
      explained("data-race", "kernel void k(global int *n) { n[0] += 1; }", "--global 2 --local 2");
  REQUIRE(race["outcomes"].size() == 2);
  CHECK(race["outcomes"][0]["cells"][0]["value"] == "2");
  CHECK(race["outcomes"][1]["cells"][0]["value"] == "1");
  CHECK(race["outcomes"][1]["schedule"] == "taking turns");
}

TEST_CASE("a sum whose length is data is explained for the witness's length") {
  const json wrong =
      explained("wrong-result",
                comparison("int", "for (int i = 0; i < min(b[0], 2); i++) s += a[i];",
                           "for (int i = 0; i < b[0]; i++) s += a[i];"),
                kAgainst + "--buffer a=3 --buffer b=1 --arg b=0..3");
  CHECK(wrong["notes"].at(0) == "out[0] lacks a[2]");
}

TEST_CASE("a timeline stays small for a million work-items") {
  const json race = explained("data-race", sample("race"), "--global 1048576 --local 256");
  REQUIRE(!race["timelines"].empty());
  CHECK(race["timelines"][0]["steps"].size() < 60);
  CHECK(race["timelines"][0]["workItems"] == "1,048,576 work-items");
  requireTrueMemory(race["timelines"][0]);
}

TEST_CASE("a divergence shows who waits and who has ended") {
  const json divergence = explained("barrier-divergence", sample("divergence"));
  CHECK(faultySteps(divergence["timelines"].at(0)) == "work-item 4 finish; work-item 0 wait");
}

TEST_CASE("a timeline ends at a fault of one work-item") {
  const json fault = explained("out-of-bounds", R"(kernel void k(global int *at, global int *out) {
    out[at[get_global_id(0)]] = 1;
  })",
                               "--global 1 --buffer at=1 --buffer out=4");
  const json& steps = fault["timelines"].at(0)["steps"];
  REQUIRE(steps.size() == 2);
  CHECK(steps[0]["action"] == "read");
  CHECK(steps[1]["action"] == "fault");
}

TEST_CASE("a wrong sum says what it lacks and what it repeats") {
  const json wrong = explained("wrong-result", sample("wrong_sum"));
  CHECK(wrong["notes"].at(0) == "out[0] lacks in[11] and counts in[3] twice");
  CHECK(markedLeaves(wrong["sum"]) == "in[3] repeated; in[3] repeated; in[11] missing");
  requireTrueMemory(wrong["timelines"].at(0));
}

TEST_CASE("a dot product under a symbolic bound is explained for the witness's bound") {
  const json wrong =
      explained("wrong-result",
                comparison("float", "for (int i = 0; i < min(n, 5); i++) s += a[i] * b[i];",
                           "for (int i = 0; i < n; i++) s += b[i] * a[i];"),
                kAgainst + "--arg n=0..6");
  CHECK(wrong["notes"].at(0) == "out[0] lacks a[5] * b[5]");
  CHECK(markedLeaves(wrong["sum"]) == "a[5] * b[5] missing");
}

TEST_CASE("a stray term is found deep in a long sum, whose tree stays small") {
  const json wrong =
      explained("wrong-result",
                comparison("int", "for (int i = 0; i < 5000; i++) s += i == 70 ? b[0] : a[i];",
                           "for (int i = 0; i < 5100; i++) s += a[i];"),
                kAgainst);
  CHECK(wrong["notes"].at(0) ==
        "out[0] lacks a[70], a[5000], a[5001] and 98 more, and wrongly includes b[0]");
  CHECK(markedLeaves(wrong["sum"]).starts_with("b[0] extra; a[70] missing"));
  CHECK(wrong["sum"]["nodes"].size() < 45);
}

TEST_CASE("a difference that is not one of terms gets no such explanation") {
  const json wrong =
      explained("wrong-result", comparison("uint", "s = (uchar)(a[0] + a[1]);", "s = a[0] + a[1];"),
                kAgainst);
  CHECK(wrong["sum"].is_null());
  CHECK(wrong["notes"].dump().find("lacks") == std::string::npos);
}
