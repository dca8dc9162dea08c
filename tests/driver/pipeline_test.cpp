#include "driver/pipeline.hpp"

#include <doctest/doctest.h>
#include <unistd.h>

#include <csignal>
#include <stdexcept>

#include "contains.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

using namespace clprove;
using plan::Verdict;

namespace {

/// A job whose child process runs `work`.
driver::Job job(const std::string& name, const std::function<Verdict()>& work,
                const std::string& sweep = {}) {
  return {.name = name,
          .makePlan = [](driver::Compiler&) { return plan::Plan(); },
          .sweep = sweep,
          .decide = [work](const auto&, const auto&) { return plan::Result{.verdict = work()}; }};
}

Verdict proves() { return Verdict::Proved; }
Verdict refutes() { return Verdict::Refuted; }
Verdict hangs() {
  for (;;) ::pause();
}

std::string outline(const std::vector<plan::Result>& results) {
  std::vector<std::string> words;
  words.reserve(results.size());
  for (const plan::Result& result : results) {
    words.push_back(result.name + ":" + std::string(plan::name(result.verdict)));
  }
  return join(words, " ");
}

void checkLimit(const plan::Result& result, const char* message) {
  CHECK(result.verdict == Verdict::Unknown);
  REQUIRE(result.findings.size() == 1);
  CHECK(result.findings[0].kind == plan::Kind::Limit);
  CHECK(result.findings[0].message == doctest::Contains(message));
}

}  // namespace

TEST_CASE("jobs run at once, and their results come in their order") {
  const TemporaryDirectory folder;
  const std::string signal = joinPath(folder.path(), "third has started");
  const auto waitsForThird = [&] {
    while (!pathExists(signal)) ::usleep(1000);
    return Verdict::Refuted;
  };
  const auto third = [&] {
    writeFileAtomically(signal, "");
    return Verdict::Unknown;
  };
  std::vector<plan::Result> published;
  const auto results = driver::run(
      {job("a", waitsForThird), job("b", proves), job("c", third)},
      {.jobs = 2, .onResult = [&](const plan::Result& result) { published.push_back(result); }});
  CHECK(outline(results) == "a:refuted b:proved c:unknown");
  CHECK(outline(published) == outline(results));
}

TEST_CASE("a sweep ends at its first failure, however many jobs run at once") {
  const std::vector jobs{job("s1", proves, "s"), job("s2", refutes, "s"), job("s3", refutes, "s"),
                         job("s4", hangs, "s"),  job("t1", refutes),      job("t2", proves)};
  for (const unsigned width : {1, 2, 6}) {
    CHECK(outline(driver::run(jobs, {.jobs = width})) ==
          "s1:proved s2:refuted t1:refuted t2:proved");
  }
}

TEST_CASE("shards share out the jobs, and an empty one is an error") {
  const std::vector jobs{job("a", proves), job("b", proves), job("c", proves)};
  CHECK(outline(driver::run(jobs, {.shard = {1, 2}})) == "a:proved c:proved");
  CHECK(outline(driver::run(jobs, {.shard = {2, 2}})) == "b:proved");
  CHECK_THROWS_WITH_AS(driver::run(jobs, {.shard = {4, 4}}), doctest::Contains("nothing"), Error);
}

TEST_CASE("a check that ignores its time limit is killed") {
  driver::Job stuck = job("stuck", hangs);
  stuck.settings.timeoutSeconds = 0.01;
  checkLimit(driver::run({stuck}, {}).at(0), "out of time");
}

TEST_CASE("a check that ignores its memory limit is killed") {
  driver::Job greedy = job("greedy", [] {
    const std::string held(128 << 20, 'x');
    return held.back() == 'x' ? hangs() : proves();
  });
  greedy.settings.maxMemoryMib = 64;
  checkLimit(driver::run({greedy}, {}).at(0), "more than 64 MiB");
}

TEST_CASE("whatever goes wrong in one job is that job's result") {
  const auto crashes = [] {
    std::signal(SIGSEGV, SIG_DFL);
    std::raise(SIGSEGV);
    return Verdict::Proved;
  };
  driver::Job unplanned = job("unplanned", proves);
  unplanned.makePlan = [](driver::Compiler&) -> plan::Plan { throw Error("no plan"); };
  const auto results = driver::run(
      {job("crash", crashes), job("exit", []() -> Verdict { ::_exit(0); }),
       job("bug", []() -> Verdict { throw std::logic_error("oops"); }),
       job("greedy", []() -> Verdict { throw std::bad_alloc(); }), unplanned, job("fine", proves)},
      {});
  REQUIRE(outline(results) ==
          "crash:error exit:error bug:error greedy:unknown unplanned:error fine:proved");
  CHECK(results[0].error == doctest::Contains("internal error: the check crashed"));
  CHECK(results[1].error == doctest::Contains("no result"));
  CHECK(results[2].error == doctest::Contains("internal error: oops"));
  CHECK(results[4].error == "no plan");
}
