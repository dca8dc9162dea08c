// Every registered method, with all others off, against the plain one on seeded kernels.
#include <doctest/doctest.h>

#include <algorithm>
#include <map>

#include "prove/checks.hpp"
#include "prove/protocol_kernels.hpp"

namespace clprove::testing {
namespace {

struct Trial {
  TinyKernel (*generate)(std::uint64_t, const std::string&);
  std::string moreFlags;
  bool isAgainstAllSchedules = false;
};

const std::map<std::string_view, Trial> kTrials{
    {"summaries", {tinyMergingKernel}},
    {"small-sizes", {tinyLoopingKernel}},
    {"arbitrary-group", {tinyIndexingKernel}},
    {"reverse-schedule", {tinyTicketKernel, "", true}},
    {"partitions", {tinyIndexingKernel, " --against tiny_ref"}},
    {"every-group", {tinyClaimingKernel, "", true}},
    {"trials", {tinyIndexingKernel}},
    {"schedule-search", {tinyConcurrentKernel, "", true}},
    {"symmetric-search", {tinyProtocolKernel, "", true}},
    {"few-groups", {tinyHandoverKernel, "", true}},
};

std::uint64_t successesOf(const Check& check, std::string_view method) {
  for (const Usage& row : check.budget.usage()) {
    if (row.level == Level::Method && row.name == method) return row.successes;
  }
  return 0;
}

TEST_CASE("each method decides some kernel, and only as the plain one does") {
  const std::uint64_t first = numberFromEnvironment("CLPROVE_FUZZ_SEED", 1);
  const std::uint64_t count = numberFromEnvironment("CLPROVE_FUZZ_COUNT", 30);
  driver::Compiler compiler;
  for (const Technique& method : prove::techniques()) {
    // The smaller launches decide nothing, and have a test of their own.
    if (method.level != Level::Method || method.name == "smaller-launches") continue;
    INFO(std::string(method.name));
    REQUIRE(kTrials.contains(method.name));
    const Trial& trial = kTrials.at(method.name);
    std::uint64_t decided = 0;
    for (std::uint64_t seed = first; seed < first + count; ++seed) {
      const TinyKernel kernel = trial.generate(seed, "tiny");
      const std::string flags = kernel.flags + trial.moreFlags;
      INFO("seed ", seed, "\n// check: ", flags, "\n", kernel.source);
      Check alone(compiler, kernel.source, flags);
      alone.largeFrom = 0;
      alone.cores = 2;
      keepOnly(alone, {method.name});
      const plan::Result result = alone.prove();
      if (result.verdict == plan::Verdict::Unknown) continue;
      CHECK(successesOf(alone, method.name) > 0);
      ++decided;

      Check plain(compiler, kernel.source, flags);
      plain.settings.allSchedules = trial.isAgainstAllSchedules;
      keepOnly(plain, {"every-group", "schedule-search"});
      const plan::Result truth = plain.prove();
      if (!restsOnWeakMeeting(truth)) CHECK(result.verdict == truth.verdict);
    }
    CHECK(decided > 0);
  }
}

TEST_CASE("with no method, nothing is proved") {
  driver::Compiler compiler;
  Check check(compiler, "kernel void k() {}", "--global 1");
  keepOnly(check, {});
  CHECK(check.prove().verdict == plan::Verdict::Unknown);
}

TEST_CASE("a fault is handed over as soon as it replays, long before the run could end") {
  driver::Compiler compiler;
  const Check check(compiler,
                    "kernel void k(global uint* a) { a[0] = get_global_id(0);"
                    "  barrier(CLK_GLOBAL_MEM_FENCE);"
                    "  for (uint i = 0; i < 4000000000u; i++) a[1 + get_global_id(0)] += i; }",
                    "--global 2 --local 2 --buffer a=3");
  prove::Task task = check.task();
  std::vector<std::string> early;
  task.onRefuted = [&](const plan::Result& result) { early.push_back(summaryOf(result)); };
  CHECK(summaryOf(prove::prove(task)) == "refuted data-race");
  CHECK(early == std::vector<std::string>{"refuted data-race"});
  CHECK(check.budget.workSpent() < 100'000'000);
}

}  // namespace
}  // namespace clprove::testing
