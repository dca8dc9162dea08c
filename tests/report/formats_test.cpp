#include "report/formats.hpp"

#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "report/outputs.hpp"
#include "samples.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/process.hpp"
#include "support/utf8.hpp"

using namespace clprove;
using nlohmann::json;

namespace {

std::vector<plan::Result> oneOfEachVerdict() {
  plan::Result unknown{.name = "slow", .verdict = plan::Verdict::Unknown};
  unknown.findings = {{.kind = plan::Kind::Limit, .message = "out of time"}};
  const plan::Result error{.name = "gone", .error = "cannot read gone.cl"};
  return {test::raceResult(), test::hostileResult(), test::provedResult("ok"), unknown, error};
}

bool validates(const std::string& report) {
  const std::string schema = test::sourcePath("docs/formats/report.schema.json");
  return runProcess({.arguments = {"jsonschema", schema}, .input = report}).succeeded();
}

std::string xpath(const std::string& xml, const std::string& query) {
  const Completion run =
      runProcess({.arguments = {"xmllint", "--xpath", query, "-"}, .input = xml});
  REQUIRE_MESSAGE(run.succeeded(), run.errors);
  return run.output.substr(0, run.output.find_last_not_of('\n') + 1);
}

}  // namespace

TEST_CASE("the JSON report has the documented fields and obeys its schema") {
  const auto results = oneOfEachVerdict();
  const std::string text = report::toJson({results});
  json parsed = json::parse(text);
  CHECK(parsed["schema"] == 1);
  CHECK(parsed["verdict"] == "error");
  json& race = parsed["results"][0]["findings"][0];
  CHECK(race["kind"] == "data-race");
  CHECK(race["locations"][0]["line"] == 4);
  CHECK(race["locations"][1]["column"] == 10);
  const std::string message = parsed["results"][1]["findings"][0]["message"];
  CHECK(message.starts_with(test::kHostile.substr(0, test::kHostile.find('\xff'))));

  CHECK(validates(text));
  race["locations"][0].erase("line");
  CHECK(!validates(parsed.dump()));
}

TEST_CASE("checking nothing is an error, and otherwise the worst verdict counts") {
  const auto results = oneOfEachVerdict();
  CHECK(report::overallVerdict({}) == plan::Verdict::Error);
  CHECK(report::overallVerdict(std::span(results).subspan(1, 3)) == plan::Verdict::Refuted);
  CHECK(report::overallVerdict(std::span(results).subspan(2, 2)) == plan::Verdict::Unknown);
}

TEST_CASE("SARIF gives each fault once, with a place") {
  auto results = oneOfEachVerdict();
  results.push_back(test::raceResult());
  json run = json::parse(report::toSarif({results}))["runs"][0];
  REQUIRE(run["results"].size() == 2);
  json& race = run["results"][0];
  CHECK(run["tool"]["driver"]["rules"][race["ruleIndex"].get<int>()]["id"] == "data-race");
  CHECK(race["locations"][0]["physicalLocation"] == json::parse(R"({
    "artifactLocation": {"uri": "sum.cl"},
    "region": {"startLine": 4, "startColumn": 24, "endColumn": 34}})"));
  CHECK(race["relatedLocations"][0]["message"]["text"] == "work-item 1 writes here");
  CHECK(run["invocations"][0]["executionSuccessful"] == false);
  CHECK(run["invocations"][0]["toolExecutionNotifications"][1]["message"]["text"] ==
        "slow: out of time");

  json& hostile = run["results"][1];
  const std::string uri = hostile["locations"][0]["physicalLocation"]["artifactLocation"]["uri"];
  CHECK(uri.starts_with("%3C/script%3E%3C%21--"));
  CHECK(hostile["message"]["text"].get<std::string>().find("{{0}}[a] (b)") != std::string::npos);
}

TEST_CASE("SARIF keeps the failed conditions of different checks apart") {
  std::vector<plan::Result> results(2, {.name = "first", .verdict = plan::Verdict::Refuted});
  results[1].name = "second";
  for (plan::Result& result : results) {
    result.findings = {{.kind = plan::Kind::WrongResult, .labels = {{{{"--ensure", 1, 1}}}}}};
    result.standIns["--ensure"] = {"sum.cl", 1};
  }
  CHECK(json::parse(report::toSarif({results}))["runs"][0]["results"].size() == 2);
}

TEST_CASE("JUnit is well-formed, and only a proof passes") {
  const auto results = oneOfEachVerdict();
  const std::string xml = report::toJunit({results});
  CHECK(xpath(xml, "concat(//testsuite/@tests, //testsuite/@failures, //testsuite/@errors)") ==
        "522");
  CHECK(xpath(xml, "string(//testcase[not(failure or error)]/@name)") == "ok");
  CHECK(xpath(xml, "string(//testcase[1]/failure/@type)") == "data-race");
  CHECK(xpath(xml, "string(//testcase[4]/error/@message)") == "out of time");
  CHECK(xpath(xml, "string(//testcase[2]/failure/@message)") == printable(test::kHostile));
}

TEST_CASE("a report directory gets every format, and each counterexample under its own name") {
  const TemporaryDirectory scratch;
  const report::Outputs outputs{.directory = scratch.path() + "/new/reports"};
  report::prepare(outputs);
  auto results = oneOfEachVerdict();
  results.push_back(test::raceResult());
  const std::vector<std::string> saved = report::write(outputs, results);
  REQUIRE(saved.size() == 3);
  CHECK(saved[0] == outputs.directory + "/sum.cex.json");
  CHECK(parentPath(saved[1]) == outputs.directory);
  CHECK(saved[2] == outputs.directory + "/sum-2.cex.json");
  CHECK(readFile(saved[1]) == test::kHostile);
  CHECK(findFiles(scratch.path(), "").size() == 7);
  CHECK(json::parse(readFile(outputs.directory +
                             "/report.json"))["results"][0]["findings"][0]["counterexample"] ==
        saved[0]);
}

TEST_CASE("paths that cannot work are refused up front, and cost no other report") {
  const TemporaryDirectory scratch;
  const std::string file = scratch.path() + "/report";
  const std::string missing = scratch.path() + "/missing/report";
  CHECK_THROWS_AS(report::prepare({.html = missing}), Error);
  CHECK_THROWS_WITH(report::prepare({.json = "-", .sarif = "-"}),
                    "--json and --sarif cannot both write to standard output");
  CHECK_THROWS_AS(report::prepare({.json = file, .junit = file}), Error);
  CHECK_THROWS_AS(report::prepare({.json = file, .junit = "/." + file}), Error);
  CHECK(!pathExists(file));
  CHECK_THROWS_AS(report::write({.json = missing, .junit = file}, oneOfEachVerdict()), Error);
  CHECK(pathExists(file));
}
